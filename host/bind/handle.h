/* Entity handles: one userdata for each entity of each world. */
#ifndef DIO_HANDLE_H
#define DIO_HANDLE_H

#include "bind/binding.h"
#include "core/world.h"

typedef struct {
  dio_world *world; /* kept alive as the handle's user value */
  uint64_t serial;
  dio_slot slot;
} dio_handle;

/* Pushes a world that holds nothing, not even a root. */
dio_world *dio_push_world(lua_State *L, const dio_binding *binding);
dio_world *dio_check_world(lua_State *L, const dio_binding *binding, int index);

/* Pushes the userdata of a world. */
void dio_push_owner(lua_State *L, const dio_binding *binding, const dio_world *world);

/* Slot 0 gives the handle of the root, which only Diorama's own modules see. */
void dio_push_handle(lua_State *L, const dio_binding *binding, dio_world *world, dio_slot slot);

/* Slot 0 gives nil. */
void dio_push_entity(lua_State *L, const dio_binding *binding, dio_world *world, dio_slot slot);

static inline bool dio_handle_alive(const dio_handle *handle) {
  return dio_world_holds(handle->world, handle->slot, handle->serial);
}

/* A live entity or a root. */
dio_handle dio_check_handle(lua_State *L, const dio_binding *binding, int index);

/* A live entity. */
dio_handle dio_check_entity(lua_State *L, const dio_binding *binding, int index);

/* The slot of an entity of `world`, or the root for nil. */
dio_slot dio_check_slot(lua_State *L, const dio_binding *binding, int index,
                        const dio_world *world);

/* Pushes `entity "Name"`, or the id where there is no name. */
const char *dio_push_label(lua_State *L, dio_handle handle);

_Noreturn void dio_raise_about(lua_State *L, dio_handle handle, const char *message);

#endif
