/* String values, and the UTF-8 they must be. */
#ifndef DIO_TEXT_H
#define DIO_TEXT_H

#include "core/value.h"

/* The length of the well-formed multi-byte sequence at `bytes`, or 0 if there is none. */
size_t dio_utf8_sequence(const char *bytes, size_t available);

/* The offset of the first byte that is not well-formed UTF-8, or `length`. */
size_t dio_utf8_prefix(const char *bytes, size_t length);

/* How many leading bytes are ASCII that JSON writes as it is. */
static inline size_t dio_plain_ascii_prefix(const char *bytes, size_t length) {
  const uint64_t ones = 0x0101010101010101, highs = ones * 0x80;
  size_t at = 0;
  for (; at + 8 <= length; at += 8) {
    uint64_t word;
    memcpy(&word, bytes + at, 8);
    /* Each subtraction borrows into the high bit of a byte that is below the amount. */
    uint64_t found = (word | (word - ones * ' ') | ((word ^ (ones * '"')) - ones) |
                      ((word ^ (ones * '\\')) - ones)) &
                     highs;
    if (found)
      return at + (size_t)__builtin_ctzll(found) / 8;
  }
  while (at < length && (signed char)bytes[at] >= ' ' && bytes[at] != '"' && bytes[at] != '\\')
    at++;
  return at;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "text is scanned a word at a time");

/* Every string has room for this many bytes, so that a short one is copied in one fixed move. */
enum { DIO_SHORT_STRING = 24 };

/* `bytes` must be UTF-8. */
dio_value dio_string(const char *bytes, size_t length);

/* The same for text that is known to need no escapes. */
dio_value dio_plain_string(const char *bytes, size_t length);

/* "head/tail" */
dio_value dio_string_join(dio_value head, dio_value tail);

/* Never 0. */
uint32_t dio_hash_bytes(const char *bytes, size_t length);

static inline uint32_t dio_string_hash(dio_value string) {
  dio_cell *cell = dio_cell_of(string);
  if (!cell->hash)
    cell->hash = dio_hash_bytes(dio_bytes(string), cell->count);
  return cell->hash;
}

static inline bool dio_string_is(dio_value string, const char *bytes, size_t length) {
  return dio_count(string) == length && memcmp(dio_bytes(string), bytes, length) == 0;
}

/* Bytewise order. */
static inline int dio_string_compare(dio_value a, dio_value b) {
  int first = (unsigned char)dio_bytes(a)[0] - (unsigned char)dio_bytes(b)[0];
  if (first || a == b)
    return first;
  size_t a_length = dio_count(a), b_length = dio_count(b);
  int order = memcmp(dio_bytes(a), dio_bytes(b), a_length < b_length ? a_length : b_length);
  return order ? order : (a_length > b_length) - (a_length < b_length);
}

#endif
