/* Cuts two large values down to where they differ, so that comparing them in Lua costs little. */
#ifndef DIO_NARROW_H
#define DIO_NARROW_H

#include "core/object.h"

/* `value` without the members, at any depth of objects, that `other` has alike. Members that either
 * of the trees `kept` names stay. Lists and references stay whole. */
dio_value dio_narrow(dio_value value, dio_value other, const dio_value kept[2]);

#endif
