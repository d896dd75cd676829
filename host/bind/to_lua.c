#include "bind/convert.h"
#include "bind/handle.h"
#include "core/index.h"

static void push_list(lua_State *L, const dio_binding *binding, dio_value list, dio_world *world) {
  lua_createtable(L, (int)dio_count(list), 0);
  for (size_t i = 0; i < dio_count(list); i++) {
    dio_push_value(L, binding, dio_items(list)[i], world);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  dio_push_object(L, binding, DIO_LUA_ARRAY);
  lua_setmetatable(L, -2);
}

static void push_object(lua_State *L, const dio_binding *binding, dio_value object,
                        dio_world *world) {
  dio_value id = world ? dio_referenced_id(&binding->store, object) : DIO_NONE;
  dio_slot target = id ? dio_world_by_id(world, id) : 0;
  if (target) {
    dio_push_handle(L, binding, world, target);
    return;
  }
  lua_createtable(L, 0, (int)dio_count(object));
  for (size_t i = 0; i < dio_count(object); i++) {
    dio_member member = dio_members(object)[i];
    lua_pushlstring(L, dio_bytes(member.key), dio_count(member.key));
    dio_push_value(L, binding, member.value, world);
    lua_rawset(L, -3);
  }
  if (dio_count(object) == 0) {
    dio_push_object(L, binding, DIO_LUA_OBJECT);
    lua_setmetatable(L, -2);
  }
}

void dio_push_value(lua_State *L, const dio_binding *binding, dio_value value, dio_world *world) {
  if (dio_depth(value))
    luaL_checkstack(L, 8, NULL);
  switch (dio_kind_of(value)) {
  case DIO_KIND_NONE:
    lua_pushnil(L);
    break;
  case DIO_KIND_NULL:
    dio_push_object(L, binding, DIO_LUA_NULL);
    break;
  case DIO_KIND_BOOLEAN:
    lua_pushboolean(L, value == DIO_TRUE);
    break;
  case DIO_KIND_INTEGER:
    lua_pushinteger(L, dio_as_integer(value));
    break;
  case DIO_KIND_FLOAT:
    lua_pushnumber(L, dio_as_double(value));
    break;
  case DIO_KIND_STRING:
    lua_pushlstring(L, dio_bytes(value), dio_count(value));
    break;
  case DIO_KIND_LIST:
    push_list(L, binding, value, world);
    break;
  case DIO_KIND_OBJECT:
    push_object(L, binding, value, world);
    break;
  }
}

void dio_push_frozen(lua_State *L, const dio_binding *binding, dio_value value) {
  if (value)
    *(dio_value *)dio_push_new(L, binding, DIO_LUA_FROZEN, sizeof value, 0) = value;
  else
    lua_pushnil(L);
  dio_retain(value);
}

static int l_push_findings(lua_State *L) {
  const dio_binding *binding = lua_touserdata(L, 1);
  const dio_findings *findings = lua_touserdata(L, 2);
  dio_world *world = lua_touserdata(L, 3);
  lua_createtable(L, (int)findings->count, 0);
  for (size_t i = 0; i < findings->count; i++) {
    dio_finding finding = findings->items[i];
    lua_createtable(L, 0, 4);
    lua_pushstring(L, finding.kind);
    lua_setfield(L, -2, "kind");
    bool exists = world && finding.subject < world->slots;
    dio_push_entity(L, binding, world, exists ? finding.subject : 0);
    lua_setfield(L, -2, "entity");
    dio_push_value(L, binding, finding.path, NULL);
    lua_setfield(L, -2, "path");
    dio_push_value(L, binding, finding.detail, NULL);
    lua_setfield(L, -2, "detail");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

void dio_push_findings(lua_State *L, dio_binding *binding, dio_findings *findings,
                       dio_world *world) {
  lua_pushcfunction(L, l_push_findings);
  lua_pushlightuserdata(L, binding);
  lua_pushlightuserdata(L, findings);
  lua_pushlightuserdata(L, world);
  int status = lua_pcall(L, 3, 1, 0);
  dio_findings_free(findings);
  if (status != LUA_OK)
    lua_error(L);
}
