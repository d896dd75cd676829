/* The price of string functions, and text that holds no addresses. */
#include "bind/sandbox.h"
#include "core/pattern_cost.h"

/* The search that the first two arguments ask for, from the position at `start` if that is not 0.
 * Returns the number of matches. */
static int64_t pay_for_search(lua_State *L, dio_search_kind kind, int start) {
  dio_pattern_search search = {.kind = kind};
  search.subject = luaL_checklstring(L, 1, &search.subject_length);
  search.pattern = luaL_checklstring(L, 2, &search.pattern_length);
  lua_Integer position = start ? luaL_optinteger(L, start, 1) : 1;
  if (position < 0)
    position += (lua_Integer)search.subject_length + 1;
  if (position > (lua_Integer)search.subject_length + 1)
    return 0;
  search.from = position > 0 ? (size_t)position - 1 : 0;
  dio_search_cost cost = dio_pattern_cost(search, dio_box_of(L)->call.fuel);
  dio_box_spend(L, cost.steps + (int64_t)search.pattern_length / 8);
  return cost.matches;
}

void dio_box_before_find(lua_State *L) {
  size_t length;
  const char *pattern = luaL_checklstring(L, 2, &length);
  bool has_magic = false;
  for (size_t i = 0; i < length && !has_magic; i++)
    has_magic = pattern[i] && strchr("^$*+?.([%-", pattern[i]);
  pay_for_search(L, has_magic && !lua_toboolean(L, 4) ? DIO_SEARCH_FIRST : DIO_SEARCH_PLAIN, 3);
}

void dio_box_before_match(lua_State *L) { pay_for_search(L, DIO_SEARCH_FIRST, 3); }

void dio_box_before_gsub(lua_State *L) {
  size_t replacement = lua_type(L, 3) == LUA_TSTRING ? lua_rawlen(L, 3) : 0;
  int64_t price = 4 + (int64_t)replacement / 2 + dio_box_item_price(L, 3);
  dio_box_spend(L, pay_for_search(L, DIO_SEARCH_GSUB, 0) * price);
}

/* The stock iterator would repeat its last, failed search on every further call. */
static int l_next_match(lua_State *L) {
  if (lua_isnil(L, lua_upvalueindex(1)))
    return 0;
  lua_settop(L, 0);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushvalue(L, 1);
  lua_pushnil(L);
  lua_replace(L, lua_upvalueindex(1));
  lua_call(L, 0, LUA_MULTRET);
  if (lua_gettop(L) > 1)
    lua_copy(L, 1, lua_upvalueindex(1));
  return lua_gettop(L) - 1;
}

int dio_box_gmatch(lua_State *L, lua_CFunction stock) {
  pay_for_search(L, DIO_SEARCH_GMATCH, 3);
  stock(L);
  lua_pushcclosure(L, l_next_match, 1);
  return 1;
}

void dio_box_before_rep(lua_State *L) {
  size_t piece, separator;
  luaL_checklstring(L, 1, &piece);
  luaL_optlstring(L, 3, "", &separator);
  lua_Integer count = luaL_checkinteger(L, 2);
  if ((double)count * (double)(piece + separator) - (double)separator > DIO_BOX_LONGEST_STRING)
    luaL_error(L, "it made a string longer than 1 MiB");
  dio_box_spend(L, count > 0 ? count / 2 : 0);
}

static void push_text(lua_State *L, int index) {
  int type = lua_type(L, index);
  bool has_address = type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD;
  if (has_address && luaL_getmetafield(L, index, "__tostring") == LUA_TNIL) {
    const uint64_t *ordinal = dio_box_ordinal(L, index);
    lua_pushfstring(L, "%s: #%I", lua_typename(L, type),
                    (lua_Integer)(ordinal ? *ordinal & UINT32_MAX : 0));
  } else {
    luaL_tolstring(L, index, NULL);
  }
}

int dio_box_tostring(lua_State *L) {
  luaL_checkany(L, 1);
  push_text(L, 1);
  return 1;
}

void dio_box_before_format(lua_State *L) {
  size_t length;
  const char *form = luaL_checklstring(L, 1, &length), *end = form + length;
  int count = lua_gettop(L), argument = 1;
  dio_box_spend(L, (int64_t)length / 2 + (int64_t)count * 30);
  for (const char *at = form; at < end && (at = memchr(at, '%', (size_t)(end - at))); at++) {
    at += 1 + strspn(at + 1, "-+ #0123456789.");
    argument += *at != '%';
    if (*at == 'p')
      luaL_error(L, "a script has no addresses to format with %%p");
    if (*at == 's' && argument <= count) {
      push_text(L, argument);
      lua_replace(L, argument);
      lua_settop(L, count);
    }
  }
}
