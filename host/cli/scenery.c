/* "@native::scenery": every entity with its world transform, in one pass. */
#include "bind/convert.h"
#include "bind/handle.h"
#include "core/bounds.h"
#include "core/hierarchy.h"
#include "core/transform.h"

enum { WORLD = 1, WANTED, ITEMS, TRAIL, PLACEMENTS, MATRIX_NUMBERS = 12, FIELDS = 16 };

static bool holds_entity_reference(const dio_store *store, dio_value value) {
  if (!dio_holds_marks(value))
    return false;
  if (dio_referenced_id(store, value))
    return true;
  for (size_t i = 0; i < dio_count(value); i++)
    if (holds_entity_reference(store, dio_is_list(value) ? dio_items(value)[i]
                                                         : dio_members(value)[i].value))
      return true;
  return false;
}

static dio_affine local_transform(const dio_value *field) {
  return dio_affine_from_pose((dio_pose){dio_vec3_of(field[DIO_POSITION]),
                                         dio_quat_of(field[DIO_ROTATION]),
                                         dio_vec3_of(field[DIO_SCALE])});
}

static void set_true(lua_State *L, const char *field) {
  lua_pushboolean(L, true);
  lua_setfield(L, -2, field);
}

static void set_matrix(lua_State *L, const dio_affine *placement) {
  for (int i = 0; i < MATRIX_NUMBERS; i++) {
    dio_vec3 column = i < 9 ? placement->axis[i / 3] : placement->origin;
    lua_pushnumber(L, i % 3 == 0 ? column.x : i % 3 == 1 ? column.y : column.z);
    lua_rawseti(L, -2, i + 1);
  }
}

static void set_content(lua_State *L, const dio_binding *binding, const dio_record *record) {
  dio_value components = record->field[DIO_COMPONENTS], attributes = record->field[DIO_ATTRIBUTES];
  bool has_more = dio_count(attributes) > 0;
  for (size_t i = 0; i < dio_count(components); i++) {
    dio_member member = dio_members(components)[i];
    lua_pushlstring(L, dio_bytes(member.key), dio_count(member.key));
    lua_pushvalue(L, -1);
    bool is_wanted = lua_rawget(L, WANTED) != LUA_TNIL && dio_is_object(member.value);
    lua_pop(L, is_wanted ? 1 : 2);
    if (is_wanted) {
      dio_push_value(L, binding, member.value, NULL);
      lua_rawset(L, -3);
    }
    has_more |= !is_wanted;
  }
  if (has_more)
    set_true(L, "hasMore");
  if (holds_entity_reference(&binding->store, components) ||
      holds_entity_reference(&binding->store, attributes))
    set_true(L, "refers");
}

static int l_list(lua_State *L) {
  const dio_binding *binding = dio_bound(L);
  dio_world *world = dio_check_world(L, binding, WORLD);
  luaL_checktype(L, WANTED, LUA_TTABLE);
  lua_settop(L, WANTED);
  lua_createtable(L, (int)world->count, 0);
  lua_newtable(L); /* the latest item at each depth */
  dio_affine *placements =
      lua_newuserdatauv(L, (DIO_MAX_HIERARCHY_DEPTH + 1) * sizeof *placements, 0);
  placements[0] = dio_world_transform(world, DIO_ROOT);
  lua_Integer count = 0;
  for (dio_slot slot = dio_walk(world, DIO_ROOT, DIO_ROOT); slot;
       slot = dio_walk(world, slot, DIO_ROOT)) {
    const dio_node *node = dio_node_at(world, slot);
    placements[node->depth] =
        dio_affine_multiply(placements[node->depth - 1], local_transform(node->record.field));
    lua_createtable(L, MATRIX_NUMBERS, FIELDS);
    set_matrix(L, &placements[node->depth]);
    set_content(L, binding, &node->record);
    dio_push_handle(L, binding, world, slot);
    lua_setfield(L, -2, "entity");
    lua_rawgeti(L, TRAIL, node->depth - 1);
    lua_setfield(L, -2, "parent");
    if (node->first)
      set_true(L, "hasChildren");
    lua_pushvalue(L, -1);
    lua_rawseti(L, TRAIL, node->depth);
    lua_rawseti(L, ITEMS, ++count);
  }
  lua_settop(L, ITEMS);
  return 1;
}

int dio_open_scenery(lua_State *L) {
  lua_newtable(L);
  dio_register(L, (luaL_Reg[]){{"list", l_list}, {NULL, NULL}});
  return 1;
}
