#include "core/unexpanded.h"

#include "core/hierarchy.h"
#include "core/index.h"

/* The entity of this id, or the instance that supplies it. Records come depth-first, so it is
 * nearly always above the latest one. */
static dio_slot holder_of(dio_world *world, dio_value id) {
  if (!id || dio_bytes(id)[0] == '@')
    return DIO_ROOT;
  const char *bytes = dio_bytes(id), *slash = memchr(bytes, '/', dio_count(id));
  size_t length = slash ? (size_t)(slash - bytes) : dio_count(id);
  for (dio_slot at = world->slots - 1; at; at = dio_node_at(world, at)->parent)
    if (dio_string_is(dio_field_of(world, at, DIO_ID), bytes, length))
      return at;
  return dio_index_first(world, DIO_ID, bytes, length);
}

/* A field as reading a file would give it. */
static dio_value as_read(const dio_record *record, dio_field field) {
  bool is_empty = field >= DIO_COMPONENTS && !dio_count(record->field[field]);
  return is_empty || field == DIO_NOTES ? DIO_NONE : record->field[field];
}

static bool add_record(void *context, const dio_record *built, dio_error *error) {
  dio_world *world = context;
  dio_record record;
  for (dio_field field = DIO_ID; field < DIO_FIELD_COUNT; field++)
    record.field[field] = as_read(built, field);
  dio_slot holder = holder_of(world, record.field[DIO_PARENT]);
  if (dio_equal(record.field[DIO_PARENT], dio_field_of(world, holder, DIO_ID)))
    record.field[DIO_PARENT] = DIO_NONE;
  dio_record_retain(&record);
  return dio_entity_spawn(world, &record, 0, holder, 0, error) != 0;
}

typedef struct {
  dio_world *world;
  dio_slot slot;
  bool diverged;
} revision;

static bool revise_record(void *context, const dio_record *built, dio_error *error) {
  revision *r = context;
  r->diverged = ++r->slot >= r->world->slots;
  if (r->diverged)
    return false;
  dio_record old = dio_record_of(r->world, r->slot);
  r->diverged = !dio_equal(old.field[DIO_ID], built->field[DIO_ID]) ||
                !dio_equal(old.field[DIO_PARENT], built->field[DIO_PARENT]);
  for (dio_field field = DIO_NAME; !r->diverged && field < DIO_NOTES; field++) {
    dio_value value = as_read(built, field);
    if (field != DIO_PARENT && !dio_equal(old.field[field], value) &&
        !dio_world_put(r->world, r->slot, field, NULL, 0, dio_retain(value)))
      return dio_out_of_memory(error);
  }
  return !r->diverged;
}

bool dio_world_unexpanded(dio_world *world, dio_builder *builder, const dio_world *like,
                          dio_progress progress, dio_error *error) {
  if (like) {
    revision r = {.world = world};
    if (!dio_world_restore(world, like))
      return dio_out_of_memory(error);
    if (dio_builder_visit_all(builder, revise_record, &r, progress, error)) {
      if (r.slot == world->count)
        return true;
    } else if (!r.diverged) {
      return false;
    }
    dio_world_free(world);
  }
  if (!dio_world_init(world, builder->world->store))
    return dio_out_of_memory(error);
  return dio_builder_visit_all(builder, add_record, world, progress, error);
}
