#include "core/transform.h"

#include "core/hierarchy.h"

#include <math.h>

const char *dio_transform_problem(dio_field field, dio_value value) {
  size_t count = dio_is_list(value) ? dio_count(value) : 0;
  bool fits = count == 3 || (count == 4 && field == DIO_ROTATION);
  double squares = 0;
  for (size_t i = 0; fits && i < count; i++) {
    dio_value item = dio_items(value)[i];
    fits = dio_is_number(item);
    squares += fits ? dio_as_double(item) * dio_as_double(item) : 0;
  }
  if (!fits)
    return field == DIO_ROTATION ? "must be 3 Euler angles in degrees, or a quaternion of 4 numbers"
                                 : "must be a list of 3 numbers";
  return count == 4 && !isnormal(squares) ? "is a quaternion with no direction; no rotation is "
                                            "[0, 0, 0, 1]"
                                          : NULL;
}

dio_vec3 dio_vec3_of(dio_value list) {
  const dio_value *items = dio_items(list);
  return (dio_vec3){dio_as_double(items[0]), dio_as_double(items[1]), dio_as_double(items[2])};
}

dio_quat dio_quat_of(dio_value rotation) {
  dio_vec3 first = dio_vec3_of(rotation);
  if (dio_count(rotation) == 3)
    return dio_quat_from_euler(first);
  return (dio_quat){first.x, first.y, first.z, dio_as_double(dio_items(rotation)[3])};
}

static dio_affine local_transform(const dio_node *node) {
  const dio_value *field = node->record.field;
  return dio_affine_from_pose((dio_pose){dio_vec3_of(field[DIO_POSITION]),
                                         dio_quat_of(field[DIO_ROTATION]),
                                         dio_vec3_of(field[DIO_SCALE])});
}

dio_affine dio_world_transform(const dio_world *world, dio_slot slot) {
  dio_affine transform = {.axis = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (; slot != DIO_ROOT; slot = dio_node_at(world, slot)->parent)
    transform = dio_affine_multiply(local_transform(dio_node_at(world, slot)), transform);
  return transform;
}

/* A list of computed numbers. Where one differs from the old only by rounding, the old stays, so
 * that what the author typed is not disturbed. None if a number is not finite. */
static dio_value settle(dio_value old, const double *numbers, size_t count) {
  dio_value items[4];
  for (size_t i = 0; i < count; i++)
    if (!isfinite(numbers[i]))
      return DIO_NONE;
  for (size_t i = 0; i < count; i++) {
    dio_value before = dio_count(old) == count ? dio_items(old)[i] : DIO_NONE;
    bool same =
        before && fabs(dio_as_double(before) - numbers[i]) <= 1e-13 * fmax(1, fabs(numbers[i]));
    items[i] = same ? dio_retain(before) : dio_float(numbers[i] + 0.0); /* never -0.0 */
  }
  return dio_list(items, count);
}

static dio_value settle_vec3(dio_value old, dio_vec3 v) {
  return settle(old, (double[]){v.x, v.y, v.z}, 3);
}

static dio_value settle_rotation(dio_value old, dio_quat q) {
  dio_quat was = dio_quat_of(old);
  dio_quat change = dio_quat_multiply(q, (dio_quat){-was.x, -was.y, -was.z, was.w});
  if (fabs(change.x) + fabs(change.y) + fabs(change.z) < 1e-13 * fabs(change.w))
    return dio_retain(old);
  return dio_count(old) == 3 ? settle_vec3(old, dio_quat_to_euler(q))
                             : settle(old, (double[]){q.x, q.y, q.z, q.w}, 4);
}

static bool undo_transform(const dio_world *world, dio_slot parent, dio_affine *inverse,
                           dio_error *error) {
  return dio_affine_invert(dio_world_transform(world, parent), inverse) ||
         DIO_FAIL(error, "the parent has a scale of zero");
}

static bool fail_out_of_range(dio_error *error) {
  return DIO_FAIL(error, "the resulting transform is out of range");
}

bool dio_entity_move_in_place(dio_world *world, dio_slot slot, dio_slot parent, dio_slot before,
                              dio_error *error) {
  dio_affine inverse;
  if (!undo_transform(world, parent, &inverse, error))
    return false;
  const dio_value *old = dio_node_at(world, slot)->record.field;
  dio_affine local = dio_affine_multiply(inverse, dio_world_transform(world, slot));
  /* Each axis that the author mirrored stays the mirrored one. */
  dio_vec3 was = dio_vec3_of(old[DIO_SCALE]);
  dio_vec3 signs = {copysign(1, was.x), copysign(1, was.y), copysign(1, was.z)};
  dio_pose pose = dio_affine_to_pose(dio_affine_multiply(
      local, dio_affine_from_pose((dio_pose){.rotation = {0, 0, 0, 1}, .scale = signs})));
  dio_vec3 scale = {pose.scale.x * signs.x, pose.scale.y * signs.y, pose.scale.z * signs.z};
  dio_value parts[] = {settle_vec3(old[DIO_POSITION], pose.position),
                       settle_rotation(old[DIO_ROTATION], pose.rotation),
                       settle_vec3(old[DIO_SCALE], scale)};
  bool moved = (parts[0] && parts[1] && parts[2]) || fail_out_of_range(error);
  moved = moved && (dio_node_edit(world, slot) || dio_out_of_memory(error)) &&
          dio_entity_move(world, slot, parent, before, error);
  for (int i = 0; i < 3; i++) {
    if (moved)
      dio_world_put(world, slot, DIO_POSITION + i, NULL, 0, parts[i]);
    else
      dio_release(parts[i]);
  }
  return moved;
}

bool dio_entity_look_at(dio_world *world, dio_slot slot, dio_vec3 point, dio_error *error) {
  const dio_node *node = dio_node_at(world, slot);
  dio_affine inverse;
  if (!undo_transform(world, node->parent, &inverse, error))
    return false;
  dio_vec3 to = dio_affine_point(inverse, point);
  dio_vec3 from = dio_vec3_of(node->record.field[DIO_POSITION]);
  dio_quat rotation;
  if (!dio_quat_look((dio_vec3){to.x - from.x, to.y - from.y, to.z - from.z},
                     dio_affine_direction(inverse, (dio_vec3){0, 1, 0}), &rotation))
    return DIO_FAIL(error, "the point is where the entity is");
  dio_value settled = settle_rotation(node->record.field[DIO_ROTATION], rotation);
  if (!settled)
    return fail_out_of_range(error);
  return dio_world_put(world, slot, DIO_ROTATION, NULL, 0, settled) || dio_out_of_memory(error);
}
