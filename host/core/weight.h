/* What values and snapshots cost to keep. Weights are estimates in bytes, the same on every run. */
#ifndef DIO_WEIGHT_H
#define DIO_WEIGHT_H

#include "core/world.h"

/* Of all in `value` that `other`, which may be none, does not hold in the same place. */
size_t dio_weight(dio_value value, dio_value other);

/* Of an object's member, apart from its value. */
size_t dio_member_weight(size_t key_length);

/* Of one entity, with nothing counted as shared. */
size_t dio_node_weight(const dio_node *node);

/* Of all in `world` that the snapshot `other` does not share. */
size_t dio_world_weight(const dio_world *world, const dio_world *other);

/* True if two snapshots hold the very same entities with equal content, however often they were
 * written to. Costs a pointer a page, plus the pages that differ. */
bool dio_world_same(const dio_world *world, const dio_world *other);

#endif
