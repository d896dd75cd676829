#include "core/builder.h"

#include "core/hierarchy.h"
#include "core/index.h"

void dio_builder_free(dio_builder *builder) {
  dio_stack_free(&builder->substitutes);
  free(builder->substitute_of);
  dio_findings_free(&builder->findings);
  dio_release(builder->policy.private_prefix);
  dio_release(builder->policy.kept_ids);
  dio_release(builder->policy.content_by_id);
  *builder = (dio_builder){0};
}

static uint32_t *substitute_entry(const dio_builder *builder, dio_slot slot, dio_field field) {
  return slot < builder->substituted_slots
             ? &builder->substitute_of[(size_t)slot * 2 + (field == DIO_EXTRA)]
             : NULL;
}

bool dio_builder_substitute(dio_builder *builder, dio_slot slot, dio_field field, dio_value value) {
  if (!builder->substitute_of) {
    builder->substitute_of = calloc((size_t)builder->world->slots * 2, sizeof(uint32_t));
    builder->substituted_slots = builder->substitute_of ? builder->world->slots : 0;
  }
  uint32_t *entry = substitute_entry(builder, slot, field);
  if (!entry || !DIO_RESERVE(&builder->substitutes, 1)) {
    dio_release(value);
    return false;
  }
  builder->substitutes.items[builder->substitutes.count++] = value;
  *entry = (uint32_t)builder->substitutes.count;
  return true;
}

static dio_value source_of(const dio_builder *builder, dio_slot slot, dio_field field) {
  const uint32_t *entry = substitute_entry(builder, slot, field);
  return entry && *entry ? builder->substitutes.items[*entry - 1]
                         : dio_field_of(builder->world, slot, field);
}

/* The id of the "@" entity that this one is, or waits for as its parent; or none. */
static dio_value mount_of(const dio_node *node) {
  const dio_value *field = node->record.field;
  dio_value id = node->flags & DIO_SPAWNED ? field[DIO_ID] : field[DIO_PARENT];
  return id && dio_bytes(id)[0] == '@' ? id : DIO_NONE;
}

static uint8_t lowest_flag(unsigned flags) { return (uint8_t)(flags & -flags); }

uint8_t dio_builder_omission(const dio_builder *builder, dio_slot slot, dio_slot *cause) {
  for (dio_slot at = slot; at != DIO_ROOT;) {
    const dio_node *node = dio_node_at(builder->world, at);
    if (node->flags & builder->policy.omit_subtree) {
      *cause = at;
      return lowest_flag(node->flags & builder->policy.omit_subtree);
    }
    at = mount_of(node) ? DIO_ROOT : node->parent;
  }
  *cause = slot;
  return lowest_flag(dio_node_at(builder->world, slot)->flags & builder->policy.omit_entity);
}

typedef struct {
  dio_builder *builder;
  dio_slot subject;
  const dio_path *path;
  const dio_rule *rule;
} cleaner;

static dio_value clean_reference(const cleaner *c, dio_value reference, dio_value id) {
  dio_builder *builder = c->builder;
  dio_slot target = dio_world_by_id(builder->world, id), cause;
  dio_value key =
      target ? DIO_NONE : dio_key_find(builder->world->store, dio_bytes(id), dio_count(id));
  bool kept = target
                  ? !(dio_builder_omission(builder, target, &cause) & builder->policy.omit_subtree)
                  : dio_object_get(builder->policy.kept_ids, key) != DIO_NONE;
  if (kept)
    return dio_retain(reference);
  return dio_findings_add(&builder->findings, "reference", c->subject, c->path, id) ? DIO_NULL
                                                                                    : DIO_NONE;
}

static bool is_private(const dio_policy *policy, dio_value key) {
  size_t length = dio_count(policy->private_prefix);
  return key && dio_cell_of(key)->marked && length && dio_count(key) >= length &&
         memcmp(dio_bytes(key), dio_bytes(policy->private_prefix), length) == 0;
}

static bool needs_cleaning(dio_value value, const dio_rule *rule) {
  return dio_holds_marks(value) || (rule && rule->holds_runtime_only && dio_depth(value));
}

static dio_value clean(const cleaner *c, dio_value value);

