/* "@native::files": real files, and text to parse. Failures are returned, for Lua to word. */
#include "bind/files.h"

#include "bind/convert.h"
#include "core/bounds.h"
#include "core/json_locate.h"

#include <errno.h>

#define TEXT_CLASS "diorama.text"

int dio_push_failure(lua_State *L, const dio_error *error) {
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  lua_pushboolean(L, error->system_error == ENOENT);
  return 3;
}

static int push_place(lua_State *L, dio_place place) {
  lua_pushinteger(L, (lua_Integer)place.line);
  lua_pushinteger(L, (lua_Integer)place.column);
  return 2;
}

int dio_push_read_failure(lua_State *L, dio_text text, const dio_error *error) {
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  return 2 + push_place(L, dio_text_place(text, (dio_place){0}, error->offset));
}

static dio_text *push_text(lua_State *L) {
  dio_text *text = lua_newuserdatauv(L, sizeof *text, 0);
  *text = (dio_text){0};
  luaL_setmetatable(L, TEXT_CLASS);
  return text;
}

dio_text dio_check_text(lua_State *L, int index) {
  const dio_text *text = luaL_checkudata(L, index, TEXT_CLASS);
  luaL_argcheck(L, text->bytes, index, "this text is closed");
  return *text;
}

static int l_read(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  dio_error error;
  return dio_file_read(path, push_text(L), &error) ? 1 : dio_push_failure(L, &error);
}

static int l_text(lua_State *L) {
  size_t length;
  const char *bytes = luaL_checklstring(L, 1, &length);
  if (length > DIO_MAX_FILE_BYTES)
    dio_raise(L, "the text is larger than the limit of 2 GiB");
  if (!dio_text_copy(push_text(L), bytes, length))
    dio_raise(L, "out of memory");
  return 1;
}

static int l_digest_file(lua_State *L) {
  dio_digest digest;
  dio_error error;
  if (!dio_file_digest(luaL_checkstring(L, 1), &digest, &(struct stat){0}, &error))
    return dio_push_failure(L, &error);
  lua_pushstring(L, digest.hex);
  return 1;
}

static int l_resolve(lua_State *L) {
  char resolved[PATH_MAX];
  dio_error error;
  if (!dio_file_resolve(luaL_checkstring(L, 1), resolved, &error))
    return dio_push_failure(L, &error);
  lua_pushstring(L, resolved);
  return 1;
}

static int l_sync_parent(lua_State *L) {
  dio_error error;
  if (!dio_file_sync_parent(luaL_checkstring(L, 1), &error))
    return dio_push_failure(L, &error);
  lua_pushboolean(L, true);
  return 1;
}

static int l_string(lua_State *L) {
  dio_text text = dio_check_text(L, 1);
  lua_pushlstring(L, text.bytes, text.length);
  return 1;
}

static int l_digest(lua_State *L) {
  dio_text text = dio_check_text(L, 1);
  dio_digest digest = dio_digest_of(text.bytes, text.length);
  lua_pushstring(L, digest.hex);
  return 1;
}

static int l_decode(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_text text = dio_check_text(L, 1);
  unsigned depth = lua_toboolean(L, 2) ? DIO_MAX_DOCUMENT_DEPTH : DIO_MAX_VALUE_DEPTH;
  dio_error error;
  dio_value value = dio_json_read(&binding->store, text, depth, NULL, &error);
  if (!value)
    return dio_push_read_failure(L, text, &error);
  dio_push_value(L, binding, dio_hold(L, binding, value), NULL);
  dio_hold(L, binding, DIO_NULL);
  return 1;
}

/* locate(paths) gives a list of lines and a list of columns. */
static int l_locate(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_text text = dio_check_text(L, 1);
  dio_value paths = dio_check_value(L, binding, 2);
  size_t count = dio_count(paths);
  luaL_argcheck(L, dio_is_list(paths) || count == 0, 2, "a list of paths expected");
  dio_place *places = lua_newuserdatauv(L, count * sizeof *places, 0);
  if (!dio_json_locate(&binding->store, text, paths, places))
    dio_raise(L, "out of memory");
  lua_newtable(L);
  lua_newtable(L);
  for (size_t i = 0; i < count; i++) {
    push_place(L, places[i]);
    lua_rawseti(L, -3, (lua_Integer)i + 1);
    lua_rawseti(L, -3, (lua_Integer)i + 1);
  }
  return 2;
}

static int l_close(lua_State *L) {
  dio_text_free(luaL_checkudata(L, 1, TEXT_CLASS));
  return 0;
}

int dio_open_files(lua_State *L) {
  static const luaL_Reg methods[] = {{"string", l_string}, {"digest", l_digest},
                                     {"decode", l_decode}, {"locate", l_locate},
                                     {"close", l_close},   {NULL, NULL}};
  static const luaL_Reg functions[] = {{"read", l_read},
                                       {"text", l_text},
                                       {"digest", l_digest_file},
                                       {"resolve", l_resolve},
                                       {"syncParent", l_sync_parent},
                                       {NULL, NULL}};
  luaL_newmetatable(L, TEXT_CLASS);
  dio_define_class(L, TEXT_CLASS, NULL, methods);
  lua_newtable(L);
  dio_register(L, functions);
  dio_register_outputs(L);
  return 1;
}
