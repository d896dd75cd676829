#include "bind/handle.h"

dio_world *dio_push_world(lua_State *L, const dio_binding *binding) {
  dio_world *world = dio_push_new(L, binding, DIO_LUA_WORLD, sizeof *world, 1);
  dio_push_object(L, binding, DIO_LUA_WORLDS);
  lua_newtable(L); /* the handles by serial, as weak as the table of worlds */
  lua_getmetatable(L, -2);
  lua_setmetatable(L, -2);
  lua_setiuservalue(L, -3, 1);
  lua_pushvalue(L, -2);
  lua_rawsetp(L, -2, world);
  lua_pop(L, 1);
  return world;
}

dio_world *dio_check_world(lua_State *L, const dio_binding *binding, int index) {
  dio_world *world = dio_test(L, binding, index, DIO_LUA_WORLD);
  if (!world || !world->store)
    dio_raise(L, "expected an open world");
  return world;
}

void dio_push_owner(lua_State *L, const dio_binding *binding, const dio_world *world) {
  dio_push_object(L, binding, DIO_LUA_WORLDS);
  if (lua_rawgetp(L, -1, world) == LUA_TNIL)
    dio_raise(L, "this world is being collected");
  lua_remove(L, -2);
}

void dio_push_handle(lua_State *L, const dio_binding *binding, dio_world *world, dio_slot slot) {
  uint64_t serial = dio_node_at(world, slot)->serial;
  dio_push_owner(L, binding, world);
  lua_getiuservalue(L, -1, 1);
  if (lua_rawgeti(L, -1, (lua_Integer)serial) == LUA_TNIL) {
    lua_pop(L, 1);
    dio_handle *handle = dio_push_new(L, binding, DIO_LUA_ENTITY, sizeof *handle, 1);
    *handle = (dio_handle){world, serial, slot};
    lua_pushvalue(L, -3);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, (lua_Integer)serial);
  }
  lua_copy(L, -1, -3);
  lua_pop(L, 2);
}

void dio_push_entity(lua_State *L, const dio_binding *binding, dio_world *world, dio_slot slot) {
  if (slot)
    dio_push_handle(L, binding, world, slot);
  else
    lua_pushnil(L);
}

dio_handle dio_check_handle(lua_State *L, const dio_binding *binding, int index) {
  const dio_handle *handle = dio_test(L, binding, index, DIO_LUA_ENTITY);
  if (!handle && lua_type(L, index) == LUA_TSTRING)
    dio_raise(L, "expected an entity, got a string; use entity.find(\"%s\")",
              lua_tostring(L, index));
  if (!handle)
    dio_raise(L, "expected an entity, got %s", luaL_typename(L, index));
  if (!dio_handle_alive(handle))
    dio_raise(L, "this entity no longer exists: the handle is stale, because the entity was "
                 "destroyed or its layer was loaded or cleared");
  return *handle;
}

dio_handle dio_check_entity(lua_State *L, const dio_binding *binding, int index) {
  dio_handle handle = dio_check_handle(L, binding, index);
  if (handle.slot == DIO_ROOT)
    dio_raise(L, "expected an entity, got the scene itself");
  return handle;
}

dio_slot dio_check_slot(lua_State *L, const dio_binding *binding, int index,
                        const dio_world *world) {
  if (lua_isnoneornil(L, index))
    return DIO_ROOT;
  dio_handle handle = dio_check_handle(L, binding, index);
  if (handle.world != world)
    dio_raise_about(L, handle, "it belongs to another layer");
  return handle.slot;
}

const char *dio_push_label(lua_State *L, dio_handle handle) {
  if (handle.slot == DIO_ROOT)
    return lua_pushliteral(L, "the scene");
  dio_value name = dio_field_of(handle.world, handle.slot, DIO_NAME);
  if (name)
    return lua_pushfstring(L, "entity \"%s\"", dio_bytes(name));
  return lua_pushfstring(L, "entity %s",
                         dio_bytes(dio_field_of(handle.world, handle.slot, DIO_ID)));
}

void dio_raise_about(lua_State *L, dio_handle handle, const char *message) {
  dio_raise(L, "%s: %s", dio_push_label(L, handle), message);
}
