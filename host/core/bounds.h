/* The stated limits. Input past one of them is refused. */
#ifndef DIO_BOUNDS_H
#define DIO_BOUNDS_H

#include <stddef.h>

#define DIO_MAX_FILE_BYTES ((size_t)1 << 31)

enum {
  DIO_MAX_VALUE_DEPTH = 128,
  /* A document wraps its values in a few levels of its own. */
  DIO_MAX_DOCUMENT_DEPTH = DIO_MAX_VALUE_DEPTH + 16,
  DIO_MAX_HIERARCHY_DEPTH = 4096,
  DIO_MAX_ENTITIES = 10000000,
};

#endif
