/* Times libdiorama on the scene "level" of the current folder, which must be the city. */
#include <diorama.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static dio_host *host;
static clock_t started;

static void must(dio_status status) {
  if (status != DIO_OK) {
    (void)fprintf(stderr, "%s\n", dio_last_error(host));
    exit(1);
  }
}

/* Prints the microseconds since the last figure, for each of `calls`. */
static void figure(const char *name, size_t calls) {
  printf("%s %f\n", name, (double)(clock() - started) * 1e6 / CLOCKS_PER_SEC / (double)calls);
  started = clock();
}

static void read_matrix(dio_entity e) { must(dio_world_matrix(host, e, (double[16]){0})); }
static void read_field(dio_entity e) {
  must(dio_get(host, e, "Material", "color", &(dio_data){0}));
}
static void write_field(dio_entity e) {
  must(dio_set(host, e, "Material", "roughness", dio_data_number(0.125)));
}
static void write_position(dio_entity e) {
  must(dio_set_property(host, e, "position", dio_data_numbers((double[]){1, 2, 3}, 3)));
}
static void find(dio_entity e) { must(!dio_same_entity(e, dio_by_name(host, dio_name(host, e)))); }

static void for_each(const char *name, void (*visit)(dio_entity)) {
  enum { LEAST_CALLS = 50000 };
  size_t calls = 0;
  while (calls < LEAST_CALLS)
    for (dio_entity e = dio_first(host); dio_exists(host, e); e = dio_next(host, e), calls++)
      visit(e);
  figure(name, calls);
}

int main(void) {
  enum { FRAMES = 100 };
  started = clock();
  must(dio_open(NULL, &host));
  figure("dio_open", 1);
  must(dio_load(host, "level"));
  figure("dio_load", 1);
  for_each("dio_world_matrix", read_matrix);
  for_each("dio_by_name", find);
  for_each("dio_get", read_field);
  for_each("dio_set", write_field);
  for_each("dio_set_property", write_position);
  must(dio_save(host, "copy", true));
  figure("dio_save", 1);
  must(dio_play(host));
  figure("dio_play", 1);
  for (int frame = 0; frame < FRAMES; frame++)
    must(dio_step(host, 1.0 / 60));
  figure("dio_step", FRAMES);
  for (int frame = 0; frame < FRAMES; frame++)
    must(dio_poll_reload(host, NULL));
  figure("dio_poll_reload", FRAMES);
  must(dio_stop(host));
  figure("dio_stop", 1);
  dio_close(host);
  return 0;
}
