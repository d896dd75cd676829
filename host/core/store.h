/* What the values and worlds of one host share: interned keys and a few common values. */
#ifndef DIO_STORE_H
#define DIO_STORE_H

#include "core/text.h"

#include <locale.h>

/* The keys that the core itself reads and writes. */
typedef enum {
  DIO_KEY_ID,
  DIO_KEY_NAME,
  DIO_KEY_PARENT,
  DIO_KEY_POSITION,
  DIO_KEY_ROTATION,
  DIO_KEY_SCALE,
  DIO_KEY_COMPONENTS,
  DIO_KEY_ATTRIBUTES,
  DIO_KEY_EXTRA,
  DIO_KEY_NOTES,
  DIO_KEY_TRANSFORM,
  DIO_KEY_FLAGS,
  DIO_KEY_RECORD,
  DIO_KEY_ENTITIES,
  DIO_KEY_GENERATOR,
  DIO_KEY_HASH,
  DIO_KEY_UID,
  DIO_KEY_ENTITY_REFERENCE,
  DIO_KEY_RESOURCE_REFERENCE,
  DIO_KEY_ASSET_REFERENCE,
  DIO_KEY_COUNT,
} dio_known_key;

enum { DIO_RECENT_STRINGS = 1024 };

typedef struct {
  uint32_t hash;
  dio_value key;
} dio_interned;

typedef struct {
  dio_interned *interned;
  size_t interned_count, interned_capacity;
  dio_value recent[DIO_RECENT_STRINGS];
  dio_value key[DIO_KEY_COUNT];
  dio_value identity[3]; /* the default position, rotation and scale */
  locale_t c_locale;
  uint64_t last_serial; /* entity serials are never used twice */
  uint64_t entropy[2];
  dio_value script; /* the running level script, which makes new ids repeatable; or none */
} dio_store;

/* On failure, dio_store_free still applies. Values may outlive their store. */
bool dio_store_init(dio_store *store);
void dio_store_free(dio_store *store);

/* The interned string for these bytes, owned. DIO_NONE also when they are not UTF-8. */
dio_value dio_key(dio_store *store, const char *bytes, size_t length);

/* The same if it exists already, borrowed. No object has a key that does not. */
dio_value dio_key_find(const dio_store *store, const char *bytes, size_t length);

/* A string that shares its cell with a recent equal one. DIO_NONE also when it is not UTF-8. */
dio_value dio_shared_string(dio_store *store, const char *bytes, size_t length);

#endif