static bool clean_content(void *context, dio_value key, size_t position, dio_value content,
                          dio_value *result) {
  const cleaner *outer = context;
  dio_builder *builder = outer->builder;
  dio_path path = dio_path_into(outer->path, key, position);
  cleaner inner = *outer;
  inner.path = &path;
  inner.rule = dio_rule_inner(outer->rule, key);
  bool private = is_private(&builder->policy, key);
  if (private || (key && inner.rule && inner.rule->runtime_only)) {
    ++*(private ? &builder->tallies.private_fields : &builder->tallies.runtime_fields);
    return !builder->policy.itemize ||
           dio_findings_add(&builder->findings, private ? "private" : "runtime", outer->subject,
                            &path, DIO_NONE);
  }
  *result = clean(&inner, content);
  return *result != DIO_NONE;
}

static dio_value clean(const cleaner *c, dio_value value) {
  if (!needs_cleaning(value, c->rule))
    return dio_retain(value);
  dio_value id = dio_referenced_id(c->builder->world->store, value);
  if (id)
    return c->builder->policy.drop_references ? clean_reference(c, value, id) : dio_retain(value);
  return dio_container_map(value, clean_content, (void *)c);
}

dio_value dio_builder_clean(dio_builder *builder, dio_value value, const dio_rule *rule,
                            dio_slot subject, const dio_path *path) {
  return clean(&(cleaner){builder, subject, path, rule}, value);
}

static bool clean_by_id(void *context, dio_value id, size_t position, dio_value content,
                        dio_value *result) {
  (void)position;
  cleaner inner = *(const cleaner *)context;
  dio_path path = {inner.path, id};
  inner.path = &path;
  *result = clean(&inner, content);
  return *result != DIO_NONE;
}

static bool clean_extra(void *context, dio_value key, size_t position, dio_value content,
                        dio_value *result) {
  const cleaner *outer = context;
  (void)position;
  cleaner inner = *outer;
  inner.path = &(dio_path){NULL, key};
  bool listed = dio_object_get(outer->builder->policy.content_by_id, key) && dio_is_object(content);
  *result = listed ? dio_container_map(content, clean_by_id, &inner) : dio_retain(content);
  return *result != DIO_NONE;
}

/* Cleans one field of the record in place. `*made` gets the new value, for the caller to release.
 */
static inline bool clean_field(dio_builder *builder, dio_slot slot, dio_record *record,
                               dio_field field, dio_value *made) {
  const dio_rule *rule = field == DIO_COMPONENTS ? builder->policy.components : NULL;
  if (!needs_cleaning(record->field[field], rule))
    return true;
  dio_path path = {NULL, builder->world->store->key[field]};
  cleaner c = {builder, slot, &path, rule};
  *made =
      dio_container_map(record->field[field], field == DIO_EXTRA ? clean_extra : clean_content, &c);
  record->field[field] = *made;
  return *made != DIO_NONE;
}

bool dio_builder_visit(dio_builder *builder, dio_slot slot, dio_record_visitor *visit,
                       void *context, dio_error *error) {
  dio_record record = dio_record_of(builder->world, slot);
  record.field[DIO_COMPONENTS] = source_of(builder, slot, DIO_COMPONENTS);
  record.field[DIO_EXTRA] = source_of(builder, slot, DIO_EXTRA);
  if (dio_node_at(builder->world, slot)->flags & builder->policy.omit_content)
    record.field[DIO_COMPONENTS] = record.field[DIO_ATTRIBUTES] = DIO_NONE;
  dio_value made[3] = {DIO_NONE};
  bool done = (clean_field(builder, slot, &record, DIO_COMPONENTS, &made[0]) &&
               clean_field(builder, slot, &record, DIO_ATTRIBUTES, &made[1]) &&
               clean_field(builder, slot, &record, DIO_EXTRA, &made[2])) ||
              dio_out_of_memory(error);
  done = done && (!visit || visit(context, &record, error));
  for (size_t i = 0; i < 3; i++)
    dio_release(made[i]);
  return done;
}

typedef struct {
  dio_builder *builder;
  dio_record_visitor *visit;
  void *context;
  dio_progress progress;
  size_t walked;
  struct {
    dio_member *items; /* the "@" id, and the slot as a plain number */
    size_t count, capacity;
  } mounts;
} tour;

