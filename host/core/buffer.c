#include "core/buffer.h"

bool dio_grow(void *address, size_t *capacity, size_t needed, size_t item_size) {
  size_t wanted = *capacity < 8 ? 16 : *capacity * 2;
  if (wanted < needed)
    wanted = needed;
  void *items;
  memcpy(&items, address, sizeof items);
  items = reallocarray(items, wanted, item_size);
  if (!items)
    return false;
  memcpy(address, &items, sizeof items);
  *capacity = wanted;
  return true;
}
