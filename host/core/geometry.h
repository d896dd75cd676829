/* Rotations and affine transforms. Y is up, the system is right-handed, and forward is -Z. */
#ifndef DIO_GEOMETRY_H
#define DIO_GEOMETRY_H

#include <stdbool.h>

typedef struct {
  double x, y, z;
} dio_vec3;

typedef struct {
  double x, y, z, w;
} dio_quat;

/* Where the unit axes and the origin go. */
typedef struct {
  dio_vec3 axis[3], origin;
} dio_affine;

typedef struct {
  dio_vec3 position;
  dio_quat rotation;
  dio_vec3 scale;
} dio_pose;

/* Degrees about X, Y and Z: turn about Y, then about the new X, then about the new Z. */
dio_quat dio_quat_from_euler(dio_vec3 degrees);
dio_vec3 dio_quat_to_euler(dio_quat rotation);

/* `b` first, then `a`. */
dio_quat dio_quat_multiply(dio_quat a, dio_quat b);

/* The rotation that points -Z along `direction`, with +Y as near to `up` as can be. False for a
 * zero direction. */
bool dio_quat_look(dio_vec3 direction, dio_vec3 up, dio_quat *rotation);

/* The rotation need not have unit length. */
dio_affine dio_affine_from_pose(dio_pose pose);

/* Drops any shear. A mirror shows as a negative scale on X. */
dio_pose dio_affine_to_pose(dio_affine transform);

/* `inner` first, then `outer`. */
dio_affine dio_affine_multiply(dio_affine outer, dio_affine inner);

/* False if the transform flattens space. */
bool dio_affine_invert(dio_affine transform, dio_affine *inverse);

dio_vec3 dio_affine_direction(dio_affine transform, dio_vec3 direction);
dio_vec3 dio_affine_point(dio_affine transform, dio_vec3 point);

#endif
