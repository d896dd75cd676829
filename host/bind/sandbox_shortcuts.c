/* What nearly every script does on every step is done here, at a tenth of the cost of asking the
 * host. Each shortcut gives the host's very result, and leaves all that is in doubt to the host. */
#include "bind/sandbox.h"
#include "core/transform.h"

#include <math.h>

enum { SHORTCUT_FUEL = 16 };

static const dio_vector *vec3_at(lua_State *L, int index) {
  const dio_boxed *boxed = lua_touserdata(L, index);
  bool is_vec3 = boxed && boxed->kind == DIO_BOXED_VECTOR && boxed->vector.count == 3;
  return is_vec3 ? &boxed->vector : NULL;
}

/* For (entity, key): the part of a live entity's transform that the key names, or else DIO_ID. */
static dio_field transform_field(lua_State *L) {
  const dio_boxed *boxed = lua_touserdata(L, 1);
  if (boxed->kind != DIO_BOXED_ENTITY || !dio_handle_alive(&boxed->entity))
    return DIO_ID;
  size_t length = 0;
  const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &length) : "";
  for (dio_field field = DIO_POSITION; field <= DIO_SCALE; field++)
    if (dio_string_is(boxed->entity.world->store->key[field], key, length))
      return field;
  return DIO_ID;
}

static int push_result(lua_State *L, const dio_vector *vector) {
  dio_box_spend(L, SHORTCUT_FUEL);
  dio_box_push_vector(L, vector);
  return 1;
}

int dio_box_index(lua_State *L) {
  const dio_boxed *boxed = lua_touserdata(L, 1);
  if (boxed->kind == DIO_BOXED_VECTOR && lua_type(L, 2) == LUA_TSTRING && lua_rawlen(L, 2) == 1) {
    static const char axes[] = "xyzw";
    const char *axis = memchr(axes, *lua_tostring(L, 2), boxed->vector.count);
    if (axis) {
      dio_push_vector_part(L, &boxed->vector, (size_t)(axis - axes));
      return 1;
    }
  }
  dio_field field = transform_field(L);
  if (!field)
    return dio_box_request(L, "__index");
  dio_vector vector = dio_vector_of(dio_field_of(boxed->entity.world, boxed->entity.slot, field));
  return push_result(L, &vector);
}

int dio_box_newindex(lua_State *L) {
  const dio_boxed *boxed = lua_touserdata(L, 1);
  const dio_vector *vector = vec3_at(L, 3);
  dio_field field = vector ? transform_field(L) : DIO_ID;
  dio_box_spend(L, SHORTCUT_FUEL);
  dio_value list = field ? dio_vector_list(vector) : DIO_NONE;
  if (!list || dio_transform_problem(field, list))
    dio_release(list);
  else if (dio_world_put(boxed->entity.world, boxed->entity.slot, field, NULL, 0, list))
    return 0;
  return dio_box_request(L, "__newindex");
}

/* Lua asks only about two different objects, and an entity has just one. */
int dio_box_equal(lua_State *L) {
  const dio_boxed *a = lua_touserdata(L, 1), *b = lua_touserdata(L, 2);
  return a->kind == DIO_BOXED_VECTOR && b->kind == DIO_BOXED_VECTOR ? dio_box_request(L, "__eq")
                                                                    : 0;
}

/* Up to here, arithmetic on doubles gives the result of that on integers. */
static bool is_small(double number) { return fabs(number) < 0x1p46; }

static double part_of(const dio_vector *vector, size_t i) {
  return vector->is_integer[i] ? (double)vector->parts[i].integer : vector->parts[i].real;
}

/* Integers stay integers. False if the result is in doubt. */
static bool set_part(dio_vector *vector, size_t i, double result, bool is_integer) {
  if (!is_small(result))
    return false;
  vector->is_integer[i] = is_integer;
  if (is_integer)
    vector->parts[i].integer = (int64_t)result;
  else
    vector->parts[i].real = result;
  return true;
}

static int sum(lua_State *L, bool subtracts) {
  const dio_vector *a = vec3_at(L, 1), *b = vec3_at(L, 2);
  dio_vector result = {.count = 3};
  bool done = a && b;
  for (size_t i = 0; done && i < 3; i++) {
    double x = part_of(a, i), y = part_of(b, i);
    done = is_small(x) &&
           set_part(&result, i, subtracts ? x - y : x + y, a->is_integer[i] && b->is_integer[i]);
  }
  return done ? push_result(L, &result) : dio_box_request(L, subtracts ? "__sub" : "__add");
}

int dio_box_add(lua_State *L) { return sum(L, false); }
int dio_box_subtract(lua_State *L) { return sum(L, true); }

int dio_box_multiply(lua_State *L) {
  const dio_vector *vector = vec3_at(L, 1);
  bool done = vector && lua_type(L, 2) == LUA_TNUMBER && fabs(lua_tonumber(L, 2)) <= 0x7FFF;
  double factor = done ? lua_tonumber(L, 2) : 0;
  dio_vector result = {.count = 3};
  for (size_t i = 0; done && i < 3; i++) {
    bool is_integer = vector->is_integer[i] && lua_isinteger(L, 2);
    done = set_part(&result, i, part_of(vector, i) * factor + 0.0, is_integer);
  }
  return done ? push_result(L, &result) : dio_box_request(L, "__mul");
}
