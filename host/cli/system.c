/* "@native::system": what the command line needs of the process. */
#include "diorama.h"

#include <lauxlib.h>
#include <time.h>
#include <unistd.h>

static int l_is_terminal(lua_State *L) {
  lua_pushboolean(L, isatty((int)luaL_checkinteger(L, 1)));
  return 1;
}

static int l_now(lua_State *L) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  lua_pushnumber(L, (double)now.tv_sec + (double)now.tv_nsec / 1e9);
  return 1;
}

static int l_executable(lua_State *L) {
  char path[4096];
  ssize_t length = readlink("/proc/self/exe", path, sizeof path);
  if (length < 0)
    return luaL_fileresult(L, 0, NULL);
  lua_pushlstring(L, path, (size_t)length);
  return 1;
}

int dio_open_system(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"isTerminal", l_is_terminal}, {"now", l_now}, {"executable", l_executable}, {NULL, NULL}};
  luaL_newlib(L, functions);
  lua_pushliteral(L, DIO_VERSION);
  lua_setfield(L, -2, "VERSION");
  return 1;
}
