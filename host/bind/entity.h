/* The parts of "@native::entity" and "@native::world" that stand in files of their own. */
#ifndef DIO_BIND_ENTITY_H
#define DIO_BIND_ENTITY_H

#include "bind/convert.h"
#include "bind/handle.h"

/* These add to the module table on top of the stack. */
void dio_register_properties(lua_State *L);
void dio_register_content(lua_State *L);

/* The field that the string at `index` names. */
dio_field dio_check_field(lua_State *L, int index);

/* The value at `index` as a DIO_ID, DIO_NAME, DIO_PARENT or a part of the transform, owned. Never
 * raises. */
dio_value dio_convert_property(lua_State *L, dio_binding *binding, int index, dio_field field,
                               dio_error *error);

/* World methods. */
int dio_l_spawn(lua_State *L);
int dio_l_find_all(lua_State *L);
int dio_l_component_types(lua_State *L);
int dio_l_extra_keys(lua_State *L);

#endif
