#include "core/geometry.h"

#include <math.h>

#define RADIANS (M_PI / 180)

static dio_vec3 add(dio_vec3 a, dio_vec3 b) { return (dio_vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static dio_vec3 times(dio_vec3 v, double k) { return (dio_vec3){v.x * k, v.y * k, v.z * k}; }
static double dot(dio_vec3 a, dio_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static double length(dio_vec3 v) { return sqrt(dot(v, v)); }

static dio_vec3 cross(dio_vec3 a, dio_vec3 b) {
  return (dio_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static dio_vec3 unit(dio_vec3 v) {
  double size = length(v);
  return (dio_vec3){v.x / size, v.y / size, v.z / size};
}

dio_quat dio_quat_multiply(dio_quat a, dio_quat b) {
  dio_vec3 u = {a.x, a.y, a.z}, v = {b.x, b.y, b.z};
  dio_vec3 axis = add(add(times(v, a.w), times(u, b.w)), cross(u, v));
  return (dio_quat){axis.x, axis.y, axis.z, a.w * b.w - dot(u, v)};
}

dio_quat dio_quat_from_euler(dio_vec3 degrees) {
  dio_vec3 half = times(degrees, RADIANS / 2);
  dio_quat yaw = {0, sin(half.y), 0, cos(half.y)}, pitch = {sin(half.x), 0, 0, cos(half.x)};
  return dio_quat_multiply(dio_quat_multiply(yaw, pitch),
                           (dio_quat){0, 0, sin(half.z), cos(half.z)});
}

dio_vec3 dio_quat_to_euler(dio_quat rotation) {
  dio_affine turned = dio_affine_from_pose((dio_pose){.rotation = rotation, .scale = {1, 1, 1}});
  dio_vec3 x = turned.axis[0], y = turned.axis[1], z = turned.axis[2];
  double level = hypot(z.x, z.z);
  bool vertical = level < 1e-9; /* yaw and roll then turn about one axis */
  return times((dio_vec3){atan2(-z.y, level), vertical ? atan2(-x.z, x.x) : atan2(z.x, z.z),
                          vertical ? 0 : atan2(x.y, y.y)},
               1 / RADIANS);
}

/* From orthonormal axes. Each row is the quaternion times four times one of its parts; the row of
 * the largest part is the most exact. */
static dio_quat from_axes(dio_vec3 x, dio_vec3 y, dio_vec3 z) {
  const double rows[4][4] = {
      {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
      {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
      {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
      {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
  };
  int best = 3;
  for (int i = 0; i < 3; i++)
    if (rows[i][i] > rows[best][best])
      best = i;
  const double *row = rows[best];
  double size = (row[3] < 0 ? -2 : 2) * sqrt(row[best]);
  return (dio_quat){row[0] / size, row[1] / size, row[2] / size, row[3] / size};
}

bool dio_quat_look(dio_vec3 direction, dio_vec3 up, dio_quat *rotation) {
  if (length(direction) == 0)
    return false;
  dio_vec3 back = unit(times(direction, -1)), right = cross(up, back);
  if (length(right) <= 1e-12 * length(up))
    right = fabs(back.x) < 0.9 ? add((dio_vec3){1, 0, 0}, times(back, -back.x))
                               : cross((dio_vec3){0, 1, 0}, back);
  right = unit(right);
  *rotation = from_axes(right, cross(back, right), back);
  return true;
}

dio_affine dio_affine_from_pose(dio_pose pose) {
  double x = pose.rotation.x, y = pose.rotation.y, z = pose.rotation.z, w = pose.rotation.w;
  double k = 2 / (x * x + y * y + z * z + w * w);
  dio_vec3 right = {1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)};
  dio_vec3 up = {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)};
  dio_vec3 back = {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)};
  return (dio_affine){
      {times(right, pose.scale.x), times(up, pose.scale.y), times(back, pose.scale.z)},
      pose.position};
}

static double determinant(const dio_vec3 *axis) { return dot(axis[0], cross(axis[1], axis[2])); }

dio_pose dio_affine_to_pose(dio_affine transform) {
  dio_vec3 *axis = transform.axis;
  dio_pose pose = {
      transform.origin, {0, 0, 0, 1}, {length(axis[0]), length(axis[1]), length(axis[2])}};
  if (determinant(axis) < 0) {
    pose.scale.x = -pose.scale.x;
    axis[0] = times(axis[0], -1);
  }
  /* A flattened axis is still known from the other two. */
  dio_vec3 up = pose.scale.y != 0 ? axis[1] : cross(axis[2], axis[0]);
  dio_vec3 back = pose.scale.z != 0 ? axis[2] : cross(axis[0], axis[1]);
  dio_quat_look(times(back, -1), up, &pose.rotation);
  return pose;
}

dio_vec3 dio_affine_direction(dio_affine transform, dio_vec3 direction) {
  return add(add(times(transform.axis[0], direction.x), times(transform.axis[1], direction.y)),
             times(transform.axis[2], direction.z));
}

dio_vec3 dio_affine_point(dio_affine transform, dio_vec3 point) {
  return add(dio_affine_direction(transform, point), transform.origin);
}

dio_affine dio_affine_multiply(dio_affine outer, dio_affine inner) {
  for (int i = 0; i < 3; i++)
    inner.axis[i] = dio_affine_direction(outer, inner.axis[i]);
  inner.origin = dio_affine_point(outer, inner.origin);
  return inner;
}

bool dio_affine_invert(dio_affine transform, dio_affine *inverse) {
  const dio_vec3 *axis = transform.axis;
  double k = 1 / determinant(axis);
  if (!isfinite(k))
    return false;
  dio_vec3 x = times(cross(axis[1], axis[2]), k), y = times(cross(axis[2], axis[0]), k);
  dio_vec3 z = times(cross(axis[0], axis[1]), k);
  *inverse = (dio_affine){.axis = {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}};
  inverse->origin = times(dio_affine_direction(*inverse, transform.origin), -1);
  return true;
}
