/* A game's own functions, as Lua sees them. */
#include "library/host.h"

typedef struct {
  dio_host *host;
  const char *name;
  dio_function *function;
  void *context;
} game_function;

static int l_call_game(lua_State *L) {
  const game_function *game = lua_touserdata(L, lua_upvalueindex(1));
  int count = lua_gettop(L);
  dio_data *arguments = lua_newuserdatauv(L, (size_t)count * sizeof *arguments, 0);
  for (int i = 0; i < count; i++)
    arguments[i] = dio_to_data(L, game->host, i + 1);
  dio_data result = {0};
  locale_t inner = uselocale(game->host->game_locale);
  const char *failure = game->function(game->context, arguments, (size_t)count, &result);
  uselocale(inner);
  if (failure)
    dio_raise(L, "%s", failure);
  dio_push_data(L, game->host, &result);
  return 1;
}

static int l_add_function(lua_State *L) {
  const game_function *game = lua_touserdata(L, 1);
  if (!game->name || !game->function)
    return luaL_error(L, "dio_add_function needs a name and a function");
  *(game_function *)lua_newuserdatauv(L, sizeof *game, 0) = *game;
  lua_pushcclosure(L, l_call_game, 1);
  lua_setglobal(L, game->name);
  return 0;
}

dio_status dio_add_function(dio_host *host, const char *name, dio_function *function,
                            void *context) {
  return dio_host_protect(host, l_add_function, &(game_function){host, name, function, context});
}
