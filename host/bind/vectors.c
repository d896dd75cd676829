/* "@native::vectors": the storage of vec3 and quat, and the core's geometry. Their arithmetic is
 * Lua, which keeps integers and floats apart by itself. */
#include "bind/convert.h"
#include "core/transform.h"

#include <math.h>

void dio_push_vector(lua_State *L, const dio_binding *binding, const dio_vector *vector) {
  *(dio_vector *)dio_push_new(L, binding, vector->count == 3 ? DIO_LUA_VEC3 : DIO_LUA_QUAT,
                              sizeof *vector, 0) = *vector;
}

void dio_push_vector_part(lua_State *L, const dio_vector *vector, size_t i) {
  if (vector->is_integer[i])
    lua_pushinteger(L, vector->parts[i].integer);
  else
    lua_pushnumber(L, vector->parts[i].real);
}

dio_vector dio_vector_of(dio_value list) {
  dio_vector vector = {.count = (uint8_t)dio_count(list)};
  for (size_t i = 0; i < vector.count; i++) {
    dio_value part = dio_items(list)[i];
    vector.is_integer[i] = dio_kind_of(part) == DIO_KIND_INTEGER;
    if (vector.is_integer[i])
      vector.parts[i].integer = dio_as_integer(part);
    else
      vector.parts[i].real = dio_as_double(part);
  }
  return vector;
}

dio_value dio_vector_list(const dio_vector *vector) {
  dio_value parts[4] = {0};
  bool whole = true;
  for (size_t i = 0; i < vector->count; i++) {
    parts[i] = vector->is_integer[i] ? dio_integer(vector->parts[i].integer)
                                     : dio_float(vector->parts[i].real);
    whole &= parts[i] != DIO_NONE;
  }
  dio_value list = dio_list(parts, vector->count);
  if (!whole)
    dio_assign(&list, DIO_NONE);
  return list;
}

static double finite_part(lua_State *L, double number) {
  if (!isfinite(number))
    dio_raise(L, "a vector cannot hold %s", isnan(number) ? "NaN" : "infinity");
  return number;
}

void dio_push_doubles(lua_State *L, const dio_binding *binding, const double *parts, size_t count) {
  dio_vector vector = {.count = (uint8_t)count};
  for (size_t i = 0; i < count; i++)
    vector.parts[i].real = finite_part(L, parts[i] + 0.0); /* never -0.0 */
  dio_push_vector(L, binding, &vector);
}

static int l_make(lua_State *L) {
  int count = lua_gettop(L);
  dio_vector vector = {.count = (uint8_t)count};
  luaL_argcheck(L, count == 3 || count == 4, 1, "3 or 4 numbers expected");
  for (int i = 1; i <= count; i++) {
    if (lua_type(L, i) != LUA_TNUMBER)
      dio_raise(L, "%s: %c must be a number, not %s", count == 3 ? "vec3" : "quat", "xyzw"[i - 1],
                luaL_typename(L, i));
    vector.is_integer[i - 1] = lua_isinteger(L, i);
    if (vector.is_integer[i - 1])
      vector.parts[i - 1].integer = lua_tointeger(L, i);
    else
      vector.parts[i - 1].real = finite_part(L, lua_tonumber(L, i));
  }
  dio_push_vector(L, dio_bound(L), &vector);
  return 1;
}

static const dio_vector *test_vector(lua_State *L, int index) {
  const dio_vector *vector = dio_test(L, dio_bound(L), index, DIO_LUA_VEC3);
  return vector ? vector : dio_test(L, dio_bound(L), index, DIO_LUA_QUAT);
}

static int l_unpack(lua_State *L) {
  const dio_vector *vector = test_vector(L, 1);
  for (size_t i = 0; vector && i < vector->count; i++)
    dio_push_vector_part(L, vector, i);
  return vector ? (int)vector->count : 0;
}

static dio_value check_part(lua_State *L, int index, dio_field field) {
  dio_value value = dio_check_value(L, dio_bound(L), index);
  const char *problem = dio_transform_problem(field, value);
  if (problem)
    dio_raise(L, "a %s %s", field == DIO_ROTATION ? "rotation" : "vector", problem);
  return value;
}

static dio_vec3 check_vec3(lua_State *L, int index) {
  return dio_vec3_of(check_part(L, index, DIO_POSITION));
}

static dio_quat check_rotation(lua_State *L, int index) {
  return dio_quat_of(check_part(L, index, DIO_ROTATION));
}

static int push_vec3(lua_State *L, dio_vec3 v) {
  dio_push_doubles(L, dio_bound(L), (double[]){v.x, v.y, v.z}, 3);
  return 1;
}

static int push_quat(lua_State *L, dio_quat q) {
  dio_push_doubles(L, dio_bound(L), (double[]){q.x, q.y, q.z, q.w}, 4);
  return 1;
}

static int l_rotation(lua_State *L) { return push_quat(L, check_rotation(L, 1)); }

static int l_to_euler(lua_State *L) {
  return push_vec3(L, dio_quat_to_euler(check_rotation(L, 1)));
}

static int l_multiply(lua_State *L) {
  dio_quat outer = check_rotation(L, 1);
  return push_quat(L, dio_quat_multiply(outer, check_rotation(L, 2)));
}

static int l_rotate(lua_State *L) {
  dio_pose pose = {.rotation = check_rotation(L, 1), .scale = {1, 1, 1}};
  return push_vec3(L, dio_affine_direction(dio_affine_from_pose(pose), check_vec3(L, 2)));
}

static int l_look(lua_State *L) {
  dio_vec3 direction = check_vec3(L, 1);
  dio_quat rotation;
  if (!dio_quat_look(direction, check_vec3(L, 2), &rotation))
    dio_raise(L, "a direction cannot be zero");
  return push_quat(L, rotation);
}

static int l_decompose(lua_State *L) {
  dio_affine transform = {.origin = {0}};
  for (int i = 0; i < 3; i++)
    transform.axis[i] = check_vec3(L, i + 1);
  dio_pose pose = dio_affine_to_pose(transform);
  return push_quat(L, pose.rotation) + push_vec3(L, pose.scale);
}

int dio_open_vectors(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"make", l_make},        {"unpack", l_unpack},       {"rotation", l_rotation},
      {"toEuler", l_to_euler}, {"multiply", l_multiply},   {"rotate", l_rotate},
      {"look", l_look},        {"decompose", l_decompose}, {NULL, NULL}};
  lua_newtable(L);
  dio_register(L, functions);
  dio_push_object(L, dio_binding_of(L), DIO_LUA_VEC3);
  lua_setfield(L, -2, "vec3Class");
  dio_push_object(L, dio_binding_of(L), DIO_LUA_QUAT);
  lua_setfield(L, -2, "quatClass");
  return 1;
}
