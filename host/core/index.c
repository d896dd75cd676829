#include "core/index.h"

typedef struct {
  uint32_t hash;
  dio_slot slot;
} entry;

typedef struct {
  dio_slot previous, next;
} namesakes;

/* Open addressing. Entities that share a name hang in a chain from one entry. */
struct dio_index {
  dio_field field;
  entry *entries;
  size_t count, mask;
  namesakes *chains; /* by slot; for names only */
  size_t chain_capacity;
};

static void free_index(dio_index **index) {
  if (*index) {
    free((*index)->entries);
    free((*index)->chains);
    free(*index);
    *index = NULL;
  }
}

static bool resize(dio_index *index, size_t expected) {
  size_t size = 64;
  while (size < expected * 2)
    size *= 2;
  entry *entries = calloc(size, sizeof *entries);
  if (!entries)
    return false;
  for (size_t i = 0; index->entries && i <= index->mask; i++) {
    if (!index->entries[i].slot)
      continue;
    size_t at = index->entries[i].hash & (size - 1);
    while (entries[at].slot)
      at = (at + 1) & (size - 1);
    entries[at] = index->entries[i];
  }
  free(index->entries);
  index->entries = entries;
  index->mask = size - 1;
  return true;
}

static entry *probe(const dio_world *world, const dio_index *index, const char *text, size_t length,
                    uint32_t hash) {
  for (size_t at = hash & index->mask;; at = (at + 1) & index->mask) {
    entry *found = &index->entries[at];
    if (!found->slot ||
        (found->hash == hash &&
         dio_string_is(dio_field_of(world, found->slot, index->field), text, length)))
      return found;
  }
}

static entry *entry_for(const dio_world *world, const dio_index *index, dio_value text) {
  return probe(world, index, dio_bytes(text), dio_count(text), dio_string_hash(text));
}

static bool insert(const dio_world *world, dio_index *index, dio_slot slot) {
  dio_value text = dio_field_of(world, slot, index->field);
  if (!text)
    return true;
  if (index->count * 2 > index->mask && !resize(index, index->count + 1))
    return false;
  entry *found = entry_for(world, index, text);
  if (index->field == DIO_NAME) {
    if (slot >= index->chain_capacity &&
        !dio_grow(&index->chains, &index->chain_capacity, world->slots, sizeof *index->chains))
      return false;
    index->chains[slot] = (namesakes){.next = found->slot};
    index->chains[found->slot].previous = slot;
  }
  index->count += !found->slot;
  *found = (entry){dio_string_hash(text), slot};
  return true;
}

/* Moves later entries back over the gap, so that no probe stops short. */
static void erase_entry(dio_index *index, size_t gap) {
  for (size_t at = (gap + 1) & index->mask; index->entries[at].slot; at = (at + 1) & index->mask) {
    if (((at - index->entries[at].hash) & index->mask) >= ((at - gap) & index->mask)) {
      index->entries[gap] = index->entries[at];
      gap = at;
    }
  }
  index->entries[gap] = (entry){0};
  index->count--;
}

static void erase(const dio_world *world, dio_index *index, dio_slot slot) {
  dio_value text = dio_field_of(world, slot, index->field);
  if (!text)
    return;
  namesakes links = index->chains ? index->chains[slot] : (namesakes){0};
  if (links.next)
    index->chains[links.next].previous = links.previous;
  if (links.previous) {
    index->chains[links.previous].next = links.next;
    return;
  }
  entry *found = entry_for(world, index, text);
  if (found->slot != slot)
    return;
  if (links.next)
    found->slot = links.next;
  else
    erase_entry(index, (size_t)(found - index->entries));
}

/* Waiting for nodes, their strings and their entries is most of building an index. */
static void prefetch_ahead(const dio_world *world, const dio_index *index, dio_slot slot) {
  enum { ENTRIES_AHEAD = 8, STRINGS_AHEAD = 16, NODES_AHEAD = 24 };
  if (slot + NODES_AHEAD >= world->slots)
    return;
  __builtin_prefetch(dio_node_at(world, slot + NODES_AHEAD));
  __builtin_prefetch(dio_cell_of(dio_field_of(world, slot + STRINGS_AHEAD, index->field)));
  dio_value text = dio_field_of(world, slot + ENTRIES_AHEAD, index->field);
  if (text)
    __builtin_prefetch(&index->entries[dio_string_hash(text) & index->mask]);
}

static dio_index *built(dio_world *world, dio_field field) {
  dio_index **index = field == DIO_ID ? &world->ids : &world->names;
  if (*index || !(*index = calloc(1, sizeof **index)))
    return *index;
  (*index)->field = field;
  bool complete = resize(*index, world->count);
  for (dio_slot slot = 1; complete && slot < world->slots; slot++) {
    prefetch_ahead(world, *index, slot);
    complete = insert(world, *index, slot);
  }
  if (!complete)
    free_index(index);
  return *index;
}

static dio_slot scan(const dio_world *world, dio_slot from, dio_field field, const char *text,
                     size_t length) {
  for (dio_slot slot = from; slot < world->slots; slot++) {
    dio_value candidate = dio_field_of(world, slot, field);
    if (candidate && dio_string_is(candidate, text, length))
      return slot;
  }
  return 0;
}

static dio_slot look_up(dio_world *world, dio_field field, const char *text, size_t length,
                        uint32_t hash) {
  const dio_index *index = built(world, field);
  return index ? probe(world, index, text, length, hash)->slot
               : scan(world, 1, field, text, length);
}

dio_slot dio_index_first(dio_world *world, dio_field field, const char *text, size_t length) {
  return look_up(world, field, text, length, dio_hash_bytes(text, length));
}

dio_slot dio_world_by_id(dio_world *world, dio_value id) {
  return look_up(world, DIO_ID, dio_bytes(id), dio_count(id), dio_string_hash(id));
}

dio_slot dio_index_namesake(const dio_world *world, dio_slot slot) {
  if (world->names)
    return world->names->chains[slot].next;
  dio_value name = dio_field_of(world, slot, DIO_NAME);
  return scan(world, slot + 1, DIO_NAME, dio_bytes(name), dio_count(name));
}

void dio_index_add(dio_world *world, dio_slot slot) {
  if (world->ids && !insert(world, world->ids, slot))
    free_index(&world->ids);
  if (world->names && !insert(world, world->names, slot))
    free_index(&world->names);
}

void dio_index_remove(dio_world *world, dio_slot slot) {
  if (world->ids)
    erase(world, world->ids, slot);
  if (world->names)
    erase(world, world->names, slot);
}

void dio_index_drop(dio_world *world) {
  free_index(&world->ids);
  free_index(&world->names);
}
