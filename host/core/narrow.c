#include "core/narrow.h"

typedef struct {
  dio_value other;
  const dio_value *kept;
} narrowing;

/* An object with a key that starts with "$" is a reference, or could come to look like one. */
static bool is_divisible(dio_value value) {
  for (size_t i = 0; dio_is_object(value) && dio_holds_marks(value) && i < dio_count(value); i++)
    if (dio_bytes(dio_members(value)[i].key)[0] == '$')
      return false;
  return dio_is_object(value);
}

static bool narrow_member(void *context, dio_value key, size_t position, dio_value content,
                          dio_value *result) {
  (void)position;
  const narrowing *outer = context;
  dio_value other = dio_object_get(outer->other, key);
  dio_value kept[2] = {dio_object_get(outer->kept[0], key), dio_object_get(outer->kept[1], key)};
  if (!kept[0] && !kept[1] && dio_equal(content, other))
    return true;
  *result = dio_narrow(content, other, kept);
  return *result != DIO_NONE;
}

dio_value dio_narrow(dio_value value, dio_value other, const dio_value kept[2]) {
  bool kept_whole = (kept[0] && !is_divisible(kept[0])) || (kept[1] && !is_divisible(kept[1]));
  if (kept_whole || !is_divisible(value) || !is_divisible(other))
    return dio_retain(value);
  return dio_container_map(value, narrow_member, &(narrowing){other, kept});
}
