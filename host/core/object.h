/* Objects: members sorted bytewise by key. References are objects of a certain shape. */
#ifndef DIO_OBJECT_H
#define DIO_OBJECT_H

#include "core/store.h"

void dio_members_sort(dio_member *members, size_t count);

/* Takes the members, also on failure. They must be sorted, with no key twice. */
dio_value dio_object(const dio_member *members, size_t count);

/* Pops key, value, key, value from `base` up, in any order of keys, into a new object. */
dio_value dio_stack_pop_object(dio_stack *stack, size_t base);

/* Borrowed. DIO_NONE when the key is missing, or `object` is not an object. */
dio_value dio_object_get(dio_value object, dio_value key);

/* Makes `*object` one that has `value` at the end of the path of keys, or nothing there for
 * DIO_NONE. Takes `value`. Missing objects on the way are made. Other holders of the old object
 * see no change, and on failure neither does the caller. */
bool dio_object_put_path(dio_value *object, const dio_value *keys, size_t count, dio_value value);

static inline bool dio_object_put(dio_value *object, dio_value key, dio_value value) {
  return dio_object_put_path(object, &key, 1, value);
}

/* {"$entity": id} */
dio_value dio_entity_reference(const dio_store *store, dio_value id);

/* The id that `value` refers to, borrowed, or DIO_NONE if it is no entity reference. */
dio_value dio_referenced_id(const dio_store *store, dio_value value);

/* True for a reference to an entity, a resource or an asset. */
bool dio_is_reference(const dio_store *store, dio_value value);

/* Decides what becomes of the content at `position`, whose key is none in a list. Sets `*result`
 * to an owned value, or leaves it DIO_NONE to drop an object's member. */
typedef bool dio_mapper(void *context, dio_value key, size_t position, dio_value content,
                        dio_value *result);

/* A list or object with each content mapped: the same one if nothing changed. */
dio_value dio_container_map(dio_value container, dio_mapper *mapper, void *context);

#endif
