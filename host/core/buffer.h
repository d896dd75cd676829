/* Arrays that grow. A zeroed one is empty and ready. */
#ifndef DIO_BUFFER_H
#define DIO_BUFFER_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for `needed` items in the array whose pointer is at `address`. */
bool dio_grow(void *address, size_t *capacity, size_t needed, size_t item_size);

#define DIO_RESERVE(array, extra)                                                                  \
  (((array)->items && (array)->count + (extra) <= (array)->capacity) ||                            \
   dio_grow(&(array)->items, &(array)->capacity, (array)->count + (extra),                         \
            sizeof(__typeof__(*(array)->items))))

typedef struct {
  char *items;
  size_t count, capacity;
} dio_buffer;

static inline bool dio_buffer_append(dio_buffer *buffer, const char *bytes, size_t length) {
  if (!DIO_RESERVE(buffer, length + 1))
    return false;
  memcpy(buffer->items + buffer->count, bytes, length);
  buffer->count += length;
  return true;
}

#endif
