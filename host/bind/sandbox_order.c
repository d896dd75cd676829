/* pairs, next and table.sort, with the same order on every run. The stock ones go by addresses, a
 * random hash and the time of day. */
#include "bind/sandbox.h"

enum { KEY_FUEL = 4, COMPARISON_FUEL = 8 };

/* Numbers come first, then strings, booleans, entities, and other objects by age. */
typedef struct {
  enum { NUMBER, STRING, BOOLEAN, ENTITY, OBJECT, STOCK_FUNCTION } rank;
  uint32_t position; /* in the order of lua_next */
  union {
    struct {
      double number;
      lua_Integer whole; /* tells large integers apart; 0 for a float */
    };
    uint64_t ordinal;
    struct {
      const char *bytes;
      size_t length;
    };
  };
} sort_key;

static sort_key key_at(lua_State *L, int index) {
  sort_key key = {.rank = NUMBER};
  const uint64_t *ordinal = dio_box_ordinal(L, index);
  const dio_boxed *boxed = lua_touserdata(L, index);
  if (lua_type(L, index) == LUA_TNUMBER) {
    key.number = lua_tonumber(L, index);
    key.whole = lua_tointeger(L, index);
  } else if (lua_type(L, index) == LUA_TSTRING) {
    key = (sort_key){STRING, .bytes = lua_tostring(L, index), .length = lua_rawlen(L, index)};
  } else if (lua_isboolean(L, index)) {
    key = (sort_key){BOOLEAN, .ordinal = (uint64_t)lua_toboolean(L, index)};
  } else if (ordinal) {
    key =
        (sort_key){boxed && boxed->kind == DIO_BOXED_ENTITY ? ENTITY : OBJECT, .ordinal = *ordinal};
  } else {
    key = (sort_key){STOCK_FUNCTION, .ordinal = (uintptr_t)lua_topointer(L, index)};
  }
  return key;
}

static int compare_keys(const void *left, const void *right) {
  const sort_key *a = left, *b = right;
  if (a->rank != b->rank)
    return a->rank < b->rank ? -1 : 1;
  if (a->rank == NUMBER && a->number != b->number)
    return a->number < b->number ? -1 : 1;
  if (a->rank == NUMBER)
    return (a->whole > b->whole) - (a->whole < b->whole);
  if (a->rank != STRING)
    return (a->ordinal > b->ordinal) - (a->ordinal < b->ordinal);
  int order = memcmp(a->bytes, b->bytes, a->length < b->length ? a->length : b->length);
  return order ? order : (a->length > b->length) - (a->length < b->length);
}

int dio_box_next(lua_State *L) {
  enum { TABLE = 1, AFTER, BEST };
  luaL_checktype(L, TABLE, LUA_TTABLE);
  lua_settop(L, AFTER);
  lua_pushnil(L);
  sort_key after = key_at(L, AFTER), best = {0};
  int64_t count = 0;
  for (lua_pushnil(L); lua_next(L, TABLE); count++) {
    lua_pop(L, 1);
    sort_key key = key_at(L, -1);
    if ((lua_isnil(L, AFTER) || compare_keys(&key, &after) > 0) &&
        (lua_isnil(L, BEST) || compare_keys(&key, &best) < 0)) {
      best = key;
      lua_copy(L, -1, BEST);
    }
  }
  dio_box_spend(L, count * KEY_FUEL);
  if (lua_isnil(L, BEST))
    return 1;
  lua_pushvalue(L, BEST);
  lua_rawget(L, TABLE);
  return 2;
}

/* The upvalues are the table, a list of its keys, their sort_keys in order, and how many are done.
 */
static int l_next_pair(lua_State *L) {
  const sort_key *order = lua_touserdata(L, lua_upvalueindex(3));
  size_t count = lua_rawlen(L, lua_upvalueindex(3)) / sizeof *order;
  for (size_t done = (size_t)lua_tointeger(L, lua_upvalueindex(4)); done < count;) {
    lua_settop(L, 0);
    lua_rawgeti(L, lua_upvalueindex(2), order[done++].position);
    lua_pushinteger(L, (lua_Integer)done);
    lua_replace(L, lua_upvalueindex(4));
    lua_pushvalue(L, 1);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL)
      return 2;
  }
  return 0;
}

static int64_t bits_in(uint64_t number) { return number ? 64 - __builtin_clzll(number) : 0; }

int dio_box_pairs(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
    lua_insert(L, 1);
    lua_call(L, 1, 3);
    return 3;
  }
  uint32_t count = 0;
  lua_newtable(L);
  for (lua_pushnil(L); lua_next(L, 1); lua_rawseti(L, 2, ++count))
    lua_copy(L, -2, -1);
  dio_box_spend(L, count * (KEY_FUEL + bits_in(count)));
  sort_key *order = lua_newuserdatauv(L, count * sizeof *order, 0);
  for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, 2, i + 1);
    order[i] = key_at(L, -1);
    order[i].position = i + 1;
  }
  qsort(order, count, sizeof *order, compare_keys);
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, l_next_pair, 4);
  return 1;
}

enum { LIST = 1, COMPARISON, SOURCE, TARGET };

static bool goes_before(lua_State *L, lua_Integer a, lua_Integer b) {
  dio_box_spend(L, COMPARISON_FUEL);
  lua_pushvalue(L, COMPARISON);
  lua_rawgeti(L, SOURCE, a);
  lua_rawgeti(L, SOURCE, b);
  if (lua_isnil(L, COMPARISON))
    lua_pushboolean(L, lua_compare(L, -2, -1, LUA_OPLT));
  else
    lua_call(L, 2, 1);
  bool before = lua_toboolean(L, -1);
  lua_settop(L, TARGET);
  return before;
}

/* Merges the runs [first, middle) and [middle, end) of the source into the target. */
static void merge(lua_State *L, lua_Integer first, lua_Integer middle, lua_Integer end) {
  for (lua_Integer at = first, left = first, right = middle; at < end; at++) {
    bool from_right = left == middle || (right < end && goes_before(L, right, left));
    lua_rawgeti(L, SOURCE, from_right ? right++ : left++);
    lua_rawseti(L, TARGET, at);
  }
}

int dio_box_sort(lua_State *L) {
  luaL_checktype(L, LIST, LUA_TTABLE);
  if (!lua_isnoneornil(L, COMPARISON))
    luaL_checktype(L, COMPARISON, LUA_TFUNCTION);
  lua_settop(L, COMPARISON);
  lua_Integer count = luaL_len(L, LIST);
  int64_t price = dio_box_item_price(L, LIST);
  lua_newtable(L);
  lua_newtable(L);
  for (lua_Integer i = 1; i <= count; i++) {
    dio_box_spend(L, price);
    lua_geti(L, LIST, i);
    lua_rawseti(L, SOURCE, i);
  }
  for (lua_Integer width = 1; width < count; width *= 2) {
    for (lua_Integer first = 1, end = count + 1; first < end; first += 2 * width)
      merge(L, first, first + width < end ? first + width : end,
            first + 2 * width < end ? first + 2 * width : end);
    lua_insert(L, SOURCE); /* they change roles */
  }
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(L, SOURCE, i);
    lua_seti(L, LIST, i);
  }
  return 0;
}
