/* Entities by id and by name. An index is built when first needed and kept up from then on; one
 * that cannot grow is dropped, and look-ups then scan the world. */
#ifndef DIO_INDEX_H
#define DIO_INDEX_H

#include "core/world.h"

/* The first entity whose DIO_ID or DIO_NAME is `text`, in no particular order; or 0. */
dio_slot dio_index_first(dio_world *world, dio_field field, const char *text, size_t length);

/* The next entity with the same name, or 0. */
dio_slot dio_index_namesake(const dio_world *world, dio_slot slot);

dio_slot dio_world_by_id(dio_world *world, dio_value id);

/* Call after an entity gets its id and name, and before it loses them. */
void dio_index_add(dio_world *world, dio_slot slot);
void dio_index_remove(dio_world *world, dio_slot slot);

void dio_index_drop(dio_world *world);

#endif
