#include "core/mentions.h"

typedef struct {
  const dio_store *store;
  dio_findings *findings;
  dio_slot subject;
} search;

static bool visit(const search *s, dio_value value, const dio_path *path) {
  if (!dio_holds_marks(value) || dio_referenced_id(s->store, value))
    return true;
  if (dio_is_reference(s->store, value)) {
    bool asset = dio_members(value)[0].key == s->store->key[DIO_KEY_ASSET_REFERENCE];
    return dio_findings_add(s->findings, asset ? "asset" : "resource", s->subject, path, value);
  }
  for (size_t i = 0; i < dio_count(value); i++) {
    dio_member content =
        dio_is_list(value) ? (dio_member){DIO_NONE, dio_items(value)[i]} : dio_members(value)[i];
    dio_path inner = dio_path_into(path, content.key, i);
    if (!visit(s, content.value, &inner))
      return false;
  }
  return true;
}

bool dio_world_mentions(const dio_world *world, dio_findings *findings) {
  for (dio_slot slot = 0; slot < world->slots; slot++) {
    search s = {world->store, findings, slot};
    for (dio_field field = DIO_COMPONENTS; field <= DIO_EXTRA; field++) {
      dio_path bag = {NULL, world->store->key[field]};
      if (!visit(&s, dio_field_of(world, slot, field), field == DIO_EXTRA ? NULL : &bag))
        return false;
    }
  }
  return true;
}
