/* What all bindings of one Lua state share.
 *
 * Each `int dio_open_NAME(lua_State *L)` in a binding becomes the module "@native::NAME". A Lua
 * error jumps past C cleanup, so a binding checks its arguments first and raises only while it
 * owns nothing, or lets a userdata or dio_hold own it. */
#ifndef DIO_BINDING_H
#define DIO_BINDING_H

#include "core/error.h"
#include "core/store.h"

#include <lauxlib.h>
#include <lua.h>

/* Lua objects that bindings reach often. Most are metatables. */
typedef enum {
  DIO_LUA_WORLD,
  DIO_LUA_ENTITY,
  DIO_LUA_FROZEN,
  DIO_LUA_RULE,
  DIO_LUA_VEC3,
  DIO_LUA_QUAT,
  DIO_LUA_ARRAY,
  DIO_LUA_OBJECT,
  DIO_LUA_NULL_CLASS,
  DIO_LUA_NULL,
  DIO_LUA_WORLDS,   /* weak: each world's userdata by its address */
  DIO_LUA_LISTENER, /* holds `progress` and `warning` */
  DIO_LUA_COUNT,
} dio_lua_object;

typedef struct {
  dio_store store;
  int references[DIO_LUA_COUNT];
  const void *addresses[DIO_LUA_COUNT];
  dio_stack scratch;
  dio_value held;
} dio_binding;

/* The binding of a function that dio_register made. */
static inline dio_binding *dio_bound(lua_State *L) {
  return lua_touserdata(L, lua_upvalueindex(1));
}

/* The binding of the state, made on first use. */
dio_binding *dio_binding_of(lua_State *L);

/* Adds functions to the table on top of the stack. */
void dio_register(lua_State *L, const luaL_Reg *functions);

/* Fills the metatable on top of the stack, and pops it. The methods, if any, become its __index,
 * and one named "close" serves as __gc and __close too. */
void dio_define_class(lua_State *L, const char *name, const luaL_Reg *metamethods,
                      const luaL_Reg *methods);

static inline void dio_push_object(lua_State *L, const dio_binding *binding, dio_lua_object which) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, binding->references[which]);
}

/* The address of the value's metatable, or NULL. */
static inline const void *dio_class_of(lua_State *L, int index) {
  if (!lua_getmetatable(L, index))
    return NULL;
  const void *address = lua_topointer(L, -1);
  lua_pop(L, 1);
  return address;
}

/* The userdata at `index` if it is of that class, or NULL. */
static inline void *dio_test(lua_State *L, const dio_binding *binding, int index,
                             dio_lua_object class) {
  void *data = lua_touserdata(L, index);
  return data && dio_class_of(L, index) == binding->addresses[class] ? data : NULL;
}

/* Pushes a zeroed userdata of that class. */
void *dio_push_new(lua_State *L, const dio_binding *binding, dio_lua_object class, size_t size,
                   int user_values);

/* Raises, as luaL_error does, with the place of the nearest caller that is not part of Diorama. */
_Noreturn void dio_raise(lua_State *L, const char *format, ...);

/* The same for the message on top of the stack. */
_Noreturn void dio_raise_top(lua_State *L);

/* Pushes `; did you mean "x"?` for the nearest string key of the table at `index`, or "". */
const char *dio_push_hint(lua_State *L, const char *typed, int index);

/* Owns `value` until the next call, and returns it. Raises for DIO_NONE. */
dio_value dio_hold(lua_State *L, dio_binding *binding, dio_value value);

/* Passes progress, under the label, to the listener that Lua set. */
typedef struct {
  lua_State *L;
  const char *label;
} dio_task;

dio_progress dio_progress_of(dio_task *task);

/* The chunk names of Diorama's own Lua start with this. */
#define DIO_OWN_CHUNK "=[diorama] "

#endif
