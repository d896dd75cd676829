#include "core/rule.h"

static const char *const type_names[] = {"any",   "boolean", "integer", "number", "string",
                                         "enum",  "vec3",    "quat",    "color",  "entity",
                                         "asset", "list",    "map",     "object"};

static dio_value setting(const dio_store *store, dio_value description, const char *name) {
  return dio_object_get(description, dio_key_find(store, name, strlen(name)));
}

static bool make_room(dio_rule *rule, size_t field_count) {
  size_t size = 4;
  while (size < field_count * 4)
    size *= 2;
  rule->fields = calloc(field_count + size, sizeof *rule->fields);
  if (!rule->fields)
    return false;
  rule->table = rule->fields + field_count;
  rule->table_mask = size - 1;
  return true;
}

static bool strips_anything(const dio_rule *rule) {
  return rule->runtime_only || rule->holds_runtime_only;
}

void dio_rule_add_field(dio_rule *rule, dio_value key, dio_rule *inner) {
  dio_rule_field field = {dio_retain(key), inner};
  inner->references++;
  rule->fields[rule->field_count++] = *dio_rule_entry(rule, key) = field;
  rule->required_count += inner->required;
  rule->holds_runtime_only |= strips_anything(inner);
}

static bool compile_contents(dio_store *store, dio_rule *rule, dio_value description,
                             dio_error *error) {
  dio_value item = setting(store, description, "of");
  dio_value fields = setting(store, description, "fields");
  if (item) {
    rule->item = dio_rule_compile(store, item, error);
    rule->holds_runtime_only = rule->item && strips_anything(rule->item);
    return rule->item != NULL;
  }
  if (!dio_is_object(fields))
    return true;
  if (!make_room(rule, dio_count(fields)))
    return dio_out_of_memory(error);
  for (size_t i = 0; i < dio_count(fields); i++) {
    dio_rule *inner = dio_rule_compile(store, dio_members(fields)[i].value, error);
    if (!inner)
      return false;
    dio_rule_add_field(rule, dio_members(fields)[i].key, inner);
    dio_rule_release(inner);
  }
  return true;
}

static dio_value kept_if(bool (*suits)(dio_value), dio_value value) {
  return suits(value) ? dio_retain(value) : DIO_NONE;
}

dio_rule *dio_rule_compile(dio_store *store, dio_value description, dio_error *error) {
  dio_value name = setting(store, description, "type");
  unsigned type = 0;
  while (type <= DIO_RULE_OBJECT &&
         !(dio_is_string(name) && strcmp(dio_bytes(name), type_names[type]) == 0))
    type++;
  dio_rule *rule = type <= DIO_RULE_OBJECT ? malloc(sizeof *rule) : NULL;
  if (!rule) {
    dio_error_set(error, type <= DIO_RULE_OBJECT ? "out of memory" : "a rule needs a known type");
    return NULL;
  }
  bool numeric = type == DIO_RULE_INTEGER || type == DIO_RULE_NUMBER;
  *rule = (dio_rule){
      .type = type,
      .required = setting(store, description, "required") == DIO_TRUE,
      .nullable = setting(store, description, "nullable") == DIO_TRUE,
      .open = setting(store, description, "open") == DIO_TRUE,
      .runtime_only = setting(store, description, "runtimeOnly") == DIO_TRUE,
      .min = numeric ? kept_if(dio_is_number, setting(store, description, "min")) : DIO_NONE,
      .max = numeric ? kept_if(dio_is_number, setting(store, description, "max")) : DIO_NONE,
      .choices = kept_if(dio_is_list, setting(store, description, "values")),
      .characters = kept_if(dio_is_string, setting(store, description, "characters")),
      .first_characters = kept_if(dio_is_string, setting(store, description, "firstCharacters")),
      .expected = kept_if(dio_is_string, setting(store, description, "expected")),
      .refusal = kept_if(dio_is_string, setting(store, description, "refusal")),
      .references = 1,
  };
  if (compile_contents(store, rule, description, error))
    return rule;
  dio_rule_release(rule);
  return NULL;
}

dio_rule *dio_rule_open_object(size_t field_count) {
  dio_rule *rule = malloc(sizeof *rule);
  if (!rule)
    return NULL;
  *rule = (dio_rule){.type = DIO_RULE_OBJECT, .open = true, .references = 1};
  if (make_room(rule, field_count))
    return rule;
  free(rule);
  return NULL;
}

void dio_rule_release(dio_rule *rule) {
  if (!rule || --rule->references > 0)
    return;
  for (size_t i = 0; i < rule->field_count; i++) {
    dio_release(rule->fields[i].key);
    dio_rule_release(rule->fields[i].rule);
  }
  dio_value held[] = {rule->min,      rule->max,     rule->choices,         rule->characters,
                      rule->expected, rule->refusal, rule->first_characters};
  for (size_t i = 0; i < sizeof held / sizeof *held; i++)
    dio_release(held[i]);
  dio_rule_release(rule->item);
  free(rule->fields);
  free(rule);
}
