#include "core/json_write.h"

#include "core/number.h"
#include "core/object.h"

#include <stdio.h>

enum { CHUNK = 16 };

static void write_escape(dio_output *output, char c) {
  static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
  const char *found = c ? strchr(special, c) : NULL;
  char *at = dio_output_reserve(output, 8);
  if (found) {
    at[0] = '\\';
    at[1] = letters[found - special];
    output->at += 2;
  } else {
    output->at += snprintf(at, 8, "\\u%04x", (unsigned)c);
  }
}

static void write_escaped(dio_output *output, const char *bytes, size_t length) {
  while (length > 0) {
    size_t run = dio_plain_ascii_prefix(bytes, length);
    while (run < length && bytes[run] & 0x80)
      run++;
    if (run)
      dio_output_write(output, bytes, run);
    else
      write_escape(output, bytes[run++]);
    bytes += run;
    length -= run;
  }
}

static inline bool is_short(dio_value string) {
  return dio_cell_of(string)->plain && dio_cell_of(string)->count <= DIO_SHORT_STRING;
}

static inline char *put_short_string(char *at, dio_value string) {
  *at = '"';
  memcpy(at + 1, dio_bytes(string), DIO_SHORT_STRING);
  at += 1 + dio_cell_of(string)->count;
  *at = '"';
  return at + 1;
}

static void write_string(dio_output *output, dio_value string) {
  if (is_short(string)) {
    output->at = put_short_string(dio_output_reserve(output, DIO_SHORT_STRING + 2), string);
    return;
  }
  DIO_OUTPUT_LITERAL(output, "\"");
  if (dio_cell_of(string)->plain)
    dio_output_write(output, dio_bytes(string), dio_count(string));
  else
    write_escaped(output, dio_bytes(string), dio_count(string));
  DIO_OUTPUT_LITERAL(output, "\"");
}

/* An optional comma, a line break and the indentation. Leaves room for a short key after them. */
static inline char *break_line(dio_output *output, bool comma, unsigned level) {
  size_t width = (size_t)level * 2;
  char *at = dio_output_reserve(output, 2 + width + CHUNK + DIO_SHORT_STRING + 4);
  *at = ',';
  at += comma;
  *at++ = '\n';
  memset(at, ' ', CHUNK);
  if (width > CHUNK)
    memset(at, ' ', width);
  return at + width;
}

static inline void write_entry(const dio_json_writer *writer, bool first, dio_value key,
                               unsigned level) {
  dio_output *output = writer->output;
  if (!writer->compact) {
    char *at = break_line(output, !first, level);
    if (key && is_short(key)) {
      at = put_short_string(at, key);
      at[0] = ':';
      at[1] = ' ';
      output->at = at + 2;
      return;
    }
    output->at = at;
  } else if (!first) {
    DIO_OUTPUT_LITERAL(output, ", ");
  }
  if (key) {
    write_string(output, key);
    DIO_OUTPUT_LITERAL(output, ": ");
  }
}

void dio_json_write_entry(const dio_json_writer *writer, bool first, dio_value key,
                          unsigned level) {
  write_entry(writer, first, key, level);
}

void dio_json_write_end(const dio_json_writer *writer, char closer, unsigned level) {
  if (!writer->compact)
    writer->output->at = break_line(writer->output, false, level);
  dio_output_write(writer->output, &closer, 1);
}

static bool is_flat(const dio_store *store, dio_value list) {
  for (size_t i = 0; dio_depth(list) > 1 && i < dio_count(list); i++)
    if (dio_depth(dio_items(list)[i]) && !dio_is_reference(store, dio_items(list)[i]))
      return false;
  return true;
}

static void write_flat_list(const dio_json_writer *writer, dio_value list) {
  dio_output *output = writer->output;
  DIO_OUTPUT_LITERAL(output, "[");
  for (size_t i = 0, count = dio_count(list); i < count; i++) {
    dio_value item = dio_items(list)[i];
    char *at = dio_output_reserve(output, 2 + DIO_NUMBER_ROOM);
    at[0] = ',';
    at[1] = ' ';
    at += i ? 2 : 0;
    if (dio_is_number(item)) {
      output->at = dio_number_print(at, item);
    } else {
      output->at = at;
      dio_json_write(writer, item, 0);
    }
  }
  DIO_OUTPUT_LITERAL(output, "]");
}

__attribute__((noinline)) static void write_list(const dio_json_writer *writer, dio_value list,
                                                 unsigned level) {
  if (is_flat(writer->store, list)) {
    write_flat_list(writer, list);
    return;
  }
  DIO_OUTPUT_LITERAL(writer->output, "[");
  for (size_t i = 0; i < dio_count(list); i++) {
    dio_json_write_entry(writer, i == 0, DIO_NONE, level + 1);
    dio_json_write(writer, dio_items(list)[i], level + 1);
  }
  dio_json_write_end(writer, ']', level);
}

__attribute__((noinline)) static void write_object(const dio_json_writer *writer, dio_value object,
                                                   unsigned level) {
  size_t count = dio_count(object);
  dio_json_writer one_line;
  if (count == 0 || (dio_holds_marks(object) && dio_is_reference(writer->store, object))) {
    one_line = (dio_json_writer){writer->output, writer->store, true};
    writer = &one_line;
  }
  DIO_OUTPUT_LITERAL(writer->output, "{");
  for (size_t i = 0; i < count; i++) {
    write_entry(writer, i == 0, dio_members(object)[i].key, level + 1);
    dio_json_write(writer, dio_members(object)[i].value, level + 1);
  }
  dio_json_write_end(writer, '}', level);
}

/* Lists and objects stay out of line, so that a scalar does not pay for their registers. */
void dio_json_write(const dio_json_writer *writer, dio_value value, unsigned level) {
  dio_output *output = writer->output;
  switch (dio_kind_of(value)) {
  case DIO_KIND_INTEGER:
  case DIO_KIND_FLOAT:
    output->at = dio_number_print(dio_output_reserve(output, DIO_NUMBER_ROOM), value);
    break;
  case DIO_KIND_STRING:
    write_string(output, value);
    break;
  case DIO_KIND_LIST:
    write_list(writer, value, level);
    break;
  case DIO_KIND_OBJECT:
    write_object(writer, value, level);
    break;
  case DIO_KIND_BOOLEAN:
    if (value == DIO_TRUE)
      DIO_OUTPUT_LITERAL(output, "true");
    else
      DIO_OUTPUT_LITERAL(output, "false");
    break;
  default:
    DIO_OUTPUT_LITERAL(output, "null");
  }
}
