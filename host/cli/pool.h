/* The executable's allocator for Lua. A level script makes and drops millions of small tables, and
 * with malloc they would lie scattered among the values that stay. */
#ifndef DIO_POOL_H
#define DIO_POOL_H

#include <stddef.h>

enum { DIO_POOL_STEP = 8, DIO_POOL_LARGEST = 256 };

/* A zeroed one is ready. Its blocks last until the process ends. */
typedef struct {
  void *free[DIO_POOL_LARGEST / DIO_POOL_STEP + 1]; /* by size, linked through their first word */
  char *fresh;
  size_t fresh_bytes;
} dio_pool;

/* A lua_Alloc, whose context is a dio_pool. */
void *dio_pool_allocate(void *pool, void *block, size_t old_size, size_t new_size);

#endif
