#include "core/scene_write.h"

#include "core/json_write.h"

/* The fixed order of an object's structural keys. All others follow them, sorted. */
typedef struct layout {
  const char *key;
  const struct layout *inner; /* for the value; or for each of its contents, with `each` */
  bool each;
} layout;

#define KEY(name)                                                                                  \
  { name, NULL, false }
#define END KEY(NULL)

static const layout override_layout[] = {KEY("name"),       KEY("transform"), KEY("components"),
                                         KEY("attributes"), KEY("removed"),   END};
static const layout record_layout[] = {KEY("id"),
                                       KEY("name"),
                                       KEY("unique"),
                                       KEY("parent"),
                                       KEY("prefab"),
                                       KEY("transform"),
                                       KEY("components"),
                                       KEY("attributes"),
                                       {"overrides", override_layout, true},
                                       END};
static const layout connection_layout[] = {KEY("from"), KEY("signal"), KEY("to"), KEY("method"),
                                           END};
static const layout opening_layout[] = {KEY("format"),
                                        KEY("version"),
                                        KEY("uid"),
                                        KEY("componentVersions"),
                                        KEY("lighting"),
                                        {"player", record_layout, false},
                                        {"camera", record_layout, false},
                                        KEY("resources"),
                                        END};
static const layout closing_layout[] = {{"connections", connection_layout, true}, END};
static const layout generator_layout[] = {KEY("script"), KEY("source"), KEY("hash"), END};

static bool lists(const layout *order, dio_value key) {
  for (; order->key; order++)
    if (dio_string_is(key, order->key, strlen(order->key)))
      return true;
  return false;
}

static void write_ordered(const dio_json_writer *writer, dio_value value, const layout *order,
                          bool each, unsigned level);

/* Writes the members that `order` lists, and returns how many have been written in all. */
static size_t write_listed(const dio_json_writer *writer, dio_value object, const layout *order,
                           size_t written, unsigned level) {
  for (; order->key; order++) {
    dio_value key = dio_key_find(writer->store, order->key, strlen(order->key));
    dio_value value = dio_object_get(object, key);
    if (value) {
      dio_json_write_entry(writer, written++ == 0, key, level);
      write_ordered(writer, value, order->inner, order->each, level);
    }
  }
  return written;
}

static void write_each(const dio_json_writer *writer, dio_value container, const layout *order,
                       unsigned level) {
  bool list = dio_is_list(container);
  dio_output_write(writer->output, list ? "[" : "{", 1);
  for (size_t i = 0; i < dio_count(container); i++) {
    dio_json_write_entry(writer, i == 0, list ? DIO_NONE : dio_members(container)[i].key,
                         level + 1);
    write_ordered(writer, list ? dio_items(container)[i] : dio_members(container)[i].value, order,
                  false, level + 1);
  }
  dio_json_write_end(writer, list ? ']' : '}', level);
}

static void write_ordered(const dio_json_writer *writer, dio_value value, const layout *order,
                          bool each, unsigned level) {
  if (order && each && dio_depth(value) > 1 && dio_count(value)) {
    write_each(writer, value, order, level);
    return;
  }
  if (!order || each || !dio_is_object(value) || dio_count(value) == 0) {
    dio_json_write(writer, value, level);
    return;
  }
  DIO_OUTPUT_LITERAL(writer->output, "{");
  size_t written = write_listed(writer, value, order, 0, level + 1);
  for (size_t i = 0; written < dio_count(value); i++) {
    dio_member member = dio_members(value)[i];
    if (!lists(order, member.key)) {
      dio_json_write_entry(writer, written++ == 0, member.key, level + 1);
      dio_json_write(writer, member.value, level + 1);
    }
  }
  dio_json_write_end(writer, '}', level);
}

typedef struct {
  dio_json_writer writer;
  size_t count;
} record_list;

#define WRITE_FIELD(lead, value, level)                                                            \
  (DIO_OUTPUT_LITERAL(writer->output, lead), dio_json_write(writer, value, level))

