/* Modules that are compiled into the program. host/embed.lua writes their tables. */
#ifndef DIO_MODULES_H
#define DIO_MODULES_H

#include <lua.h>
#include <stddef.h>

/* Either a C function or a precompiled chunk. A table ends with a NULL name. */
typedef struct {
  const char *name;
  lua_CFunction open;
  const unsigned char *chunk;
  size_t size;
} dio_module;

/* "@native::..." of host/bind, and "@builtin::...". */
extern const dio_module dio_library_modules[];

/* Lets `require` find the modules; none is loaded until then. */
void dio_offer_modules(lua_State *L, const dio_module *modules);

#endif
