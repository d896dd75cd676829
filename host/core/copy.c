#include "core/copy.h"

#include "core/hierarchy.h"
#include "core/ids.h"
#include "core/index.h"

typedef struct renaming renaming;

struct renaming {
  dio_store *store;
  /* Both return an owned string. */
  dio_value (*rename)(const renaming *self, dio_value id);
  dio_value (*rename_resource)(const renaming *self, dio_value name);
  dio_value listed;             /* an object from old to new */
  bool initials[256];           /* the first bytes of its keys, which spare most look-ups */
  dio_value resources;          /* those of the scene; for a graft, those of the prefab */
  dio_value old_root, new_root; /* for a graft */
  dio_world *world;             /* for a duplicate, with */
  dio_slot root;
  struct copied {
    dio_slot original, copy;
  } * copies; /* sorted by original */
  size_t copy_count;
};

static dio_value member_named(const dio_store *store, dio_value object, const char *name,
                              size_t length) {
  return object ? dio_object_get(object, dio_key_find(store, name, length)) : DIO_NONE;
}

static dio_value resources_in(const dio_world *world, dio_slot slot, dio_field field) {
  static const char key[] = "resources";
  return member_named(world->store, dio_field_of(world, slot, field), key, sizeof key - 1);
}

/* `head`, a slash, and what follows the slash at `cut` in `id`. */
static dio_value with_head(dio_value head, dio_value id, const char *cut) {
  dio_value tail = dio_string(cut + 1, (size_t)(dio_bytes(id) + dio_count(id) - cut) - 1);
  dio_value joined = tail ? dio_string_join(head, tail) : DIO_NONE;
  dio_release(tail);
  return joined;
}

/* Tries the whole id and then each shorter run of its segments. */
static dio_value rename_by_prefix(const renaming *self, dio_value id,
                                  dio_value (*look_up)(const renaming *, const char *, size_t)) {
  const char *bytes = dio_bytes(id), *end = bytes + dio_count(id);
  for (const char *cut = end; cut; cut = memrchr(bytes, '/', (size_t)(cut - bytes))) {
    dio_value head = look_up(self, bytes, (size_t)(cut - bytes));
    if (head)
      return cut == end ? dio_retain(head) : with_head(head, id, cut);
  }
  return dio_retain(id);
}

static dio_value listed_id(const renaming *self, const char *id, size_t length) {
  if (!self->initials[(unsigned char)id[0]])
    return DIO_NONE;
  dio_value renamed = member_named(self->store, self->listed, id, length);
  return dio_is_string(renamed) ? renamed : DIO_NONE;
}

static dio_value rename_listed(const renaming *self, dio_value id) {
  return rename_by_prefix(self, id, listed_id);
}

static int compare_copied(const void *a, const void *b) {
  dio_slot left = ((const struct copied *)a)->original,
           right = ((const struct copied *)b)->original;
  return (left > right) - (left < right);
}

static dio_value copied_id(const renaming *self, const char *id, size_t length) {
  struct copied wanted = {.original = dio_index_first(self->world, DIO_ID, id, length)};
  const struct copied *found =
      bsearch(&wanted, self->copies, self->copy_count, sizeof wanted, compare_copied);
  return found && found->copy ? dio_field_of(self->world, found->copy, DIO_ID) : DIO_NONE;
}

static dio_value rename_copied(const renaming *self, dio_value id) {
  return rename_by_prefix(self, id, copied_id);
}

static dio_value rename_grafted(const renaming *self, dio_value id) {
  if (dio_equal(id, self->old_root))
    return dio_retain(self->new_root);
  return dio_bytes(id)[0] == '@' ? dio_retain(id) : dio_string_join(self->new_root, id);
}

static bool is_known_resource(const renaming *self, dio_value name) {
  return member_named(self->store, self->resources, dio_bytes(name), dio_count(name)) != DIO_NONE;
}

static dio_value resource_grafted(const renaming *self, dio_value name) {
  return is_known_resource(self, name) ? dio_string_join(self->new_root, name) : dio_retain(name);
}

static dio_value resource_following_id(const renaming *self, dio_value name) {
  const char *cut = memrchr(dio_bytes(name), '/', dio_count(name));
  if (!cut || is_known_resource(self, name))
    return dio_retain(name);
  dio_value id = dio_string(dio_bytes(name), (size_t)(cut - dio_bytes(name)));
  dio_value head = id ? self->rename(self, id) : DIO_NONE;
  dio_value renamed = !head ? DIO_NONE : head == id ? dio_retain(name) : with_head(head, name, cut);
  dio_release(head);
  dio_release(id);
  return renamed;
}

static dio_value resource_listed(const renaming *self, dio_value name) {
  dio_value renamed = listed_id(self, dio_bytes(name), dio_count(name));
  return dio_retain(renamed ? renamed : name);
}

