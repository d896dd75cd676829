/* Copying subtrees and changing ids, with references following.
 *
 * The resources of a prefab instance are named "instanceId/name", so references to them follow
 * the instance's id too. A name among the scene's own "resources" never does. */
#ifndef DIO_COPY_H
#define DIO_COPY_H

#include "core/world.h"

/* Copies the entity and its subtree to just after it. References that lead inside point at the
 * copy. Entities with any of the `skipped` flags are left out, with their subtrees. Returns the
 * copy, or 0 with the world unchanged. */
dio_slot dio_entity_duplicate(dio_world *world, dio_slot slot, uint8_t skipped, dio_error *error);

/* Gives `instance` the components, attributes and notes of the one top-level entity of `prefab`,
 * and before its own children, owned copies of that entity's descendants. Their ids, and
 * references to them, become "instanceId/id"; so do references to the "resources" in those
 * notes. On failure the caller destroys the instance. */
bool dio_entity_graft(dio_world *world, dio_slot instance, const dio_world *prefab,
                      dio_error *error);

/* `value` with its entity references changed by `ids`, an object from old id to new. An id
 * "a/b/c" with no entry of its own follows "a/b", or else "a". */
dio_value dio_rename_references(dio_store *store, dio_value value, dio_value ids);

/* Changes ids in the same way all through the world. The new ids must be unused. On failure the
 * world is partly changed. */
bool dio_world_rename(dio_world *world, dio_value ids);

/* Points references at other resources: `names` is an object from old name to new. On failure the
 * world is partly changed. */
bool dio_world_rename_resources(dio_world *world, dio_value names);

#endif
