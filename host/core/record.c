#include "core/record.h"

#include "core/bounds.h"
#include "core/transform.h"

#include <stdio.h>
#include <strings.h>

typedef struct {
  dio_store *store;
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

static bool is_named(dio_value key, const char *name) {
  return dio_string_is(key, name, strlen(name));
}

static bool is_named_in_any_case(dio_value key, const char *name) {
  return dio_count(key) == strlen(name) && strcasecmp(dio_bytes(key), name) == 0;
}

/* The limit is for an author's values, which stand inside `wrappers` levels of the format's own. */
static bool check_depth(const parser *p, dio_value value, unsigned wrappers, const dio_path *path) {
  if (dio_depth(value) <= DIO_MAX_VALUE_DEPTH + wrappers)
    return true;
  if (wrappers == 0 || !dio_is_object(value))
    return complain(p, path, "%s", "is nested more than 128 deep");
  for (size_t i = 0; i < dio_count(value); i++) {
    dio_member member = dio_members(value)[i];
    bool mirrors_override = wrappers == 2 && is_named(member.key, "removed");
    if (!check_depth(p, member.value, wrappers - !mirrors_override, &(dio_path){path, member.key}))
      return false;
  }
  return true;
}

static bool set_aside(const parser *p, dio_member member) {
  dio_value keys[] = {dio_key(p->store, "setAside", strlen("setAside")), member.key};
  bool done = keys[0] &&
              dio_object_put_path(&p->record->field[DIO_NOTES], keys, 2, dio_retain(member.value));
  dio_release(keys[0]);
  return done;
}

/* Keeps a key that the core does not know, unless it is one of `known` in the wrong case. */
static bool keep_other(const parser *p, const dio_value *keys, size_t count, dio_value value,
                       const char *const *known, const dio_path *path) {
  dio_value key = keys[count - 1];
  for (; *known; known++)
    if (is_named_in_any_case(key, *known) && !is_named(key, *known))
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
      if (!keep_other(p, (dio_value[]){path->step, part.key}, 2, part.value, known, &into) ||
          !check_depth(p, part.value, 0, &into))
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
    return keep_other(p, &member.key, 1, member.value, known, path) &&
           check_depth(p, member.value, is_named(member.key, "overrides") ? 3 : 0, path);
  bool is_empty_bag =
      field >= DIO_COMPONENTS && dio_is_object(member.value) && dio_count(member.value) == 0;
  if (member.value == DIO_NULL || is_empty_bag)
    return field == DIO_ID || field == DIO_POSITION || set_aside(p, member);
  if (field <= DIO_PARENT && !dio_is_string(member.value))
    return complain(p, path, "must be a string, not %s", dio_kind_name(member.value));
  if (field > DIO_PARENT && !dio_is_object(member.value))
    return complain(p, path, "must be an object, not %s", dio_kind_name(member.value));
  if (field == DIO_POSITION)
    return parse_transform(p, member.value, path);
  p->record->field[field] = dio_retain(member.value);
  return check_depth(p, member.value, 1, path);
}

bool dio_record_parse(dio_store *store, dio_value object, dio_record *record, const dio_path *path,
                      dio_findings *problems) {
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

bool dio_header_check(dio_store *store, dio_value header, dio_findings *problems) {
  parser p = {store, NULL, problems};
  for (size_t i = 0; dio_is_object(header) && i < dio_count(header); i++) {
    dio_member member = dio_members(header)[i];
    bool is_record = is_named(member.key, "player") || is_named(member.key, "camera");
    bool is_bag = is_named(member.key, "resources") || is_named(member.key, "lighting");
    if (!is_record && !check_depth(&p, member.value, is_bag, &(dio_path){NULL, member.key}))
      return false;
  }
  return true;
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
