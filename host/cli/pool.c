#include "cli/pool.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { SLAB_BYTES = 64 * 1024 };

static bool is_pooled(size_t size) {
#ifdef __SANITIZE_ADDRESS__ /* it sees only what malloc hands out */
  (void)size;
  return false;
#else
  return size <= DIO_POOL_LARGEST;
#endif
}

static size_t steps_in(size_t size) { return (size + DIO_POOL_STEP - 1) / DIO_POOL_STEP; }

static void *take(dio_pool *pool, size_t size) {
  if (!is_pooled(size))
    return malloc(size);
  void **list = &pool->free[steps_in(size)], *block = *list;
  if (block) {
    memcpy(list, block, sizeof *list);
    return block;
  }
  size = steps_in(size) * DIO_POOL_STEP;
  if (pool->fresh_bytes < size) {
    char *slab = malloc(SLAB_BYTES);
    if (!slab)
      return NULL;
    pool->fresh = slab;
    pool->fresh_bytes = SLAB_BYTES;
  }
  pool->fresh_bytes -= size;
  pool->fresh += size;
  return pool->fresh - size;
}

static void give_back(dio_pool *pool, void *block, size_t size) {
  if (!is_pooled(size)) {
    free(block);
    return;
  }
  memcpy(block, &pool->free[steps_in(size)], sizeof block);
  pool->free[steps_in(size)] = block;
}

void *dio_pool_allocate(void *pool, void *block, size_t old_size, size_t new_size) {
  if (block && new_size && !is_pooled(old_size) && !is_pooled(new_size))
    return realloc(block, new_size);
  void *moved = new_size ? take(pool, new_size) : NULL;
  if (block && moved)
    memcpy(moved, block, old_size < new_size ? old_size : new_size);
  if (block && (moved || !new_size))
    give_back(pool, block, old_size);
  return moved;
}
