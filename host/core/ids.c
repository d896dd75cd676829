#include "core/ids.h"

#include "core/index.h"

#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* How often each 64-bit key has been counted. */
struct dio_tally {
  struct counter {
    uint64_t key, count;
  } * counters;
  size_t used, mask;
};

static struct counter *counter_for(const dio_tally *tally, uint64_t key) {
  size_t at = key & tally->mask;
  while (tally->counters[at].count && tally->counters[at].key != key)
    at = (at + 1) & tally->mask;
  return &tally->counters[at];
}

static bool grow(dio_tally *tally) {
  dio_tally grown = {.used = tally->used, .mask = tally->mask * 2 | 63};
  grown.counters = calloc(grown.mask + 1, sizeof *grown.counters);
  if (!grown.counters)
    return false;
  for (size_t i = 0; tally->counters && i <= tally->mask; i++)
    if (tally->counters[i].count)
      *counter_for(&grown, tally->counters[i].key) = tally->counters[i];
  free(tally->counters);
  *tally = grown;
  return true;
}

/* The count for `key` with this time included; 0 when memory runs out. */
static uint64_t count_once_more(dio_world *world, uint64_t key) {
  if (!world->spawns && !(world->spawns = calloc(1, sizeof *world->spawns)))
    return 0;
  dio_tally *tally = world->spawns;
  if (tally->used * 4 >= tally->mask * 3 && !grow(tally))
    return 0;
  struct counter *counter = counter_for(tally, key);
  tally->used += counter->count == 0;
  counter->key = key;
  return ++counter->count;
}

void dio_tally_free(dio_tally *tally) {
  if (tally)
    free(tally->counters);
  free(tally);
}

static uint64_t mix_number(uint64_t seed, uint64_t number) {
  return XXH3_64bits_withSeed(&number, sizeof number, seed);
}

static uint64_t mix_string(uint64_t seed, dio_value string) {
  return string ? XXH3_64bits_withSeed(dio_bytes(string), dio_count(string), seed)
                : mix_number(seed, 0);
}

static dio_value spell(uint64_t bits) {
  char digits[13];
  for (size_t i = sizeof digits; i-- > 0; bits >>= 5)
    digits[i] = "0123456789abcdefghjkmnpqrstvwxyz"[bits & 31];
  return dio_plain_string(digits, sizeof digits);
}

static uint64_t random_bits(dio_store *store) {
  return mix_number(store->entropy[0], store->entropy[1]++);
}

/* `place` is NULL for a random id. */
static dio_value unused_id(dio_world *world, const uint64_t *place) {
  for (;;) {
    uint64_t count = place ? count_once_more(world, *place) : 1;
    if (count == 0)
      return DIO_NONE;
    dio_value id = spell(place ? mix_number(*place, count) : random_bits(world->store));
    if (!id || !dio_world_by_id(world, id))
      return id;
    dio_release(id);
  }
}

static dio_value provisional_id(dio_world *world) {
  for (;;) {
    char text[32];
    int length = snprintf(text, sizeof text, "play-%llu", (unsigned long long)world->provisional++);
    dio_value id = dio_plain_string(text, (size_t)length);
    if (!id || !dio_world_by_id(world, id))
      return id;
    dio_release(id);
  }
}

dio_value dio_mint_id(dio_world *world, dio_slot parent, dio_value name, bool temporary) {
  if (world->provisional)
    return provisional_id(world);
  if (!world->store->script)
    return unused_id(world, NULL);
  uint64_t place = mix_string(temporary, world->store->script);
  place = mix_string(mix_string(place, dio_field_of(world, parent, DIO_ID)), name);
  return unused_id(world, &place);
}

dio_value dio_derive_id(dio_world *world, dio_value parent_id, dio_value name) {
  uint64_t place = mix_string(mix_string(0, parent_id), name);
  return unused_id(world, &place);
}

dio_value dio_mint_uid(dio_store *store, dio_value path) {
  return spell(store->script ? mix_string(mix_string(0, store->script), path) : random_bits(store));
}

const char *dio_id_problem(dio_value id) {
  if (!dio_is_string(id))
    return "an id must be a string";
  if (dio_count(id) == 0)
    return "an id cannot be empty";
  if (memchr(dio_bytes(id), '/', dio_count(id)) || memchr(dio_bytes(id), '@', dio_count(id)))
    return "an id cannot contain / or @";
  return NULL;
}
