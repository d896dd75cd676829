/* require("diorama") in stock Lua 5.4. */
#include "bind/modules.h"

#include <lauxlib.h>

__attribute__((visibility("default"))) int luaopen_diorama(lua_State *L) {
  luaL_checkversion(L);
  dio_offer_modules(L, dio_library_modules);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "@builtin::module");
  lua_call(L, 1, 1);
  return 1;
}
