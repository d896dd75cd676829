#include "core/scene_read.h"

#include "core/bounds.h"
#include "core/hierarchy.h"
#include "core/ids.h"
#include "core/index.h"
#include "core/record.h"

typedef struct {
  dio_world *world;
  dio_findings *problems;
  bool dumped;
  size_t unnamed;   /* records without an id */
  dio_value copies; /* for each id that stands twice, the new id of its latest copy */
} adoption;

static bool report(const adoption *a, const char *kind, dio_slot slot, dio_known_key key,
                   dio_value detail) {
  const dio_value *keys = a->world->store->key;
  dio_path list = {NULL, keys[DIO_KEY_ENTITIES]}, item = dio_path_into(&list, DIO_NONE, slot - 1);
  return dio_findings_add(a->problems, kind, slot, &(dio_path){&item, keys[key]}, detail);
}

/* A pasted subtree stays together: a copy goes under the latest copy of its parent. */
static bool rename_copy(adoption *a, dio_record *record) {
  dio_store *store = a->world->store;
  dio_value *id = &record->field[DIO_ID], *parent = &record->field[DIO_PARENT];
  dio_value parent_copy =
      *parent
          ? dio_object_get(a->copies, dio_key_find(store, dio_bytes(*parent), dio_count(*parent)))
          : DIO_NONE;
  if (parent_copy)
    dio_assign(parent, dio_retain(parent_copy));
  dio_value key = dio_key(store, dio_bytes(*id), dio_count(*id));
  dio_assign(id, dio_derive_id(a->world, *id, record->field[DIO_NAME]));
  bool done = key && *id && dio_object_put(&a->copies, key, dio_retain(*id));
  dio_release(key);
  return done;
}

static bool check_id(adoption *a, dio_record *record, const dio_path *path) {
  dio_value id = record->field[DIO_ID];
  if (!id) {
    a->unnamed++;
    return true;
  }
  const char *problem = a->dumped ? NULL : dio_id_problem(id);
  if (problem && !dio_findings_say(a->problems, "record", 0,
                                   &(dio_path){path, a->world->store->key[DIO_KEY_ID]}, problem))
    return false;
  dio_slot holder = dio_world_by_id(a->world, id);
  return !holder || (report(a, "duplicate", a->world->slots, DIO_KEY_ID, dio_integer(holder)) &&
                     rename_copy(a, record));
}

/* A dump wraps each record, so that its own keys cannot clash with the record's. */
static void restore_runtime(const dio_store *store, dio_node *node, dio_value wrapper) {
  dio_value flags = dio_object_get(wrapper, store->key[DIO_KEY_FLAGS]);
  node->flags = dio_kind_of(flags) == DIO_KIND_INTEGER ? (uint8_t)dio_as_integer(flags) : 0;
  dio_assign(&node->record.field[DIO_NOTES],
             dio_retain(dio_object_get(wrapper, store->key[DIO_KEY_NOTES])));
}

static bool adopt_record(void *context, dio_value item, dio_error *error) {
  adoption *a = context;
  dio_world *world = a->world;
  dio_path list = {NULL, world->store->key[DIO_KEY_ENTITIES]};
  dio_path path = dio_path_into(&list, DIO_NONE, world->count);
  dio_value object = a->dumped ? dio_object_get(item, world->store->key[DIO_KEY_RECORD]) : item;
  dio_record record;
  size_t earlier = a->problems->count;
  if (!dio_record_parse(world->store, object, &record, &path, a->problems))
    return dio_out_of_memory(error);
  if (!check_id(a, &record, &path)) {
    dio_record_release(&record);
    return dio_out_of_memory(error);
  }
  dio_slot slot = dio_world_allocate(world, &record, error);
  if (!slot)
    return false;
  for (size_t i = earlier; i < a->problems->count; i++)
    a->problems->items[i].subject = slot;
  if (a->dumped)
    restore_runtime(world->store, dio_node_edit(world, slot), item);
  dio_index_add(world, slot);
  return true;
}

/* Ids are derived only once all given ones are known. */
static bool derive_missing_ids(const adoption *a) {
  dio_world *world = a->world;
  for (dio_slot slot = 1; a->unnamed && slot < world->slots; slot++) {
    const dio_value *field = dio_node_at(world, slot)->record.field;
    if (field[DIO_ID])
      continue;
    dio_value id = dio_derive_id(world, field[DIO_PARENT], field[DIO_NAME]);
    if (!id || !dio_world_put(world, slot, DIO_ID, NULL, 0, id))
      return false;
  }
  return true;
}

/* Where a record goes whose parent is not in the file. */
static bool hold_for_parent(const adoption *a, dio_slot slot, dio_value id, dio_slot *parent) {
  const char *slash = memchr(dio_bytes(id), '/', dio_count(id));
  if (slash)
    *parent = dio_index_first(a->world, DIO_ID, dio_bytes(id), (size_t)(slash - dio_bytes(id)));
  return *parent || dio_bytes(id)[0] == '@' || report(a, "parent", slot, DIO_KEY_PARENT, id);
}

static bool link_records(const adoption *a) {
  dio_world *world = a->world;
  dio_slot latest = 0; /* siblings come in runs */
  for (dio_slot slot = 1; slot < world->slots; slot++) {
    dio_value *id = &dio_node_edit(world, slot)->record.field[DIO_PARENT];
    dio_slot parent = 0;
    if (*id) {
      parent = dio_equal(*id, dio_field_of(world, latest, DIO_ID)) ? latest
                                                                   : dio_world_by_id(world, *id);
      latest = parent;
      if (parent)
        dio_assign(id, DIO_NONE);
      else if (!hold_for_parent(a, slot, *id, &parent))
        return false;
    }
    dio_link(world, slot, parent, 0);
  }
  return true;
}

