/* Questions about a whole world: findAll, componentTypes and extraKeys. */
#include "bind/entity.h"
#include "core/hierarchy.h"
#include "core/index.h"

enum { FILTER = 2 };

typedef struct {
  const char *name;
  size_t name_length;
  dio_value keys[DIO_FIELD_COUNT]; /* a key that the field must have */
  lua_Integer flags;               /* one of which it must have */
  bool awaiting_parent, hopeless;
} filter;

static const char *text_option(lua_State *L, const char *option, size_t *length) {
  int type = lua_getfield(L, FILTER, option);
  if (type != LUA_TNIL && type != LUA_TSTRING)
    dio_raise(L, "findAll: %s must be a string, not a %s", option, lua_typename(L, type));
  return lua_tolstring(L, -1, length);
}

static filter read_filter(lua_State *L) {
  static const char *const options[] = {[DIO_COMPONENTS] = "component",
                                        [DIO_ATTRIBUTES] = "attribute",
                                        [DIO_EXTRA] = "extra",
                                        [DIO_NOTES] = "note"};
  filter f = {0};
  f.name = text_option(L, "name", &f.name_length);
  for (dio_field field = DIO_COMPONENTS; field < DIO_FIELD_COUNT; field++) {
    size_t length;
    const char *key = text_option(L, options[field], &length);
    f.keys[field] = key ? dio_key_find(&dio_bound(L)->store, key, length) : DIO_NONE;
    f.hopeless |= key && !f.keys[field];
  }
  lua_getfield(L, FILTER, "flags");
  f.flags = lua_tointeger(L, -1);
  lua_getfield(L, FILTER, "awaitingParent");
  f.awaiting_parent = lua_toboolean(L, -1);
  return f;
}

static inline bool matches(const filter *f, const dio_node *node) {
  const dio_value *field = node->record.field;
  if ((f->flags && !(node->flags & f->flags)) || (f->awaiting_parent && !field[DIO_PARENT]))
    return false;
  if (f->name && !(field[DIO_NAME] && dio_string_is(field[DIO_NAME], f->name, f->name_length)))
    return false;
  for (dio_field i = DIO_COMPONENTS; i < DIO_FIELD_COUNT; i++)
    if (f->keys[i] && (!field[i] || !dio_object_get(field[i], f->keys[i])))
      return false;
  return true;
}

/* Pushes the matches from the index of names, if it has few entities of that name. */
static bool push_namesakes(lua_State *L, dio_world *world, const filter *f, dio_slot root) {
  enum { FEW = 32 };
  dio_slot found[FEW];
  size_t count = 0, seen = 0;
  for (dio_slot slot = dio_index_first(world, DIO_NAME, f->name, f->name_length); slot;
       slot = dio_index_namesake(world, slot)) {
    if (seen++ == FEW)
      return false;
    if (!matches(f, dio_node_at(world, slot)) || !dio_subtree_holds(world, root, slot))
      continue;
    size_t at = count++;
    for (; at > 0 && dio_precedes(world, slot, found[at - 1]); at--)
      found[at] = found[at - 1];
    found[at] = slot;
  }
  for (size_t i = 0; i < count; i++) {
    dio_push_handle(L, dio_bound(L), world, found[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return true;
}

/* A save asks several questions whose answer is mostly "none", and going through the slots in order
 * is quicker than walking the tree. */
static bool any_matches(const dio_world *world, const filter *f) {
  for (dio_slot slot = 1; slot < world->slots; slot++)
    if (matches(f, dio_node_at(world, slot)))
      return true;
  return false;
}

int dio_l_find_all(lua_State *L) {
  const dio_binding *binding = dio_bound(L);
  dio_world *world = dio_check_world(L, binding, 1);
  filter f = {0};
  dio_slot root = DIO_ROOT;
  if (lua_istable(L, FILTER)) {
    f = read_filter(L);
    lua_getfield(L, FILTER, "root");
    root = dio_check_slot(L, binding, -1, world);
  }
  lua_Integer count = 0;
  lua_newtable(L);
  if (f.hopeless || (f.name && push_namesakes(L, world, &f, root)) ||
      (root == DIO_ROOT && !any_matches(world, &f)))
    return 1;
  for (dio_slot slot = root ? root : dio_walk(world, root, root); slot;
       slot = dio_walk(world, slot, root)) {
    if (matches(&f, dio_node_at(world, slot))) {
      dio_push_handle(L, binding, world, slot);
      lua_rawseti(L, -2, ++count);
    }
  }
  return 1;
}

/* Pushes the set of the keys that any entity has in `field`. */
static int push_keys_in_use(lua_State *L, dio_field field) {
  dio_binding *binding = dio_bound(L);
  const dio_world *world = dio_check_world(L, binding, 1);
  lua_Integer skipped = luaL_optinteger(L, 2, 0);
  dio_hold(L, binding, dio_object(NULL, 0));
  for (dio_slot slot = 1; slot < world->slots; slot++) {
    const dio_node *node = dio_node_at(world, slot);
    dio_value bag = node->flags & skipped ? DIO_NONE : node->record.field[field];
    for (size_t i = 0; i < dio_count(bag); i++) {
      dio_value key = dio_members(bag)[i].key;
      if (!dio_object_get(binding->held, key) && !dio_object_put(&binding->held, key, DIO_TRUE))
        dio_raise(L, "out of memory");
    }
  }
  dio_push_value(L, binding, binding->held, NULL);
  return 1;
}

int dio_l_component_types(lua_State *L) { return push_keys_in_use(L, DIO_COMPONENTS); }

int dio_l_extra_keys(lua_State *L) { return push_keys_in_use(L, DIO_EXTRA); }
