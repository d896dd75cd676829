/* "@native::folders": LuaFileSystem, linked in. */
#include <lua.h>

#include <lfs.h>

int dio_open_folders(lua_State *L) {
  lua_getglobal(L, "lfs"); /* opening it sets this global, which is the embedder's to keep */
  int before = lua_gettop(L);
  luaopen_lfs(L);
  lua_pushvalue(L, before);
  lua_setglobal(L, "lfs");
  return 1;
}
