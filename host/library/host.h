/* The inside of a dio_host. Whatever involves policy is a call to builtin/embedding.lua. */
#ifndef DIO_HOST_H
#define DIO_HOST_H

#include "bind/handle.h"
#include "diorama.h"

struct dio_host {
  lua_State *L;
  dio_binding *binding;
  dio_options options;
  int functions;        /* the module "@builtin::embedding", in the registry */
  int kept;             /* what the last returned dio_data points into, likewise */
  locale_t game_locale; /* while Lua runs, the one to give back */
  char *error;
};

/* Runs `body` protected and in the C locale, with `context` as its one argument. */
dio_status dio_host_protect(dio_host *host, lua_CFunction body, void *context);

/* Calls a function of "@builtin::embedding". `result` may be NULL. */
dio_status dio_host_call(dio_host *host, const char *function, const dio_data *arguments,
                         size_t count, dio_data *result);

#define DIO_CALL(host, function, result, ...)                                                      \
  dio_host_call(host, function, (dio_data[]){__VA_ARGS__},                                         \
                sizeof((dio_data[]){__VA_ARGS__}) / sizeof(dio_data), result)

/* These two may raise. */
void dio_push_data(lua_State *L, const dio_host *host, const dio_data *data);

/* Replaces the value at `index` with the one that the result points into. */
dio_data dio_to_data(lua_State *L, const dio_host *host, int index);

static inline dio_entity dio_entity_at(dio_world *world, dio_slot slot) {
  return slot ? (dio_entity){world, dio_node_at(world, slot)->serial, slot} : (dio_entity){0};
}

#endif
