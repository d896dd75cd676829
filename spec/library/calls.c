/* Uses libdiorama as a game would. The argument names a case; its output is for the spec to judge.
 */
#include <diorama.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static dio_host *host;

static void must(dio_status status) {
  if (status != DIO_OK) {
    printf("unexpected: %s\n", dio_last_error(host));
    exit(1);
  }
}

static void refused(dio_status status) {
  puts(status == DIO_OK ? "not refused" : dio_last_error(host));
}

static void show(const dio_data *data) {
  static const char *const kinds[] = {"none",   "null",    "boolean", "integer", "number",
                                      "string", "numbers", "entity",  "json"};
  printf("%s", kinds[data->kind]);
  if (data->kind == DIO_DATA_BOOLEAN)
    printf(" %d", data->boolean);
  else if (data->kind == DIO_DATA_INTEGER)
    printf(" %lld", (long long)data->integer);
  else if (data->kind == DIO_DATA_NUMBER)
    printf(" %.17g", data->number);
  else if (data->kind == DIO_DATA_ENTITY)
    printf(" %s", dio_id(host, data->entity));
  else if (data->text)
    printf(" %zu %s", data->count, data->text);
  for (size_t i = 0; data->numbers && i < data->count; i++)
    printf(" %g", data->numbers[i]);
  putchar('\n');
}

static void walk(void) {
  must(dio_load(host, "main"));
  for (dio_entity e = dio_first(host); dio_exists(host, e); e = dio_next(host, e)) {
    double m[16];
    must(dio_world_matrix(host, e, m));
    dio_entity near[] = {dio_parent(host, e), dio_first_child(host, e), dio_next_sibling(host, e)};
    printf("%s", dio_id(host, e));
    for (size_t i = 0; i < 3; i++)
      printf(" %s", dio_exists(host, near[i]) ? dio_id(host, near[i]) : "-");
    printf(" at %g %g %g %g scale %g", m[12], m[13], m[14], m[15], m[0]);
    for (size_t i = 0; dio_component_type(host, e, i); i++)
      printf(" %s", dio_component_type(host, e, i));
    puts(dio_has_component(host, e, "Light") ? " lit" : "");
  }
  printf("%d\n", dio_same_entity(dio_by_name(host, "Gate/Lever"), dio_by_id(host, "lever")));
}

static void reads(void) {
  static const char *const fields[] = {"on",     "big",   "delay", "label", "tint",
                                       "opens",  "steps", "gone",  "empty", "steps[2].delay",
                                       "absent", "a.b"};
  dio_data data;
  must(dio_load(host, "main"));
  dio_entity lever = dio_by_id(host, "lever");
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
    must(dio_get(host, lever, "Switch", fields[i], &data));
    show(&data);
  }
  must(dio_get(host, lever, "Light", "kind", &data));
  show(&data);
  must(dio_get_attribute(host, lever, "team", &data));
  show(&data);
  must(dio_get_property(host, lever, "worldPosition", &data));
  show(&data);
}

static void writes(void) {
  dio_entity made;
  must(dio_load(host, "main"));
  dio_entity lever = dio_by_id(host, "lever");
  must(dio_spawn(host, "Made", lever, &made));
  must(dio_set_property(host, made, "scale", dio_data_numbers((double[]){1, 2, 0.5}, 3)));
  must(dio_set(host, made, "Door", NULL, dio_data_json("{\"keys\": [], \"_ajar\": true}")));
  must(dio_set(host, made, "Door", "lever", dio_data_entity(lever)));
  must(dio_set(host, made, "Door", "code", dio_data_integer(INT64_MIN)));
  must(dio_set_attribute(host, made, "locked", dio_data_boolean(false)));
  must(dio_set(host, lever, "Switch", "steps[2].delay", dio_data_number(0.1 + 0.2)));
  must(dio_set(host, lever, "Switch", "label", (dio_data){0}));
  must(dio_set(host, lever, "Light", NULL, (dio_data){0}));
  must(dio_set_attribute(host, lever, "team", (dio_data){0}));
  must(dio_destroy(host, dio_by_id(host, "rock")));
  must(dio_save(host, NULL, false));
}

static void paths(void) {
  static const char *const fields[] = {"stops[2].wait", "stops[1].wait", "stops[3].wait",
                                       "stops[1]",      "up[2]",         "codes"};
  dio_data data;
  must(dio_load(host, "main"));
  dio_entity rock = dio_by_id(host, "rock");
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
    must(dio_get(host, rock, "Route", fields[i], &data));
    show(&data);
  }
  refused(dio_get(host, rock, "Route", "stops[0].wait", &data));
  must(dio_set(host, rock, "Route", "stops[1]", (dio_data){0}));
  must(dio_get(host, rock, "Route", "stops", &data));
  show(&data);
}

