/* "@native::entity": the core's operations on one entity, with no policy. */
#include "bind/entity.h"

#include "core/copy.h"
#include "core/hierarchy.h"
#include "core/record.h"
#include "core/transform.h"

static dio_handle self(lua_State *L) { return dio_check_entity(L, dio_bound(L), 1); }

static int l_is_handle(lua_State *L) {
  lua_pushboolean(L, dio_test(L, dio_bound(L), 1, DIO_LUA_ENTITY) != NULL);
  return 1;
}

static int l_exists(lua_State *L) {
  const dio_handle *entity = dio_test(L, dio_bound(L), 1, DIO_LUA_ENTITY);
  lua_pushboolean(L, entity && dio_handle_alive(entity));
  return 1;
}

static int l_world_of(lua_State *L) {
  dio_check_handle(L, dio_bound(L), 1);
  lua_getiuservalue(L, 1, 1);
  return 1;
}

static int l_slot(lua_State *L) {
  lua_pushinteger(L, self(L).slot);
  return 1;
}

static int l_flags(lua_State *L) {
  dio_handle entity = self(L);
  lua_pushinteger(L, dio_node_at(entity.world, entity.slot)->flags);
  return 1;
}

static int l_set_flags(lua_State *L) {
  dio_handle entity = self(L);
  lua_Integer raised = luaL_checkinteger(L, 2), lowered = luaL_optinteger(L, 3, 0);
  dio_node *node = dio_node_edit(entity.world, entity.slot);
  if (!node)
    dio_raise(L, "out of memory");
  node->flags = (uint8_t)((node->flags & ~lowered) | raised);
  return 0;
}

static int l_children(lua_State *L) {
  dio_handle entity = dio_check_handle(L, dio_bound(L), 1);
  lua_Integer count = 0;
  lua_newtable(L);
  for (dio_slot child = dio_node_at(entity.world, entity.slot)->first; child;
       child = dio_node_at(entity.world, child)->next) {
    dio_push_handle(L, dio_bound(L), entity.world, child);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

static int l_first_child(lua_State *L) {
  dio_handle entity = dio_check_handle(L, dio_bound(L), 1);
  dio_push_entity(L, dio_bound(L), entity.world, dio_node_at(entity.world, entity.slot)->first);
  return 1;
}

static int l_neighbours(lua_State *L) {
  dio_handle entity = self(L);
  dio_node node = *dio_node_at(entity.world, entity.slot);
  dio_push_entity(L, dio_bound(L), entity.world, node.previous);
  dio_push_entity(L, dio_bound(L), entity.world, node.next);
  return 2;
}

static int l_record(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_handle entity = self(L);
  bool frozen = lua_toboolean(L, 2);
  dio_record record = dio_record_of(entity.world, entity.slot);
  dio_value object = dio_hold(L, binding, dio_record_object(&binding->store, &record));
  if (frozen)
    dio_push_frozen(L, binding, object);
  else
    dio_push_value(L, binding, object, NULL);
  return 1;
}

static int l_matrix(lua_State *L) {
  dio_handle entity = self(L);
  dio_affine transform = dio_world_transform(entity.world, entity.slot);
  for (int i = 0; i < 4; i++) {
    dio_vec3 column = i < 3 ? transform.axis[i] : transform.origin;
    lua_pushnumber(L, column.x);
    lua_pushnumber(L, column.y);
    lua_pushnumber(L, column.z);
  }
  return 12;
}

/* move(entity, parent?, before?, keepWorld?) */
static int l_move(lua_State *L) {
  dio_handle entity = self(L);
  dio_world *world = entity.world;
  dio_slot parent = dio_check_slot(L, dio_bound(L), 2, world);
  dio_slot before = dio_check_slot(L, dio_bound(L), 3, world);
  luaL_argcheck(L, !before || dio_node_at(world, before)->parent == parent, 3, "not a child");
  dio_error error;
  if (!(lua_toboolean(L, 4) ? dio_entity_move_in_place : dio_entity_move)(world, entity.slot,
                                                                          parent, before, &error))
    dio_raise_about(L, entity, error.message);
  if (dio_field_of(world, entity.slot, DIO_PARENT) &&
      !dio_world_put(world, entity.slot, DIO_PARENT, NULL, 0, DIO_NONE))
    dio_raise(L, "out of memory");
  return 0;
}

static int l_look_at(lua_State *L) {
  dio_handle entity = self(L);
  const dio_handle *target = dio_test(L, dio_bound(L), 2, DIO_LUA_ENTITY);
  dio_vec3 point;
  if (target) {
    point =
        dio_world_transform(entity.world, dio_check_slot(L, dio_bound(L), 2, entity.world)).origin;
  } else {
    dio_value given = dio_check_value(L, dio_bound(L), 2);
    if (dio_transform_problem(DIO_POSITION, given))
      dio_raise_about(L, entity, "lookAt takes a point of 3 numbers, or an entity");
    point = dio_vec3_of(given);
  }
  dio_error error;
  if (!dio_entity_look_at(entity.world, entity.slot, point, &error))
    dio_raise_about(L, entity, error.message);
  return 0;
}

static int l_destroy(lua_State *L) {
  dio_handle entity = self(L);
  dio_error error;
  if (!dio_entity_destroy(entity.world, entity.slot, &error))
    dio_raise_about(L, entity, error.message);
  return 0;
}

static int l_duplicate(lua_State *L) {
  dio_handle entity = self(L);
  uint8_t skipped = (uint8_t)luaL_optinteger(L, 2, 0);
  dio_error error;
  dio_slot copy = dio_entity_duplicate(entity.world, entity.slot, skipped, &error);
  if (!copy)
    dio_raise_about(L, entity, error.message);
  dio_push_handle(L, dio_bound(L), entity.world, copy);
  return 1;
}

static int l_graft(lua_State *L) {
  dio_handle entity = self(L);
  const dio_world *prefab = dio_check_world(L, dio_bound(L), 2);
  luaL_argcheck(L, prefab != entity.world && prefab->count > 0, 2, "a prefab's world expected");
  dio_error error;
  if (!dio_entity_graft(entity.world, entity.slot, prefab, &error))
    dio_raise_about(L, entity, error.message);
  return 0;
}

int dio_open_entity(lua_State *L) {
  static const luaL_Reg functions[] = {{"isHandle", l_is_handle},
                                       {"exists", l_exists},
                                       {"worldOf", l_world_of},
                                       {"slot", l_slot},
                                       {"flags", l_flags},
                                       {"setFlags", l_set_flags},
                                       {"children", l_children},
                                       {"firstChild", l_first_child},
                                       {"neighbours", l_neighbours},
                                       {"record", l_record},
                                       {"matrix", l_matrix},
                                       {"move", l_move},
                                       {"lookAt", l_look_at},
                                       {"destroy", l_destroy},
                                       {"duplicate", l_duplicate},
                                       {"graft", l_graft},
                                       {NULL, NULL}};
  static const struct {
    const char *name;
    int flag;
  } flags[] = {{"TEMPORARY", DIO_TEMPORARY},
               {"SPAWNED", DIO_SPAWNED},
               {"OWNED", DIO_OWNED},
               {"INSTANCE", DIO_INSTANCE},
               {"EDITED", DIO_EDITED}};
  lua_newtable(L);
  dio_register(L, functions);
  dio_register_content(L);
  dio_register_properties(L);
  for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
    lua_pushinteger(L, flags[i].flag);
    lua_setfield(L, -2, flags[i].name);
  }
  return 1;
}
