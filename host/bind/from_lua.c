#include "bind/convert.h"
#include "bind/handle.h"
#include "core/bounds.h"

#include <math.h>

/* A few tables that hold one another many times over can stand for an endless value. */
enum { MOST_TABLES = 1 << 24 };

typedef struct frame {
  const struct frame *up;
  const void *table;
  unsigned depth;
} frame;

typedef struct {
  dio_hint hint;
  const dio_path *path;
  const frame *frame;
  dio_error *error;
} place;

static dio_value refuse(const place *at, const char *cause, const char *detail) {
  char path[200];
  dio_path_format(at->path, path, sizeof path);
  dio_error_set(at->error, "%s%s%s%s", path, *path ? ": " : "", cause, detail);
  return DIO_NONE;
}

static dio_value or_out_of_memory(const place *at, dio_value value) {
  return value ? value : refuse(at, "out of memory", "");
}

static dio_value convert(dio_converter *c, int index, const place *at);

/* Lua's division always gives a float. Where the rule asks for an integer, a whole one is that. */
static void prefer_integer(lua_State *L, const dio_rule *rule) {
  int whole = 0;
  lua_Integer integer = rule && rule->type == DIO_RULE_INTEGER ? lua_tointegerx(L, -1, &whole) : 0;
  if (whole) {
    lua_pop(L, 1);
    lua_pushinteger(L, integer);
  }
}

/* Converts the value on top of the Lua stack onto the scratch stack, and pops it. */
static inline bool take_content(dio_converter *c, const place *outer, dio_value key,
                                size_t position) {
  dio_value previous = outer->hint.previous;
  dio_path path = dio_path_into(outer->path, key, position);
  place inner = {.path = &path, .frame = outer->frame, .error = outer->error};
  int type = lua_type(c->L, -1);
  if (type == LUA_TNUMBER && outer->hint.rule) {
    prefer_integer(c->L, dio_rule_inner(outer->hint.rule, key));
  } else if (type == LUA_TTABLE) {
    bool listed = !key && dio_is_list(previous) && position < dio_count(previous);
    inner.hint = (dio_hint){listed ? dio_items(previous)[position] : dio_object_get(previous, key),
                            dio_rule_inner(outer->hint.rule, key)};
  }
  dio_value content = convert(c, -1, &inner);
  lua_pop(c->L, 1);
  return content &&
         (dio_stack_push(&c->binding->scratch, content) || or_out_of_memory(outer, DIO_NONE));
}

static dio_value refuse_keys(lua_State *L, const place *at) {
  if (lua_type(L, -2) == LUA_TSTRING || lua_isinteger(L, -2))
    return refuse(at, "a mixed table cannot be saved: give it either list items or string keys",
                  "");
  return refuse(at, "a table key must be a string or a list position, not a ",
                luaL_typename(L, -2));
}

/* For a list that Lua does not keep in order. */
static dio_value convert_scattered_list(dio_converter *c, int table, const place *at) {
  lua_State *L = c->L;
  size_t count = 0, base = c->binding->scratch.count;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), count++)
    if (!lua_isinteger(L, -2))
      return refuse_keys(L, at);
  for (size_t i = 0; i < count; i++) {
    if (lua_rawgeti(L, table, (lua_Integer)i + 1) == LUA_TNIL)
      return refuse(at, "a sparse table cannot be saved: a list runs from 1 with no gaps; ",
                    "use json.null or string keys");
    if (!take_content(c, at, DIO_NONE, i))
      return DIO_NONE;
  }
  return or_out_of_memory(at, dio_stack_pop_list(&c->binding->scratch, base));
}

