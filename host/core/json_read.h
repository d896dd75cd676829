/* Strict, exact JSON reading on cJSON.
 *
 * cJSON rounds integers, cuts strings at NUL and accepts much that is not JSON, so a cursor goes
 * through the text first. It checks each token and sets aside the scalars. What is left is the
 * value's shape, which cJSON parses (json_shape.h). */
#ifndef DIO_JSON_READ_H
#define DIO_JSON_READ_H

#include "core/error.h"
#include "core/store.h"

/* Text must be followed by this many zero bytes, because it is read a word at a time. */
enum { DIO_TEXT_PADDING = 16 };

typedef struct {
  const char *bytes;
  size_t length;
} dio_text;

/* Receives the items of one top-level list as they are read, and the list comes back empty. */
typedef struct {
  dio_value key;
  bool (*accept)(void *context, dio_value item, dio_error *error);
  void *context;
  dio_progress progress;
} dio_json_stream;

/* `stream` may be NULL. On failure, error->offset says where. */
dio_value dio_json_read(dio_store *store, dio_text text, unsigned max_depth,
                        const dio_json_stream *stream, dio_error *error);

#endif
