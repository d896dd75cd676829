#include "core/rule.h"

#include "core/number.h"
#include "core/spelling.h"
#include "core/transform.h"

#include <stdio.h>

static const char *const expectations[] = {
    [DIO_RULE_ANY] = "anything",
    [DIO_RULE_BOOLEAN] = "true or false",
    [DIO_RULE_INTEGER] = "an integer",
    [DIO_RULE_NUMBER] = "a number",
    [DIO_RULE_STRING] = "a string",
    [DIO_RULE_ENUM] = "one of",
    [DIO_RULE_VEC3] = "a list of 3 numbers",
    [DIO_RULE_QUAT] = "a quaternion of 4 numbers",
    [DIO_RULE_COLOR] = "a colour of 3 or 4 numbers",
    [DIO_RULE_ENTITY] = "an entity",
    [DIO_RULE_ASSET] = "an asset reference",
    [DIO_RULE_LIST] = "a list",
    [DIO_RULE_MAP] = "an object",
    [DIO_RULE_OBJECT] = "an object",
};

static bool are_numbers(dio_value list, size_t fewest, size_t most) {
  bool fits = dio_is_list(list) && dio_count(list) >= fewest && dio_count(list) <= most;
  for (size_t i = 0; fits && i < dio_count(list); i++)
    fits = dio_is_number(dio_items(list)[i]);
  return fits;
}

static bool is_choice(const dio_rule *rule, dio_value value) {
  for (size_t i = 0; i < dio_count(rule->choices); i++)
    if (dio_equal(dio_items(rule->choices)[i], value))
      return true;
  return false;
}

static bool is_spelled_with(const dio_rule *rule, dio_value string) {
  const char *text = dio_bytes(string);
  return (!rule->characters || strspn(text, dio_bytes(rule->characters)) == dio_count(string)) &&
         (!rule->first_characters || (*text && strchr(dio_bytes(rule->first_characters), *text)));
}

static bool has_type(const dio_store *store, const dio_rule *rule, dio_value value) {
  switch (rule->type) {
  case DIO_RULE_BOOLEAN:
    return value == DIO_TRUE || value == DIO_FALSE;
  case DIO_RULE_INTEGER:
    return dio_kind_of(value) == DIO_KIND_INTEGER;
  case DIO_RULE_NUMBER:
    return dio_is_number(value);
  case DIO_RULE_STRING:
    return dio_is_string(value) && is_spelled_with(rule, value);
  case DIO_RULE_ENUM:
    return is_choice(rule, value);
  case DIO_RULE_VEC3:
    return are_numbers(value, 3, 3);
  case DIO_RULE_QUAT:
    return are_numbers(value, 4, 4) && !dio_transform_problem(DIO_ROTATION, value);
  case DIO_RULE_COLOR:
    return are_numbers(value, 3, 4);
  case DIO_RULE_ENTITY: /* a reference to an entity that is not saved becomes null */
    return value == DIO_NULL || dio_referenced_id(store, value);
  case DIO_RULE_ASSET:
    return dio_is_reference(store, value) && !dio_referenced_id(store, value);
  case DIO_RULE_LIST:
    return dio_is_list(value);
  case DIO_RULE_MAP:
  case DIO_RULE_OBJECT:
    return dio_is_object(value);
  default:
    return true;
  }
}

typedef struct {
  char text[400];
} message;

static void say(message *m, const char *text) {
  size_t used = strlen(m->text);
  (void)snprintf(m->text + used, sizeof m->text - used, "%s", text);
}

static void say_value(message *m, dio_value value) {
  char text[DIO_NUMBER_ROOM];
  if (dio_is_number(value))
    *dio_number_print(text, value) = '\0';
  else if (dio_is_string(value) && dio_count(value) < sizeof text - 2)
    (void)snprintf(text, sizeof text, "\"%s\"", dio_bytes(value));
  else if (dio_is_list(value))
    (void)snprintf(text, sizeof text, "a list of %zu", dio_count(value));
  else
    (void)snprintf(text, sizeof text, "%s", dio_kind_name(value));
  say(m, text);
}