static dio_value unchanged(const renaming *self, dio_value id) {
  (void)self;
  return dio_retain(id);
}

/* `reference` with `target`, which it takes, for what it leads to. */
static dio_value retargeted(dio_value reference, dio_value target) {
  dio_member only = dio_members(reference)[0];
  if (target == only.value) {
    dio_release(target);
    return dio_retain(reference);
  }
  return target ? dio_object(&(dio_member){dio_retain(only.key), target}, 1) : DIO_NONE;
}

static bool rename_content(void *context, dio_value key, size_t position, dio_value value,
                           dio_value *result) {
  (void)key, (void)position;
  const renaming *self = context;
  const dio_value *known = self->store->key;
  bool refers = dio_holds_marks(value) && dio_is_reference(self->store, value);
  dio_member first = refers ? dio_members(value)[0] : (dio_member){0};
  if (first.key == known[DIO_KEY_ENTITY_REFERENCE])
    *result = retargeted(value, self->rename(self, first.value));
  else if (first.key == known[DIO_KEY_RESOURCE_REFERENCE])
    *result = retargeted(value, self->rename_resource(self, first.value));
  else if (!refers && dio_holds_marks(value))
    *result = dio_container_map(value, rename_content, context);
  else
    *result = dio_retain(value);
  return *result != DIO_NONE;
}

/* Gives the entity at `slot` the fields of `source` that hold references, renamed. */
static bool rename_fields(const renaming *self, dio_world *world, dio_slot slot,
                          dio_record source) {
  for (dio_field field = DIO_PARENT; field < DIO_FIELD_COUNT; field++) {
    dio_value value = source.field[field];
    if (field == DIO_PARENT ? !value : !dio_holds_marks(value))
      continue;
    dio_value renamed = field == DIO_PARENT
                            ? self->rename(self, value)
                            : dio_container_map(value, rename_content, (void *)self);
    if (renamed == value) {
      dio_release(renamed);
      continue;
    }
    dio_node *node = renamed ? dio_node_edit(world, slot) : NULL;
    if (!node) {
      dio_release(renamed);
      return false;
    }
    dio_assign(&node->record.field[field], renamed);
  }
  return true;
}

static renaming by_list(dio_store *store, dio_value listed) {
  renaming self = {.store = store,
                   .rename = rename_listed,
                   .rename_resource = resource_following_id,
                   .listed = listed};
  for (size_t i = 0; dio_is_object(listed) && i < dio_count(listed); i++)
    self.initials[(unsigned char)dio_bytes(dio_members(listed)[i].key)[0]] = true;
  return self;
}

dio_value dio_rename_references(dio_store *store, dio_value value, dio_value ids) {
  renaming self = by_list(store, ids);
  dio_value result = DIO_NONE;
  rename_content(&self, DIO_NONE, 0, value, &result);
  return result;
}

/* Takes `id`. Another entity may have it until its own turn comes, which no index can hold. */
static bool give_id(dio_world *world, dio_slot slot, dio_value id) {
  if (world->ids && dio_world_by_id(world, id))
    dio_index_drop(world);
  return dio_world_put(world, slot, DIO_ID, NULL, 0, id);
}

static bool rename_world(const renaming *self, dio_world *world) {
  for (dio_slot slot = 0; slot < world->slots; slot++) {
    dio_value id = dio_field_of(world, slot, DIO_ID);
    dio_value renamed = id ? self->rename(self, id) : DIO_NONE;
    if (renamed == id)
      dio_release(renamed);
    else if (!renamed || !give_id(world, slot, renamed))
      return false;
    if (!rename_fields(self, world, slot, dio_node_at(world, slot)->record))
      return false;
  }
  return true;
}

bool dio_world_rename(dio_world *world, dio_value ids) {
  renaming self = by_list(world->store, ids);
  self.resources = dio_retain(resources_in(world, DIO_ROOT, DIO_EXTRA));
  bool done = rename_world(&self, world);
  dio_release(self.resources);
  return done;
}

bool dio_world_rename_resources(dio_world *world, dio_value names) {
  renaming self = by_list(world->store, names);
  self.rename = unchanged;
  self.rename_resource = resource_listed;
  return rename_world(&self, world);
}

/* The copy under which the copy of the entity at `depth` goes, given the latest copy. `offset` is
 * how much deeper copies are than originals. */
static dio_slot parent_copy(const dio_world *world, dio_slot latest, int depth, int offset) {
  while (dio_node_at(world, latest)->depth >= depth + offset)
    latest = dio_node_at(world, latest)->parent;
  return latest;
}

/* Takes `id`. */
static dio_slot spawn_copy(dio_world *world, dio_record record, dio_value id, uint8_t flags,
                           dio_slot parent, dio_slot before, dio_error *error) {
  if (!id)
    return dio_out_of_memory(error);
  record.field[DIO_ID] = DIO_NONE;
  dio_record_retain(&record);
  record.field[DIO_ID] = id;
  return dio_entity_spawn(world, &record, flags, parent, before, error);
}