/* These two start with the first key and value on the Lua stack. */
static dio_value convert_list(dio_converter *c, int table, const place *at) {
  dio_stack *scratch = &c->binding->scratch;
  size_t base = scratch->count, count = 0;
  do {
    if (!lua_isinteger(c->L, -2) || lua_tointeger(c->L, -2) != (lua_Integer)count + 1) {
      lua_pop(c->L, 2);
      dio_stack_truncate(scratch, base);
      return convert_scattered_list(c, table, at);
    }
    if (!take_content(c, at, DIO_NONE, count++))
      return DIO_NONE;
  } while (lua_next(c->L, table));
  return or_out_of_memory(at, dio_stack_pop_list(scratch, base));
}

static dio_value convert_object(dio_converter *c, int table, const place *at) {
  dio_stack *scratch = &c->binding->scratch;
  size_t base = scratch->count;
  do {
    if (lua_type(c->L, -2) != LUA_TSTRING)
      return refuse_keys(c->L, at);
    size_t length;
    const char *bytes = lua_tolstring(c->L, -2, &length);
    dio_value key = dio_key(&c->binding->store, bytes, length);
    if (!dio_stack_push(scratch, key))
      return refuse(
          at, dio_utf8_prefix(bytes, length) < length ? "a key is not UTF-8 text" : "out of memory",
          "");
    if (!take_content(c, at, key, 0))
      return DIO_NONE;
  } while (lua_next(c->L, table));
  return or_out_of_memory(at, dio_stack_pop_object(scratch, base));
}

static dio_value refuse_depth(const place *at, const void *table) {
  place start = *at;
  for (const frame *outer = at->frame; outer && outer->depth > 2; outer = outer->up)
    start.path = start.path->up; /* the first steps are enough to find the field */
  for (const frame *outer = at->frame; outer; outer = outer->up)
    if (outer->table == table)
      return refuse(&start, "a table that contains itself (a cycle) cannot be saved", "");
  return refuse(&start, "values are nested more than 128 deep", "");
}

static dio_value convert_table(dio_converter *c, int index, const place *outer) {
  lua_State *L = c->L;
  int table = lua_absindex(L, index);
  frame here = {outer->frame, lua_topointer(L, table), outer->frame ? outer->frame->depth + 1 : 1};
  place at = *outer;
  at.frame = &here;
  if (here.depth > c->max_depth)
    return refuse_depth(outer, here.table);
  if (++c->tables > MOST_TABLES)
    return refuse(&at, "one value holds at most 16 million tables", "");
  if (!lua_checkstack(L, 6))
    return or_out_of_memory(&at, DIO_NONE);
  const void *class = dio_class_of(L, table);
  bool array = class == c->binding->addresses[DIO_LUA_ARRAY];
  if (class && !array && class != c->binding->addresses[DIO_LUA_OBJECT])
    return refuse(&at, "a table with a metatable cannot be saved; copy its fields", "");
  lua_pushnil(L);
  if (lua_next(L, table))
    return lua_type(L, -2) == LUA_TSTRING ? convert_object(c, table, &at)
                                          : convert_list(c, table, &at);
  if (!class)
    array = at.hint.rule && at.hint.rule->type != DIO_RULE_ANY ? at.hint.rule->type == DIO_RULE_LIST
                                                               : dio_is_list(at.hint.previous);
  return or_out_of_memory(&at, array ? dio_list(NULL, 0) : dio_object(NULL, 0));
}

static dio_value convert_handle(const dio_converter *c, const dio_handle *handle, const place *at) {
  if (!dio_handle_alive(handle) || handle->slot == DIO_ROOT)
    return refuse(at, "this entity no longer exists", "");
  if (c->world && handle->world != c->world)
    return refuse(at, "this entity belongs to another layer", "");
  dio_value id = dio_field_of(handle->world, handle->slot, DIO_ID);
  return or_out_of_memory(at, dio_entity_reference(&c->binding->store, id));
}

