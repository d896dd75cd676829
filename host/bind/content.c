/* Reading and writing what an entity holds. */
#include "bind/entity.h"
#include "core/bounds.h"

enum { LONGEST_PATH = 8 };

dio_field dio_check_field(lua_State *L, int index) {
  size_t length;
  const char *name = luaL_checklstring(L, index, &length);
  for (dio_field field = DIO_FIELD_COUNT; field-- > 0;)
    if (dio_string_is(dio_bound(L)->store.key[field], name, length))
      return field;
  dio_raise(L, "an entity has no field \"%s\"", name);
}

/* What (entity, field, key...) leads to, borrowed. */
static dio_value follow(lua_State *L, dio_world **world) {
  dio_binding *binding = dio_bound(L);
  dio_handle entity = dio_check_handle(L, binding, 1);
  dio_value value = dio_field_of(entity.world, entity.slot, dio_check_field(L, 2));
  for (int i = 3; i <= lua_gettop(L); i++) {
    if (i > 3 && lua_isinteger(L, i)) { /* a position in a list */
      lua_Unsigned index = (lua_Unsigned)lua_tointeger(L, i) - 1;
      value = dio_is_list(value) && index < dio_count(value) ? dio_items(value)[index] : DIO_NONE;
      continue;
    }
    if (lua_type(L, i) != LUA_TSTRING)
      dio_raise(L, "%s: a name must be a string, not %s", dio_push_label(L, entity),
                luaL_typename(L, i));
    size_t length;
    const char *key = lua_tolstring(L, i, &length);
    value = dio_object_get(value, dio_key_find(&binding->store, key, length));
  }
  if (world)
    *world = entity.world;
  return value;
}

static int l_get(lua_State *L) {
  dio_push_value(L, dio_bound(L), follow(L, NULL), NULL);
  return 1;
}

static int l_get_live(lua_State *L) {
  dio_world *world;
  dio_value value = follow(L, &world);
  dio_push_value(L, dio_bound(L), value, world);
  return 1;
}

static int l_get_frozen(lua_State *L) {
  dio_push_frozen(L, dio_bound(L), follow(L, NULL));
  return 1;
}

static int l_has(lua_State *L) {
  lua_pushboolean(L, follow(L, NULL) != DIO_NONE);
  return 1;
}

