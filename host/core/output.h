/* A buffered stream of bytes that knows its own digest. */
#ifndef DIO_OUTPUT_H
#define DIO_OUTPUT_H

#include "core/buffer.h"
#include "core/error.h"

enum {
  DIO_OUTPUT_TO_MEMORY = -1,
  DIO_OUTPUT_TO_NOWHERE = -2,
  /* Stays in the processor's cache, and keeps each write short. */
  DIO_OUTPUT_BUFFER = 256 * 1024,
};

/* 128 bits of XXH3 in hexadecimal. */
typedef struct {
  char hex[33];
} dio_digest;

dio_digest dio_digest_of(const char *bytes, size_t length);

typedef struct {
  char *at, *limit, *buffer;
  int target; /* a file descriptor, or one of the DIO_OUTPUT_TO values */
  dio_buffer memory;
  size_t flushed;
  void *hash;
  int failure; /* errno of the first failed write; later bytes are dropped */
} dio_output;

/* On failure, dio_output_free still applies. */
bool dio_output_init(dio_output *output, int target);
void dio_output_free(dio_output *output);

void dio_output_flush(dio_output *output);

/* Where to put up to `length` bytes, at most DIO_OUTPUT_BUFFER. Move `at` past those used. */
static inline char *dio_output_reserve(dio_output *output, size_t length) {
  if ((size_t)(output->limit - output->at) < length)
    dio_output_flush(output);
  return output->at;
}

void dio_output_write_long(dio_output *output, const char *bytes, size_t length);

static inline void dio_output_write(dio_output *output, const char *bytes, size_t length) {
  if ((size_t)(output->limit - output->at) < length) {
    dio_output_write_long(output, bytes, length);
    return;
  }
  memcpy(output->at, bytes, length);
  output->at += length;
}

#define DIO_OUTPUT_LITERAL(output, text) dio_output_write(output, text, sizeof(text) - 1)

/* Flushes, and gives the digest of all bytes so far. */
dio_digest dio_output_digest(dio_output *output);

/* False, with the cause, if any write has failed. */
bool dio_output_check(const dio_output *output, dio_error *error);

#endif