/* Entities mostly lie in the order of the walk, and waiting for their values is much of a save. */
static void prefetch_ahead(const dio_world *world, dio_slot slot) {
  enum { NODES_AHEAD = 12, VALUES_AHEAD = 6, COMPONENTS_AHEAD = 3, FEW_COMPONENTS = 4 };
  if (slot + NODES_AHEAD >= world->slots)
    return;
  __builtin_prefetch(dio_node_at(world, slot + NODES_AHEAD));
  __builtin_prefetch(&dio_node_at(world, slot + NODES_AHEAD)->serial);
  const dio_record *record = &dio_node_at(world, slot + VALUES_AHEAD)->record;
  for (dio_field field = DIO_ID; field < DIO_EXTRA; field++)
    __builtin_prefetch(dio_cell_of(record->field[field]));
  dio_value components = dio_field_of(world, slot + COMPONENTS_AHEAD, DIO_COMPONENTS);
  for (size_t i = 0; i < dio_count(components) && i < FEW_COMPONENTS; i++)
    __builtin_prefetch(dio_cell_of(dio_members(components)[i].value));
}

static bool visit_entity(tour *t, dio_slot slot, unsigned omitted, dio_error *error) {
  dio_builder *builder = t->builder;
  if (!dio_progress_step(&t->progress, t->walked, t->walked, builder->world->count, error))
    return false;
  t->walked++;
  prefetch_ahead(builder->world, slot);
  if (!omitted) {
    builder->tallies.saved++;
    return dio_builder_visit(builder, slot, t->visit, t->context, error);
  }
  builder->tallies.omitted[__builtin_ctz(omitted)]++;
  return !(omitted & builder->policy.omit_subtree) ||
         dio_findings_add(&builder->findings, "omitted", slot, NULL, DIO_NONE) ||
         dio_out_of_memory(error);
}

/* Visits the subtree of `root`, and sets aside the mounts below it. */
static bool visit_subtree(tour *t, dio_slot root, dio_error *error) {
  const dio_world *world = t->builder->world;
  const dio_policy *policy = &t->builder->policy;
  unsigned hidden = 0, hidden_depth = 0;
  for (dio_slot slot = root ? root : dio_walk(world, root, root); slot;) {
    const dio_node *node = dio_node_at(world, slot);
    dio_value mount = slot == root ? DIO_NONE : mount_of(node);
    if (mount) {
      if (!DIO_RESERVE(&t->mounts, 1))
        return dio_out_of_memory(error);
      t->mounts.items[t->mounts.count++] = (dio_member){mount, slot};
      slot = dio_walk_past(world, slot, root);
      continue;
    }
    if (!hidden || node->depth <= hidden_depth) {
      hidden = node->flags & policy->omit_subtree;
      hidden_depth = node->depth;
    }
    if (!visit_entity(t, slot, hidden ? hidden : node->flags & policy->omit_entity, error))
      return false;
    slot = dio_walk(world, slot, root);
  }
  return true;
}

/* By "@" id without what follows a slash, and otherwise as they stand in the world. */
static int compare_mounts(const void *a, const void *b, void *world) {
  const dio_member *left = a, *right = b;
  size_t left_length = strcspn(dio_bytes(left->key), "/");
  size_t right_length = strcspn(dio_bytes(right->key), "/");
  int order = memcmp(dio_bytes(left->key), dio_bytes(right->key),
                     left_length < right_length ? left_length : right_length);
  if (order || left_length != right_length)
    return order ? order : left_length < right_length ? -1 : 1;
  return dio_precedes(world, (dio_slot)left->value, (dio_slot)right->value) ? -1 : 1;
}

bool dio_builder_visit_all(dio_builder *builder, dio_record_visitor *visit, void *context,
                           dio_progress progress, dio_error *error) {
  tour t = {.builder = builder, .visit = visit, .context = context, .progress = progress};
  bool done = visit_subtree(&t, DIO_ROOT, error);
  for (size_t i = 0, sorted = 0; done && i < t.mounts.count; i++) {
    if (sorted < t.mounts.count)
      qsort_r(t.mounts.items + i, t.mounts.count - i, sizeof(dio_member), compare_mounts,
              builder->world);
    sorted = t.mounts.count;
    done = visit_subtree(&t, (dio_slot)t.mounts.items[i].value, error);
  }
  free(t.mounts.items);
  return done;
}
