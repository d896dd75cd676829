/* "@native::lpeg": LPeg, linked in. */
#include <lua.h>

#include <lua-lpeg.h>

int dio_open_lpeg(lua_State *L) { return luaopen_lpeg(L); }