bool dio_entity_graft(dio_world *world, dio_slot instance, const dio_world *prefab,
                      dio_error *error) {
  dio_slot root = dio_node_at(prefab, DIO_ROOT)->first;
  renaming self = {.store = world->store,
                   .rename = rename_grafted,
                   .rename_resource = resource_grafted,
                   .resources = resources_in(prefab, root, DIO_NOTES),
                   .old_root = dio_field_of(prefab, root, DIO_ID),
                   .new_root = dio_field_of(world, instance, DIO_ID)};
  dio_node *node = dio_node_edit(world, instance);
  if (!node)
    return dio_out_of_memory(error);
  dio_record inherited = {0};
  for (dio_field field = DIO_COMPONENTS; field < DIO_FIELD_COUNT; field++) {
    if (field == DIO_EXTRA)
      continue;
    inherited.field[field] = dio_field_of(prefab, root, field);
    dio_assign(&node->record.field[field], dio_retain(inherited.field[field]));
  }
  if (!rename_fields(&self, world, instance, inherited))
    return dio_out_of_memory(error);
  dio_slot latest = instance, own_first = node->first;
  int offset = node->depth - 1;
  for (dio_slot slot = root; (slot = dio_walk(prefab, slot, root));) {
    const dio_node *original = dio_node_at(prefab, slot);
    dio_slot parent = parent_copy(world, latest, original->depth, offset);
    latest = spawn_copy(world, original->record,
                        dio_string_join(self.new_root, original->record.field[DIO_ID]), DIO_OWNED,
                        parent, parent == instance ? own_first : 0, error);
    if (!latest)
      return false;
    if (!rename_fields(&self, world, latest, original->record))
      return dio_out_of_memory(error);
  }
  return true;
}

static dio_slot next_copied(const dio_world *world, dio_slot slot, dio_slot root, uint8_t skipped) {
  slot = dio_walk(world, slot, root);
  while (slot && dio_node_at(world, slot)->flags & skipped)
    slot = dio_walk_past(world, slot, root);
  return slot;
}

static struct copied *entry_of(const renaming *self, dio_slot original) {
  return bsearch(&(struct copied){.original = original}, self->copies, self->copy_count,
                 sizeof *self->copies, compare_copied);
}

/* An owned entity keeps its place in the copy of its instance; any other gets a new id. */
static bool copy_subtree(renaming *self, uint8_t skipped, dio_error *error) {
  dio_world *world = self->world;
  dio_slot latest = 0;
  for (dio_slot slot = self->root; slot; slot = next_copied(world, slot, self->root, skipped)) {
    dio_node original = *dio_node_at(world, slot);
    dio_value old_id = original.record.field[DIO_ID];
    dio_value id = original.flags & DIO_OWNED ? rename_copied(self, old_id) : dio_retain(old_id);
    dio_slot parent = latest ? parent_copy(world, latest, original.depth, 0) : original.parent;
    if (id == old_id) {
      original.flags &= DIO_TEMPORARY | DIO_INSTANCE | DIO_EDITED;
      dio_assign(&id, dio_mint_id(world, parent, original.record.field[DIO_NAME],
                                  original.flags & DIO_TEMPORARY));
    }
    latest = spawn_copy(world, original.record, id, original.flags, parent,
                        latest ? 0 : original.next, error);
    if (!latest)
      return false;
    entry_of(self, slot)->copy = latest;
  }
  for (size_t i = 0; i < self->copy_count; i++) {
    dio_slot copy = self->copies[i].copy;
    if (!rename_fields(self, world, copy, dio_node_at(world, copy)->record))
      return dio_out_of_memory(error);
  }
  return true;
}

dio_slot dio_entity_duplicate(dio_world *world, dio_slot slot, uint8_t skipped, dio_error *error) {
  renaming self = {.store = world->store,
                   .rename = rename_copied,
                   .rename_resource = resource_following_id,
                   .resources = resources_in(world, DIO_ROOT, DIO_EXTRA),
                   .world = world,
                   .root = slot};
  size_t capacity = 0;
  dio_slot at = slot;
  do {
    if (self.copy_count == capacity &&
        !dio_grow(&self.copies, &capacity, capacity + 1, sizeof *self.copies)) {
      free(self.copies);
      return dio_out_of_memory(error);
    }
    self.copies[self.copy_count++] = (struct copied){.original = at};
  } while ((at = next_copied(world, at, slot, skipped)));
  qsort(self.copies, self.copy_count, sizeof *self.copies, compare_copied);
  bool copied = copy_subtree(&self, skipped, error);
  dio_slot copy = entry_of(&self, slot)->copy;
  free(self.copies);
  if (!copied && copy)
    dio_entity_destroy(world, copy, &(dio_error){0}); /* its pages are unshared */
  return copied ? copy : 0;
}
