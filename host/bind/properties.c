/* What `e.name` and `e.name = x` do. */
#include "bind/entity.h"
#include "core/transform.h"

#define MEMBERS lua_upvalueindex(2) /* a method, { get = function } or a number, by name */
#define SETTERS lua_upvalueindex(3) /* Lua functions for the properties that have a policy */

enum { TEMPORARY = DIO_FIELD_COUNT, WORLD_POSITION, WORLD_ROTATION, WORLD_SCALE };

dio_value dio_convert_property(lua_State *L, dio_binding *binding, int index, dio_field field,
                               dio_error *error) {
  dio_value key = binding->store.key[field];
  dio_converter converter = {.L = L, .binding = binding, .max_depth = 2};
  dio_value value = dio_convert(&converter, index, (dio_hint){0}, &(dio_path){NULL, key}, error);
  if (!value)
    return DIO_NONE;
  const char *problem = field >= DIO_POSITION  ? dio_transform_problem(field, value)
                        : dio_is_string(value) ? NULL
                                               : "must be a string";
  if (!problem)
    return value;
  dio_release(value);
  dio_error_set(error, "%s %s", dio_bytes(key), problem);
  return DIO_NONE;
}

static void push_world_part(lua_State *L, dio_handle entity, lua_Integer property) {
  dio_affine transform = dio_world_transform(entity.world, entity.slot);
  dio_pose pose = property == WORLD_POSITION ? (dio_pose){.position = transform.origin}
                                             : dio_affine_to_pose(transform);
  dio_vec3 v = property == WORLD_POSITION ? pose.position : pose.scale;
  dio_quat q = pose.rotation;
  if (property == WORLD_ROTATION)
    dio_push_doubles(L, dio_bound(L), (double[]){q.x, q.y, q.z, q.w}, 4);
  else
    dio_push_doubles(L, dio_bound(L), (double[]){v.x, v.y, v.z}, 3);
}

static _Noreturn void raise_unknown(lua_State *L, dio_handle entity) {
  const char *name = luaL_tolstring(L, 2, NULL), *hint = dio_push_hint(L, name, MEMBERS);
  dio_raise(L, "%s has no field \"%s\"%s", dio_push_label(L, entity), name,
            *hint ? hint : "; its own data goes in a component or an attribute");
}

static int l_index(lua_State *L) {
  const dio_binding *binding = dio_bound(L);
  dio_handle entity = dio_check_entity(L, binding, 1);
  lua_pushvalue(L, 2);
  int type = lua_rawget(L, MEMBERS);
  if (type == LUA_TNIL)
    raise_unknown(L, entity);
  if (type == LUA_TTABLE) {
    lua_getfield(L, -1, "get");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
  }
  if (type != LUA_TNUMBER)
    return 1;
  lua_Integer property = lua_tointeger(L, -1);
  const dio_node *node = dio_node_at(entity.world, entity.slot);
  if (property >= WORLD_POSITION)
    push_world_part(L, entity, property);
  else if (property == TEMPORARY)
    lua_pushboolean(L, node->flags & DIO_TEMPORARY);
  else if (property == DIO_PARENT)
    dio_push_entity(L, binding, entity.world, node->parent);
  else if (property >= DIO_POSITION)
    dio_push_vector(L, binding, (dio_vector[]){dio_vector_of(node->record.field[property])});
  else
    dio_push_value(L, binding, node->record.field[property], NULL);
  return 1;
}

static int l_newindex(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_handle entity = dio_check_entity(L, binding, 1);
  lua_pushvalue(L, 2);
  if (lua_rawget(L, SETTERS) == LUA_TFUNCTION) {
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 3);
    lua_call(L, 2, 0);
    return 0;
  }
  lua_pushvalue(L, 2);
  if (lua_rawget(L, MEMBERS) == LUA_TNIL)
    raise_unknown(L, entity);
  lua_Integer field = lua_tointeger(L, -1);
  if (field != DIO_NAME && (field < DIO_POSITION || field > DIO_SCALE))
    dio_raise_about(L, entity, lua_pushfstring(L, "%s is read-only", lua_tostring(L, 2)));
  dio_error error;
  bool unnames = field == DIO_NAME && lua_isnil(L, 3);
  dio_value value = unnames ? DIO_NONE : dio_convert_property(L, binding, 3, field, &error);
  if (!value && !unnames)
    dio_raise_about(L, entity, error.message);
  if (!dio_world_put(entity.world, entity.slot, field, NULL, 0, value))
    dio_raise(L, "out of memory");
  return 0;
}

static int l_tostring(lua_State *L) {
  const dio_handle *entity = dio_test(L, dio_bound(L), 1, DIO_LUA_ENTITY);
  if (entity && dio_handle_alive(entity))
    dio_push_label(L, *entity);
  else
    lua_pushliteral(L, "entity (destroyed)");
  return 1;
}

void dio_register_properties(lua_State *L) {
  static const struct {
    const char *name;
    int number;
  } properties[] = {{"id", DIO_ID},
                    {"name", DIO_NAME},
                    {"parent", DIO_PARENT},
                    {"position", DIO_POSITION},
                    {"rotation", DIO_ROTATION},
                    {"scale", DIO_SCALE},
                    {"temporary", TEMPORARY},
                    {"worldPosition", WORLD_POSITION},
                    {"worldRotation", WORLD_ROTATION},
                    {"worldScale", WORLD_SCALE}};
  static const luaL_Reg metamethods[] = {
      {"__index", l_index}, {"__newindex", l_newindex}, {"__tostring", l_tostring}, {NULL, NULL}};
  int module = lua_gettop(L);
  dio_binding *binding = dio_binding_of(L);
  dio_push_object(L, binding, DIO_LUA_ENTITY);
  lua_pushlightuserdata(L, binding);
  luaL_getsubtable(L, module, "members");
  for (size_t i = 0; i < sizeof properties / sizeof *properties; i++) {
    lua_pushinteger(L, properties[i].number);
    lua_setfield(L, -2, properties[i].name);
  }
  luaL_getsubtable(L, module, "setters");
  luaL_setfuncs(L, metamethods, 3);
  dio_define_class(L, "entity", NULL, NULL);
}
