/* "@native::editor": reading a line at the terminal, on libedit. */
#include "cli/keyboard.h"

#include <errno.h>
#include <lauxlib.h>
#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

#define EDITOR_CLASS "line editor"

enum { HISTORY_SIZE = 1000 };
enum { PROMPT = 2, COMPLETER, IDLER }; /* the arguments of editor:read */

typedef struct {
  EditLine *line;
  History *history;
  FILE *screen;
  dio_keyboard keyboard;
  lua_State *L; /* this and the prompt are those of the editor:read under way */
  const char *prompt;
} editor;

static editor *editor_of(EditLine *line) {
  void *data = NULL;
  el_get(line, EL_CLIENTDATA, &data);
  return data;
}

static const char *give_prompt(EditLine *line) { return editor_of(line)->prompt; }

static int give_character(EditLine *line, wchar_t *character) {
  return dio_keyboard_read(&editor_of(line)->keyboard, line, character);
}

static int l_ask_completer(lua_State *L) {
  editor *self = lua_touserdata(L, 1);
  const LineInfo *typed = el_line(self->line);
  int columns = 0;
  el_get(self->line, EL_GETTC, "co", &columns);
  lua_pushlstring(L, typed->buffer, (size_t)(typed->cursor - typed->buffer));
  lua_pushlstring(L, typed->cursor, (size_t)(typed->lastchar - typed->cursor));
  lua_pushinteger(L, columns);
  lua_call(L, 3, 2);
  const char *insertion = lua_tostring(L, -2), *listing = lua_tostring(L, -1);
  if (insertion)
    el_insertstr(self->line, insertion);
  if (listing) {
    (void)fprintf(self->screen, "\n%s\n", listing);
    el_set(self->line, EL_REFRESH);
  }
  lua_pushboolean(L, insertion || listing);
  return 1;
}

/* No Lua error may jump through libedit. */
static unsigned char complete(EditLine *line, wint_t key) {
  (void)key;
  editor *self = editor_of(line);
  lua_pushcfunction(self->L, l_ask_completer);
  lua_pushlightuserdata(self->L, self);
  lua_pushvalue(self->L, COMPLETER);
  bool completed = lua_pcall(self->L, 2, 1, 0) == LUA_OK && lua_toboolean(self->L, -1);
  lua_pop(self->L, 1);
  return completed ? CC_REFRESH : CC_ERROR;
}

typedef struct {
  int columns, row, column;
} pen;

/* Moves the pen as libedit does when it shows the text. */
static void advance(pen *at, const char *text, const char *end) {
  enum { TAB_WIDTH = 8, CONTROL_WIDTH = 2 };
  wchar_t character;
  for (int length; text < end && (length = mbtowc(&character, text, (size_t)(end - text))) > 0;
       text += length) {
    int width = character == L'\t' ? TAB_WIDTH - at->column % TAB_WIDTH : wcwidth(character);
    at->column += width < 0 ? CONTROL_WIDTH : width;
    if (character == L'\n' || at->column >= at->columns) {
      at->row++;
      at->column = character != L'\n' && at->column > at->columns ? width : 0;
    }
  }
}

/* Leaves the cursor where the prompt began, with nothing below it. */
static void erase_entry(const editor *self) {
  const LineInfo *typed = el_line(self->line);
  pen at = {0};
  el_get(self->line, EL_GETTC, "co", &at.columns);
  advance(&at, self->prompt, self->prompt + strlen(self->prompt));
  advance(&at, typed->buffer, typed->cursor);
  if (at.row > 0)
    (void)fprintf(self->screen, "\033[%dA", at.row);
  (void)fputs("\r\033[J", self->screen);
  (void)fflush(self->screen);
}

/* The idler's work has the screen and the signals to itself. The entry is then shown again. */
static void idle(EditLine *line) {
  editor *self = editor_of(line);
  lua_State *L = self->L;
  if (lua_isnil(L, IDLER))
    return;
  lua_pushvalue(L, IDLER);
  if (lua_pcall(L, 0, 1, 0) == LUA_OK && lua_isfunction(L, -1)) {
    erase_entry(self);
    dio_keyboard_end(&self->keyboard);
    if (lua_pcall(L, 0, 1, 0) == LUA_OK && lua_type(L, -1) == LUA_TSTRING) {
      lua_copy(L, -1, PROMPT);
      self->prompt = lua_tostring(L, PROMPT);
    }
    dio_keyboard_begin(&self->keyboard);
    el_resize(line);
    el_set(line, EL_REFRESH);
  }
  lua_pop(L, 1);
}