static bool breach(const dio_rule_check *check, const dio_path *path, const char *expected,
                   dio_value bound, const dio_rule *rule, dio_value value) {
  message m = {"must be "};
  say(&m, expected);
  if (bound)
    say_value(&m, bound);
  for (size_t i = 0; rule->type == DIO_RULE_ENUM && i < dio_count(rule->choices); i++) {
    say(&m, i ? ", " : " ");
    say_value(&m, dio_items(rule->choices)[i]);
  }
  say(&m, ", not ");
  say_value(&m, value);
  return dio_findings_say(check->findings, "invalid", check->subject, path, m.text);
}

static bool unknown_field(const dio_rule_check *check, const dio_rule *rule, const dio_path *path) {
  dio_guess guess = {.typed = dio_bytes(path->step)};
  for (size_t i = 0; i < rule->field_count; i++)
    dio_guess_offer(&guess, dio_bytes(rule->fields[i].key));
  message m = {"is not in the definition"};
  if (guess.best) {
    say(&m, "; did you mean \"");
    say(&m, guess.best);
    say(&m, "\"?");
  }
  return dio_findings_say(check->findings, "unknown", check->subject, path, m.text);
}

static bool is_less(dio_value a, dio_value b) {
  if (dio_kind_of(a) == DIO_KIND_INTEGER && dio_kind_of(b) == DIO_KIND_INTEGER)
    return dio_as_integer(a) < dio_as_integer(b);
  return dio_as_double(a) < dio_as_double(b);
}

static bool check_members(const dio_rule_check *check, const dio_rule *rule, dio_value object,
                          dio_value previous, const dio_path *path) {
  for (size_t i = 0; i < dio_count(object); i++) {
    dio_member member = dio_members(object)[i];
    dio_value before = dio_object_get(previous, member.key);
    const dio_rule *inner = dio_rule_inner(rule, member.key);
    dio_path into = {path, member.key};
    /* Keys that start with punctuation are for the saver's policy to judge. */
    bool stray =
        !inner && rule->type == DIO_RULE_OBJECT && !rule->open && !dio_cell_of(member.key)->marked;
    if (inner ? !dio_rule_apply(check, inner, member.value, before, &into)
              : stray && !dio_equal(before, member.value) && !unknown_field(check, rule, &into))
      return false;
  }
  for (size_t i = 0; i < rule->field_count; i++) {
    dio_value key = rule->fields[i].key;
    if (rule->fields[i].rule->required && !dio_object_get(object, key) &&
        (!dio_is_object(previous) || dio_object_get(previous, key)) &&
        !dio_findings_say(check->findings, "invalid", check->subject, &(dio_path){path, key},
                          "is missing, and has no default"))
      return false;
  }
  return true;
}

bool dio_rule_apply(const dio_rule_check *check, const dio_rule *rule, dio_value value,
                    dio_value previous, const dio_path *path) {
  if ((previous && dio_equal(value, previous)) || (value == DIO_NULL && rule->nullable))
    return true;
  if (!has_type(check->store, rule, value)) {
    const char *expected = rule->expected ? dio_bytes(rule->expected) : expectations[rule->type];
    return breach(check, path, expected, DIO_NONE, rule, value);
  }
  if (rule->min && dio_is_number(value) && is_less(value, rule->min))
    return breach(check, path, "at least ", rule->min, rule, value);
  if (rule->max && dio_is_number(value) && is_less(rule->max, value))
    return breach(check, path, "at most ", rule->max, rule, value);
  if (rule->type == DIO_RULE_MAP ||
      rule->type == DIO_RULE_OBJECT) /* a shared value may stand for either */
    return (dio_is_reference(check->store, value) && !dio_referenced_id(check->store, value)) ||
           check_members(check, rule, value, previous, path);
  for (size_t i = 0; rule->type == DIO_RULE_LIST && rule->item && i < dio_count(value); i++) {
    dio_path into = dio_path_into(path, DIO_NONE, i);
    dio_value before =
        dio_is_list(previous) && i < dio_count(previous) ? dio_items(previous)[i] : DIO_NONE;
    if (!dio_rule_apply(check, rule->item, dio_items(value)[i], before, &into))
      return false;
  }
  return true;
}
