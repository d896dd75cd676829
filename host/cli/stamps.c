/* "@native::stamps": a cheap sign that a file may have changed, and a wait between two looks. */
#include <lauxlib.h>
#include <sys/stat.h>
#include <time.h>

/* A file system may give two writes this close together the same time. */
enum { COARSEST_SECONDS = 2 };

static int l_of(lua_State *L) {
  struct stat file;
  if (stat(luaL_checkstring(L, 1), &file) != 0) {
    lua_pushliteral(L, "");
  } else if (time(NULL) - file.st_ctim.tv_sec <= COARSEST_SECONDS) {
    lua_pushnil(L);
  } else {
    const long long parts[] = {(long long)file.st_dev, (long long)file.st_ino, file.st_size,
                               file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
    lua_pushlstring(L, (const char *)parts, sizeof parts);
  }
  return 1;
}

static int l_sleep(lua_State *L) {
  lua_Integer milliseconds = luaL_checkinteger(L, 1);
  nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
  return 0;
}

int dio_open_stamps(lua_State *L) {
  static const luaL_Reg functions[] = {{"of", l_of}, {"sleep", l_sleep}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
