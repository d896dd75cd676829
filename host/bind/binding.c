#include "bind/binding.h"

#include "core/spelling.h"

static const char registry_key = 0;

static int l_free_binding(lua_State *L) {
  dio_binding *binding = lua_touserdata(L, 1);
  dio_assign(&binding->held, DIO_NONE);
  dio_stack_free(&binding->scratch);
  dio_store_free(&binding->store);
  return 0;
}

static void set_one_field_metatable(lua_State *L, const char *name) {
  lua_newtable(L);
  lua_insert(L, -2);
  lua_setfield(L, -2, name);
  lua_setmetatable(L, -2);
}

static void push_shared_object(lua_State *L, const dio_binding *binding, dio_lua_object which) {
  if (which == DIO_LUA_NULL) {
    dio_push_new(L, binding, DIO_LUA_NULL_CLASS, 1, 0);
    return;
  }
  lua_newtable(L);
  if (which == DIO_LUA_WORLDS) {
    lua_pushliteral(L, "v");
    set_one_field_metatable(L, "__mode");
  }
}

dio_binding *dio_binding_of(lua_State *L) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &registry_key) == LUA_TNIL) {
    lua_pop(L, 1);
    dio_binding *binding = memset(lua_newuserdatauv(L, sizeof *binding, 0), 0, sizeof *binding);
    lua_pushcfunction(L, l_free_binding);
    set_one_field_metatable(L, "__gc");
    if (!dio_store_init(&binding->store))
      luaL_error(L, "Diorama cannot start: no memory, or no source of randomness");
    for (dio_lua_object which = 0; which < DIO_LUA_COUNT; which++) {
      push_shared_object(L, binding, which);
      binding->addresses[which] = lua_topointer(L, -1);
      binding->references[which] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &registry_key);
  }
  dio_binding *binding = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return binding;
}

void dio_register(lua_State *L, const luaL_Reg *functions) {
  lua_pushlightuserdata(L, dio_binding_of(L));
  luaL_setfuncs(L, functions, 1);
}

void dio_define_class(lua_State *L, const char *name, const luaL_Reg *metamethods,
                      const luaL_Reg *methods) {
  lua_pushstring(L, name);
  lua_setfield(L, -2, "__name");
  if (metamethods)
    dio_register(L, metamethods);
  if (methods) {
    lua_newtable(L);
    dio_register(L, methods);
    lua_getfield(L, -1, "close");
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, "__gc");
    lua_setfield(L, -3, "__close");
    lua_setfield(L, -2, "__index");
  }
  lua_pop(L, 1);
}

void *dio_push_new(lua_State *L, const dio_binding *binding, dio_lua_object class, size_t size,
                   int user_values) {
  void *data = memset(lua_newuserdatauv(L, size, user_values), 0, size);
  dio_push_object(L, binding, class);
  lua_setmetatable(L, -2);
  return data;
}

void dio_raise_top(lua_State *L) {
  lua_Debug frame;
  for (int level = 1; lua_getstack(L, level, &frame) && lua_getinfo(L, "Sl", &frame); level++) {
    if (frame.currentline > 0 && strncmp(frame.source, DIO_OWN_CHUNK, strlen(DIO_OWN_CHUNK)) != 0) {
      lua_pushfstring(L, "%s:%d: ", frame.short_src, frame.currentline);
      lua_insert(L, -2);
      lua_concat(L, 2);
      break;
    }
  }
  lua_error(L);
  __builtin_unreachable();
}

void dio_raise(lua_State *L, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  dio_raise_top(L);
}

const char *dio_push_hint(lua_State *L, const char *typed, int index) {
  dio_guess guess = {.typed = typed};
  index = lua_absindex(L, index);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
    if (lua_type(L, -2) == LUA_TSTRING)
      dio_guess_offer(&guess, lua_tostring(L, -2));
  return guess.best ? lua_pushfstring(L, "; did you mean \"%s\"?", guess.best)
                    : lua_pushliteral(L, "");
}

dio_value dio_hold(lua_State *L, dio_binding *binding, dio_value value) {
  dio_assign(&binding->held, value);
  if (!value)
    dio_raise(L, "out of memory");
  return value;
}

static int l_call_listener(lua_State *L) {
  const dio_task *task = lua_touserdata(L, 1);
  dio_push_object(L, dio_binding_of(L), DIO_LUA_LISTENER);
  if (lua_getfield(L, -1, "progress") == LUA_TFUNCTION) {
    lua_pushstring(L, task->label);
    lua_pushvalue(L, 2);
    lua_call(L, 2, 0);
  }
  return 0;
}

static bool report_progress(void *context, size_t done, size_t total) {
  lua_State *L = ((dio_task *)context)->L;
  lua_pushcfunction(L, l_call_listener);
  lua_pushlightuserdata(L, context);
  lua_pushnumber(L, (double)done / (double)total);
  if (lua_pcall(L, 2, 0, 0) == LUA_OK)
    return true;
  lua_pop(L, 1);
  return false;
}

dio_progress dio_progress_of(dio_task *task) { return (dio_progress){report_progress, task}; }
