/* "@native::cmark": a walk through a CommonMark document. */
#include <cmark.h>
#include <lauxlib.h>

#define WALK "diorama.markdown"

typedef struct {
  cmark_node *document;
  cmark_iter *iterator;
} walk;

static int l_close(lua_State *L) {
  walk *self = luaL_checkudata(L, 1, WALK);
  if (self->iterator)
    cmark_iter_free(self->iterator);
  if (self->document)
    cmark_node_free(self->document);
  *self = (walk){0};
  return 0;
}

/* Pushes two values. */
static void push_details(lua_State *L, cmark_node *node) {
  cmark_node_type type = cmark_node_get_type(node);
  if (type == CMARK_NODE_HEADING) {
    lua_pushinteger(L, cmark_node_get_heading_level(node));
    lua_pushnil(L);
  } else if (type == CMARK_NODE_LIST) {
    if (cmark_node_get_list_type(node) == CMARK_ORDERED_LIST)
      lua_pushinteger(L, cmark_node_get_list_start(node));
    else
      lua_pushnil(L);
    lua_pushboolean(L, cmark_node_get_list_tight(node));
  } else if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
    lua_pushstring(L, cmark_node_get_url(node));
    lua_pushstring(L, cmark_node_get_title(node));
  } else {
    lua_pushstring(L, cmark_node_get_literal(node));
    lua_pushstring(L, cmark_node_get_fence_info(node));
  }
}

static int l_step(lua_State *L) {
  walk *self = luaL_checkudata(L, 1, WALK);
  cmark_event_type event = self->iterator ? cmark_iter_next(self->iterator) : CMARK_EVENT_DONE;
  if (event == CMARK_EVENT_DONE)
    return 0;
  cmark_node *node = cmark_iter_get_node(self->iterator);
  lua_pushstring(L, cmark_node_get_type_string(node));
  lua_pushboolean(L, event == CMARK_EVENT_ENTER);
  lua_pushinteger(L, cmark_node_get_start_line(node));
  push_details(L, node);
  return 5;
}

/* Gives the four values of a generic for, which closes the walk. */
static int l_walk(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  lua_pushcfunction(L, l_step);
  walk *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (walk){0};
  luaL_setmetatable(L, WALK);
  self->document = cmark_parse_document(text, length, CMARK_OPT_DEFAULT);
  self->iterator = cmark_iter_new(self->document);
  lua_pushnil(L);
  lua_pushvalue(L, -2);
  return 4;
}

int dio_open_cmark(lua_State *L) {
  static const luaL_Reg methods[] = {{"__gc", l_close}, {"__close", l_close}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"walk", l_walk}, {NULL, NULL}};
  luaL_newmetatable(L, WALK);
  luaL_setfuncs(L, methods, 0);
  luaL_newlib(L, functions);
  return 1;
}
