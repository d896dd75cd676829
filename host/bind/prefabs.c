/* "@native::prefabs": what prefabs and resources need of the core, with no policy. */
#include "bind/entity.h"
#include "core/bounds.h"
#include "core/copy.h"
#include "core/hierarchy.h"
#include "core/index.h"
#include "core/mentions.h"
#include "core/narrow.h"

static int l_mentions(lua_State *L) {
  dio_world *world = dio_check_world(L, dio_bound(L), 1);
  dio_findings findings = {0};
  if (!dio_world_mentions(world, &findings)) {
    dio_findings_free(&findings);
    dio_raise(L, "out of memory");
  }
  dio_push_findings(L, dio_bound(L), &findings, world);
  return 1;
}

static int l_rename_resources(lua_State *L) {
  dio_world *world = dio_check_world(L, dio_bound(L), 1);
  if (!dio_world_rename_resources(world, dio_check_value(L, dio_bound(L), 2)))
    dio_raise(L, "out of memory");
  return 0;
}

/* The value of the frozen argument at `index`, borrowed; none for nil. */
static dio_value opt_frozen(lua_State *L, int index) {
  const dio_value *frozen = dio_test(L, dio_bound(L), index, DIO_LUA_FROZEN);
  luaL_argcheck(L, frozen || lua_isnoneornil(L, index), index, "a frozen value expected");
  return frozen ? *frozen : DIO_NONE;
}

/* convert(world?, value, label, previous?) */
static int l_convert(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  const dio_world *world = lua_isnil(L, 1) ? NULL : dio_check_world(L, binding, 1);
  dio_hint hint = {opt_frozen(L, 4), NULL};
  dio_path path = {NULL, dio_hold(L, binding, dio_check_key(L, binding, 3, "a name"))};
  dio_converter converter = {L, binding, world, DIO_MAX_VALUE_DEPTH, 0};
  dio_error error;
  dio_value value = dio_convert(&converter, 2, hint, &path, &error);
  if (!value)
    dio_raise(L, "%s", error.message);
  dio_push_frozen(L, binding, dio_hold(L, binding, value));
  return 1;
}

/* True if fewer entities have the name than are in the subtree. Counts no further than that. */
static bool namesakes_are_fewer(const dio_world *world, dio_slot namesake, dio_slot root) {
  dio_slot walker = dio_walk(world, root, root);
  for (; namesake && walker; walker = dio_walk(world, walker, root))
    namesake = dio_index_namesake(world, namesake);
  return !namesake;
}

/* named(world, name, extraKey, root?, skippedFlags) */
static int l_named(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_world *world = dio_check_world(L, binding, 1);
  size_t length, key_length;
  const char *name = luaL_checklstring(L, 2, &length);
  const char *key_text = luaL_checklstring(L, 3, &key_length);
  dio_value key = dio_key_find(&binding->store, key_text, key_length);
  dio_slot root = dio_check_slot(L, binding, 4, world);
  lua_Integer skipped = luaL_checkinteger(L, 5), count = 0;
  dio_slot slot = dio_index_first(world, DIO_NAME, name, length);
  bool by_name = root == DIO_ROOT || namesakes_are_fewer(world, slot, root);
  lua_newtable(L);
  for (slot = by_name ? slot : root; slot;
       slot = by_name ? dio_index_namesake(world, slot) : dio_walk(world, slot, root)) {
    const dio_node *node = dio_node_at(world, slot);
    const dio_value *field = node->record.field;
    if (!(node->flags & skipped) && dio_object_get(field[DIO_EXTRA], key) && field[DIO_NAME] &&
        dio_string_is(field[DIO_NAME], name, length) && dio_subtree_holds(world, root, slot)) {
      dio_push_handle(L, binding, world, slot);
      lua_rawseti(L, -2, ++count);
    }
  }
  return 1;
}

/* narrowed(a, b?, override?) */
static int l_narrowed(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_value sides[] = {opt_frozen(L, 1), opt_frozen(L, 2)}, override = opt_frozen(L, 3);
  dio_value kept[] = {override,
                      dio_object_get(override, dio_key_find(&binding->store, "removed", 7))};
  for (size_t i = 0; i < 2; i++) {
    dio_value side = sides[i] ? dio_narrow(sides[i], sides[1 - i], kept) : dio_object(NULL, 0);
    dio_push_value(L, binding, dio_hold(L, binding, side), NULL);
  }
  return 2;
}

static bool have_one_id(dio_handle a, dio_slot in_a, dio_handle b, dio_slot in_b) {
  return dio_equal(dio_field_of(a.world, in_a, DIO_ID), dio_field_of(b.world, in_b, DIO_ID));
}

static int l_differences(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_handle a = dio_check_entity(L, binding, 1), b = dio_check_entity(L, binding, 2);
  dio_node left = *dio_node_at(a.world, a.slot), right = *dio_node_at(b.world, b.slot);
  lua_newtable(L);
  for (dio_field field = DIO_NAME; field < DIO_FIELD_COUNT; field++) {
    if (!dio_equal(left.record.field[field], right.record.field[field])) {
      lua_pushboolean(L, true);
      lua_setfield(L, -2, dio_bytes(binding->store.key[field]));
    }
  }
  lua_pushboolean(L, !have_one_id(a, left.parent, b, right.parent) ||
                         !have_one_id(a, left.previous, b, right.previous));
  return 2;
}

int dio_open_prefabs(lua_State *L) {
  static const luaL_Reg functions[] = {{"mentions", l_mentions},
                                       {"renameResources", l_rename_resources},
                                       {"convert", l_convert},
                                       {"named", l_named},
                                       {"narrowed", l_narrowed},
                                       {"differences", l_differences},
                                       {NULL, NULL}};
  lua_newtable(L);
  dio_register(L, functions);
  return 1;
}