static dio_value convert_userdata(dio_converter *c, int index, const place *at) {
  const void *class = dio_class_of(c->L, index), *const *known = c->binding->addresses;
  void *data = lua_touserdata(c->L, index);
  dio_value value = DIO_NONE;
  if (class == known[DIO_LUA_NULL_CLASS])
    return DIO_NULL;
  if (class == known[DIO_LUA_ENTITY])
    value = convert_handle(c, data, at);
  else if (class == known[DIO_LUA_FROZEN])
    value = dio_retain(*(dio_value *)data);
  else if (class == known[DIO_LUA_VEC3] || class == known[DIO_LUA_QUAT])
    value = or_out_of_memory(at, dio_vector_list(data));
  else
    return refuse(at, "a userdata cannot be saved", "");
  if (dio_depth(value) + (at->frame ? at->frame->depth : 0) <= c->max_depth)
    return value;
  dio_release(value);
  return refuse(at, "values are nested more than 128 deep", "");
}

static dio_value convert_string(dio_converter *c, int index, const place *at) {
  size_t length;
  const char *bytes = lua_tolstring(c->L, index, &length);
  if (length > DIO_MAX_FILE_BYTES)
    return refuse(at, "a string is longer than the limit of 2 GiB", "");
  dio_value string = dio_shared_string(&c->binding->store, bytes, length);
  if (!string && dio_utf8_prefix(bytes, length) < length)
    return refuse(at, "a string that is not UTF-8 text cannot be saved", "");
  return or_out_of_memory(at, string);
}

static dio_value convert(dio_converter *c, int index, const place *at) {
  lua_State *L = c->L;
  int type = lua_type(L, index);
  switch (type) {
  case LUA_TNUMBER: {
    if (lua_isinteger(L, index))
      return or_out_of_memory(at, dio_integer(lua_tointeger(L, index)));
    double number = lua_tonumber(L, index);
    return isfinite(number) ? dio_float(number)
                            : refuse(at, isnan(number) ? "NaN" : "infinity", " cannot be saved");
  }
  case LUA_TBOOLEAN:
    return lua_toboolean(L, index) ? DIO_TRUE : DIO_FALSE;
  case LUA_TSTRING:
    return convert_string(c, index, at);
  case LUA_TTABLE:
    return convert_table(c, index, at);
  case LUA_TUSERDATA:
    return convert_userdata(c, index, at);
  case LUA_TNIL:
  case LUA_TNONE:
    return refuse(at, "nil is no value; use json.null, or remove it", "");
  default:
    return refuse(at,
                  type == LUA_TFUNCTION ? "a function"
                  : type == LUA_TTHREAD ? "a coroutine"
                                        : "a userdata",
                  " cannot be saved");
  }
}

dio_value dio_convert(dio_converter *converter, int index, dio_hint hint, const dio_path *path,
                      dio_error *error) {
  int top = lua_gettop(converter->L);
  size_t base = converter->binding->scratch.count;
  dio_value value = convert(converter, index, &(place){hint, path, NULL, error});
  if (!value) {
    lua_settop(converter->L, top);
    dio_stack_truncate(&converter->binding->scratch, base);
  }
  return value;
}

dio_value dio_check_value(lua_State *L, dio_binding *binding, int index) {
  if (lua_isnoneornil(L, index))
    return DIO_NONE;
  dio_error error;
  dio_converter converter = {.L = L, .binding = binding, .max_depth = DIO_MAX_DOCUMENT_DEPTH};
  dio_value value = dio_convert(&converter, index, (dio_hint){0}, NULL, &error);
  if (!value)
    dio_raise(L, "%s", error.message);
  return dio_hold(L, binding, value);
}

dio_value dio_check_key(lua_State *L, dio_binding *binding, int index, const char *what) {
  if (lua_type(L, index) != LUA_TSTRING)
    dio_raise(L, "%s must be a string, not %s", what, luaL_typename(L, index));
  size_t length;
  const char *bytes = lua_tolstring(L, index, &length);
  dio_value key = dio_key(&binding->store, bytes, length);
  if (!key)
    dio_raise(L,
              dio_utf8_prefix(bytes, length) < length ? "%s must be UTF-8 text" : "out of memory",
              what);
  return key;
}
