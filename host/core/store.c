#include "core/store.h"

#include <sys/random.h>

static const char *const known_keys[DIO_KEY_COUNT] = {
    "id",         "name",  "parent", "position",  "rotation",  "scale",  "components",
    "attributes", "extra", "notes",  "transform", "flags",     "record", "entities",
    "generator",  "hash",  "uid",    "$entity",   "$resource", "$asset"};

static dio_value checked_string(const char *bytes, size_t length) {
  if (dio_plain_ascii_prefix(bytes, length) == length)
    return dio_plain_string(bytes, length);
  return dio_utf8_prefix(bytes, length) == length ? dio_string(bytes, length) : DIO_NONE;
}

static dio_interned *probe(const dio_store *store, const char *bytes, size_t length,
                           uint32_t hash) {
  size_t mask = store->interned_capacity - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    dio_interned *entry = &store->interned[at];
    if (!entry->key || (entry->hash == hash && dio_string_is(entry->key, bytes, length)))
      return entry;
  }
}

static bool in_use(dio_value key) { return key && dio_cell_of(key)->references > 1; }

/* Rebuilds the table with room to spare, without the keys that only the table still holds. */
static bool make_room(dio_store *store) {
  size_t live = 0, capacity = 256;
  for (size_t i = 0; i < store->interned_capacity; i++)
    live += in_use(store->interned[i].key);
  while (capacity < live * 4)
    capacity *= 2;
  dio_interned *table = calloc(capacity, sizeof *table);
  if (!table)
    return false;
  for (size_t i = 0; i < store->interned_capacity; i++) {
    dio_interned entry = store->interned[i];
    if (!in_use(entry.key)) {
      dio_release(entry.key);
      continue;
    }
    size_t at = entry.hash & (capacity - 1);
    while (table[at].key)
      at = (at + 1) & (capacity - 1);
    table[at] = entry;
  }
  free(store->interned);
  store->interned = table;
  store->interned_capacity = capacity;
  store->interned_count = live;
  return true;
}

dio_value dio_key(dio_store *store, const char *bytes, size_t length) {
  if (store->interned_count * 2 >= store->interned_capacity && !make_room(store))
    return DIO_NONE;
  uint32_t hash = dio_hash_bytes(bytes, length);
  dio_interned *entry = probe(store, bytes, length, hash);
  if (!entry->key) {
    *entry = (dio_interned){hash, checked_string(bytes, length)};
    store->interned_count += entry->key != DIO_NONE;
  }
  return dio_retain(entry->key);
}

dio_value dio_key_find(const dio_store *store, const char *bytes, size_t length) {
  return probe(store, bytes, length, dio_hash_bytes(bytes, length))->key;
}

dio_value dio_shared_string(dio_store *store, const char *bytes, size_t length) {
  enum { LONGEST_SHARED = 96 };
  if (length > LONGEST_SHARED)
    return checked_string(bytes, length);
  uint32_t hash = dio_hash_bytes(bytes, length);
  dio_value *recent = &store->recent[hash % DIO_RECENT_STRINGS];
  if (!*recent || dio_cell_of(*recent)->hash != hash || !dio_string_is(*recent, bytes, length)) {
    dio_assign(recent, checked_string(bytes, length));
    if (*recent)
      dio_cell_of(*recent)->hash = hash;
  }
  return dio_retain(*recent);
}

bool dio_store_init(dio_store *store) {
  *store = (dio_store){.c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0)};
  for (size_t i = 0; i < DIO_KEY_COUNT; i++) {
    store->key[i] = dio_key(store, known_keys[i], strlen(known_keys[i]));
    if (!store->key[i])
      return false;
  }
  dio_value zero = dio_integer(0), one = dio_integer(1);
  store->identity[0] = dio_list((dio_value[]){zero, zero, zero}, 3);
  store->identity[1] = dio_list((dio_value[]){zero, zero, zero, one}, 4);
  store->identity[2] = dio_list((dio_value[]){one, one, one}, 3);
  return store->c_locale && store->identity[0] && store->identity[1] && store->identity[2] &&
         getentropy(store->entropy, sizeof store->entropy) == 0;
}

static void release_all(const dio_value *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    dio_release(values[i]);
}

void dio_store_free(dio_store *store) {
  release_all(store->recent, DIO_RECENT_STRINGS);
  release_all(store->key, DIO_KEY_COUNT);
  release_all(store->identity, 3);
  dio_release(store->script);
  for (size_t i = 0; i < store->interned_capacity; i++)
    dio_release(store->interned[i].key);
  free(store->interned);
  if (store->c_locale)
    freelocale(store->c_locale);
  *store = (dio_store){0};
}
