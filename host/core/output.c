#include "core/output.h"

#include "core/bounds.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include <xxhash.h>
#ifdef __x86_64__
#include <xxh_x86dispatch.h> /* the same hashes with the widest vectors that the processor has */
#endif

static dio_digest spell(XXH128_hash_t hash) {
  dio_digest digest;
  (void)snprintf(digest.hex, sizeof digest.hex, "%016" PRIx64 "%016" PRIx64, hash.high64,
                 hash.low64);
  return digest;
}

dio_digest dio_digest_of(const char *bytes, size_t length) {
  return spell(XXH3_128bits(bytes, length));
}

bool dio_output_init(dio_output *output, int target) {
  *output = (dio_output){
      .target = target, .buffer = malloc(DIO_OUTPUT_BUFFER), .hash = XXH3_createState()};
  if (!output->buffer || !output->hash)
    return false;
  output->at = output->buffer;
  output->limit = output->buffer + DIO_OUTPUT_BUFFER;
  return XXH3_128bits_reset(output->hash) == XXH_OK;
}

void dio_output_free(dio_output *output) {
  free(output->buffer);
  free(output->memory.items);
  XXH3_freeState(output->hash);
  *output = (dio_output){0};
}

/* Returns errno, or 0. */
static int deliver(dio_output *output, const char *bytes, size_t length) {
  if (output->target == DIO_OUTPUT_TO_NOWHERE)
    return 0;
  if (output->flushed > DIO_MAX_FILE_BYTES)
    return EFBIG;
  if (output->target == DIO_OUTPUT_TO_MEMORY)
    return dio_buffer_append(&output->memory, bytes, length) ? 0 : ENOMEM;
  while (length > 0) {
    ssize_t written = write(output->target, bytes, length);
    if (written < 0 && errno != EINTR)
      return errno;
    if (written > 0) {
      bytes += written;
      length -= (size_t)written;
    }
  }
  return 0;
}

void dio_output_flush(dio_output *output) {
  size_t length = (size_t)(output->at - output->buffer);
  output->at = output->buffer;
  output->flushed += length;
  if (output->failure)
    return;
  XXH3_128bits_update(output->hash, output->buffer, length);
  output->failure = deliver(output, output->buffer, length);
}

void dio_output_write_long(dio_output *output, const char *bytes, size_t length) {
  while (length > 0) {
    char *at = dio_output_reserve(output, 1);
    size_t room = (size_t)(output->limit - at), part = length < room ? length : room;
    memcpy(at, bytes, part);
    output->at += part;
    bytes += part;
    length -= part;
  }
}

dio_digest dio_output_digest(dio_output *output) {
  dio_output_flush(output);
  return spell(XXH3_128bits_digest(output->hash));
}

bool dio_output_check(const dio_output *output, dio_error *error) {
  if (!output->failure)
    return true;
  if (output->flushed > DIO_MAX_FILE_BYTES)
    return DIO_FAIL(error, "the file would be larger than the limit of 2 GiB");
  return dio_system_failure(error, "writing failed", output->failure);
}
