/* "@native::values": values apart from any entity. */
#include "bind/convert.h"
#include "bind/files.h"
#include "core/copy.h"
#include "core/json_write.h"

static int l_freeze(lua_State *L) {
  dio_push_frozen(L, dio_bound(L), dio_check_value(L, dio_bound(L), 1));
  return 1;
}

static int l_copy(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_world *world = dio_test(L, binding, 2, DIO_LUA_WORLD);
  dio_push_value(L, binding, dio_check_value(L, binding, 1), world && world->store ? world : NULL);
  return 1;
}

/* The first argument, kept alive on the Lua stack while dio_hold takes the second. */
static dio_value check_first_of_two(lua_State *L, dio_binding *binding) {
  lua_settop(L, 2);
  dio_value first = dio_check_value(L, binding, 1);
  if (dio_has_cell(first))
    dio_push_frozen(L, binding, first);
  return first;
}

static int l_equal(lua_State *L) {
  dio_value first = check_first_of_two(L, dio_bound(L));
  lua_pushboolean(L, dio_equal(first, dio_check_value(L, dio_bound(L), 2)));
  return 1;
}

static int l_rename_references(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  luaL_argcheck(L, !lua_isnoneornil(L, 1), 1, "value expected");
  dio_value value = check_first_of_two(L, binding), ids = dio_check_value(L, binding, 2);
  dio_push_value(L, binding,
                 dio_hold(L, binding, dio_rename_references(&binding->store, value, ids)), NULL);
  return 1;
}

static int l_is_reference(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  lua_pushboolean(L, dio_is_reference(&binding->store, dio_check_value(L, binding, 1)));
  return 1;
}

static int l_encode(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  if (lua_isnoneornil(L, 1))
    dio_raise(L, "nil is no value; use json.null");
  bool compact = lua_toboolean(L, 2);
  dio_value value = dio_check_value(L, binding, 1);
  dio_output *output = dio_push_output(L, DIO_OUTPUT_TO_MEMORY);
  dio_json_write(&(dio_json_writer){output, &binding->store, compact}, value, 0);
  dio_push_output_text(L, output);
  return 1;
}

static int l_release_frozen(lua_State *L) {
  dio_value *value = dio_test(L, dio_bound(L), 1, DIO_LUA_FROZEN);
  if (value)
    dio_assign(value, DIO_NULL);
  return 0;
}

static int l_null_text(lua_State *L) {
  lua_pushliteral(L, "json.null");
  return 1;
}

static void export_class(lua_State *L, dio_lua_object class, const char *name) {
  dio_push_object(L, dio_binding_of(L), class);
  lua_setfield(L, -2, name);
}

int dio_open_values(lua_State *L) {
  static const luaL_Reg functions[] = {{"freeze", l_freeze},
                                       {"copy", l_copy},
                                       {"equal", l_equal},
                                       {"encode", l_encode},
                                       {"isReference", l_is_reference},
                                       {"renameReferences", l_rename_references},
                                       {NULL, NULL}};
  dio_binding *binding = dio_binding_of(L);
  dio_push_object(L, binding, DIO_LUA_FROZEN);
  dio_define_class(L, "frozen value", (luaL_Reg[]){{"__gc", l_release_frozen}, {NULL, NULL}}, NULL);
  dio_push_object(L, binding, DIO_LUA_NULL_CLASS);
  dio_define_class(L, "json.null", (luaL_Reg[]){{"__tostring", l_null_text}, {NULL, NULL}}, NULL);
  lua_newtable(L);
  dio_register(L, functions);
  export_class(L, DIO_LUA_NULL, "null");
  export_class(L, DIO_LUA_ARRAY, "arrayClass");
  export_class(L, DIO_LUA_OBJECT, "objectClass");
  return 1;
}
