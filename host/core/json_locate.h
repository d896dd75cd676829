/* Finds places in JSON text, for messages. */
#ifndef DIO_JSON_LOCATE_H
#define DIO_JSON_LOCATE_H

#include "core/json_read.h"

/* The offset past the byte order mark, if there is one. */
static inline size_t dio_text_start(dio_text text) {
  return memcmp(text.bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

/* Where the next token starts, at `offset` or after white space. */
size_t dio_json_token_start(dio_text text, size_t offset);

/* Where the token that starts at `offset` ends. Checks nothing. */
size_t dio_json_token_end(dio_text text, size_t offset);

/* Counted from 1; the column in characters. */
typedef struct {
  size_t offset, line, column;
} dio_place;

/* Counts on from `from`, which is an earlier place or zeroed. */
dio_place dio_text_place(dio_text text, dio_place from, size_t offset);

/* For each path, a list of steps, the place of the key or item that it leads to in valid JSON; or
 * of its last step that exists. One pass over the text serves them all. */
bool dio_json_locate(dio_store *store, dio_text text, dio_value paths, dio_place *places);

/* Fills in `error` for a key that stands twice at `path` within the value at offset `start`. */
void dio_json_explain_duplicate(dio_store *store, dio_text text, size_t start, dio_value path,
                                dio_error *error);

#endif