/* record_layout for the common record that has no other keys, without making its object. */
static void write_plain_record(const dio_json_writer *writer, const dio_value *field) {
  WRITE_FIELD("{\n      \"id\": ", field[DIO_ID], 3);
  if (field[DIO_NAME])
    WRITE_FIELD(",\n      \"name\": ", field[DIO_NAME], 3);
  if (field[DIO_PARENT])
    WRITE_FIELD(",\n      \"parent\": ", field[DIO_PARENT], 3);
  WRITE_FIELD(",\n      \"transform\": {\n        \"position\": ", field[DIO_POSITION], 4);
  WRITE_FIELD(",\n        \"rotation\": ", field[DIO_ROTATION], 4);
  WRITE_FIELD(",\n        \"scale\": ", field[DIO_SCALE], 4);
  DIO_OUTPUT_LITERAL(writer->output, "\n      }");
  if (dio_count(field[DIO_COMPONENTS]))
    WRITE_FIELD(",\n      \"components\": ", field[DIO_COMPONENTS], 3);
  if (dio_count(field[DIO_ATTRIBUTES]))
    WRITE_FIELD(",\n      \"attributes\": ", field[DIO_ATTRIBUTES], 3);
  DIO_OUTPUT_LITERAL(writer->output, "\n    }");
}

static bool write_record(void *context, const dio_record *record, dio_error *error) {
  record_list *list = context;
  const dio_json_writer *writer = &list->writer;
  dio_json_write_entry(writer, list->count++ == 0, DIO_NONE, 2);
  if (dio_count(record->field[DIO_EXTRA]) == 0) {
    write_plain_record(writer, record->field);
  } else {
    dio_value object = dio_record_object(writer->store, record);
    if (!object)
      return dio_out_of_memory(error);
    write_ordered(writer, object, record_layout, false, 2);
    dio_release(object);
  }
  return !writer->output->failure || dio_output_check(writer->output, error);
}

static void write_generator(const dio_json_writer *writer, dio_value generator) {
  dio_json_write_entry(writer, false, writer->store->key[DIO_KEY_GENERATOR], 1);
  write_ordered(writer, generator, generator_layout, false, 1);
}

static bool write_generator_if_true(const dio_json_writer *writer, dio_value generator,
                                    const dio_digest *body) {
  dio_value key = writer->store->key[DIO_KEY_HASH], claimed = dio_object_get(generator, key);
  if (!claimed && dio_is_object(generator)) {
    dio_value stamped = dio_retain(generator), hash = dio_string(body->hex, strlen(body->hex));
    bool done = hash && dio_object_put(&stamped, key, hash);
    if (done)
      write_generator(writer, stamped);
    dio_release(stamped);
    return done;
  }
  if (!dio_is_string(claimed) || dio_string_is(claimed, body->hex, strlen(body->hex)))
    write_generator(writer, generator);
  return true;
}

bool dio_scene_write(dio_builder *builder, dio_value header, dio_output *output,
                     dio_progress progress, dio_digest *body, dio_error *error) {
  record_list records = {.writer = {output, builder->world->store, false}};
  const dio_json_writer *writer = &records.writer;
  const dio_value *key = writer->store->key;
  DIO_OUTPUT_LITERAL(output, "{");
  size_t written = write_listed(writer, header, opening_layout, 0, 1);
  dio_json_write_entry(writer, written == 0, key[DIO_KEY_ENTITIES], 1);
  DIO_OUTPUT_LITERAL(output, "[");
  if (!dio_builder_visit_all(builder, write_record, &records, progress, error))
    return false;
  if (records.count)
    dio_json_write_end(writer, ']', 1);
  else
    DIO_OUTPUT_LITERAL(output, "]");
  write_listed(writer, header, closing_layout, 1, 1);
  for (size_t i = 0; i < dio_count(header); i++) {
    dio_member member = dio_members(header)[i];
    if (!lists(opening_layout, member.key) && !lists(closing_layout, member.key) &&
        member.key != key[DIO_KEY_ENTITIES] && member.key != key[DIO_KEY_GENERATOR]) {
      dio_json_write_entry(writer, false, member.key, 1);
      dio_json_write(writer, member.value, 1);
    }
  }
  *body = dio_output_digest(output);
  dio_value generator = dio_object_get(header, key[DIO_KEY_GENERATOR]);
  if (generator && builder->policy.keep_generator)
    write_generator(writer, generator);
  else if (generator && !write_generator_if_true(writer, generator, body))
    return dio_out_of_memory(error);
  DIO_OUTPUT_LITERAL(output, "\n}\n");
  dio_output_flush(output);
  return dio_output_check(output, error);
}
