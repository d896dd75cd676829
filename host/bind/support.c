/* "@native::support": errors and progress for the Lua modules. */
#include "bind/binding.h"

static int l_fail(lua_State *L) {
  luaL_checkstring(L, 1);
  lua_settop(L, 1);
  dio_raise_top(L);
}

static int l_hint(lua_State *L) {
  const char *typed = luaL_checkstring(L, 1);
  luaL_checktype(L, 2, LUA_TTABLE);
  dio_push_hint(L, typed, 2);
  return 1;
}

int dio_open_support(lua_State *L) {
  static const luaL_Reg functions[] = {{"fail", l_fail}, {"hint", l_hint}, {NULL, NULL}};
  lua_newtable(L);
  dio_register(L, functions);
  dio_push_object(L, dio_binding_of(L), DIO_LUA_LISTENER);
  lua_setfield(L, -2, "listener");
  return 1;
}
