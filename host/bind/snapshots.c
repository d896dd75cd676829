/* "@native::snapshots": what undo and play ask about worlds. */
#include "bind/entity.h"
#include "core/hierarchy.h"
#include "core/index.h"
#include "core/weight.h"

static dio_world *world_at(lua_State *L, int index) {
  return dio_check_world(L, dio_bound(L), index);
}

static int l_same(lua_State *L) {
  lua_pushboolean(L, dio_world_same(world_at(L, 1), world_at(L, 2)));
  return 1;
}

static int l_weight(lua_State *L) {
  static const dio_world nothing;
  const dio_world *other = lua_isnoneornil(L, 2) ? &nothing : world_at(L, 2);
  lua_pushinteger(L, (lua_Integer)dio_world_weight(world_at(L, 1), other));
  return 1;
}

/* What `object` holds under the key at `index`. */
static dio_value member(lua_State *L, dio_value object, int index) {
  size_t length;
  const char *key = lua_tolstring(L, index, &length);
  return key ? dio_object_get(object, dio_key_find(&dio_bound(L)->store, key, length)) : DIO_NONE;
}

static int l_weigh(lua_State *L) {
  dio_handle entity = dio_check_handle(L, dio_bound(L), 1);
  const dio_node *node = dio_node_at(entity.world, entity.slot);
  if (lua_gettop(L) == 1) {
    lua_pushinteger(L, (lua_Integer)dio_node_weight(node));
    return 1;
  }
  dio_value part = node->record.field[dio_check_field(L, 2)];
  size_t key_weight = 0;
  for (int index = 3; !lua_isnoneornil(L, index); index++) {
    part = member(L, part, index);
    key_weight = dio_member_weight(lua_rawlen(L, index));
  }
  size_t weight = part ? key_weight + dio_weight(part, DIO_NONE) : 0;
  lua_pushinteger(L, (lua_Integer)weight);
  return 1;
}

static int l_has_component(lua_State *L) {
  const dio_handle *entity = dio_test(L, dio_bound(L), 1, DIO_LUA_ENTITY);
  const dio_value *expected = dio_test(L, dio_bound(L), 2, DIO_LUA_FROZEN);
  lua_pushboolean(L, entity && expected && dio_handle_alive(entity) &&
                         member(L, dio_field_of(entity->world, entity->slot, DIO_COMPONENTS), 3) ==
                             *expected);
  return 1;
}

static dio_value component_of(const dio_world *world, dio_slot slot, dio_value type) {
  return slot < world->slots ? dio_object_get(dio_field_of(world, slot, DIO_COMPONENTS), type)
                             : DIO_NONE;
}

static dio_value check_type(lua_State *L, int index) {
  size_t length;
  const char *type = luaL_checklstring(L, index, &length);
  return dio_key_find(&dio_bound(L)->store, type, length);
}

static int compare_places(const void *a, const void *b, void *world) {
  return dio_precedes(world, *(const dio_slot *)a, *(const dio_slot *)b) ? -1 : 1;
}

