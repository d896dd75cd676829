/* The globals of a box. Only what is listed here or exported by the host exists in it, and each is
 * made when first read, which keeps a box small. */
#include "bind/sandbox.h"

#include <lualib.h>
#include <math.h>

static const char strings_key;

static void before_scan(lua_State *L) {
  dio_box_spend(L, lua_type(L, 1) == LUA_TSTRING ? (int64_t)lua_rawlen(L, 1) / 8 : 0);
}

/* __len could tell the meter one length and the library another. */
static lua_Integer plain_length(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_argcheck(L, luaL_getmetafield(L, 1, "__len") == LUA_TNIL, 1,
                "in a script, it must have no __len");
  return (lua_Integer)lua_rawlen(L, 1);
}

static void pay_for_range(lua_State *L, lua_Integer first, lua_Integer last) {
  int64_t price = dio_box_item_price(L, 1) + dio_box_item_price(L, 5);
  double fuel = ((double)last - (double)first + 2) * (double)price / 2;
  dio_box_spend(L, (int64_t)fmin(fmax(fuel, 0), 0x1p62));
}

static void before_insert(lua_State *L) {
  lua_Integer length = plain_length(L);
  pay_for_range(L, lua_gettop(L) > 2 ? luaL_checkinteger(L, 2) : length, length);
}

static void before_remove(lua_State *L) {
  lua_Integer length = plain_length(L);
  pay_for_range(L, luaL_optinteger(L, 2, length), length);
}

static void before_move(lua_State *L) {
  pay_for_range(L, luaL_checkinteger(L, 2), luaL_checkinteger(L, 3));
}

static void before_concat(lua_State *L) {
  pay_for_range(L, luaL_optinteger(L, 3, 1), luaL_optinteger(L, 4, plain_length(L)));
}

static void before_unpack(lua_State *L) {
  if (!lua_isuserdata(L, 1)) /* a vector pays for each part */
    pay_for_range(L, luaL_optinteger(L, 2, 1), luaL_optinteger(L, 3, plain_length(L)));
}

static int pay_for_results(lua_State *L, lua_CFunction stock) {
  int count = stock(L);
  dio_box_spend(L, count);
  return count;
}

/* A coroutine counts its instructions apart, and may end before the first count. */
static int create_coroutine(lua_State *L, lua_CFunction stock) {
  dio_box_spend(L, DIO_BOX_HOOK_PERIOD / 2);
  stock(L);
  *dio_box_ordinal(L, -1) = ++dio_box_of(L)->last_ordinal;
  return 1;
}

