/* Which entities differ between two worlds of one store. Entities are matched by id; flags, notes
 * and the scene's own keys play no part. */
#ifndef DIO_COMPARE_H
#define DIO_COMPARE_H

#include "core/world.h"

typedef enum {
  DIO_ADDED,
  DIO_REMOVED,
  DIO_CHANGED, /* in a field of the record other than the parent */
  DIO_MOVED,   /* to another parent */
  /* The fewest children that, put elsewhere among their siblings, give the new order. */
  DIO_REORDERED,
  DIO_DIFFERENCE_COUNT,
} dio_difference;

/* A list that holds, for each dio_difference, a list of ids: depth-first in `after`, or in `before`
 * for the removed. Pages that the worlds share are neither searched nor compared. */
dio_value dio_world_compare(dio_world *before, const dio_world *after);

#endif