static int l_keys(lua_State *L) {
  dio_value object = follow(L, NULL);
  size_t count = dio_is_object(object) ? dio_count(object) : 0;
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    dio_push_value(L, dio_bound(L), dio_members(object)[i].key, NULL);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static dio_value check_whole_field(lua_State *L, dio_handle entity, dio_field field) {
  dio_binding *binding = dio_bound(L);
  bool optional = field == DIO_NAME || field == DIO_PARENT;
  luaL_argcheck(L, field != DIO_ID && entity.slot != DIO_ROOT, 3, "this field cannot be put");
  if (optional && lua_isnil(L, 2))
    return DIO_NONE;
  dio_error error;
  dio_value value = dio_convert_property(L, binding, 2, field, &error);
  if (!value)
    dio_raise_about(L, entity, error.message);
  return value;
}

/* put(entity, value, field, key...) */
static int l_put(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_handle entity = dio_check_handle(L, binding, 1);
  dio_field field = dio_check_field(L, 3);
  size_t count = (size_t)lua_gettop(L) - 3;
  luaL_argcheck(L, count <= (field >= DIO_COMPONENTS ? LONGEST_PATH : 0), 4, "too many keys");
  dio_value keys[LONGEST_PATH], value;
  for (size_t i = 0; i < count; i++) /* may raise, so before anything is owned */
    dio_release(dio_check_key(L, binding, (int)i + 4, "a name"));
  if (field < DIO_COMPONENTS) {
    value = check_whole_field(L, entity, field);
  } else {
    value = dio_check_value(L, binding, 2);
    luaL_argcheck(L, count || !value || dio_is_object(value), 2, "an object expected");
    binding->held = value ? DIO_NONE : binding->held;
  }
  bool done = true;
  for (size_t i = 0; i < count; i++) {
    size_t length;
    const char *bytes = lua_tolstring(L, (int)i + 4, &length);
    keys[i] = dio_key(&binding->store, bytes, length);
    done = done && keys[i];
  }
  if (done)
    done = dio_world_put(entity.world, entity.slot, field, keys, count, value);
  else
    dio_release(value);
  for (size_t i = 0; i < count; i++)
    dio_release(keys[i]);
  if (!done)
    dio_raise(L, "out of memory");
  return 0;
}

/* Takes `fields`. */
static dio_value merged(dio_value previous, dio_value fields) {
  dio_value result = dio_retain(previous);
  for (size_t i = 0; result && i < dio_count(fields); i++)
    if (!dio_object_put(&result, dio_members(fields)[i].key,
                        dio_retain(dio_members(fields)[i].value)))
      dio_assign(&result, DIO_NONE);
  dio_release(fields);
  return result;
}

static bool obeys(const dio_store *store, dio_value value, dio_hint hint, const dio_path *path,
                  dio_error *error) {
  dio_findings findings = {0};
  bool fine = dio_rule_apply(&(dio_rule_check){store, &findings, 0}, hint.rule, value,
                             hint.previous, path) ||
              dio_out_of_memory(error);
  if (findings.count) {
    dio_finding first = findings.items[0];
    dio_path steps[DIO_MAX_DOCUMENT_DEPTH];
    char place[200];
    for (size_t i = 0; i < dio_count(first.path); i++)
      steps[i] = (dio_path){i ? &steps[i - 1] : NULL, dio_items(first.path)[i]};
    dio_path_format(&steps[dio_count(first.path) - 1], place, sizeof place);
    fine = DIO_FAIL(error, "%s %s", place, dio_bytes(first.detail));
  }
  dio_findings_free(&findings);
  return fine;
}

/* Takes `fields`. With no rule to check, a large component need not be copied to change a field. */
static bool merge_in_place(dio_handle entity, dio_value type, dio_value fields) {
  bool done = true;
  for (size_t i = 0; done && i < dio_count(fields); i++) {
    dio_member field = dio_members(fields)[i];
    dio_value components = dio_field_of(entity.world, entity.slot, DIO_COMPONENTS);
    if (!dio_equal(dio_object_get(dio_object_get(components, type), field.key), field.value))
      done = dio_world_put(entity.world, entity.slot, DIO_COMPONENTS,
                           (dio_value[]){type, field.key}, 2, dio_retain(field.value));
  }
  dio_release(fields);
  return done;
}

typedef enum { ADD, REPLACE, MERGE } write_mode;

/* Takes `value`. */
static bool store(dio_handle entity, dio_field field, write_mode mode, dio_hint hint,
                  const dio_path *path, dio_value value, dio_error *error) {
  bool merges = mode == MERGE && dio_is_object(hint.previous) && dio_is_object(value);
  if (merges && !hint.rule)
    return merge_in_place(entity, path->step, value) || dio_out_of_memory(error);
  if (merges && !(value = merged(hint.previous, value)))
    return dio_out_of_memory(error);
  bool allowed = !hint.rule || obeys(entity.world->store, value, hint, path, error);
  if (!allowed || dio_equal(value, hint.previous)) {
    dio_release(value);
    return allowed;
  }
  return dio_world_put(entity.world, entity.slot, field, &path->step, 1, value) ||
         dio_out_of_memory(error);
}

/* (entity, key, value, rule?): a user's write, checked. Returns false, with nothing changed, if
 * ADD finds the key or MERGE does not. */
static int write_content(lua_State *L, dio_field field, write_mode mode) {
  dio_binding *binding = dio_bound(L);
  dio_handle entity = dio_check_handle(L, binding, 1);
  const dio_rule *rule = dio_opt_rule(L, binding, 4);
  dio_value key =
      dio_check_key(L, binding, 2, field == DIO_COMPONENTS ? "a component's type" : "a key");
  dio_hint hint = {dio_object_get(dio_field_of(entity.world, entity.slot, field), key), rule};
  bool applies = mode == REPLACE || (mode == ADD) == !hint.previous, done = true;
  dio_error error;
  if (applies) {
    dio_path path = {NULL, key};
    dio_converter converter = {L, binding, entity.world, DIO_MAX_VALUE_DEPTH, 0};
    dio_value value = dio_convert(&converter, 3, hint, &path, &error);
    done = value && store(entity, field, mode, hint, &path, value, &error);
  }
  dio_release(key);
  if (!done)
    dio_raise_about(L, entity, error.message);
  lua_pushboolean(L, applies);
  return 1;
}

static int l_add_component(lua_State *L) { return write_content(L, DIO_COMPONENTS, ADD); }
static int l_replace_component(lua_State *L) { return write_content(L, DIO_COMPONENTS, REPLACE); }
static int l_merge_component(lua_State *L) { return write_content(L, DIO_COMPONENTS, MERGE); }

static int l_set_attribute(lua_State *L) {
  lua_settop(L, 3);
  write_content(L, DIO_ATTRIBUTES, REPLACE);
  return 0;
}

void dio_register_content(lua_State *L) {
  static const luaL_Reg functions[] = {{"get", l_get},
                                       {"getLive", l_get_live},
                                       {"getFrozen", l_get_frozen},
                                       {"has", l_has},
                                       {"keys", l_keys},
                                       {"put", l_put},
                                       {"addComponent", l_add_component},
                                       {"replaceComponent", l_replace_component},
                                       {"mergeComponent", l_merge_component},
                                       {"setAttribute", l_set_attribute},
                                       {NULL, NULL}};
  dio_register(L, functions);
}
