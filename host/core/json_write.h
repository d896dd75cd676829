/* The canonical layout: two spaces, one key a line, flat lists and references on one line. */
#ifndef DIO_JSON_WRITE_H
#define DIO_JSON_WRITE_H

#include "core/output.h"
#include "core/store.h"

typedef struct {
  dio_output *output;
  const dio_store *store;
  bool compact; /* everything on one line */
} dio_json_writer;

/* `level` is the indentation of the line that the value starts on. */
void dio_json_write(const dio_json_writer *writer, dio_value value, unsigned level);

/* Starts the next item of a container whose contents are at `level`; `key` is none in a list. */
void dio_json_write_entry(const dio_json_writer *writer, bool first, dio_value key, unsigned level);

/* Ends a container that has contents and was opened at `level`. */
void dio_json_write_end(const dio_json_writer *writer, char closer, unsigned level);

#endif
