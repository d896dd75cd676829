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
    [DIO_RULE_QUAT] = "a quaternion of 4 numbers, not all 0",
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

/* 5.0 counts: Lua's division gives such floats, and many JSON tools write them. */
static bool is_whole(dio_value value) {
  if (dio_kind_of(value) != DIO_KIND_FLOAT)
    return dio_kind_of(value) == DIO_KIND_INTEGER;
  double number = dio_as_double(value);
  return number >= -0x1p63 && number < 0x1p63 && number == (double)(int64_t)number;
}

static inline bool has_type(const dio_store *store, const dio_rule *rule, dio_value value) {
  switch (rule->type) {
  case DIO_RULE_BOOLEAN:
    return value == DIO_TRUE || value == DIO_FALSE;
  case DIO_RULE_INTEGER:
    return is_whole(value);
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
    return dio_is_object(value) && !(dio_holds_marks(value) && dio_referenced_id(store, value));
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

static void say_value(message *m, const dio_store *store, dio_value value) {
  char text[DIO_NUMBER_ROOM + 64];
  if (dio_is_number(value))
    *dio_number_print(text, value) = '\0';
  else if (dio_is_string(value) && dio_count(value) < sizeof text - 2)
    (void)snprintf(text, sizeof text, "\"%s\"", dio_bytes(value));
  else if (dio_is_list(value))
    (void)snprintf(text, sizeof text, "a list of %zu", dio_count(value));
  else if (dio_referenced_id(store, value))
    (void)snprintf(text, sizeof text, "an entity");
  else if (value == DIO_TRUE || value == DIO_FALSE)
    (void)snprintf(text, sizeof text, "%s", value == DIO_TRUE ? "true" : "false");
  else
    (void)snprintf(text, sizeof text, "%s", dio_kind_name(value));
  say(m, text);
}

enum { MOST_CHOICES_SHOWN = 200 }; /* in bytes, which leaves room for the value */

static void say_choices(message *m, const dio_store *store, dio_value choices) {
  for (size_t i = 0; i < dio_count(choices); i++) {
    say(m, i ? ", " : " ");
    if (strlen(m->text) > MOST_CHOICES_SHOWN) {
      say(m, "...");
      return;
    }
    say_value(m, store, dio_items(choices)[i]);
  }
}

static bool breach(const dio_rule_check *check, const dio_path *path, const char *expected,
                   dio_value bound, const dio_rule *rule, dio_value value) {
  message m = {"must be "};
  say(&m, expected);
  if (bound)
    say_value(&m, check->store, bound);
  say_choices(&m, check->store, rule->choices);
  say(&m, ", not ");
  say_value(&m, check->store, value);
  return dio_findings_say(check->findings, "invalid", check->subject, path, m.text);
}

static bool unknown_field(const dio_rule_check *check, const dio_rule *rule, const dio_path *path) {
  dio_guess guess = {.typed = dio_bytes(path->step)};
  for (size_t i = 0; i < rule->field_count; i++)
    if (!rule->fields[i].rule->refusal)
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

static bool check_missing(const dio_rule_check *check, const dio_rule *rule, dio_value object,
                          dio_value previous, const dio_path *path) {
  for (size_t i = 0; i < rule->field_count; i++) {
    dio_value key = rule->fields[i].key;
    bool missing = rule->fields[i].rule->required && !dio_object_get(object, key);
    bool was_missing = dio_is_object(previous) && !dio_object_get(previous, key);
    if (missing && !was_missing &&
        !dio_findings_say(check->findings, "invalid", check->subject, &(dio_path){path, key},
                          "is missing, and has no default"))
      return false;
  }
  return true;
}

/* Keys that start with punctuation are for the saver's policy to judge. */
static bool is_stray(const dio_rule *rule, dio_value key) {
  return rule->type == DIO_RULE_OBJECT && !rule->open && !dio_cell_of(key)->marked;
}

static inline bool apply(const dio_rule_check *check, const dio_rule *rule, dio_value value,
                         dio_value previous, const dio_path *path);

static bool check_members(const dio_rule_check *check, const dio_rule *rule, dio_value object,
                          dio_value previous, const dio_path *path) {
  if (dio_holds_marks(object) && dio_is_reference(check->store, object))
    return true; /* a shared value may stand for any object */
  size_t required = 0;
  for (size_t i = 0; i < dio_count(object); i++) {
    dio_member member = dio_members(object)[i];
    dio_value before = previous ? dio_object_get(previous, member.key) : DIO_NONE;
    const dio_rule *inner = dio_rule_inner(rule, member.key);
    dio_path into = {path, member.key};
    bool done = true;
    if (inner) {
      required += inner->required;
      done = apply(check, inner, member.value, before, &into);
    } else if (is_stray(rule, member.key) && !dio_equal(before, member.value)) {
      done = unknown_field(check, rule, &into);
    }
    if (!done)
      return false;
  }
  return required >= rule->required_count || check_missing(check, rule, object, previous, path);
}

/* The item of `previous` that `item`, at `position` now, stands for. One that breaks its rule is
 * followed when its neighbours come and go. */
static dio_value earlier_item(const dio_rule_check *check, const dio_rule *rule, dio_value previous,
                              size_t position, dio_value item) {
  if (!dio_is_list(previous))
    return DIO_NONE;
  dio_value in_place = position < dio_count(previous) ? dio_items(previous)[position] : DIO_NONE;
  dio_findings breaches = {0};
  (void)dio_rule_apply(&(dio_rule_check){check->store, &breaches, 0}, rule, item, in_place, NULL);
  bool fine = breaches.count == 0;
  dio_findings_free(&breaches);
  for (size_t i = 0; !fine && i < dio_count(previous); i++)
    if (dio_equal(dio_items(previous)[i], item))
      return item;
  return in_place;
}

static bool check_items(const dio_rule_check *check, const dio_rule *rule, dio_value list,
                        dio_value previous, const dio_path *path) {
  for (size_t i = 0; i < dio_count(list); i++) {
    dio_path into = dio_path_into(path, DIO_NONE, i);
    dio_value item = dio_items(list)[i];
    if (!apply(check, rule, item, earlier_item(check, rule, previous, i, item), &into))
      return false;
  }
  return true;
}

static inline bool apply(const dio_rule_check *check, const dio_rule *rule, dio_value value,
                         dio_value previous, const dio_path *path) {
  if ((previous && dio_equal(value, previous)) || (value == DIO_NULL && rule->nullable))
    return true;
  if (rule->refusal)
    return dio_findings_add(check->findings, "unknown", check->subject, path, rule->refusal);
  if (!has_type(check->store, rule, value)) {
    const char *expected = rule->expected ? dio_bytes(rule->expected) : expectations[rule->type];
    return breach(check, path, expected, DIO_NONE, rule, value);
  }
  if (rule->min && is_less(value, rule->min))
    return breach(check, path, "at least ", rule->min, rule, value);
  if (rule->max && is_less(rule->max, value))
    return breach(check, path, "at most ", rule->max, rule, value);
  if (rule->type == DIO_RULE_MAP || rule->type == DIO_RULE_OBJECT)
    return check_members(check, rule, value, previous, path);
  return rule->type != DIO_RULE_LIST || !rule->item ||
         check_items(check, rule->item, value, previous, path);
}

bool dio_rule_apply(const dio_rule_check *check, const dio_rule *rule, dio_value value,
                    dio_value previous, const dio_path *path) {
  return apply(check, rule, value, previous, path);
}
