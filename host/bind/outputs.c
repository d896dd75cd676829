/* The outputs of "@native::files": to a file that is replaced safely, to memory, or to nowhere. */
#include "bind/files.h"
#include "core/replace.h"

#include <errno.h>

#define OUTPUT_CLASS "diorama.output"

typedef struct {
  dio_output output;
  dio_replacement *replacement; /* or NULL */
} output_box;

static output_box *push_box(lua_State *L) {
  output_box *box = lua_newuserdatauv(L, sizeof *box, 0);
  *box = (output_box){0};
  luaL_setmetatable(L, OUTPUT_CLASS);
  return box;
}

static output_box *check_box(lua_State *L, int index) {
  output_box *box = luaL_checkudata(L, index, OUTPUT_CLASS);
  luaL_argcheck(L, box->output.at, index, "this output is closed");
  return box;
}

static dio_replacement *check_replacement(lua_State *L) {
  dio_replacement *replacement = check_box(L, 1)->replacement;
  luaL_argcheck(L, replacement, 1, "this output is no file");
  return replacement;
}

dio_output *dio_check_output(lua_State *L, int index) { return &check_box(L, index)->output; }

dio_output *dio_push_output(lua_State *L, int target) {
  dio_output *output = &push_box(L)->output;
  if (!dio_output_init(output, target))
    dio_raise(L, "out of memory");
  return output;
}

void dio_push_output_text(lua_State *L, dio_output *output) {
  dio_error error;
  dio_output_flush(output);
  if (!dio_output_check(output, &error))
    dio_raise(L, "%s", error.message);
  lua_pushlstring(L, output->memory.items, output->memory.count);
  dio_output_free(output);
}

static int l_to_memory(lua_State *L) {
  dio_push_output(L, DIO_OUTPUT_TO_MEMORY);
  return 1;
}

static int l_to_nowhere(lua_State *L) {
  dio_push_output(L, DIO_OUTPUT_TO_NOWHERE);
  return 1;
}

static void close_box(output_box *box) {
  if (box->replacement)
    dio_replacement_end(box->replacement);
  free(box->replacement);
  box->replacement = NULL;
  dio_output_free(&box->output);
}

/* Takes the file's turn, and tells the listener if that is slow to come. */
static bool begin(lua_State *L, dio_replacement *replacement, const char *path, dio_error *error) {
  if (dio_replacement_begin(replacement, path, false, error))
    return true;
  if (error->system_error != EWOULDBLOCK)
    return false;
  int top = lua_gettop(L);
  dio_push_object(L, dio_binding_of(L), DIO_LUA_LISTENER);
  if (lua_getfield(L, -1, "warning") == LUA_TFUNCTION) {
    lua_pushfstring(L, "waiting for another process that is saving %s", path);
    lua_call(L, 1, 0);
  }
  lua_settop(L, top);
  return dio_replacement_begin(replacement, path, true, error);
}

static int l_to_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  luaL_argcheck(L, *path == '/', 1, "a resolved path expected");
  output_box *box = push_box(L);
  dio_error error;
  box->replacement = malloc(sizeof *box->replacement);
  if (!box->replacement)
    dio_raise(L, "out of memory");
  if (begin(L, box->replacement, path, &error) &&
      (dio_output_init(&box->output, box->replacement->descriptor) || dio_out_of_memory(&error)))
    return 1;
  close_box(box);
  return dio_push_failure(L, &error);
}

static int l_write(lua_State *L) {
  size_t length;
  const char *bytes = luaL_checklstring(L, 2, &length);
  dio_output_write(dio_check_output(L, 1), bytes, length);
  return 0;
}

static int l_finish(lua_State *L) {
  dio_output *output = dio_check_output(L, 1);
  dio_digest digest = dio_output_digest(output);
  dio_error error;
  if (!dio_output_check(output, &error))
    return dio_push_failure(L, &error);
  lua_pushstring(L, digest.hex);
  return 1;
}

static int l_string(lua_State *L) {
  dio_push_output_text(L, dio_check_output(L, 1));
  return 1;
}

static int l_inspect(lua_State *L) {
  dio_replacement *replacement = check_replacement(L);
  dio_digest digest;
  dio_error error;
  if (!dio_replacement_inspect(replacement, &digest, &error))
    return dio_push_failure(L, &error);
  if (replacement->existed)
    lua_pushstring(L, digest.hex);
  else
    lua_pushboolean(L, false);
  return 1;
}

static int l_commit(lua_State *L) {
  dio_replacement *replacement = check_replacement(L);
  dio_error error;
  bool durable = dio_replacement_commit(replacement, &error);
  lua_pushboolean(L, replacement->renamed);
  lua_pushstring(L, durable ? NULL : error.message);
  return 2;
}

static int l_close(lua_State *L) {
  close_box(luaL_checkudata(L, 1, OUTPUT_CLASS));
  return 0;
}

void dio_register_outputs(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"write", l_write},   {"finish", l_finish}, {"string", l_string}, {"inspect", l_inspect},
      {"commit", l_commit}, {"close", l_close},   {NULL, NULL}};
  static const luaL_Reg functions[] = {
      {"toFile", l_to_file}, {"toMemory", l_to_memory}, {"toNowhere", l_to_nowhere}, {NULL, NULL}};
  luaL_newmetatable(L, OUTPUT_CLASS);
  dio_define_class(L, OUTPUT_CLASS, NULL, methods);
  dio_register(L, functions);
}
