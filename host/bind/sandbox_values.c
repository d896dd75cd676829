/* Copies values into and out of a box: nil, booleans, numbers, strings, json.null, entities,
 * vectors, and tables of those. The host's exports go in as functions that call it. */
#include "bind/sandbox.h"
#include "core/bounds.h"

enum { ITEM_BYTES = 32, TABLE_BYTES = 64, ITEM_FUEL = 4, OBJECT_FUEL = 20 };

/* Keys of a box's registry. */
static const char entities_key, null_key, array_key, object_key;

typedef struct {
  dio_box *box;
  lua_State *from, *to;
  bool inward;
  size_t bytes;
} crossing;

static void charge(crossing *c, size_t bytes, int64_t fuel) {
  c->bytes += bytes;
  if (!dio_box_afford(c->box, fuel + (int64_t)bytes / DIO_BOX_BYTES_PER_FUEL))
    luaL_error(c->to, "%s", c->box->verdict);
  if (c->bytes > c->box->memory_limit)
    luaL_error(c->to, "this value is too large to pass between a script and the scene");
}

static int refuse(const crossing *c, const char *what) {
  return luaL_error(c->to, "%s cannot pass between a script and the scene", what);
}

/* Pushes what the box keeps under `key`. If there is nothing yet, pushes nothing. */
static bool push_kept(lua_State *L, const void *key) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, key) != LUA_TNIL)
    return true;
  lua_pop(L, 1);
  return false;
}

static void keep_top(lua_State *L, const void *key) {
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}

static void push_boxed(lua_State *L, dio_boxed content) {
  *(dio_boxed *)lua_newuserdatauv(L, sizeof content, 0) = content;
  dio_box_push_boxed_class(L);
  lua_setmetatable(L, -2);
}

void dio_box_push_vector(lua_State *L, const dio_vector *vector) {
  push_boxed(L, (dio_boxed){DIO_BOXED_VECTOR, ++dio_box_of(L)->last_ordinal, .vector = *vector});
}

/* As in the host, an entity has one handle. */
static void import_entity(lua_State *L, dio_handle entity) {
  if (!push_kept(L, &entities_key)) {
    lua_newtable(L);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_pushvalue(L, -1);
    lua_setmetatable(L, -2);
    keep_top(L, &entities_key);
  }
  if (lua_rawgeti(L, -1, (lua_Integer)entity.serial) == LUA_TNIL) {
    lua_pop(L, 1);
    push_boxed(L, (dio_boxed){DIO_BOXED_ENTITY, entity.serial, .entity = entity});
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, (lua_Integer)entity.serial);
  }
  lua_remove(L, -2);
}

static void import_userdata(const crossing *c, int index) {
  const void *class = dio_class_of(c->from, index), *data = lua_touserdata(c->from, index);
  const void *const *known = c->box->shared->binding->addresses;
  if (class == known[DIO_LUA_VEC3] || class == known[DIO_LUA_QUAT]) {
    dio_box_push_vector(c->to, data);
  } else if (class == known[DIO_LUA_ENTITY]) {
    const dio_handle *entity = data;
    if (entity->world != c->box->world || entity->slot == DIO_ROOT)
      refuse(c, "an entity of another layer");
    import_entity(c->to, *entity);
  } else if (class != known[DIO_LUA_NULL_CLASS]) {
    refuse(c, "a userdata");
  } else if (!push_kept(c->to, &null_key)) {
    push_boxed(c->to, (dio_boxed){.kind = DIO_BOXED_NULL});
    keep_top(c->to, &null_key);
  }
}

static void export_userdata(const crossing *c, int index) {
  const dio_boxed *boxed = lua_touserdata(c->from, index);
  const dio_binding *binding = c->box->shared->binding;
  if (boxed->kind == DIO_BOXED_NULL)
    dio_push_object(c->to, binding, DIO_LUA_NULL);
  else if (boxed->kind == DIO_BOXED_VECTOR)
    dio_push_vector(c->to, binding, &boxed->vector);
  else if (dio_handle_alive(&boxed->entity))
    dio_push_handle(c->to, binding, boxed->entity.world, boxed->entity.slot);
  else
    *(dio_handle *)dio_push_new(c->to, binding, DIO_LUA_ENTITY, sizeof(dio_handle), 1) =
        boxed->entity;
}

static void import_function(const crossing *c, int index) {
  lua_rawgeti(c->from, LUA_REGISTRYINDEX, c->box->shared->exports);
  lua_pushvalue(c->from, index);
  if (lua_rawget(c->from, -2) != LUA_TSTRING)
    refuse(c, "a function");
  dio_box_push_export(c->to, lua_tostring(c->from, -1));
  lua_pop(c->from, 2);
}

static bool has_mark(lua_State *L, const void *class, const void *key) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, key);
  bool same = lua_topointer(L, -1) == class;
  lua_pop(L, 1);
  return same;
}

