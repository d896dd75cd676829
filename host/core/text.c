#include "core/text.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

size_t dio_utf8_sequence(const char *bytes, size_t available) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  unsigned char lead = (unsigned char)bytes[0];
  size_t length = lead >= 0xF8 ? 0 : lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 0;
  if (length == 0 || length > available)
    return 0;
  uint32_t code = lead & (0x7FU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (bytes[i] & 0x3F);
  }
  bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < smallest[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

size_t dio_utf8_prefix(const char *bytes, size_t length) {
  size_t at = 0;
  while ((at += dio_plain_ascii_prefix(bytes + at, length - at)) < length) {
    size_t step = bytes[at] & 0x80 ? dio_utf8_sequence(bytes + at, length - at) : 1;
    if (step == 0)
      break;
    at += step;
  }
  return at;
}

static bool is_plain(const char *bytes, size_t length) {
  size_t at = 0;
  while ((at += dio_plain_ascii_prefix(bytes + at, length - at)) < length) {
    if (!(bytes[at] & 0x80))
      return false;
    while (at < length && bytes[at] & 0x80)
      at++;
  }
  return true;
}

static bool is_punctuation(char c) {
  return c > ' ' && !(c >= '0' && c <= '9') && !((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* The first `filled` of its `length` bytes come from `bytes`. */
static dio_value new_string(const char *bytes, size_t filled, size_t length, bool plain) {
  dio_value string = dio_cell_new(DIO_KIND_STRING, length,
                                  length < DIO_SHORT_STRING ? DIO_SHORT_STRING : length + 1);
  if (!string)
    return DIO_NONE;
  dio_cell *cell = dio_cell_of(string);
  char *content = (char *)(cell + 1);
  memcpy(content, bytes, filled);
  content[length] = '\0';
  cell->plain = plain;
  cell->marked = filled && is_punctuation(bytes[0]);
  return string;
}

dio_value dio_string(const char *bytes, size_t length) {
  return new_string(bytes, length, length, is_plain(bytes, length));
}

dio_value dio_plain_string(const char *bytes, size_t length) {
  return new_string(bytes, length, length, true);
}

dio_value dio_string_join(dio_value head, dio_value tail) {
  size_t split = dio_count(head);
  bool plain = dio_cell_of(head)->plain && dio_cell_of(tail)->plain;
  dio_value joined = new_string(dio_bytes(head), split, split + 1 + dio_count(tail), plain);
  if (joined) {
    char *content = (char *)(dio_cell_of(joined) + 1);
    content[split] = '/';
    memcpy(content + split + 1, dio_bytes(tail), dio_count(tail));
  }
  return joined;
}

uint32_t dio_hash_bytes(const char *bytes, size_t length) {
  uint32_t hash = (uint32_t)XXH3_64bits(bytes, length);
  return hash ? hash : 1;
}