static int l_read(lua_State *L) {
  editor *self = luaL_checkudata(L, 1, EDITOR_CLASS);
  self->prompt = luaL_checkstring(L, PROMPT);
  lua_settop(L, IDLER);
  self->L = L;
  (void)fflush(stdout);
  int length;
  dio_keyboard_begin(&self->keyboard);
  const char *text = el_gets(self->line, &length);
  dio_keyboard_end(&self->keyboard);
  dio_keyboard_state state = self->keyboard.state;
  if (text && state == DIO_KEYBOARD_OPEN) {
    lua_pushstring(L, text);
    return 1;
  }
  static const char *const reasons[] = {[DIO_KEYBOARD_OPEN] = "ended",
                                        [DIO_KEYBOARD_CANCELLED] = "cancelled",
                                        [DIO_KEYBOARD_CLOSED] = "closed"};
  (void)fputs(state == DIO_KEYBOARD_CANCELLED ? "^C\n" : "\n", self->screen);
  lua_pushnil(L);
  lua_pushstring(L, reasons[state]);
  return 2;
}

/* With the entries of the file at `path`, if there is one. */
static History *new_history(lua_State *L, const char *path) {
  HistEvent event;
  History *entries = history_init();
  if (!entries)
    luaL_error(L, "out of memory");
  history(entries, &event, H_SETSIZE, HISTORY_SIZE);
  history(entries, &event, H_SETUNIQUE, 1);
  if (path)
    history(entries, &event, H_LOAD, path);
  return entries;
}

static void make_private_folders(lua_State *L, const char *path) {
  for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
    mkdir(lua_pushlstring(L, path, (size_t)(slash - path) + 1), S_IRWXU);
    lua_pop(L, 1);
  }
}

/* The file is read afresh, so that consoles side by side keep each other's entries. */
static int l_remember(lua_State *L) {
  editor *self = luaL_checkudata(L, 1, EDITOR_CLASS);
  const char *entry = luaL_checkstring(L, 2), *path = luaL_optstring(L, 3, NULL);
  HistEvent event;
  history(self->history, &event, H_ENTER, entry);
  if (!path)
    return luaL_fileresult(L, true, NULL);
  make_private_folders(L, path);
  History *shared = new_history(L, path);
  history(shared, &event, H_ENTER, entry);
  bool saved = history(shared, &event, H_SAVE, path) >= 0;
  int cause = errno;
  history_end(shared);
  errno = cause;
  return luaL_fileresult(L, saved, path);
}

static int l_free(lua_State *L) {
  editor *self = lua_touserdata(L, 1);
  if (self->line)
    el_end(self->line);
  if (self->history)
    history_end(self->history);
  return 0;
}

static void bind_keys(EditLine *line) {
  static const char *const bindings[][2] = {
      {"^I", "complete"},           {"^R", "em-inc-search-prev"}, {"^W", "ed-delete-prev-word"},
      {"\\e[1~", "ed-move-to-beg"}, {"\\e[4~", "ed-move-to-end"}, {"\\e[3~", "ed-delete-next-char"},
      {"\\e[1;5C", "em-next-word"}, {"\\e[1;5D", "ed-prev-word"}};
  el_set(line, EL_EDITOR, "emacs");
  el_wset(line, EL_ADDFN, L"complete", L"Complete a name", complete);
  for (size_t i = 0; i < sizeof bindings / sizeof *bindings; i++)
    el_set(line, EL_BIND, bindings[i][0], bindings[i][1], NULL);
  el_source(line, NULL);
}

static int l_open(lua_State *L) {
  static const luaL_Reg methods[] = {{"read", l_read}, {"remember", l_remember}, {NULL, NULL}};
  const char *history_path = luaL_optstring(L, 1, NULL);
  editor *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (editor){.screen = isatty(STDOUT_FILENO) ? stdout : stderr, .keyboard.on_idle = idle};
  if (luaL_newmetatable(L, EDITOR_CLASS)) {
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, l_free);
    lua_setfield(L, -2, "__gc");
  }
  lua_setmetatable(L, -2);

  (void)setlocale(LC_CTYPE, "C.UTF-8"); /* numbers and the order of strings stay as in "C" */
  self->history = new_history(L, history_path);
  self->line = el_init("diorama", stdin, self->screen, stderr);
  if (!self->line)
    return luaL_error(L, "the line editor cannot start");
  el_set(self->line, EL_CLIENTDATA, self);
  el_set(self->line, EL_PROMPT, give_prompt);
  el_set(self->line, EL_GETCFN, give_character);
  el_set(self->line, EL_HIST, history, self->history);
  bind_keys(self->line);
  return 1;
}

int dio_open_editor(lua_State *L) {
  static const luaL_Reg functions[] = {{"open", l_open}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