/* Reports each cycle once. Entities that the root does not reach still have depth 0. */
static bool report_cycles(const adoption *a) {
  dio_world *world = a->world;
  dio_slot *visitor = calloc(world->slots, sizeof *visitor);
  bool done = visitor != NULL;
  for (dio_slot slot = 1; done && slot < world->slots; slot++) {
    dio_slot at = slot;
    for (; !dio_node_at(world, at)->depth && !visitor[at]; at = dio_node_at(world, at)->parent)
      visitor[at] = slot;
    if (visitor[at] == slot)
      done = report(a, "cycle", at, DIO_KEY_PARENT, dio_record_of(world, at).field[DIO_PARENT]);
  }
  free(visitor);
  return done;
}

static bool measure_depths(const adoption *a) {
  dio_world *world = a->world;
  size_t reached = 0;
  for (dio_slot slot = 0; (slot = dio_walk(world, slot, DIO_ROOT)); reached++) {
    dio_node *node = dio_node_edit(world, slot);
    node->depth = dio_node_at(world, node->parent)->depth + 1;
    if (node->depth > DIO_MAX_HIERARCHY_DEPTH)
      return report(a, "depth", slot, DIO_KEY_PARENT, DIO_NONE);
  }
  return reached == world->count || report_cycles(a);
}

static bool adopt_document(adoption *a, dio_value document, dio_error *error) {
  const dio_value *key = a->world->store->key;
  dio_value records = dio_object_get(document, key[DIO_KEY_ENTITIES]);
  for (size_t i = 0; dio_is_list(records) && i < dio_count(records); i++)
    if (!adopt_record(a, dio_items(records)[i], error))
      return false;
  dio_node *scene = dio_node_edit(a->world, DIO_ROOT);
  if (!scene)
    return dio_out_of_memory(error);
  dio_value *root = scene->record.field;
  root[DIO_EXTRA] = dio_retain(a->dumped ? dio_object_get(document, key[DIO_KEY_EXTRA]) : document);
  root[DIO_NOTES] = a->dumped ? dio_retain(dio_object_get(document, key[DIO_KEY_NOTES])) : DIO_NONE;
  bool listed = !records || dio_is_list(records) ||
                dio_findings_say(a->problems, "record", 0, &(dio_path){NULL, key[DIO_KEY_ENTITIES]},
                                 "\"entities\" must be a list");
  return (listed && dio_object_put(&root[DIO_EXTRA], key[DIO_KEY_ENTITIES], DIO_NONE) &&
          dio_header_check(a->world->store, root[DIO_EXTRA], a->problems) &&
          derive_missing_ids(a) && link_records(a) && measure_depths(a)) ||
         dio_out_of_memory(error);
}

bool dio_scene_adopt(dio_world *world, dio_value document, bool dumped, dio_findings *problems,
                     dio_error *error) {
  adoption a = {.world = world, .problems = problems, .dumped = dumped};
  bool done = adopt_document(&a, document, error);
  dio_release(a.copies);
  return done;
}

bool dio_scene_read(dio_world *world, dio_text text, dio_progress progress, dio_findings *problems,
                    dio_error *error) {
  adoption a = {.world = world, .problems = problems};
  dio_json_stream stream = {world->store->key[DIO_KEY_ENTITIES], adopt_record, &a, progress};
  dio_value document = dio_json_read(world->store, text, DIO_MAX_DOCUMENT_DEPTH, &stream, error);
  bool done = document && adopt_document(&a, document, error);
  dio_release(document);
  dio_release(a.copies);
  return done;
}

static dio_value dump_entity(const dio_world *world, dio_slot slot) {
  const dio_value *key = world->store->key;
  dio_record record = dio_record_of(world, slot);
  uint8_t flags = dio_node_at(world, slot)->flags;
  dio_value object = dio_record_object(world->store, &record), wrapper = DIO_NONE;
  if (!object || !dio_object_put(&wrapper, key[DIO_KEY_RECORD], object) ||
      !dio_object_put(&wrapper, key[DIO_KEY_FLAGS], flags ? dio_integer(flags) : DIO_NONE) ||
      !dio_object_put(&wrapper, key[DIO_KEY_NOTES], dio_retain(record.field[DIO_NOTES])))
    dio_assign(&wrapper, DIO_NONE);
  return wrapper;
}

dio_value dio_scene_dump(const dio_world *world) {
  const dio_value *key = world->store->key, *root = dio_node_at(world, DIO_ROOT)->record.field;
  dio_stack entities = {0};
  bool done = true;
  for (dio_slot slot = 0; done && (slot = dio_walk(world, slot, DIO_ROOT));)
    done = dio_stack_push(&entities, dump_entity(world, slot));
  dio_value list = done ? dio_stack_pop_list(&entities, 0) : DIO_NONE, document = DIO_NONE;
  dio_stack_free(&entities);
  if (!list || !dio_object_put(&document, key[DIO_KEY_ENTITIES], list) ||
      !dio_object_put(&document, key[DIO_KEY_EXTRA], dio_retain(root[DIO_EXTRA])) ||
      !dio_object_put(&document, key[DIO_KEY_NOTES], dio_retain(root[DIO_NOTES])))
    dio_assign(&document, DIO_NONE);
  return document;
}
