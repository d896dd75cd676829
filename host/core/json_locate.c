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

/* The first member named `key` from the one at `offset` on, or 0. */
static size_t find_key(dio_store *store, dio_text text, size_t offset, dio_value key) {
  for (; offset && text.bytes[offset] == '"'; offset = next_sibling(text, offset)) {
    dio_string_token token;
    if (dio_string_token_scan(text.bytes + offset, text.bytes + text.length, &token))
      break;
    dio_value found = dio_string_token_value(store, &token);
    bool same = dio_equal(found, key);
    dio_release(found);
    if (same)
      return offset;
  }
  return 0;
}

static size_t skip_items(dio_text text, size_t offset, size_t count) {
  for (; offset && count > 0; count--)
    offset = next_sibling(text, offset);
  return offset && text.bytes[offset] != ']' ? offset : 0;
}

static size_t value_of_key(dio_text text, size_t key) {
  return next_token(text, next_token(text, key));
}

/* Follows steps from the value at `value`, whose key or item is at `found`. */
static size_t follow(dio_store *store, dio_text text, size_t found, size_t value,
                     const dio_value *steps, size_t count) {
  for (size_t i = 0; i < count; i++) {
    bool keyed = dio_is_string(steps[i]);
    if (text.bytes[value] != (keyed ? '{' : '[') ||
        (!keyed && dio_kind_of(steps[i]) != DIO_KIND_INTEGER))
      break;
    size_t first = next_token(text, value);
    size_t next = keyed ? find_key(store, text, first, steps[i])
                        : skip_items(text, first, (size_t)dio_as_integer(steps[i]) - 1);
    if (!next)
      break;
    found = next;
    value = keyed ? value_of_key(text, next) : next;
  }
  return found;
}

/* The item of a top-level list that the first two steps name, or 0. */
static size_t top_level_item(dio_store *store, dio_text text, size_t root, const dio_value *steps,
                             dio_locator *locator) {
  if (!dio_is_string(steps[0]) || dio_kind_of(steps[1]) != DIO_KIND_INTEGER ||
      dio_as_integer(steps[1]) < 1)
    return 0;
  if (!dio_equal(locator->list_key, steps[0])) {
    size_t key = follow(store, text, 0, root, steps, 1);
    dio_assign(&locator->list_key, dio_retain(steps[0]));
    locator->list = key ? value_of_key(text, key) : 0;
    locator->item = 0;
  }
  if (!locator->list || text.bytes[locator->list] != '[')
    return 0;
  size_t position = (size_t)dio_as_integer(steps[1]);
  if (!locator->item || position < locator->position) {
    locator->item = next_token(text, locator->list);
    locator->position = 1;
  }
  locator->item = skip_items(text, locator->item, position - locator->position);
  locator->position = position;
  return locator->item;
}

dio_place dio_json_locate(dio_store *store, dio_text text, dio_value path, dio_locator *locator) {
  const dio_value *steps = dio_items(path);
  size_t count = dio_count(path), root = dio_json_token_start(text, dio_text_start(text));
  size_t item = count >= 2 ? top_level_item(store, text, root, steps, locator) : 0;
  if (!item)
    return dio_text_place(text, (dio_place){0}, follow(store, text, root, root, steps, count));
  locator->place = dio_text_place(text, locator->place, item);
  return dio_text_place(text, locator->place,
                        follow(store, text, item, item, steps + 2, count - 2));
}

void dio_locator_free(dio_locator *locator) {
  dio_release(locator->list_key);
  *locator = (dio_locator){0};
}

void dio_json_explain_duplicate(dio_store *store, dio_text text, size_t start, dio_value path,
                                dio_error *error) {
  dio_value key = dio_items(path)[dio_count(path) - 1];
  size_t first = follow(store, text, start, start, dio_items(path), dio_count(path));
  size_t second = find_key(store, text, next_sibling(text, first), key);
  dio_error_set(error, "duplicate key \"%.200s\"; it also stands at line %zu", dio_bytes(key),
                dio_text_place(text, (dio_place){0}, first).line);
  error->offset = second ? second : first;
}