/* Goes by slot, so that each entity's components can be fetched from memory ahead of its turn. */
static int l_holders(lua_State *L) {
  enum { AHEAD = 16 };
  dio_world *world = world_at(L, 1);
  dio_value type = check_type(L, 2);
  dio_slot *found = lua_newuserdatauv(L, world->slots * sizeof *found, 0);
  size_t count = 0;
  for (dio_slot slot = 1; slot < world->slots; slot++) {
    if (slot + 2 * AHEAD < world->slots) {
      __builtin_prefetch(&dio_node_at(world, slot + 2 * AHEAD)->record.field[DIO_COMPONENTS]);
      __builtin_prefetch(dio_cell_of(dio_field_of(world, slot + AHEAD, DIO_COMPONENTS)));
    }
    if (component_of(world, slot, type))
      found[count++] = slot;
  }
  qsort_r(found, count, sizeof *found, compare_places, world);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    dio_push_handle(L, dio_bound(L), world, found[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static bool same_holder(const dio_world *world, const dio_world *other, dio_slot slot,
                        dio_value type) {
  dio_value component = component_of(world, slot, type);
  if (!component != !component_of(other, slot, type))
    return false;
  if (slot >= world->slots || slot >= other->slots)
    return true;
  const dio_node *is = dio_node_at(world, slot), *was = dio_node_at(other, slot);
  return is->serial == was->serial ? is->parent == was->parent && is->rank == was->rank
                                   : !component;
}

static int l_same_holders(lua_State *L) {
  const dio_world *world = world_at(L, 1), *other = world_at(L, 2);
  dio_value type = check_type(L, 3);
  bool same = true;
  for (dio_slot slot = 1; same && (slot < world->slots || slot < other->slots); slot++) {
    bool in_both = slot < world->slots && slot < other->slots;
    if (in_both && dio_node_at(world, slot) == dio_node_at(other, slot))
      slot |= DIO_PAGE_NODES - 1;
    else
      same = same_holder(world, other, slot, type);
  }
  lua_pushboolean(L, same);
  return 1;
}

static int l_mint_provisionally(lua_State *L) {
  dio_world *world = world_at(L, 1);
  world->provisional += world->provisional == 0;
  return 0;
}

static int l_reflagged(lua_State *L) {
  dio_world *world = world_at(L, 1), *other = world_at(L, 2);
  lua_Integer count = 0;
  lua_newtable(L);
  for (dio_slot slot = 1; slot < world->slots && slot < other->slots; slot++) {
    const dio_node *is = dio_node_at(world, slot), *was = dio_node_at(other, slot);
    if (is == was) {
      slot |= DIO_PAGE_NODES - 1;
    } else if (is->serial && is->serial == was->serial &&
               ((is->flags ^ was->flags) & DIO_TEMPORARY ||
                !dio_equal(is->record.field[DIO_NOTES], was->record.field[DIO_NOTES]))) {
      dio_push_handle(L, dio_bound(L), world, slot);
      lua_rawseti(L, -2, ++count);
    }
  }
  return 1;
}

static dio_handle *any_handle(lua_State *L) {
  dio_handle *handle = dio_test(L, dio_bound(L), 1, DIO_LUA_ENTITY);
  luaL_argexpected(L, handle, 1, "entity");
  return handle;
}

static int l_counterpart(lua_State *L) {
  const dio_handle *handle = any_handle(L);
  dio_world *world = world_at(L, 2);
  bool is_there = dio_world_holds(world, handle->slot, handle->serial);
  dio_push_entity(L, dio_bound(L), world, is_there ? handle->slot : 0);
  return 1;
}

static int l_rebind(lua_State *L) {
  dio_handle *handle = any_handle(L);
  dio_slot slot = dio_world_by_id(handle->world, dio_check_value(L, dio_bound(L), 2));
  if (!slot || dio_handle_alive(handle))
    return 0;
  dio_handle rebound = {handle->world, dio_node_at(handle->world, slot)->serial, slot};
  dio_push_owner(L, dio_bound(L), handle->world);
  lua_getiuservalue(L, -1, 1); /* the world's handles by serial */
  lua_pushvalue(L, 1);
  lua_rawseti(L, -2, (lua_Integer)rebound.serial);
  lua_pushnil(L);
  lua_rawseti(L, -2, (lua_Integer)handle->serial);
  *handle = rebound;
  return 0;
}

int dio_open_snapshots(lua_State *L) {
  static const luaL_Reg functions[] = {{"same", l_same},
                                       {"weight", l_weight},
                                       {"weigh", l_weigh},
                                       {"hasComponent", l_has_component},
                                       {"mintProvisionally", l_mint_provisionally},
                                       {"reflagged", l_reflagged},
                                       {"counterpart", l_counterpart},
                                       {"rebind", l_rebind},
                                       {"holders", l_holders},
                                       {"sameHolders", l_same_holders},
                                       {NULL, NULL}};
  lua_newtable(L);
  dio_register(L, functions);
  return 1;
}
