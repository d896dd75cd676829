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

static bool add_record(void *context, const dio_record *built, dio_error *error) {
  dio_world *world = context;
  dio_record record = *built;
  dio_slot holder = holder_of(world, record.field[DIO_PARENT]);
  if (dio_equal(record.field[DIO_PARENT], dio_field_of(world, holder, DIO_ID)))
    record.field[DIO_PARENT] = DIO_NONE;
  record.field[DIO_NOTES] = DIO_NONE;
  for (dio_field field = DIO_COMPONENTS; field < DIO_NOTES; field++)
    if (!dio_count(record.field[field]))
      record.field[field] = DIO_NONE;
  dio_record_retain(&record);
  return dio_entity_spawn(world, &record, 0, holder, 0, error) != 0;
}

bool dio_world_unexpanded(dio_world *world, dio_builder *builder, dio_progress progress,
                          dio_error *error) {
  if (!dio_world_init(world, builder->world->store))
    return dio_out_of_memory(error);
  return dio_builder_visit_all(builder, add_record, world, progress, error);
}
