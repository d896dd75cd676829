#include "core/hierarchy.h"

#include "core/bounds.h"
#include "core/index.h"

#include <math.h>

static dio_slot ancestor_at(const dio_world *world, dio_slot slot, unsigned depth) {
  while (dio_node_at(world, slot)->depth > depth)
    slot = dio_node_at(world, slot)->parent;
  return slot;
}

bool dio_subtree_holds(const dio_world *world, dio_slot root, dio_slot slot) {
  return root == DIO_ROOT || ancestor_at(world, slot, dio_node_at(world, root)->depth) == root;
}

bool dio_precedes(const dio_world *world, dio_slot a, dio_slot b) {
  unsigned a_depth = dio_node_at(world, a)->depth, b_depth = dio_node_at(world, b)->depth;
  const dio_node *left = dio_node_at(world, ancestor_at(world, a, b_depth));
  const dio_node *right = dio_node_at(world, ancestor_at(world, b, a_depth));
  if (left == right)
    return a_depth < b_depth;
  while (left->parent != right->parent) {
    left = dio_node_at(world, left->parent);
    right = dio_node_at(world, right->parent);
  }
  return left->rank < right->rank;
}

static dio_slot sibling_before(const dio_world *world, dio_slot parent, dio_slot before) {
  return before ? dio_node_at(world, before)->previous : dio_node_at(world, parent)->last;
}

static double rank_between(const dio_world *world, dio_slot previous, dio_slot next) {
  double low = dio_node_at(world, previous)->rank, high = dio_node_at(world, next)->rank;
  return !next ? low + 1 : !previous ? high - 1 : (low + high) / 2;
}

/* Makes room after `start` by spreading out the fewest later siblings whose ranks leave enough: the
 * square of their number, which keeps repeated inserts at one place cheap. */
static bool spread_ranks(dio_world *world, dio_slot start) {
  double low = dio_node_at(world, start)->rank, least_gap = (1 + fabs(low)) * 0x1p-44, gaps = 1;
  dio_slot end = dio_node_at(world, start)->next;
  while (end && dio_node_at(world, end)->rank - low <= gaps * gaps * least_gap) {
    if (!dio_world_unshare(world, end))
      return false;
    end = dio_node_at(world, end)->next;
    gaps++;
  }
  double gap = end ? (dio_node_at(world, end)->rank - low) / gaps : 1;
  for (dio_slot at = start; (at = dio_node_at(world, at)->next) != end;)
    dio_node_edit(world, at)->rank = low += gap;
  return true;
}

/* Does all that can fail before a link at this place. */
static bool prepare_link(dio_world *world, dio_slot parent, dio_slot before) {
  dio_slot previous = sibling_before(world, parent, before);
  if (previous && before) {
    double rank = rank_between(world, previous, before);
    bool crowded =
        rank <= dio_node_at(world, previous)->rank || rank >= dio_node_at(world, before)->rank;
    if (crowded && !spread_ranks(world, previous))
      return false;
  }
  return dio_node_edit(world, parent) && (!previous || dio_node_edit(world, previous)) &&
         (!before || dio_node_edit(world, before));
}

void dio_link(dio_world *world, dio_slot slot, dio_slot parent, dio_slot before) {
  dio_node *node = dio_node_edit(world, slot), *above = dio_node_edit(world, parent);
  node->parent = parent;
  node->previous = sibling_before(world, parent, before);
  node->next = before;
  node->rank = rank_between(world, node->previous, before);
  *(node->previous ? &dio_node_edit(world, node->previous)->next : &above->first) = slot;
  *(before ? &dio_node_edit(world, before)->previous : &above->last) = slot;
}

/* Does all that can fail before the entity is unlinked and, if asked, its whole subtree edited. */
static bool prepare_unlink(dio_world *world, dio_slot slot, bool subtree) {
  for (dio_slot at = slot; at; at = subtree ? dio_walk(world, at, slot) : 0)
    if (!dio_node_edit(world, at))
      return false;
  const dio_node *node = dio_node_at(world, slot);
  return dio_node_edit(world, node->parent) &&
         (!node->previous || dio_node_edit(world, node->previous)) &&
         (!node->next || dio_node_edit(world, node->next));
}

static void unlink_node(dio_world *world, dio_slot slot) {
  const dio_node *node = dio_node_at(world, slot);
  dio_node *above = dio_node_edit(world, node->parent);
  *(node->previous ? &dio_node_edit(world, node->previous)->next : &above->first) = node->next;
  *(node->next ? &dio_node_edit(world, node->next)->previous : &above->last) = node->previous;
}

static bool fail_too_deep(dio_error *error) {
  return DIO_FAIL(error, "the hierarchy would be more than 4096 deep");
}

dio_slot dio_entity_spawn(dio_world *world, const dio_record *record, uint8_t flags,
                          dio_slot parent, dio_slot before, dio_error *error) {
  unsigned depth = dio_node_at(world, parent)->depth + 1U;
  bool ready = depth > DIO_MAX_HIERARCHY_DEPTH
                   ? fail_too_deep(error)
                   : prepare_link(world, parent, before) || dio_out_of_memory(error);
  if (!ready) {
    dio_record_release(record);
    return 0;
  }
  dio_slot slot = dio_world_allocate(world, record, error);
  if (!slot)
    return 0;
  dio_node *node = dio_node_edit(world, slot);
  node->flags = flags;
  node->depth = (uint16_t)depth;
  dio_link(world, slot, parent, before);
  dio_index_add(world, slot);
  return slot;
}

bool dio_entity_destroy(dio_world *world, dio_slot slot, dio_error *error) {
  if (!prepare_unlink(world, slot, true))
    return dio_out_of_memory(error);
  for (dio_slot at = slot;;) {
    while (dio_node_at(world, at)->first)
      at = dio_node_at(world, at)->first;
    dio_slot parent = dio_node_at(world, at)->parent;
    unlink_node(world, at);
    dio_world_deallocate(world, at);
    if (at == slot)
      return true;
    at = parent;
  }
}

bool dio_entity_move(dio_world *world, dio_slot slot, dio_slot parent, dio_slot before,
                     dio_error *error) {
  if (dio_subtree_holds(world, slot, parent))
    return DIO_FAIL(error, "an entity cannot go under itself or one of its descendants");
  if (before == slot)
    return true;
  int deeper = dio_node_at(world, parent)->depth + 1 - dio_node_at(world, slot)->depth;
  for (dio_slot at = slot; deeper > 0 && at; at = dio_walk(world, at, slot))
    if (dio_node_at(world, at)->depth + deeper > DIO_MAX_HIERARCHY_DEPTH)
      return fail_too_deep(error);
  if (!prepare_link(world, parent, before) || !prepare_unlink(world, slot, deeper != 0))
    return dio_out_of_memory(error);
  unlink_node(world, slot);
  dio_link(world, slot, parent, before);
  for (dio_slot at = slot; deeper != 0 && at; at = dio_walk(world, at, slot))
    dio_node_edit(world, at)->depth += deeper;
  return true;
}
