#include "core/rule.h"

static const char *const type_names[] = {"any",   "boolean", "integer", "number", "string",
                                         "enum",  "vec3",    "quat",    "color",  "entity",
                                         "asset", "list",    "map",     "object"};

static dio_value setting(const dio_store *store, dio_value description, const char *name) {
  return dio_object_get(description, dio_key_find(store, name, strlen(name)));
}

static bool compile_inner(dio_store *store, dio_rule *outer, dio_rule **inner,
                          dio_value description, dio_error *error) {
  *inner = dio_rule_compile(store, description, error);
  if (*inner)
    outer->holds_runtime_only |= (*inner)->runtime_only || (*inner)->holds_runtime_only;
  return *inner != NULL;
}

static bool compile_contents(dio_store *store, dio_rule *rule, dio_value description,
                             dio_error *error) {
  dio_value item = setting(store, description, "of"),
            fields = setting(store, description, "fields");
  if (item && !compile_inner(store, rule, &rule->item, item, error))
    return false;
  if (!dio_is_object(fields))
    return true;
  rule->fields = calloc(dio_count(fields) + 1, sizeof *rule->fields);
  if (!rule->fields)
    return dio_out_of_memory(error);
  for (size_t i = 0; i < dio_count(fields); i++) {
    dio_member field = dio_members(fields)[i];
    rule->fields[rule->field_count++].key = dio_retain(field.key);
    if (!compile_inner(store, rule, &rule->fields[i].rule, field.value, error))
      return false;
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
  *rule = (dio_rule){
      .type = type,
      .required = setting(store, description, "required") == DIO_TRUE,
      .nullable = setting(store, description, "nullable") == DIO_TRUE,
      .open = setting(store, description, "open") == DIO_TRUE,
      .runtime_only = setting(store, description, "runtimeOnly") == DIO_TRUE,
      .min = kept_if(dio_is_number, setting(store, description, "min")),
      .max = kept_if(dio_is_number, setting(store, description, "max")),
      .choices = kept_if(dio_is_list, setting(store, description, "values")),
      .characters = kept_if(dio_is_string, setting(store, description, "characters")),
      .first_characters = kept_if(dio_is_string, setting(store, description, "firstCharacters")),
      .expected = kept_if(dio_is_string, setting(store, description, "expected")),
  };
  if (compile_contents(store, rule, description, error))
    return rule;
  dio_rule_free(rule);
  return NULL;
}

void dio_rule_free(dio_rule *rule) {
  if (!rule)
    return;
  for (size_t i = 0; i < rule->field_count; i++) {
    dio_release(rule->fields[i].key);
    dio_rule_free(rule->fields[i].rule);
  }
  dio_value held[] = {rule->min,        rule->max,      rule->choices,
                      rule->characters, rule->expected, rule->first_characters};
  for (size_t i = 0; i < sizeof held / sizeof *held; i++)
    dio_release(held[i]);
  dio_rule_free(rule->item);
  free(rule->fields);
  free(rule);
}

const dio_rule *dio_rule_inner(const dio_rule *rule, dio_value key) {
  for (size_t i = 0; rule && i < rule->field_count; i++)
    if (rule->fields[i].key == key)
      return rule->fields[i].rule;
  return rule ? rule->item : NULL;
}
