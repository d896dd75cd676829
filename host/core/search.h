/* Finding entities by name. */
#ifndef DIO_SEARCH_H
#define DIO_SEARCH_H

#include "core/world.h"

/* The entity below `root` with this name, or at this path of names; or 0. The first name of a
 * path may be at any depth, unless a slash leads. Of several matches a child of `root` wins, and
 * then the first depth-first. */
dio_slot dio_find(dio_world *world, dio_slot root, const char *path, size_t length);

#endif
