/* What a script asks of the host: calls of its exports, and operations on entities and vectors. */
#include "bind/sandbox.h"

enum { REQUEST_FUEL = 80 };

static const char class_key;

typedef struct {
  dio_box *box;
  lua_State *asker;
  const char *name;
  int count;
} request;

static int l_serve(lua_State *server) {
  const request *r = lua_touserdata(server, 1);
  lua_rawgeti(server, LUA_REGISTRYINDEX, r->box->shared->exports);
  lua_getfield(server, 2, r->name);
  dio_box_export(r->box, r->asker, 1, r->count, server);
  lua_call(server, r->count, LUA_MULTRET);
  return lua_gettop(server) - 2;
}

int dio_box_request(lua_State *L, const char *name) {
  request r = {dio_box_of(L), L, name, lua_gettop(L)};
  lua_State *server = r.box->shared->server;
  int base = r.box->call.server_top;
  dio_box_spend(L, REQUEST_FUEL);
  lua_settop(server, base);
  lua_pushcfunction(server, l_serve);
  lua_pushlightuserdata(server, &r);
  int status = lua_pcall(server, 1, LUA_MULTRET, 0);
  lua_settop(L, r.count);
  dio_box_spend(L, 0);
  if (status != LUA_OK) {
    bool is_text = lua_type(server, -1) == LUA_TSTRING;
    return luaL_error(L, "%s", is_text ? lua_tostring(server, -1) : "the scene refused this");
  }
  int count = lua_gettop(server) - base;
  dio_box_import(r.box, server, base + 1, count, L);
  return count;
}

static int l_request(lua_State *L) {
  return dio_box_request(L, lua_tostring(L, lua_upvalueindex(1)));
}

void dio_box_push_export(lua_State *L, const char *name) {
  lua_pushstring(L, name);
  lua_pushcclosure(L, l_request, 1);
}

void dio_box_push_sealed(lua_State *L) {
  lua_newtable(L);
  lua_pushboolean(L, false);
  lua_setfield(L, -2, "__metatable");
}

void dio_box_push_boxed_class(lua_State *L) {
  static const luaL_Reg shortcuts[] = {{"__index", dio_box_index},
                                       {"__newindex", dio_box_newindex},
                                       {"__eq", dio_box_equal},
                                       {"__add", dio_box_add},
                                       {"__sub", dio_box_subtract},
                                       {"__mul", dio_box_multiply},
                                       {NULL, NULL}};
  static const char *const others[] = {"__div", "__unm", "__len", "__tostring"};
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &class_key) != LUA_TNIL)
    return;
  lua_pop(L, 1);
  dio_box_push_sealed(L);
  luaL_setfuncs(L, shortcuts, 0);
  for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
    dio_box_push_export(L, others[i]);
    lua_setfield(L, -2, others[i]);
  }
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &class_key);
}
