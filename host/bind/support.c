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

/* Lua orders strings by the locale, and the order of a file must not depend on that. */
static int l_in_c_locale(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  locale_t outer = uselocale(dio_bound(L)->store.c_locale);
  int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
  uselocale(outer);
  return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

int dio_open_support(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"fail", l_fail}, {"hint", l_hint}, {"inCLocale", l_in_c_locale}, {NULL, NULL}};
  lua_newtable(L);
  dio_register(L, functions);
  dio_push_object(L, dio_binding_of(L), DIO_LUA_LISTENER);
  lua_setfield(L, -2, "listener");
  return 1;
}
