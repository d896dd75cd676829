#include "core/world.h"

#include "core/bounds.h"
#include "core/ids.h"
#include "core/index.h"

void dio_record_retain(const dio_record *record) {
  for (size_t i = 0; i < DIO_FIELD_COUNT; i++)
    dio_retain(record->field[i]);
}

void dio_record_release(const dio_record *record) {
  for (size_t i = 0; i < DIO_FIELD_COUNT; i++)
    dio_release(record->field[i]);
}

static void release_page(dio_page *page) {
  if (--page->references > 0)
    return;
  /* The cells are all over the heap, and waiting for each in turn would be most of the cost. */
  for (size_t i = 0; i < DIO_PAGE_NODES; i++)
    for (size_t field = 0; field < DIO_FIELD_COUNT; field++)
      if (dio_has_cell(page->nodes[i].record.field[field]))
        __builtin_prefetch(dio_cell_of(page->nodes[i].record.field[field]));
  for (size_t i = 0; i < DIO_PAGE_NODES; i++)
    dio_record_release(&page->nodes[i].record);
  free(page);
}

static bool add_page(dio_world *world) {
  dio_page *page = DIO_RESERVE(&world->pages, 1) ? calloc(1, sizeof *page) : NULL;
  if (!page)
    return false;
  page->references = 1;
  world->pages.items[world->pages.count++] = page;
  return true;
}

bool dio_world_init(dio_world *world, dio_store *store) {
  *world = (dio_world){.store = store, .slots = 1};
  return add_page(world);
}

void dio_world_free(dio_world *world) {
  for (size_t i = 0; i < world->pages.count; i++)
    release_page(world->pages.items[i]);
  free(world->pages.items);
  dio_index_drop(world);
  dio_tally_free(world->spawns);
  *world = (dio_world){0};
}

static dio_page *page_or_null(const dio_world *world, size_t index) {
  return index < world->pages.count ? world->pages.items[index] : NULL;
}

/* Calls `visit` for each entity of `in` that `against` lacks or has under another id or name.
 * False if all ids and names are the same in both. */
static bool each_renamed(dio_world *indexed, const dio_world *in, const dio_world *against,
                         void (*visit)(dio_world *, dio_slot)) {
  bool differ = in->pages.count != against->pages.count;
  for (size_t index = 0; (indexed->ids || indexed->names) && index < in->pages.count; index++) {
    const dio_page *page = in->pages.items[index], *other = page_or_null(against, index);
    for (size_t i = 0; page != other && i < DIO_PAGE_NODES; i++) {
      const dio_value *own = page->nodes[i].record.field;
      const dio_value *theirs = other ? other->nodes[i].record.field : NULL;
      if (theirs && own[DIO_ID] == theirs[DIO_ID] && own[DIO_NAME] == theirs[DIO_NAME])
        continue;
      differ = true;
      if (own[DIO_ID])
        visit(indexed, (dio_slot)(index * DIO_PAGE_NODES + i));
    }
  }
  return differ;
}

bool dio_world_restore(dio_world *world, const dio_world *source) {
  dio_world old = {.pages = world->pages}, fresh = {0};
  if (world == source)
    return true;
  if (!DIO_RESERVE(&fresh.pages, source->pages.count))
    return false;
  for (size_t i = 0; i < source->pages.count; i++)
    (fresh.pages.items[fresh.pages.count++] = source->pages.items[i])->references++;
  bool renamed = each_renamed(world, world, source, dio_index_remove);
  world->store = source->store;
  world->pages = fresh.pages;
  world->slots = source->slots;
  world->free_slot = source->free_slot;
  world->count = source->count;
  world->provisional = source->provisional;
  if (renamed)
    each_renamed(world, world, &old, dio_index_add);
  dio_world_free(&old);
  return true;
}

bool dio_world_untouched(const dio_world *world, const dio_world *other) {
  if (world->pages.count != other->pages.count)
    return false;
  for (size_t i = 0; i < world->pages.count; i++)
    if (world->pages.items[i] != other->pages.items[i])
      return false;
  return true;
}

bool dio_world_unshare(dio_world *world, dio_slot slot) {
  dio_page **page = &world->pages.items[slot / DIO_PAGE_NODES];
  if ((*page)->references == 1)
    return true;
  dio_page *copy = malloc(sizeof *copy);
  if (!copy)
    return false;
  (*page)->references--;
  *copy = **page;
  copy->references = 1;
  for (size_t i = 0; i < DIO_PAGE_NODES; i++)
    dio_record_retain(&copy->nodes[i].record);
  *page = copy;
  return true;
}

dio_slot dio_world_allocate(dio_world *world, const dio_record *record, dio_error *error) {
  dio_slot slot = world->free_slot ? world->free_slot : world->slots;
  dio_node *node = NULL;
  if (world->count >= DIO_MAX_ENTITIES)
    dio_error_set(error, "a scene holds at most 10 million entities");
  else if ((slot / DIO_PAGE_NODES == world->pages.count && !add_page(world)) ||
           !(node = dio_node_edit(world, slot)))
    dio_out_of_memory(error);
  if (!node) {
    dio_record_release(record);
    return 0;
  }
  if (world->free_slot)
    world->free_slot = node->next;
  else
    world->slots++;
  world->count++;
  *node = (dio_node){.record = *record, .serial = ++world->store->last_serial};
  return slot;
}

void dio_world_deallocate(dio_world *world, dio_slot slot) {
  dio_index_remove(world, slot);
  dio_node *node = dio_node_edit(world, slot);
  dio_record_release(&node->record);
  *node = (dio_node){.next = world->free_slot};
  world->free_slot = slot;
  world->count--;
}

bool dio_world_put(dio_world *world, dio_slot slot, dio_field field, const dio_value *keys,
                   size_t key_count, dio_value value) {
  dio_node *node = dio_node_edit(world, slot);
  if (!node) {
    dio_release(value);
    return false;
  }
  bool indexed = field == DIO_ID || field == DIO_NAME;
  if (indexed)
    dio_index_remove(world, slot);
  bool done = dio_object_put_path(&node->record.field[field], keys, key_count, value);
  if (indexed)
    dio_index_add(world, slot);
  bool content = field == DIO_COMPONENTS || field == DIO_ATTRIBUTES;
  if (node->flags & (content ? DIO_OWNED | DIO_INSTANCE : DIO_OWNED) && field != DIO_NOTES)
    node->flags |= DIO_EDITED;
  return done;
}