static int resume_coroutine(lua_State *L, lua_CFunction stock) {
  dio_box *box = dio_box_of(L);
  luaL_checktype(L, 1, LUA_TTHREAD);
  box->call.thread = lua_tothread(L, 1);
  lua_pushvalue(L, 1); /* keeps it alive while the box points at it */
  lua_pushcfunction(L, stock);
  lua_rotate(L, 1, 2);
  int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
  box->call.thread = L;
  dio_box_spend(L, 10 + lua_gettop(L));
  return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

/* For the common `setmetatable(object, class); class.__index = class`. */
static int l_late_index(lua_State *L) {
  dio_box_spend(L, 10);
  lua_pushliteral(L, "__index");
  int type = lua_rawget(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  if (type == LUA_TFUNCTION)
    lua_call(L, 2, 1);
  else if (type != LUA_TNIL)
    lua_gettable(L, 1);
  return type != LUA_TNIL;
}

/* The table gets a copy of the metamethods that it may have, so none can be added later. The three
 * that are refused run code, or make the collector work, where no hook can stop it. */
static int l_setmetatable(lua_State *L) {
  static const char *const refused[] = {"__gc", "__close", "__mode"};
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_argexpected(L, lua_isnil(L, 2) || lua_istable(L, 2), 2, "nil or table");
  lua_settop(L, 2);
  if (lua_istable(L, 2)) {
    int64_t count = 0;
    lua_newtable(L);
    lua_pushvalue(L, 2);
    lua_setfield(L, 3, "__metatable");
    for (lua_pushnil(L); lua_next(L, 2); lua_settop(L, 4), count++) {
      const char *key = lua_type(L, 4) == LUA_TSTRING ? lua_tostring(L, 4) : "";
      if (strncmp(key, "__", 2) != 0)
        continue;
      for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        if (strcmp(key, refused[i]) == 0)
          luaL_error(L, "a script's metatable cannot have %s", key);
      lua_pushvalue(L, 4);
      lua_insert(L, -2);
      lua_rawset(L, 3);
    }
    if (lua_getfield(L, 3, "__index") == LUA_TNIL) {
      lua_pushvalue(L, 2);
      lua_pushcclosure(L, l_late_index, 1);
      lua_setfield(L, 3, "__index");
    }
    lua_settop(L, 3);
    dio_box_spend(L, 10 + count * 2);
  }
  lua_setmetatable(L, 1);
  lua_settop(L, 1);
  return 1;
}

/* With none of the three, it is the stock function as it is. */
static const struct entry {
  const char *library, *name;
  void (*before)(lua_State *L);
  int (*around)(lua_State *L, lua_CFunction stock);
  lua_CFunction instead;
} entries[] = {
    {LUA_GNAME, .name = "assert"},
    {LUA_GNAME, .name = "error"},
    {LUA_GNAME, .name = "getmetatable"},
    {LUA_GNAME, .name = "ipairs"},
    {LUA_GNAME, "next", .instead = dio_box_next},
    {LUA_GNAME, "pairs", .instead = dio_box_pairs},
    {LUA_GNAME, .name = "pcall"},
    {LUA_GNAME, .name = "rawequal"},
    {LUA_GNAME, .name = "rawget"},
    {LUA_GNAME, .name = "rawlen"},
    {LUA_GNAME, .name = "rawset"},
    {LUA_GNAME, .name = "select"},
    {LUA_GNAME, "setmetatable", .instead = l_setmetatable},
    {LUA_GNAME, "tonumber", .before = before_scan},
    {LUA_GNAME, "tostring", .instead = dio_box_tostring},
    {LUA_GNAME, .name = "type"},
    {LUA_STRLIBNAME, "byte", .around = pay_for_results},
    {LUA_STRLIBNAME, .name = "char"},
    {LUA_STRLIBNAME, "find", .before = dio_box_before_find},
    {LUA_STRLIBNAME, "format", .before = dio_box_before_format},
    {LUA_STRLIBNAME, "gmatch", .around = dio_box_gmatch},
    {LUA_STRLIBNAME, "gsub", .before = dio_box_before_gsub},
    {LUA_STRLIBNAME, .name = "len"},
    {LUA_STRLIBNAME, "lower", .before = before_scan},
    {LUA_STRLIBNAME, "match", .before = dio_box_before_match},
    {LUA_STRLIBNAME, "rep", .before = dio_box_before_rep},
    {LUA_STRLIBNAME, "reverse", .before = before_scan},
    {LUA_STRLIBNAME, .name = "sub"},
    {LUA_STRLIBNAME, "upper", .before = before_scan},
    {LUA_TABLIBNAME, "concat", .before = before_concat},
    {LUA_TABLIBNAME, "insert", .before = before_insert},
    {LUA_TABLIBNAME, "move", .before = before_move},
    {LUA_TABLIBNAME, .name = "pack"},
    {LUA_TABLIBNAME, "remove", .before = before_remove},
    {LUA_TABLIBNAME, "sort", .instead = dio_box_sort},
    {LUA_TABLIBNAME, "unpack", .before = before_unpack},
    {LUA_UTF8LIBNAME, .name = "char"},
    {LUA_UTF8LIBNAME, "codepoint", .around = pay_for_results},
    {LUA_UTF8LIBNAME, .name = "codes"},
    {LUA_UTF8LIBNAME, "len", .before = before_scan},
    {LUA_UTF8LIBNAME, "offset", .before = before_scan},
    {LUA_COLIBNAME, "create", .around = create_coroutine},
    {LUA_COLIBNAME, "resume", .around = resume_coroutine},
    {LUA_COLIBNAME, .name = "status"},
    {LUA_COLIBNAME, .name = "yield"},
};

enum { ENTRY_COUNT = sizeof entries / sizeof *entries };
_Static_assert((int)ENTRY_COUNT <= (int)DIO_BOX_STOCK_FUNCTIONS, "room for each stock function");

static int l_find_stock(lua_State *L) {
  dio_sandboxes *shared = lua_touserdata(L, 1);
  luaL_openlibs(L);
  for (size_t i = 0; i < ENTRY_COUNT; i++, lua_pop(L, 2)) {
    lua_getglobal(L, entries[i].library);
    lua_getfield(L, -1, entries[i].name);
    shared->stock[i] = lua_tocfunction(L, -1);
  }
  return 0;
}

/* From a state of their own, since the host's program may have replaced its globals. */
bool dio_box_find_stock(dio_sandboxes *shared) {
  lua_State *L = luaL_newstate();
  if (!L)
    return false;
  lua_pushcfunction(L, l_find_stock);
  lua_pushlightuserdata(L, shared);
  bool found = lua_pcall(L, 1, 0, 0) == LUA_OK;
  lua_close(L);
  return found;
}

static int l_metered(lua_State *L) {
  lua_Integer index = lua_tointeger(L, lua_upvalueindex(1));
  lua_CFunction stock = dio_box_of(L)->shared->stock[index];
  if (entries[index].around)
    return entries[index].around(L, stock);
  entries[index].before(L);
  return stock(L);
}

static void push_entry(lua_State *L, size_t index) {
  const struct entry *entry = &entries[index];
  if (entry->before || entry->around) {
    lua_pushinteger(L, (lua_Integer)index);
    lua_pushcclosure(L, l_metered, 1);
  } else {
    lua_pushcfunction(L, entry->instead ? entry->instead : dio_box_of(L)->shared->stock[index]);
  }
}

static void push_math(lua_State *L) {
  lua_pushcfunction(L, luaopen_math);
  lua_call(L, 0, 1);
  lua_getfield(L, -1, "randomseed");
  lua_pushinteger(L, (lua_Integer)dio_box_of(L)->seed);
  lua_call(L, 1, 0);
}

/* Pushes the function or the library of that name, or nil. */
static void push_stock(lua_State *L, const char *name) {
  if (strcmp(name, LUA_MATHLIBNAME) == 0) {
    push_math(L);
    return;
  }
  lua_pushnil(L);
  for (size_t i = 0; i < ENTRY_COUNT; i++) {
    bool is_global = strcmp(entries[i].library, LUA_GNAME) == 0;
    if (strcmp(is_global ? entries[i].name : entries[i].library, name) != 0)
      continue;
    if (!is_global && lua_isnil(L, -1)) {
      lua_newtable(L);
      lua_replace(L, -2);
    }
    push_entry(L, i);
    if (is_global)
      lua_replace(L, -2);
    else
      lua_setfield(L, -2, entries[i].name);
  }
}

static void push_strings(lua_State *L) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &strings_key) == LUA_TNIL) {
    push_stock(L, LUA_STRLIBNAME);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &strings_key);
  }
}

