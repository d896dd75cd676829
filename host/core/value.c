#include "core/value.h"

dio_value dio_cell_new(dio_kind kind, size_t count, size_t payload) {
  dio_cell *cell = count <= UINT32_MAX ? malloc(sizeof *cell + payload) : NULL;
  if (cell)
    *cell = (dio_cell){.references = 1,
                       .kind = (uint8_t)kind,
                       .depth = kind >= DIO_KIND_LIST,
                       .count = (uint32_t)count};
  return (dio_value)(uintptr_t)cell;
}

/* The words after a cell that are values: an object's members are key, value, key, value. */
static size_t words_held(const dio_cell *cell) {
  if (cell->kind == DIO_KIND_OBJECT)
    return (size_t)cell->count * 2;
  return cell->kind == DIO_KIND_LIST ? cell->count : 0;
}

void dio_cell_free(dio_value value) {
  size_t count = words_held(dio_cell_of(value));
  for (size_t i = 0; i < count; i++)
    dio_release(dio_items(value)[i]);
  free(dio_cell_of(value));
}

dio_value dio_wide_integer(int64_t number) {
  dio_value integer = dio_cell_new(DIO_KIND_INTEGER, 0, sizeof number);
  if (integer)
    dio_items(integer)[0] = (dio_value)number;
  return integer;
}

dio_value dio_list(const dio_value *items, size_t count) {
  dio_value list = dio_cell_new(DIO_KIND_LIST, count, count * sizeof *items);
  for (size_t i = 0; i < count; i++) {
    if (list) {
      dio_items(list)[i] = items[i];
      dio_cell_absorb(dio_cell_of(list), items[i]);
    } else {
      dio_release(items[i]);
    }
  }
  return list;
}

bool dio_equal(dio_value a, dio_value b) {
  if (a == b)
    return true;
  if (!dio_has_cell(a) || !dio_has_cell(b))
    return false;
  const dio_cell *cell = dio_cell_of(a);
  if (cell->kind != dio_cell_of(b)->kind || cell->count != dio_cell_of(b)->count)
    return false;
  if (cell->kind == DIO_KIND_STRING)
    return memcmp(dio_bytes(a), dio_bytes(b), cell->count) == 0;
  if (cell->kind == DIO_KIND_INTEGER)
    return dio_as_integer(a) == dio_as_integer(b);
  if (cell->kind == DIO_KIND_OBJECT && (cell->unsorted || dio_cell_of(b)->unsorted)) {
    dio_object_settle(a);
    dio_object_settle(b);
  }
  size_t count = words_held(cell);
  for (size_t i = 0; i < count; i++)
    if (!dio_equal(dio_items(a)[i], dio_items(b)[i]))
      return false;
  return true;
}

const char *dio_kind_name(dio_value value) {
  static const char *const names[] = {"nothing", "null",     "a boolean", "an integer",
                                      "a float", "a string", "a list",    "an object"};
  return names[dio_kind_of(value)];
}

dio_value dio_stack_pop_list(dio_stack *stack, size_t base) {
  size_t count = stack->count - base;
  stack->count = base;
  return dio_list(count ? stack->items + base : NULL, count);
}

void dio_stack_truncate(dio_stack *stack, size_t count) {
  while (stack->count > count)
    dio_release(stack->items[--stack->count]);
}

void dio_stack_free(dio_stack *stack) {
  dio_stack_truncate(stack, 0);
  free(stack->items);
  *stack = (dio_stack){0};
}
