#include "core/json_shape.h"

#include "core/finding.h"
#include "core/json_string.h"
#include "core/object.h"

#include <cJSON.h>

/* One container of the shape. Steps come innermost first, and each gathers `count` values from
 * the places that its sources name into the place of the first of them. */
typedef struct {
  bool is_object;
  uint32_t count, target;
} step;

struct dio_plan {
  dio_buffer shape;
  struct {
    step *items;
    size_t count, capacity;
  } steps;
  struct {
    dio_member *items; /* the key, if any, and the place as a plain number */
    size_t count, capacity;
  } sources;
  size_t places, widest; /* a place for each scalar and each empty container, in text order */
  struct {
    uint32_t *items; /* the place of each scalar, when there are empty containers */
    size_t count, capacity;
  } scalars;
};

typedef struct {
  dio_plan *plan;
  dio_store *store;
  dio_value *duplicate;
  struct {
    dio_member *items;
    size_t count, capacity;
  } open; /* the sources of the containers being compiled */
} compiler;

static void release_keys(const dio_member *members, size_t count) {
  for (size_t i = 0; i < count; i++)
    dio_release(members[i].key);
}

static void free_plan(dio_plan *plan) {
  if (!plan)
    return;
  release_keys(plan->sources.items, plan->sources.count);
  free(plan->shape.items);
  free(plan->steps.items);
  free(plan->sources.items);
  free(plan->scalars.items);
  free(plan);
}

static bool close_container(compiler *c, step container, size_t base, const dio_path *path) {
  dio_plan *plan = c->plan;
  if (!DIO_RESERVE(&plan->steps, 1) || !DIO_RESERVE(&plan->sources, container.count))
    return false;
  size_t first = plan->sources.count;
  for (size_t i = 0; i < container.count; i++)
    plan->sources.items[plan->sources.count++] = c->open.items[base + i];
  c->open.count = base;
  plan->steps.items[plan->steps.count++] = container;
  plan->places += container.count == 0;
  if (container.count > plan->widest)
    plan->widest = container.count;
  if (!container.is_object || container.count < 2)
    return true;
  dio_member *members = plan->sources.items + first;
  dio_members_sort(members, container.count);
  for (size_t i = 1; i < container.count; i++) {
    if (members[i].key == members[i - 1].key) {
      dio_assign(c->duplicate, dio_path_list(&(dio_path){path, members[i].key}));
      return false;
    }
  }
  return true;
}

static bool compile(compiler *c, const cJSON *node, const dio_path *path) {
  dio_plan *plan = c->plan;
  if (cJSON_IsNull(node)) {
    if (!DIO_RESERVE(&plan->scalars, 1))
      return false;
    plan->scalars.items[plan->scalars.count++] = (uint32_t)plan->places++;
    return true;
  }
  step container = {.is_object = cJSON_IsObject(node), .target = (uint32_t)plan->places};
  if (!container.is_object && !cJSON_IsArray(node))
    return false;
  size_t base = c->open.count;
  for (const cJSON *child = node->child; child; child = child->next) {
    if (!DIO_RESERVE(&c->open, 1))
      return false;
    dio_value key = DIO_NONE;
    if (container.is_object) {
      key = dio_key(c->store, child->string, dio_string_token_restore(child->string));
      if (!key)
        return false;
    }
    c->open.items[c->open.count++] = (dio_member){key, plan->places};
    dio_path inner = dio_path_into(path, key, container.count++);
    if (!compile(c, child, &inner))
      return false;
  }
  return close_container(c, container, base, path);
}

/* Makes `plan` the plan for `shape`, reusing its arrays. On failure it matches no shape. */
static bool replan(dio_plan *plan, dio_shapes *shapes, dio_store *store, const char *shape,
                   size_t length) {
  release_keys(plan->sources.items, plan->sources.count);
  plan->shape.count = plan->steps.count = plan->sources.count = plan->scalars.count = 0;
  plan->places = plan->widest = 0;
  const char *end = NULL;
  cJSON *tree = cJSON_ParseWithLengthOpts(shape, length, &end, false);
  compiler c = {.plan = plan, .store = store, .duplicate = &shapes->duplicate};
  bool compiled = tree && end == shape + length && compile(&c, tree, NULL);
  release_keys(c.open.items, c.open.count);
  free(c.open.items);
  cJSON_Delete(tree);
  return compiled && dio_buffer_append(&plan->shape, shape, length);
}

/* Moves the scalars apart to leave the places of empty containers free. */
static void spread_scalars(const dio_plan *plan, dio_value *places) {
  memset(places + plan->scalars.count, 0, (plan->places - plan->scalars.count) * sizeof *places);
  for (size_t i = plan->scalars.count; i-- > 0 && plan->scalars.items[i] != i;) {
    places[plan->scalars.items[i]] = places[i];
    places[i] = DIO_NONE;
  }
}

static dio_value run_plan(const dio_plan *plan, dio_stack *scalars, size_t base) {
  if (!DIO_RESERVE(scalars, plan->places - plan->scalars.count + plan->widest * 2))
    return DIO_NONE;
  dio_value *places = scalars->items + base, *gathered = places + plan->places;
  if (plan->places > plan->scalars.count)
    spread_scalars(plan, places);
  scalars->count = base + plan->places;
  size_t next_source = 0;
  for (size_t i = 0; i < plan->steps.count; i++) {
    step container = plan->steps.items[i];
    dio_value *out = gathered;
    for (size_t j = 0; j < container.count; j++) {
      dio_member source = plan->sources.items[next_source++];
      if (container.is_object)
        *out++ = dio_retain(source.key);
      *out++ = places[source.value];
      places[source.value] = DIO_NONE;
    }
    places[container.target] = container.is_object
                                   ? dio_object((dio_member *)gathered, container.count)
                                   : dio_list(gathered, container.count);
    if (!places[container.target])
      return DIO_NONE;
  }
  scalars->count = base;
  return places[0];
}

dio_value dio_shape_build(dio_shapes *shapes, dio_store *store, const char *shape, size_t length,
                          dio_stack *scalars, size_t base) {
  dio_plan **kept = &shapes->plans[dio_hash_bytes(shape, length) % DIO_REMEMBERED_SHAPES];
  if (!*kept)
    *kept = calloc(1, sizeof **kept);
  dio_plan *plan = *kept;
  if (!plan)
    return DIO_NONE;
  bool known = plan->shape.items && plan->shape.count == length &&
               memcmp(plan->shape.items, shape, length) == 0;
  if (!known && !replan(plan, shapes, store, shape, length))
    return DIO_NONE;
  return run_plan(plan, scalars, base);
}

void dio_shapes_free(dio_shapes *shapes) {
  for (size_t i = 0; i < DIO_REMEMBERED_SHAPES; i++)
    free_plan(shapes->plans[i]);
  dio_release(shapes->duplicate);
}
