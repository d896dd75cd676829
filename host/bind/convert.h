/* Between Lua values and the core's. */
#ifndef DIO_CONVERT_H
#define DIO_CONVERT_H

#include "bind/binding.h"
#include "core/rule.h"
#include "core/world.h"

typedef struct {
  lua_State *L;
  dio_binding *binding;
  const dio_world *world; /* the only one whose entities may be referred to; NULL for any */
  unsigned max_depth;
  size_t tables;
} dio_converter;

/* What stood at the place before, and what should: these tell whether `{}` is a list. */
typedef struct {
  dio_value previous;
  const dio_rule *rule;
} dio_hint;

/* The value at `index`, owned. Never raises: on failure the message starts with the path. */
dio_value dio_convert(dio_converter *converter, int index, dio_hint hint, const dio_path *path,
                      dio_error *error);

/* The same for Diorama's own modules: owned by dio_hold, DIO_NONE for nil, and raises. */
dio_value dio_check_value(lua_State *L, dio_binding *binding, int index);

/* The interned key at `index`, owned. Raises, calling it `what`. */
dio_value dio_check_key(lua_State *L, dio_binding *binding, int index, const char *what);

/* Pushes a plain copy, nil for DIO_NONE. References to the entities of `world`, which may be NULL,
 * become handles. */
void dio_push_value(lua_State *L, const dio_binding *binding, dio_value value, dio_world *world);

/* Pushes an opaque userdata that shares the value, nil for DIO_NONE. */
void dio_push_frozen(lua_State *L, const dio_binding *binding, dio_value value);

/* Pushes a list of {kind, entity, path, detail}, and empties `findings`. */
void dio_push_findings(lua_State *L, dio_binding *binding, dio_findings *findings,
                       dio_world *world);

/* The rule at `index`, or NULL for nil. */
const dio_rule *dio_opt_rule(lua_State *L, const dio_binding *binding, int index);

/* A vec3 or a quat. It owns nothing, so it can be copied. */
typedef struct {
  uint8_t count;
  bool is_integer[4];
  union {
    int64_t integer;
    double real;
  } parts[4];
} dio_vector;

void dio_push_vector(lua_State *L, const dio_binding *binding, const dio_vector *vector);
void dio_push_vector_part(lua_State *L, const dio_vector *vector, size_t i);

/* A vector of a list of 3 or 4 numbers, and back. The list is DIO_NONE when out of memory. */
dio_vector dio_vector_of(dio_value list);
dio_value dio_vector_list(const dio_vector *vector);

/* Pushes a vector of 3 or 4 computed numbers. Raises if one is not finite. */
void dio_push_doubles(lua_State *L, const dio_binding *binding, const double *parts, size_t count);

#endif
