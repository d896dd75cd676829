#include "bind/modules.h"

#include <lauxlib.h>

static int l_load_chunk(lua_State *L) {
  const dio_module *module = lua_touserdata(L, lua_upvalueindex(1));
  if (luaL_loadbufferx(L, (const char *)module->chunk, module->size, module->name, "b") != LUA_OK)
    return lua_error(L);
  lua_pushstring(L, module->name);
  lua_call(L, 1, 1);
  return 1;
}

void dio_offer_modules(lua_State *L, const dio_module *modules) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  for (const dio_module *module = modules; module->name; module++) {
    if (module->open) {
      lua_pushcfunction(L, module->open);
    } else {
      lua_pushlightuserdata(L, (void *)module);
      lua_pushcclosure(L, l_load_chunk, 1);
    }
    lua_setfield(L, -2, module->name);
  }
  lua_pop(L, 1);
}
