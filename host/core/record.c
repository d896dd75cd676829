#include "core/record.h"

#include "core/bounds.h"
#include "core/transform.h"

#include <stdio.h>
#include <strings.h>

typedef struct {
  const dio_store *store;
  dio_record *record;
  dio_findings *problems;
} parser;

static bool complain(const parser *p, const dio_path *path, const char *format,
                     const char *detail) {
  char message[256];
  int length = snprintf(message, sizeof message, "\"%.64s\" ", dio_bytes(path->step));
  (void)snprintf(message + length, sizeof message - (size_t)length, format, detail);
  return dio_findings_say(p->problems, "record", 0, path, message);
}

static bool check_depth(const parser *p, dio_value bag, const dio_path *path) {
  for (size_t i = 0; dio_depth(bag) > DIO_MAX_VALUE_DEPTH + 1 && i < dio_count(bag); i++)
    if (dio_depth(dio_members(bag)[i].value) > DIO_MAX_VALUE_DEPTH)
      return complain(p, &(dio_path){path, dio_members(bag)[i].key}, "%s",
                      "is nested more than 128 deep");
  return true;
}

/* Keeps a key that the core does not know, unless it is one of `known` in the wrong case. */
static bool keep_other(const parser *p, const dio_value *keys, size_t count, dio_value value,
                       const char *const *known, const dio_path *path) {
  dio_value key = keys[count - 1];
  for (; *known; known++)
    if (strcasecmp(dio_bytes(key), *known) == 0 && strcmp(dio_bytes(key), *known) != 0)
      return complain(p, path, "must be spelled \"%s\"", *known);
  return dio_object_put_path(&p->record->field[DIO_EXTRA], keys, count, dio_retain(value));
}

static bool parse_transform(const parser *p, dio_value transform, const dio_path *path) {
  static const char *const known[] = {"position", "rotation", "scale", NULL};
  for (size_t i = 0; i < dio_count(transform); i++) {
    dio_member part = dio_members(transform)[i];
    dio_path into = {path, part.key};
    dio_field field = DIO_POSITION;
    while (field <= DIO_SCALE && p->store->key[field] != part.key)
      field++;
    if (field > DIO_SCALE) {
      if (!keep_other(p, (dio_value[]){path->step, part.key}, 2, part.value, known, &into))
        return false;
    } else if (!dio_equal(part.value, p->record->field[field])) {
      const char *problem = dio_transform_problem(field, part.value);
      if (!problem)
        dio_assign(&p->record->field[field], dio_retain(part.value));
      else if (!complain(p, &into, "%s", problem))
        return false;
    }
  }
  return true;
}

static bool parse_member(const parser *p, dio_member member, const dio_path *path) {
  static const char *const known[] = {"id",         "name",       "parent", "transform",
                                      "components", "attributes", "prefab", "overrides",
                                      "unique",     NULL};
  const dio_value *key = p->store->key;
  dio_field field = member.key == key[DIO_KEY_ID]           ? DIO_ID
                    : member.key == key[DIO_KEY_NAME]       ? DIO_NAME
                    : member.key == key[DIO_KEY_PARENT]     ? DIO_PARENT
                    : member.key == key[DIO_KEY_TRANSFORM]  ? DIO_POSITION
                    : member.key == key[DIO_KEY_COMPONENTS] ? DIO_COMPONENTS
                    : member.key == key[DIO_KEY_ATTRIBUTES] ? DIO_ATTRIBUTES
                                                            : DIO_EXTRA;
  if (field == DIO_EXTRA)
    return keep_other(p, &member.key, 1, member.value, known, path);
  if (member.value == DIO_NULL)
    return true;
  if (field <= DIO_PARENT && !dio_is_string(member.value))
    return complain(p, path, "must be a string, not %s", dio_kind_name(member.value));
  if (field > DIO_PARENT && !dio_is_object(member.value))
    return complain(p, path, "must be an object, not %s", dio_kind_name(member.value));
  if (field == DIO_POSITION)
    return parse_transform(p, member.value, path);
  p->record->field[field] = dio_retain(member.value);
  return field <= DIO_PARENT || check_depth(p, member.value, path);
}

bool dio_record_parse(const dio_store *store, dio_value object, dio_record *record,
                      const dio_path *path, dio_findings *problems) {
  *record = (dio_record){0};
  for (int i = 0; i < 3; i++)
    record->field[DIO_POSITION + i] = dio_retain(store->identity[i]);
  parser p = {store, record, problems};
  bool done = dio_is_object(object) ||
              dio_findings_say(problems, "record", 0, path, "an entity record must be an object");
  for (size_t i = 0; done && dio_is_object(object) && i < dio_count(object); i++)
    done = parse_member(&p, dio_members(object)[i], &(dio_path){path, dio_members(object)[i].key});
  if (!done)
    dio_record_release(record);
  return done;
}

dio_value dio_record_object(const dio_store *store, const dio_record *record) {
  dio_value object = dio_retain(record->field[DIO_EXTRA]);
  for (dio_field field = DIO_ID; field < DIO_EXTRA; field++) {
    dio_value value = record->field[field],
              keys[] = {store->key[DIO_KEY_TRANSFORM], store->key[field]};
    if (!value || (field >= DIO_COMPONENTS && dio_count(value) == 0))
      continue;
    bool placed = field >= DIO_POSITION && field <= DIO_SCALE;
    if (!dio_object_put_path(&object, keys + !placed, 1 + placed, dio_retain(value))) {
      dio_release(object);
      return DIO_NONE;
    }
  }
  return object;
}
