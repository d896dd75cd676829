/* world:spawn(name?, options?, reservedId?) */
#include "bind/entity.h"
#include "core/hierarchy.h"
#include "core/ids.h"
#include "core/index.h"
#include "core/spelling.h"

enum { NAME = 2, OPTIONS, RESERVED_ID };

typedef struct {
  dio_world *world;
  dio_record record;
  dio_slot parent;
  uint8_t flags;
  bool has_content;
  dio_error *error;
} request;

static bool take_property(lua_State *L, request *r, int index, dio_field field) {
  dio_assign(&r->record.field[field],
             dio_convert_property(L, dio_bound(L), index, field, r->error));
  return r->record.field[field] != DIO_NONE;
}

static bool take_parent(lua_State *L, request *r) {
  const dio_handle *parent = dio_test(L, dio_bound(L), -1, DIO_LUA_ENTITY);
  if (!parent)
    return DIO_FAIL(r->error, "parent must be an entity, not a %s", luaL_typename(L, -1));
  if (!dio_handle_alive(parent))
    return DIO_FAIL(r->error, "its parent no longer exists");
  r->world = parent->world;
  r->parent = parent->slot;
  return true;
}

static bool refuse_option(request *r, const char *name) {
  static const char *const known[] = {"id",    "parent",    "position",   "rotation",
                                      "scale", "temporary", "components", "attributes"};
  dio_guess guess = {.typed = name};
  for (size_t i = 0; i < sizeof known / sizeof *known; i++)
    dio_guess_offer(&guess, known[i]);
  if (guess.best)
    return DIO_FAIL(r->error, "unknown option \"%s\"; did you mean \"%s\"?", name, guess.best);
  return DIO_FAIL(r->error,
                  "unknown option \"%s\"; the options are id, parent, position, rotation, scale, "
                  "temporary, components and attributes",
                  name);
}

/* The key and the value are on top of the stack. */
static bool take_option(lua_State *L, request *r) {
  if (lua_type(L, -2) != LUA_TSTRING)
    return DIO_FAIL(r->error, "options go by name, like { position = { 1, 2, 3 } }");
  size_t length;
  const char *name = lua_tolstring(L, -2, &length);
  const dio_value *key = dio_bound(L)->store.key;
  dio_field field = DIO_ID;
  while (field < DIO_EXTRA && !dio_string_is(key[field], name, length))
    field++;
  if (field == DIO_PARENT)
    return take_parent(L, r);
  if (field == DIO_COMPONENTS || field == DIO_ATTRIBUTES)
    return r->has_content = true;
  if (field != DIO_NAME && field != DIO_EXTRA)
    return take_property(L, r, -1, field);
  if (strcmp(name, "temporary") != 0)
    return refuse_option(r, name);
  r->flags = lua_toboolean(L, -1) ? DIO_TEMPORARY : 0;
  return lua_isboolean(L, -1) || DIO_FAIL(r->error, "temporary must be true or false");
}

static bool settle_id(lua_State *L, request *r) {
  dio_value *id = &r->record.field[DIO_ID];
  const char *problem = *id ? dio_id_problem(*id) : NULL;
  if (problem)
    return DIO_FAIL(r->error, "%s", problem);
  if (!lua_isnil(L, RESERVED_ID) && !take_property(L, r, RESERVED_ID, DIO_ID))
    return false;
  if (*id)
    return !dio_world_by_id(r->world, *id) ||
           DIO_FAIL(r->error, "the id \"%s\" is already in use", dio_bytes(*id));
  *id = dio_mint_id(r->world, r->parent, r->record.field[DIO_NAME], r->flags & DIO_TEMPORARY);
  return *id || dio_out_of_memory(r->error);
}

static bool read_request(lua_State *L, request *r) {
  if (!lua_isnil(L, NAME) && !take_property(L, r, NAME, DIO_NAME))
    return false;
  if (lua_istable(L, OPTIONS)) {
    for (lua_pushnil(L); lua_next(L, OPTIONS); lua_pop(L, 1))
      if (!take_option(L, r))
        return false;
  } else if (!lua_isnil(L, OPTIONS)) {
    return DIO_FAIL(r->error, "options must be a table, not a %s", luaL_typename(L, OPTIONS));
  }
  for (int i = 0; i < 3; i++)
    if (!r->record.field[DIO_POSITION + i])
      r->record.field[DIO_POSITION + i] = dio_retain(r->world->store->identity[i]);
  return settle_id(L, r);
}

/* An entity with a parent goes to the parent's world. The second result tells whether the options
 * hold components or attributes, which are the caller's to add. */
int dio_l_spawn(lua_State *L) {
  dio_error error;
  request r = {.world = dio_check_world(L, dio_bound(L), 1), .error = &error};
  lua_settop(L, RESERVED_ID);
  dio_slot slot = 0;
  if (read_request(L, &r))
    slot = dio_entity_spawn(r.world, &r.record, r.flags, r.parent, 0, &error);
  else
    dio_record_release(&r.record);
  if (!slot && lua_type(L, NAME) == LUA_TSTRING)
    dio_raise(L, "entity \"%s\": %s", lua_tostring(L, NAME), error.message);
  if (!slot)
    dio_raise(L, "entity.spawn: %s", error.message);
  dio_push_handle(L, dio_bound(L), r.world, slot);
  lua_pushboolean(L, r.has_content);
  return 2;
}
