/* For any bytes: the reader gives a scene or a cause, every problem has a place in the text, and
 * what reads prints as text that reads back the same. */
#include "core/bounds.h"
#include "core/file.h"
#include "core/index.h"
#include "core/json_locate.h"
#include "core/json_write.h"
#include "core/scene_read.h"
#include "core/scene_write.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds, const char *promise) {
  if (holds)
    return;
  (void)fprintf(stderr, "broken promise: %s\n", promise);
  abort();
}

static dio_text take_text(dio_output *output) {
  dio_text text;
  dio_output_flush(output);
  require(dio_text_copy(&text, output->memory.items, output->memory.count), "there is memory");
  dio_output_free(output);
  return text;
}

static void check_refusal(dio_text text, const dio_error *error) {
  require(error->offset <= text.length, "a fault lies within the text");
  require(!strstr(error->message, "out of memory") || strstr(error->message, "duplicate key"),
          "a fault has its own cause");
  require(dio_text_place(text, (dio_place){0}, error->offset).line > 0, "a fault has a line");
}

static void check_value_prints(dio_store *store, dio_value value, bool compact) {
  dio_output output;
  dio_error error;
  require(dio_output_init(&output, DIO_OUTPUT_TO_MEMORY), "there is memory");
  dio_json_write(&(dio_json_writer){&output, store, compact}, value, 0);
  dio_text printed = take_text(&output);
  dio_value again = dio_json_read(store, printed, DIO_MAX_DOCUMENT_DEPTH, NULL, &error);
  require(dio_equal(value, again), "a printed value reads back the same");
  dio_release(again);
  dio_text_free(&printed);
}

/* The writer stamps or drops "generator", so that key takes no part. */
static dio_text print_scene(dio_world *world) {
  dio_builder builder = {.world = world};
  dio_output output;
  dio_digest body;
  dio_error error;
  require(dio_world_put(world, DIO_ROOT, DIO_EXTRA, &world->store->key[DIO_KEY_GENERATOR], 1,
                        DIO_NONE) &&
              dio_output_init(&output, DIO_OUTPUT_TO_MEMORY) &&
              dio_scene_write(&builder, dio_field_of(world, DIO_ROOT, DIO_EXTRA), &output,
                              (dio_progress){0}, &body, &error),
          "a sound scene prints");
  dio_builder_free(&builder);
  return take_text(&output);
}

static void check_same_records(dio_world *world, dio_world *again) {
  require(world->count == again->count, "no record is lost");
  require(
      dio_equal(dio_field_of(world, DIO_ROOT, DIO_EXTRA), dio_field_of(again, DIO_ROOT, DIO_EXTRA)),
      "the document's keys come back the same");
  for (dio_slot slot = 1; slot < world->slots; slot++) {
    dio_slot twin = dio_world_by_id(again, dio_field_of(world, slot, DIO_ID));
    require(twin != 0, "every id comes back");
    dio_record before = dio_record_of(world, slot), after = dio_record_of(again, twin);
    dio_value expected = dio_record_object(world->store, &before);
    dio_value found = dio_record_object(world->store, &after);
    require(dio_equal(expected, found), "every record comes back the same");
    dio_release(expected);
    dio_release(found);
  }
}

static void check_scene_prints(dio_world *world) {
  dio_text printed = print_scene(world);
  dio_world again;
  dio_findings problems = {0};
  dio_error error;
  require(dio_world_init(&again, world->store) &&
              dio_scene_read(&again, printed, (dio_progress){0}, &problems, &error) &&
              problems.count == 0,
          "a printed scene is sound");
  check_same_records(world, &again);
  dio_text reprinted = print_scene(&again);
  require(printed.length == reprinted.length &&
              memcmp(printed.bytes, reprinted.bytes, printed.length) == 0,
          "printing again gives the same bytes");
  dio_text_free(&reprinted);
  dio_text_free(&printed);
  dio_world_free(&again);
}

static void check_places(dio_store *store, dio_text text, const dio_findings *problems) {
  dio_stack stack = {0};
  for (size_t i = 0; i < problems->count; i++)
    require(dio_stack_push(&stack, dio_retain(problems->items[i].path)), "there is memory");
  dio_value paths = dio_stack_pop_list(&stack, 0);
  dio_place *places = calloc(problems->count, sizeof *places);
  require(paths && places && dio_json_locate(store, text, paths, places), "there is memory");
  for (size_t i = 0; i < problems->count; i++)
    require(places[i].line > 0 && places[i].offset < text.length, "a problem has its place");
  free(places);
  dio_release(paths);
  dio_stack_free(&stack);
}

/* `value` is what the text holds as plain JSON, or none. */
static void check_scene(dio_store *store, dio_text text, dio_value value) {
  dio_world world;
  dio_findings problems = {0};
  dio_error error;
  require(dio_world_init(&world, store), "there is memory");
  bool read = dio_scene_read(&world, text, (dio_progress){0}, &problems, &error);
  require(read == (value != DIO_NONE), "streaming accepts the same texts as plain reading");
  if (!read)
    check_refusal(text, &error);
  else if (problems.count > 0)
    check_places(store, text, &problems);
  else if (dio_is_object(value))
    check_scene_prints(&world);
  dio_findings_free(&problems);
  dio_world_free(&world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  dio_store store;
  dio_text text;
  dio_error error;
  require(dio_store_init(&store), "there is memory");
  require(dio_text_copy(&text, (const char *)data, size), "there is memory");
  dio_value value = dio_json_read(&store, text, DIO_MAX_DOCUMENT_DEPTH, NULL, &error);
  if (value)
    check_value_prints(&store, value, size % 2);
  else
    check_refusal(text, &error);
  check_scene(&store, text, value);
  dio_release(value);
  dio_text_free(&text);
  dio_store_free(&store);
  return 0;
}
