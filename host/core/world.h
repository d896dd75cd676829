/* A world is a tree of entities, kept in shared pages that are copied on write. A snapshot is
 * another world with the same pages. */
#ifndef DIO_WORLD_H
#define DIO_WORLD_H

#include "core/error.h"
#include "core/object.h"

/* Where an entity is kept. Slot 0 is the scene itself, the parent of all top-level entities; in a
 * link or a result it also means "none". */
typedef uint32_t dio_slot;
#define DIO_ROOT ((dio_slot)0)

/* In the order of the matching dio_known_key. All but the id and the transform may be none. */
typedef enum {
  DIO_ID,
  DIO_NAME,
  DIO_PARENT, /* in a world: the id of a parent that is not there (yet) */
  DIO_POSITION,
  DIO_ROTATION,
  DIO_SCALE,
  DIO_COMPONENTS,
  DIO_ATTRIBUTES,
  DIO_EXTRA, /* the record's other keys; for the root, the document's */
  DIO_NOTES, /* the Lua modules' bookkeeping, which is no part of a record */
  DIO_FIELD_COUNT,
} dio_field;

typedef struct {
  dio_value field[DIO_FIELD_COUNT];
} dio_record;

/* Facts about an entity. What they mean for a save is up to the caller's policy. */
enum {
  DIO_TEMPORARY = 1,
  DIO_SPAWNED = 2,
  DIO_OWNED = 4,
  DIO_INSTANCE = 8,
  /* Set by a write to an owned entity, or to the components or attributes of an instance. */
  DIO_EDITED = 16,
};

typedef struct {
  dio_record record;
  uint64_t serial; /* the generation of the slot; 0 while it is free */
  double rank;     /* rises along siblings */
  dio_slot parent, first, last, previous, next;
  uint16_t depth;
  uint8_t flags;
} dio_node;

enum { DIO_PAGE_NODES = 32 };

typedef struct {
  size_t references;
  dio_node nodes[DIO_PAGE_NODES];
} dio_page;

typedef struct dio_index dio_index;
typedef struct dio_tally dio_tally;

typedef struct {
  dio_store *store;
  struct {
    dio_page **items;
    size_t count, capacity;
  } pages;
  dio_slot slots;     /* in use or on the free list */
  dio_slot free_slot; /* linked through `next` */
  size_t count;
  uint64_t provisional; /* the number of the next provisional id; 0 while ids are for keeps */
  /* No part of a snapshot: */
  dio_index *ids, *names; /* built when first needed */
  dio_tally *spawns;      /* for repeatable ids */
} dio_world;

static inline const dio_node *dio_node_at(const dio_world *world, dio_slot slot) {
  return &world->pages.items[slot / DIO_PAGE_NODES]->nodes[slot % DIO_PAGE_NODES];
}

static inline dio_value dio_field_of(const dio_world *world, dio_slot slot, dio_field field) {
  return dio_node_at(world, slot)->record.field[field];
}

static inline bool dio_world_holds(const dio_world *world, dio_slot slot, uint64_t serial) {
  return slot < world->slots && dio_node_at(world, slot)->serial == serial;
}

void dio_record_retain(const dio_record *record);
void dio_record_release(const dio_record *record);

/* On failure, dio_world_free still applies. */
bool dio_world_init(dio_world *world, dio_store *store);
void dio_world_free(dio_world *world);

/* Makes `world`, which may be zeroed, hold what `source` holds. Costs a pointer a page, plus the
 * pages that differ. On failure it is unchanged. */
bool dio_world_restore(dio_world *world, const dio_world *source);

/* True if neither was written since one was restored from the other. */
bool dio_world_untouched(const dio_world *world, const dio_world *other);

/* Gives the world its own copy of the slot's page. After that, editing it cannot fail. */
bool dio_world_unshare(dio_world *world, dio_slot slot);

/* The node, for writing; NULL when memory runs out. */
static inline dio_node *dio_node_edit(dio_world *world, dio_slot slot) {
  if (world->pages.items[slot / DIO_PAGE_NODES]->references > 1 && !dio_world_unshare(world, slot))
    return NULL;
  return (dio_node *)dio_node_at(world, slot);
}

/* A node outside the tree and the indexes. Takes the record, also on failure, when it returns 0. */
dio_slot dio_world_allocate(dio_world *world, const dio_record *record, dio_error *error);

/* Frees a node that is outside the tree and on an unshared page. */
void dio_world_deallocate(dio_world *world, dio_slot slot);

/* Sets a field, or what is at a path of keys inside it. Takes `value`; none removes. The value
 * must suit the field. On failure the world is unchanged. */
bool dio_world_put(dio_world *world, dio_slot slot, dio_field field, const dio_value *keys,
                   size_t key_count, dio_value value);

#endif
