/* The diorama executable: a Lua state with the modules in it, handed to the command line. */
#include "bind/modules.h"
#include "cli/pool.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* "@native::..." of host/cli, "@tools::..." and argparse. */
extern const dio_module dio_tool_modules[];

static int l_main(lua_State *L) {
  char **arguments = lua_touserdata(L, 1);
  luaL_openlibs(L);
  dio_offer_modules(L, dio_library_modules);
  dio_offer_modules(L, dio_tool_modules);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "@tools::cli.main");
  lua_call(L, 1, 1);
  lua_newtable(L);
  for (int i = 0; arguments[i]; i++) {
    lua_pushstring(L, arguments[i]);
    lua_rawseti(L, -2, i);
  }
  lua_call(L, 1, 1);
  return 1;
}

/* Lua's `warn`, which is silent until warn("@on"). */
static void show_warning(void *warns, const char *message, int continues) {
  if (*message == '@' && !continues)
    *(bool *)warns = strcmp(message, "@on") == 0;
  else if (*(bool *)warns)
    (void)fprintf(stderr, "%s%s", message, continues ? "" : "\n");
}

int main(int argc, char **argv) {
  (void)argc;
  dio_pool pool = {0};
  lua_State *L = lua_newstate(dio_pool_allocate, &pool);
  if (!L) {
    (void)fputs("diorama: out of memory\n", stderr);
    return EXIT_FAILURE;
  }
  bool warns = false;
  lua_setwarnf(L, show_warning, &warns);
  lua_pushcfunction(L, l_main);
  lua_pushlightuserdata(L, argv);
  int status = EXIT_FAILURE;
  if (lua_pcall(L, 1, 1, 0) == LUA_OK)
    status = (int)lua_tointeger(L, -1);
  else
    (void)fprintf(stderr, "diorama: %s\n", lua_tostring(L, -1));
  if (fflush(stdout) != 0 || ferror(stdout)) {
    perror("diorama: writing to standard output failed");
    status = EXIT_FAILURE;
  }
  lua_close(L);
  return status;
}
