/* The transforms of entities. Each part is stored as the list that its author gave. */
#ifndef DIO_TRANSFORM_H
#define DIO_TRANSFORM_H

#include "core/geometry.h"
#include "core/world.h"

/* Why `value` cannot be a DIO_POSITION, DIO_ROTATION or DIO_SCALE, or NULL. */
const char *dio_transform_problem(dio_field field, dio_value value);

/* These take valid parts. */
dio_vec3 dio_vec3_of(dio_value list);
dio_quat dio_quat_of(dio_value rotation);

dio_affine dio_world_transform(const dio_world *world, dio_slot slot);

/* Moves as dio_entity_move does, and changes the local transform to keep the one in the world. */
bool dio_entity_move_in_place(dio_world *world, dio_slot slot, dio_slot parent, dio_slot before,
                              dio_error *error);

/* Turns the entity's -Z toward a point in the world. */
bool dio_entity_look_at(dio_world *world, dio_slot slot, dio_vec3 point, dio_error *error);

#endif
