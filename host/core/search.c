#include "core/search.h"

#include "core/hierarchy.h"
#include "core/index.h"

static bool is_named(const dio_world *world, dio_slot slot, const char *text, size_t length) {
  dio_value name = dio_field_of(world, slot, DIO_NAME);
  return name && dio_string_is(name, text, length);
}

/* Walks the tree and the name's chain in step, and stops with whichever ends first. So neither
 * many siblings nor many namesakes make a search slow. */
static dio_slot find_named(dio_world *world, dio_slot root, bool any_depth, const char *text,
                           size_t length) {
  dio_slot walker = dio_node_at(world, root)->first, best = 0;
  for (dio_slot namesake = dio_index_first(world, DIO_NAME, text, length); namesake && walker;
       namesake = dio_index_namesake(world, namesake)) {
    if (is_named(world, walker, text, length))
      return walker;
    walker = any_depth ? dio_walk(world, walker, root) : dio_node_at(world, walker)->next;
    bool inside = any_depth ? namesake != root && dio_subtree_holds(world, root, namesake)
                            : dio_node_at(world, namesake)->parent == root;
    if (inside && (!best || dio_precedes(world, namesake, best)))
      best = namesake;
  }
  return best;
}

static dio_slot find_near(dio_world *world, dio_slot root, const char *text, size_t length) {
  dio_slot child = find_named(world, root, false, text, length);
  return child ? child : find_named(world, root, true, text, length);
}

/* Takes the best match for each name in turn, and never goes back. */
static dio_slot follow_path(dio_world *world, dio_slot root, bool anchored, const char *path,
                            const char *end) {
  for (;;) {
    const char *slash = memchr(path, '/', (size_t)(end - path));
    size_t length = (size_t)((slash ? slash : end) - path);
    root = anchored ? find_named(world, root, false, path, length)
                    : find_near(world, root, path, length);
    if (!root || !slash)
      return root;
    path = slash + 1;
    anchored = true;
  }
}

static const char *last_name(const char *path, const char *end) {
  const char *slash = memrchr(path, '/', (size_t)(end - path));
  return slash ? slash + 1 : path;
}

static bool is_at_path(const dio_world *world, dio_slot slot, dio_slot root, bool anchored,
                       const char *path, const char *end) {
  for (;;) {
    const char *name = last_name(path, end);
    if (slot == root || !is_named(world, slot, name, (size_t)(end - name)))
      return false;
    slot = dio_node_at(world, slot)->parent;
    if (name == path)
      return anchored ? slot == root : dio_subtree_holds(world, root, slot);
    end = name - 1;
  }
}

dio_slot dio_find(dio_world *world, dio_slot root, const char *path, size_t length) {
  const char *end = path + length;
  dio_slot best = find_near(world, root, path, length);
  if (best || !memchr(path, '/', length))
    return best;
  bool anchored = *path == '/';
  path += anchored;
  best = follow_path(world, root, anchored, path, end);
  if (best)
    return best;
  const char *name = last_name(path, end);
  for (dio_slot slot = dio_index_first(world, DIO_NAME, name, (size_t)(end - name)); slot;
       slot = dio_index_namesake(world, slot))
    if (is_at_path(world, slot, root, anchored, path, end) &&
        (!best || dio_precedes(world, slot, best)))
      best = slot;
  return best;
}
