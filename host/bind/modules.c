#include "bind/modules.h"

#include <lauxlib.h>

static int l_load_chunk(lua_State *L) {
  const dio_module *module = lua_touserdata(L, lua_upvalueindex(1));
  if (luaL_loadbufferx(L, (const char *)module->chunk, module->size, module->name, "b") != LUA_OK)
    return lua_error(L);
  lua_pushvalue(L, lua_upvalueindex(2));
  lua_setupvalue(L, -2, 1); /* _ENV */
  lua_pushstring(L, module->name);
  lua_call(L, 1, 1);
  return 1;
}

/* The globals as they are now, so that a script's `table = entity.spawn("Table")` breaks no module.
 * Those that come later show through. */
static void push_environment(lua_State *L) {
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  lua_pushglobaltable(L);
  for (lua_pushnil(L); lua_next(L, -2);) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
    lua_rawset(L, -6);
  }
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
}

void dio_offer_modules(lua_State *L, const dio_module *modules) {
  push_environment(L);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  for (const dio_module *module = modules; module->name; module++) {
    if (module->open) {
      lua_pushcfunction(L, module->open);
    } else {
      lua_pushlightuserdata(L, (void *)module);
      lua_pushvalue(L, -3);
      lua_pushcclosure(L, l_load_chunk, 2);
    }
    lua_setfield(L, -2, module->name);
  }
  lua_pop(L, 2);
}
