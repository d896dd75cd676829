/* Rules: what a value must look like. The Lua modules turn component definitions into them. */
#ifndef DIO_RULE_H
#define DIO_RULE_H

#include "core/error.h"
#include "core/finding.h"
#include "core/object.h"

typedef enum {
  DIO_RULE_ANY,
  DIO_RULE_BOOLEAN,
  DIO_RULE_INTEGER,
  DIO_RULE_NUMBER,
  DIO_RULE_STRING,
  DIO_RULE_ENUM,
  DIO_RULE_VEC3,
  DIO_RULE_QUAT,
  DIO_RULE_COLOR,
  DIO_RULE_ENTITY,
  DIO_RULE_ASSET,
  DIO_RULE_LIST,
  DIO_RULE_MAP,
  DIO_RULE_OBJECT,
} dio_rule_type;

typedef struct dio_rule dio_rule;

typedef struct {
  dio_value key;
  dio_rule *rule;
} dio_rule_field;

/* Never changed once it is made, so rules may share their parts. */
struct dio_rule {
  dio_rule_type type;
  bool required, nullable, open;
  bool runtime_only, holds_runtime_only;
  dio_value min, max, choices, characters, first_characters, expected, refusal;
  dio_rule *item; /* of a list or a map */
  dio_rule_field *fields;
  size_t field_count, required_count;
  dio_rule_field *table; /* the same fields, hashed by key; more than half is empty */
  size_t table_mask;
  size_t references;
};

/* From an object with `type` and any of: required, nullable, runtimeOnly, min and max (for
 * numbers), values (an enum's), characters, firstCharacters and expected (a string's alphabet, and
 * its description), of (the rule for items), fields (rules by key), open (allows other keys) and
 * refusal (why no value may stand there). */
dio_rule *dio_rule_compile(dio_store *store, dio_value description, dio_error *error);

/* The rule of an open object, to be given up to `field_count` fields before it is used. NULL when
 * memory runs out. */
dio_rule *dio_rule_open_object(size_t field_count);

/* Shares `inner`. The key must be new to `rule`. */
void dio_rule_add_field(dio_rule *rule, dio_value key, dio_rule *inner);

void dio_rule_release(dio_rule *rule);

/* The entry of the table that has `key`, or the empty one where it would go. */
static inline dio_rule_field *dio_rule_entry(const dio_rule *rule, dio_value key) {
  size_t at = (size_t)((key * UINT64_C(0x9E3779B97F4A7C15)) >> 40) & rule->table_mask;
  while (rule->table[at].key && rule->table[at].key != key)
    at = (at + 1) & rule->table_mask;
  return &rule->table[at];
}

/* The rule for an item, or for the member `key`; NULL if there is none, or `rule` is NULL. */
static inline const dio_rule *dio_rule_inner(const dio_rule *rule, dio_value key) {
  if (!rule)
    return NULL;
  return rule->table ? dio_rule_entry(rule, key)->rule : rule->item;
}

typedef struct {
  const dio_store *store;
  dio_findings *findings; /* gets a message for each breach, as "invalid" or "unknown" */
  uint32_t subject;
} dio_rule_check;

/* Checks `value`, except for parts that `previous`, which may be none, has as well. Returns false
 * only when memory runs out. */
bool dio_rule_apply(const dio_rule_check *check, const dio_rule *rule, dio_value value,
                    dio_value previous, const dio_path *path);

#endif
