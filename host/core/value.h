/* Immutable, shared values: null, booleans, integers, floats, strings, lists and objects.
 *
 * A value is one word. Small integers and floats live in the word; the rest point to a counted
 * cell. A function that makes a value returns an owned one, or DIO_NONE when memory runs out.
 * Arguments are borrowed unless the contract says "takes". */
#ifndef DIO_VALUE_H
#define DIO_VALUE_H

#include "core/buffer.h"

#include <stdint.h>

typedef uint64_t dio_value;

#define DIO_NONE ((dio_value)0) /* the absence of a value */
#define DIO_NULL ((dio_value)1)
#define DIO_FALSE ((dio_value)2)
#define DIO_TRUE ((dio_value)3)

/* Pointers stay as they are, floats move up past them, and integers take the NaN range. */
#define DIO_FLOAT_OFFSET ((dio_value)1 << 49)
#define DIO_INTEGER_TAG ((dio_value)0xFFFF << 48)

typedef enum {
  DIO_KIND_NONE,
  DIO_KIND_NULL,
  DIO_KIND_BOOLEAN,
  DIO_KIND_INTEGER,
  DIO_KIND_FLOAT,
  DIO_KIND_STRING,
  DIO_KIND_LIST,
  DIO_KIND_OBJECT,
} dio_kind;

typedef struct {
  uint32_t references;
  uint8_t kind;
  uint8_t depth; /* levels of lists and objects */
  /* The string starts with punctuation, or the container may hold such a key at some depth.
   * References and prefixed keys occur only in marked containers, so walks skip the rest. */
  bool marked;
  union {
    bool plain;       /* the string needs no escapes in JSON */
    uint8_t unsorted; /* how many members at the end of the object are not yet in their place */
  };
  uint32_t count;
  union {
    uint32_t hash;     /* of a string; 0 until asked for */
    uint32_t capacity; /* of an object */
  };
} dio_cell;

/* Keys are interned strings, so equal keys of one store are equal words. */
typedef struct {
  dio_value key, value;
} dio_member;

static inline bool dio_has_cell(dio_value value) {
  return value > DIO_TRUE && value < DIO_FLOAT_OFFSET;
}

static inline dio_cell *dio_cell_of(dio_value value) { return (dio_cell *)(uintptr_t)value; }

static inline dio_kind dio_kind_of(dio_value value) {
  if (value >= DIO_FLOAT_OFFSET)
    return value >= DIO_INTEGER_TAG ? DIO_KIND_INTEGER : DIO_KIND_FLOAT;
  if (value > DIO_TRUE)
    return (dio_kind)dio_cell_of(value)->kind;
  return value == DIO_NONE ? DIO_KIND_NONE : value == DIO_NULL ? DIO_KIND_NULL : DIO_KIND_BOOLEAN;
}

static inline bool dio_is_string(dio_value value) { return dio_kind_of(value) == DIO_KIND_STRING; }
static inline bool dio_is_list(dio_value value) { return dio_kind_of(value) == DIO_KIND_LIST; }
static inline bool dio_is_object(dio_value value) { return dio_kind_of(value) == DIO_KIND_OBJECT; }
static inline bool dio_is_number(dio_value value) {
  return value >= DIO_FLOAT_OFFSET || dio_kind_of(value) == DIO_KIND_INTEGER;
}

static inline unsigned dio_depth(dio_value value) {
  return dio_has_cell(value) ? dio_cell_of(value)->depth : 0;
}

/* True for a container that may hold a key that starts with punctuation. */
static inline bool dio_holds_marks(dio_value value) {
  return dio_has_cell(value) && dio_cell_of(value)->depth && dio_cell_of(value)->marked;
}

/* Bytes of a string, items of a list, members of an object; 0 for all else. */
static inline size_t dio_count(dio_value value) {
  return dio_has_cell(value) ? dio_cell_of(value)->count : 0;
}

/* NUL-terminated, and may hold NULs. */
static inline const char *dio_bytes(dio_value string) {
  return (const char *)(dio_cell_of(string) + 1);
}
static inline dio_value *dio_items(dio_value list) { return (dio_value *)(dio_cell_of(list) + 1); }

/* Sorts in the members that were put last. That changes nothing that anyone can see. */
void dio_object_settle(dio_value object);

/* Sorted bytewise by key. */
static inline dio_member *dio_members(dio_value object) {
  if (dio_cell_of(object)->unsorted)
    dio_object_settle(object);
  return (dio_member *)(dio_cell_of(object) + 1);
}

static inline dio_value dio_retain(dio_value value) {
  if (dio_has_cell(value))
    dio_cell_of(value)->references++;
  return value;
}

void dio_cell_free(dio_value value);

static inline void dio_release(dio_value value) {
  if (dio_has_cell(value) && --dio_cell_of(value)->references == 0)
    dio_cell_free(value);
}

/* Takes `value`, and releases what `place` held. */
static inline void dio_assign(dio_value *place, dio_value value) {
  dio_value old = *place;
  *place = value;
  dio_release(old);
}

/* `number` must be finite. */
static inline dio_value dio_float(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits + DIO_FLOAT_OFFSET;
}

dio_value dio_wide_integer(int64_t number);

static inline dio_value dio_integer(int64_t number) {
  const int64_t reach = (int64_t)1 << 47;
  return number >= -reach && number < reach ? (dio_value)number | DIO_INTEGER_TAG
                                            : dio_wide_integer(number);
}

static inline int64_t dio_as_integer(dio_value integer) {
  return integer >= DIO_INTEGER_TAG ? (int64_t)(integer << 16) >> 16
                                    : (int64_t)dio_items(integer)[0];
}

/* Of a float or an integer. */
static inline double dio_as_double(dio_value number) {
  if (number >= DIO_INTEGER_TAG || number < DIO_FLOAT_OFFSET)
    return (double)dio_as_integer(number);
  double result;
  number -= DIO_FLOAT_OFFSET;
  memcpy(&result, &number, sizeof result);
  return result;
}

/* A new cell with one reference, followed by `payload` bytes. */
dio_value dio_cell_new(dio_kind kind, size_t count, size_t payload);

/* Updates a container's depth and mark for something put into it. */
static inline void dio_cell_absorb(dio_cell *container, dio_value content) {
  if (!dio_has_cell(content) || !dio_cell_of(content)->depth)
    return;
  const dio_cell *cell = dio_cell_of(content);
  container->marked |= cell->marked;
  if (cell->depth >= container->depth)
    container->depth = cell->depth + 1;
}

/* Takes the items, also on failure. */
dio_value dio_list(const dio_value *items, size_t count);

/* Exact: 1 differs from 1.0, 0.0 from -0.0, and [] from {}. */
bool dio_equal(dio_value a, dio_value b);

/* "a string", "a list", and so on, for messages. */
const char *dio_kind_name(dio_value value);

/* A stack of owned values. */
typedef struct {
  dio_value *items;
  size_t count, capacity;
} dio_stack;

/* Takes `value`. Fails for DIO_NONE, so a constructor's result needs no check of its own. */
static inline bool dio_stack_push(dio_stack *stack, dio_value value) {
  if (!value || !DIO_RESERVE(stack, 1)) {
    dio_release(value);
    return false;
  }
  stack->items[stack->count++] = value;
  return true;
}

/* Pops everything from `base` up into a new list. */
dio_value dio_stack_pop_list(dio_stack *stack, size_t base);
void dio_stack_truncate(dio_stack *stack, size_t count);
void dio_stack_free(dio_stack *stack);

#endif
