/* Parents, children and their order. On failure the world is unchanged. */
#ifndef DIO_HIERARCHY_H
#define DIO_HIERARCHY_H

#include "core/world.h"

/* The entity after `slot` and its subtree, depth-first within `root`; or 0. */
static inline dio_slot dio_walk_past(const dio_world *world, dio_slot slot, dio_slot root) {
  while (slot != root) {
    const dio_node *node = dio_node_at(world, slot);
    if (node->next)
      return node->next;
    slot = node->parent;
  }
  return 0;
}

/* The entity after `slot`, depth-first within `root`; or 0. */
static inline dio_slot dio_walk(const dio_world *world, dio_slot slot, dio_slot root) {
  dio_slot first = dio_node_at(world, slot)->first;
  return first ? first : dio_walk_past(world, slot, root);
}

/* True if `slot` is `root` or lies below it. */
bool dio_subtree_holds(const dio_world *world, dio_slot root, dio_slot slot);

/* True if `a` comes before `b`, depth-first. */
bool dio_precedes(const dio_world *world, dio_slot a, dio_slot b);

/* Links a node that is outside the tree, before the child `before` or last for 0. The pages of
 * the node and its new neighbours must be unshared. Leaves depths alone. */
void dio_link(dio_world *world, dio_slot slot, dio_slot parent, dio_slot before);

/* Adds an entity under `parent`, before the child `before` or last for 0. Takes the record, whose
 * id must be unused. Returns 0 on failure. */
dio_slot dio_entity_spawn(dio_world *world, const dio_record *record, uint8_t flags,
                          dio_slot parent, dio_slot before, dio_error *error);

/* Destroys the entity with its subtree. */
bool dio_entity_destroy(dio_world *world, dio_slot slot, dio_error *error);

/* Moves the entity under `parent`, before the child `before` or last for 0. */
bool dio_entity_move(dio_world *world, dio_slot slot, dio_slot parent, dio_slot before,
                     dio_error *error);

#endif