/* Gives the copy on top the mark that keeps [] and {} apart. */
static void copy_mark(const crossing *c, const void *class) {
  const dio_binding *binding = c->box->shared->binding;
  bool array =
      c->inward ? class == binding->addresses[DIO_LUA_ARRAY] : has_mark(c->from, class, &array_key);
  if (!array && !(c->inward ? class == binding->addresses[DIO_LUA_OBJECT]
                            : has_mark(c->from, class, &object_key)))
    refuse(c, "a table with a metatable");
  const void *key = array ? &array_key : &object_key;
  if (!c->inward) {
    dio_push_object(c->to, binding, array ? DIO_LUA_ARRAY : DIO_LUA_OBJECT);
  } else if (!push_kept(c->to, key)) {
    dio_box_push_sealed(c->to);
    keep_top(c->to, key);
  }
  lua_setmetatable(c->to, -2);
}

/* The host's tables are walked in an order of chance, so a member is numbered by its place. */
static uint64_t member_ordinal(lua_State *from, uint64_t table) {
  uint64_t place = (uint64_t)lua_tointeger(from, -2);
  if (lua_type(from, -2) == LUA_TSTRING)
    place = dio_hash_bytes(lua_tostring(from, -2), lua_rawlen(from, -2));
  return (table * 0x9E3779B97F4A7C15U + place) * 0xBF58476D1CE4E5B9U;
}

static void copy(crossing *c, int index, int depth, uint64_t ordinal);

static void copy_table(crossing *c, int index, int depth, uint64_t ordinal) {
  if (depth > DIO_MAX_DOCUMENT_DEPTH)
    refuse(c, "a table that contains itself, or is nested more than 128 deep,");
  charge(c, TABLE_BYTES, OBJECT_FUEL);
  lua_newtable(c->to);
  if (c->inward && !ordinal)
    ordinal = *dio_box_ordinal(c->to, -1);
  const void *class = dio_class_of(c->from, index);
  if (class)
    copy_mark(c, class);
  for (lua_pushnil(c->from); lua_next(c->from, index); lua_pop(c->from, 1)) {
    int top = lua_gettop(c->from);
    copy(c, top - 1, depth + 1, 0);
    bool numbered = c->inward && lua_type(c->from, top) >= LUA_TTABLE;
    copy(c, top, depth + 1, numbered ? member_ordinal(c->from, ordinal) : 0);
    lua_rawset(c->to, -3);
  }
}

static void renumber(lua_State *L, uint64_t ordinal) {
  const dio_boxed *boxed = lua_touserdata(L, -1);
  if (!boxed || boxed->kind == DIO_BOXED_VECTOR)
    *dio_box_ordinal(L, -1) = ordinal;
}

/* `index` is absolute. An `ordinal` other than 0 is for the copy. */
static void copy(crossing *c, int index, int depth, uint64_t ordinal) {
  if (!lua_checkstack(c->from, 4) || !lua_checkstack(c->to, 8))
    refuse(c, "so many values");
  int type = lua_type(c->from, index);
  size_t length = type == LUA_TSTRING ? lua_rawlen(c->from, index) : 0;
  if (depth > 0 || length > DIO_BOX_BYTES_PER_FUEL)
    charge(c, ITEM_BYTES + length, type == LUA_TUSERDATA ? OBJECT_FUEL : ITEM_FUEL);
  if (type == LUA_TNIL)
    lua_pushnil(c->to);
  else if (type == LUA_TBOOLEAN)
    lua_pushboolean(c->to, lua_toboolean(c->from, index));
  else if (lua_isinteger(c->from, index))
    lua_pushinteger(c->to, lua_tointeger(c->from, index));
  else if (type == LUA_TNUMBER)
    lua_pushnumber(c->to, lua_tonumber(c->from, index));
  else if (type == LUA_TSTRING)
    lua_pushlstring(c->to, lua_tostring(c->from, index), length);
  else if (type == LUA_TTABLE)
    copy_table(c, index, depth, ordinal);
  else if (type == LUA_TUSERDATA)
    (c->inward ? import_userdata : export_userdata)(c, index);
  else if (type == LUA_TFUNCTION && c->inward)
    import_function(c, index);
  else
    refuse(c, lua_pushfstring(c->to, "a %s", lua_typename(c->to, type)));
  if (ordinal)
    renumber(c->to, ordinal);
}

static size_t copy_all(crossing c, int first, int count) {
  charge(&c, (size_t)count * ITEM_BYTES, (int64_t)count * ITEM_FUEL);
  for (int i = 0; i < count; i++)
    copy(&c, first + i, 0, 0);
  return c.bytes;
}

void dio_box_import(dio_box *box, lua_State *host, int first, int count, lua_State *L) {
  copy_all((crossing){box, host, L, .inward = true}, first, count);
}

void dio_box_export(dio_box *box, lua_State *L, int first, int count, lua_State *host) {
  box->sent = copy_all((crossing){box, L, host, .inward = false}, first, count);
}