static void dropped_layer(void) {
  must(dio_play(host));
  must(dio_run(host, "layers.create('menu'); layers.activate('menu'); entity.spawn()", NULL));
  dio_entity button = dio_first(host);
  printf("%d\n", dio_exists(host, button));
  must(dio_run(host,
               "weak = setmetatable({ require('@builtin::scene.layerStates').active.world },"
               " { __mode = 'v' })",
               NULL));
  must(dio_stop(host));
  must(dio_run(host, "collectgarbage(); assert(weak[1], 'the handle dangles')", NULL));
  printf("%d\n", dio_exists(host, button));
}

static void errors(void) {
  double matrix[16];
  refused(dio_load(host, "nowhere"));
  refused(dio_save(host, "main", false));
  must(dio_load(host, "main"));
  dio_entity lever = dio_by_id(host, "lever");
  refused(dio_set(host, lever, "Light", "range", dio_data_string("far")));
  refused(dio_set(host, lever, "Door", NULL, dio_data_json("{,}")));
  refused(dio_run(host, "error({})", NULL) == DIO_ERROR ? dio_run(host, "os.exit(3)", NULL)
                                                        : DIO_OK);
  must(dio_destroy(host, lever));
  refused(dio_world_matrix(host, lever, matrix));
  refused(dio_destroy(host, (dio_entity){0}));
  printf("%d %d\n", dio_name(host, lever) == NULL, dio_exists(host, dio_next(host, lever)));
}

static const char *describe(void *context, const dio_data *arguments, size_t count,
                            dio_data *result) {
  for (size_t i = 0; i < count; i++)
    show(&arguments[i]);
  must(dio_run(host, "return 20 + 1", result)); /* calling back in is allowed */
  result->integer *= *(int *)context;
  return count ? NULL : "it needs an argument";
}

static void functions(void) {
  int factor = 2;
  dio_data result;
  must(dio_add_function(host, "describe", describe, &factor));
  must(dio_run(host, "return describe('a', vec3(1, 2, 3), { x = 1 }, nil)", &result));
  show(&result);
  refused(dio_run(host, "\ndescribe()", NULL));
  must(dio_run(host, "print('said', 1.5); warn('@on'); warn('unheard')", NULL));
  must(dio_run(host, "entity.spawn('A', { attributes = { b = { ['$entity'] = 'b' } } })", NULL));
  must(dio_save(host, "other", false));
}

static void two_hosts(void) {
  dio_host *second = NULL;
  dio_data count;
  must(dio_open(&(dio_options){.project = "second"}, &second));
  must(dio_load(host, "main"));
  must(dio_spawn(second, "Elsewhere", (dio_entity){0}, NULL));
  printf("%d %d\n", dio_exists(second, dio_first(host)), dio_exists(second, dio_first(second)));
  must(dio_save(second, "main", false));
  dio_close(second);
  must(dio_run(host, "return #entity.findAll()", &count));
  show(&count);
  printf("%d ", dio_open(&(dio_options){.project = "missing"}, &second));
  puts(dio_last_error(second));
  printf("%d\n", dio_load(second, "main"));
  dio_close(second);
}

static void in_locale(void) {
  dio_data text;
  if (!setlocale(LC_ALL, ""))
    exit(1);
  must(dio_load(host, "main"));
  must(dio_run(host, "return tostring(1.5)", &text));
  printf("%s %.1f\n", text.text, 1.5);
  must(dio_save(host, "copy", false));
}

static void plays(void) {
  dio_data position;
  bool reloaded = true;
  must(dio_load(host, "main"));
  dio_entity rock = dio_by_id(host, "rock");
  must(dio_poll_reload(host, &reloaded));
  printf("%d\n", reloaded);
  must(dio_play(host));
  must(dio_step(host, 0.5));
  must(dio_get_property(host, rock, "position", &position));
  show(&position);
  must(dio_stop(host));
  must(dio_get_property(host, rock, "position", &position));
  show(&position);
  if (rename("edited.json", "scenes/main/scene.json") != 0)
    exit(1);
  must(dio_poll_reload(host, &reloaded));
  printf("%d %s\n", reloaded, dio_name(host, rock));
}

static void hear(void *context, dio_message_kind kind, const char *message) {
  printf("%s %s: %s\n", (const char *)context, kind == DIO_WARNING ? "warning" : "print", message);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {{"walk", walk},           {"reads", reads},
               {"writes", writes},       {"errors", errors},
               {"plays", plays},         {"functions", functions},
               {"two_hosts", two_hosts}, {"locale", in_locale},
               {"paths", paths},         {"dropped_layer", dropped_layer}};
  must(dio_open(&(dio_options){.on_message = hear, .context = "heard"}, &host));
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    if (argc > 1 && strcmp(argv[1], cases[i].name) == 0)
      cases[i].run();
  dio_close(host);
  return 0;
}
