/* Opening and closing a host, and the one boundary where Lua's errors become statuses. */
#include "library/host.h"

#include "bind/modules.h"

#include <lualib.h>

const char *dio_last_error(const dio_host *host) {
  return host && host->error ? host->error : "out of memory";
}

static int l_describe_error(lua_State *L) {
  luaL_tolstring(L, 1, NULL);
  return 1;
}

dio_status dio_host_protect(dio_host *host, lua_CFunction body, void *context) {
  lua_State *L = host->L;
  int top = lua_gettop(L);
  const char *error = "out of memory";
  if (lua_checkstack(L, 3)) {
    /* Lua orders strings and prints numbers by the locale. This changes only this thread's. */
    locale_t outer = host->game_locale;
    host->game_locale = uselocale(host->binding ? host->binding->store.c_locale : (locale_t)0);
    lua_pushcfunction(L, l_describe_error);
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, context);
    error = lua_pcall(L, 1, 0, top + 1) == LUA_OK ? NULL : lua_tostring(L, -1);
    uselocale(host->game_locale);
    host->game_locale = outer;
  }
  if (error) {
    free(host->error);
    host->error = strdup(error);
  }
  lua_settop(L, top);
  return error ? DIO_ERROR : DIO_OK;
}

typedef struct {
  dio_host *host;
  const char *function;
  const dio_data *arguments;
  size_t count;
  dio_data *result;
} call;

static int l_call(lua_State *L) {
  const call *c = lua_touserdata(L, 1);
  if (lua_rawgeti(L, LUA_REGISTRYINDEX, c->host->functions) != LUA_TTABLE)
    return luaL_error(L, "this host failed to open");
  lua_getfield(L, -1, c->function);
  for (size_t i = 0; i < c->count; i++)
    dio_push_data(L, c->host, &c->arguments[i]);
  lua_call(L, (int)c->count, 1);
  if (c->result) {
    *c->result = dio_to_data(L, c->host, -1);
    if (c->result->text || c->result->numbers)
      lua_rawseti(L, LUA_REGISTRYINDEX, c->host->kept);
  }
  return 0;
}

dio_status dio_host_call(dio_host *host, const char *function, const dio_data *arguments,
                         size_t count, dio_data *result) {
  dio_data returned = {0}; /* `result` may be one of the arguments' sources */
  call c = {host, function, arguments, count, result ? &returned : NULL};
  dio_status status = dio_host_protect(host, l_call, &c);
  if (result)
    *result = returned;
  return status;
}

/* (isWarning, message) */
static int l_message(lua_State *L) {
  const dio_host *host = lua_touserdata(L, lua_upvalueindex(1));
  const char *message = luaL_checkstring(L, 2);
  if (host->options.on_message) {
    locale_t inner = uselocale(host->game_locale);
    host->options.on_message(host->options.context, lua_toboolean(L, 1) ? DIO_WARNING : DIO_PRINTED,
                             message);
    uselocale(inner);
  }
  return 0;
}

static int l_start(lua_State *L) {
  dio_host *host = lua_touserdata(L, 1);
  luaL_openlibs(L);
  dio_offer_modules(L, dio_library_modules);
  host->binding = dio_binding_of(L);
  lua_pushboolean(L, false);
  host->kept = luaL_ref(L, LUA_REGISTRYINDEX);
  return 0;
}

static int l_open_project(lua_State *L) {
  dio_host *host = lua_touserdata(L, 1);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "@builtin::embedding");
  lua_call(L, 1, 1);
  lua_getfield(L, -1, "open");
  lua_pushstring(L, host->options.project);
  lua_pushboolean(L, !host->options.skip_definitions);
  lua_pushlightuserdata(L, host);
  lua_pushcclosure(L, l_message, 1);
  lua_call(L, 3, 0);
  host->functions = luaL_ref(L, LUA_REGISTRYINDEX);
  return 0;
}

dio_status dio_open(const dio_options *options, dio_host **host) {
  dio_host *made = *host = calloc(1, sizeof **host);
  if (!made)
    return DIO_ERROR;
  made->functions = LUA_NOREF;
  made->options = options ? *options : (dio_options){0};
  made->L = luaL_newstate();
  if (!made->L) {
    free(made);
    *host = NULL;
    return DIO_ERROR;
  }
  lua_setwarnf(made->L, NULL, NULL); /* the stock one writes to stderr */
  dio_status status = dio_host_protect(made, l_start, made);
  return status == DIO_OK ? dio_host_protect(made, l_open_project, made) : status;
}

void dio_close(dio_host *host) {
  if (host) {
    lua_close(host->L);
    free(host->error);
    free(host);
  }
}

struct lua_State *dio_lua(dio_host *host) {
  return host->L;
}