static int l_string_method(lua_State *L) {
  push_strings(L);
  lua_pushvalue(L, 2);
  lua_rawget(L, -2);
  return 1;
}

/* The export "global" gives the host's value for a name, if it has one, and perhaps bytecode that
 * gets the value and returns what the script is to see. */
static int l_missing_global(lua_State *L) {
  enum { NAME = 1, VALUE, ADAPTER };
  lua_remove(L, 1);
  if (lua_type(L, NAME) != LUA_TSTRING)
    return 0;
  dio_box_request(L, "global");
  lua_settop(L, ADAPTER);
  if (lua_isnil(L, VALUE)) {
    if (strcmp(lua_tostring(L, NAME), LUA_STRLIBNAME) == 0)
      push_strings(L);
    else
      push_stock(L, lua_tostring(L, NAME));
    lua_replace(L, VALUE);
  }
  if (!lua_isnil(L, ADAPTER)) {
    if (luaL_loadbufferx(L, lua_tostring(L, ADAPTER), lua_rawlen(L, ADAPTER), "=library", "b"))
      return lua_error(L);
    lua_pushvalue(L, VALUE);
    lua_call(L, 1, 1);
    lua_replace(L, VALUE);
  }
  lua_pushglobaltable(L);
  lua_pushvalue(L, NAME);
  lua_pushvalue(L, VALUE);
  lua_rawset(L, -3);
  lua_pushvalue(L, VALUE);
  return 1;
}

static void set_sealed_index(lua_State *L, lua_CFunction index) {
  dio_box_push_sealed(L);
  lua_pushcfunction(L, index);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
}

int dio_box_furnish(lua_State *L) {
  lua_pushglobaltable(L);
  set_sealed_index(L, l_missing_global);
  lua_pushliteral(L, "");
  set_sealed_index(L, l_string_method);
  return 0;
}
