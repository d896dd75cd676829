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

/* A vector's parts are read so often that they do not go through the host. */
static int l_index(lua_State *L) {
  const dio_boxed *boxed = lua_touserdata(L, 1);
  if (boxed->kind == DIO_BOXED_VECTOR && lua_type(L, 2) == LUA_TSTRING && lua_rawlen(L, 2) == 1) {
    static const char axes[] = "xyzw";
    const char *axis = memchr(axes, *lua_tostring(L, 2), boxed->vector.count);
    if (axis) {
      dio_push_value(L, dio_box_of(L)->shared->binding, boxed->vector.parts[axis - axes], NULL);
      return 1;
    }
  }
  return dio_box_request(L, "__index");
}

/* Lua asks only about two different objects, and an entity has just one. */
static int l_equal(lua_State *L) {
  const dio_boxed *a = lua_touserdata(L, 1), *b = lua_touserdata(L, 2);
  return a->kind == DIO_BOXED_VECTOR && b->kind == DIO_BOXED_VECTOR ? dio_box_request(L, "__eq")
                                                                    : 0;
}

void dio_box_push_boxed_class(lua_State *L) {
  static const char *const operators[] = {"__newindex", "__add", "__sub", "__mul",
                                          "__div",      "__unm", "__len", "__tostring"};
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &class_key) != LUA_TNIL)
    return;
  lua_pop(L, 1);
  dio_box_push_sealed(L);
  lua_pushcfunction(L, l_index);
  lua_setfield(L, -2, "__index");
  lua_pushcfunction(L, l_equal);
  lua_setfield(L, -2, "__eq");
  for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
    dio_box_push_export(L, operators[i]);
    lua_setfield(L, -2, operators[i]);
  }
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &class_key);
}
