#include "core/json_locate.h"

#include "core/json_string.h"

size_t dio_json_token_start(dio_text text, size_t offset) {
  return offset + strspn(text.bytes + offset, " \t\r\n");
}

size_t dio_json_token_end(dio_text text, size_t offset) {
  const char *at = text.bytes + offset;
  if (offset >= text.length)
    return text.length;
  if (*at == '"') {
    dio_string_token token;
    dio_string_token_scan(at, text.bytes + text.length, &token);
    return (size_t)(token.end - text.bytes);
  }
  size_t word = strspn(at, "+-.0123456789Eaeflnrstu");
  return offset + (word ? word : 1);
}

dio_place dio_text_place(dio_text text, dio_place from, size_t offset) {
  if (from.line == 0 || from.offset > offset)
    from = (dio_place){dio_text_start(text), 1, 1};
  for (; from.offset < offset; from.offset++) {
    char c = text.bytes[from.offset];
    bool ends_line = c == '\n' || (c == '\r' && text.bytes[from.offset + 1] != '\n');
    from.line += ends_line;
    from.column = ends_line ? 1 : from.column + ((c & 0xC0) != 0x80);
  }
  return from;
}

static size_t next_token(dio_text text, size_t offset) {
  return dio_json_token_start(text, dio_json_token_end(text, offset));
}

/* From one item or key to the next of the same container; 0 after the last. */
static size_t next_sibling(dio_text text, size_t offset) {
  for (long depth = 0; depth >= 0 && offset < text.length; offset = next_token(text, offset)) {
    char c = text.bytes[offset];
    if (c == ',' && depth == 0)
      return next_token(text, offset);
    depth += (c == '{' || c == '[') - (c == '}' || c == ']');
  }
  return 0;
}

static size_t value_of_key(dio_text text, size_t key) {
  return next_token(text, next_token(text, key));
}

/* The key that stands at `offset`, or none. */
static dio_value key_at(dio_store *store, dio_text text, size_t offset) {
  dio_string_token token;
  if (text.bytes[offset] != '"' ||
      dio_string_token_scan(text.bytes + offset, text.bytes + text.length, &token))
    return DIO_NONE;
  return dio_string_token_value(store, &token);
}

typedef struct {
  dio_value path;
  dio_place *place;
} request;

/* A path that has ended comes first, then positions, then keys. */
static int compare_steps(dio_value a, dio_value b) {
  dio_kind a_kind = dio_kind_of(a), b_kind = dio_kind_of(b);
  if (a_kind != b_kind)
    return (int)a_kind - (int)b_kind;
  if (a_kind == DIO_KIND_INTEGER)
    return (dio_as_integer(a) > dio_as_integer(b)) - (dio_as_integer(a) < dio_as_integer(b));
  return a_kind == DIO_KIND_STRING ? dio_string_compare(a, b) : 0;
}

static dio_value step_of(const request *wanted, size_t level) {
  bool goes_on = dio_is_list(wanted->path) && level < dio_count(wanted->path);
  return goes_on ? dio_items(wanted->path)[level] : DIO_NONE;
}

static int compare_requests(const void *a, const void *b) {
  for (size_t level = 0;; level++) {
    int order = compare_steps(step_of(a, level), step_of(b, level));
    if (order || !step_of(a, level))
      return order;
  }
}

/* The first of the sorted requests whose step is not before `step`. */
static request *first_from(request *low, request *high, size_t level, dio_value step) {
  while (low < high) {
    request *middle = low + (high - low) / 2;
    if (compare_steps(step_of(middle, level), step) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

typedef struct {
  dio_store *store;
  dio_text text;
  dio_place reached; /* only ever moves forward */
} search;

/* Serves the sorted requests whose first `level` steps lead to the value at offset `value`, whose
 * key or item is at offset `found`. */
static void serve(search *s, size_t found, size_t value, size_t level, request *first,
                  request *end) {
  s->reached = dio_text_place(s->text, s->reached, found);
  size_t waiting = 0, position = 0;
  for (request *wanted = first; wanted < end; wanted++) {
    *wanted->place = s->reached;
    waiting += step_of(wanted, level) != DIO_NONE;
  }
  bool keyed = s->text.bytes[value] == '{';
  size_t child = keyed || s->text.bytes[value] == '[' ? next_token(s->text, value) : 0;
  while (waiting && child && !strchr("]}", s->text.bytes[child])) {
    dio_value step = keyed ? key_at(s->store, s->text, child) : dio_integer((int64_t)++position);
    request *low = first_from(first, end, level, step), *high = low;
    while (step && high < end && compare_steps(step_of(high, level), step) == 0)
      high++;
    dio_release(step);
    if (high > low)
      serve(s, child, keyed ? value_of_key(s->text, child) : child, level + 1, low, high);
    waiting -= (size_t)(high - low);
    child = waiting ? next_sibling(s->text, child) : 0;
  }
}

bool dio_json_locate(dio_store *store, dio_text text, dio_value paths, dio_place *places) {
  size_t count = dio_count(paths), root = dio_json_token_start(text, dio_text_start(text));
  request *requests = calloc(count + 1, sizeof *requests);
  if (!requests)
    return false;
  for (size_t i = 0; i < count; i++)
    requests[i] = (request){dio_items(paths)[i], places + i};
  qsort(requests, count, sizeof *requests, compare_requests);
  serve(&(search){store, text, {0}}, root, root, 0, requests, requests + count);
  free(requests);
  return true;
}

/* The first member named `key` from the one at `offset` on, or 0. */
static size_t find_key(dio_store *store, dio_text text, size_t offset, dio_value key) {
  for (; offset; offset = next_sibling(text, offset)) {
    dio_value found = key_at(store, text, offset);
    bool same = dio_equal(found, key);
    dio_release(found);
    if (same)
      break;
  }
  return offset;
}

void dio_json_explain_duplicate(dio_store *store, dio_text text, size_t start, dio_value path,
                                dio_error *error) {
  dio_value key = dio_items(path)[dio_count(path) - 1];
  dio_place first;
  request wanted = {path, &first};
  serve(&(search){store, text, {0}}, start, start, 0, &wanted, &wanted + 1);
  size_t second = find_key(store, text, next_sibling(text, first.offset), key);
  dio_error_set(error, "duplicate key \"%.200s\"; it also stands at line %zu", dio_bytes(key),
                first.line);
  error->offset = second ? second : first.offset;
}
