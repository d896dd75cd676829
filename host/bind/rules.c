/* "@native::rules": compiled rules, and checks of values and worlds against them. */
#include "bind/convert.h"
#include "bind/handle.h"
#include "core/bounds.h"

const dio_rule *dio_opt_rule(lua_State *L, const dio_binding *binding, int index) {
  if (lua_isnoneornil(L, index))
    return NULL;
  dio_rule **rule = dio_test(L, binding, index, DIO_LUA_RULE);
  luaL_argcheck(L, rule && *rule, index, "a rule expected");
  return *rule;
}

static const dio_rule *check_rule(lua_State *L) {
  const dio_rule *rule = dio_opt_rule(L, dio_bound(L), 1);
  luaL_argcheck(L, rule, 1, "a rule expected");
  return rule;
}

static int l_compile(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_value description = dio_check_value(L, binding, 1);
  dio_rule **rule = dio_push_new(L, binding, DIO_LUA_RULE, sizeof(dio_rule *), 0);
  dio_error error;
  *rule = dio_rule_compile(&binding->store, description, &error);
  if (!*rule)
    dio_raise(L, "%s", error.message);
  return 1;
}

static int l_combine(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
    count++;
  dio_rule **whole = dio_push_new(L, binding, DIO_LUA_RULE, sizeof(dio_rule *), 0);
  *whole = dio_rule_open_object(count);
  if (!*whole)
    dio_raise(L, "out of memory");
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    dio_rule **part = dio_test(L, binding, -1, DIO_LUA_RULE);
    luaL_argcheck(L, part && *part, 1, "rules by name expected");
    dio_value key = dio_check_key(L, binding, -2, "a component's type");
    dio_rule_add_field(*whole, key, *part);
    dio_release(key);
  }
  return 1;
}

static int l_copy(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_hint hint = {DIO_NONE, check_rule(L)};
  dio_error error;
  dio_converter converter = {.L = L, .binding = binding, .max_depth = DIO_MAX_VALUE_DEPTH};
  dio_value value = dio_convert(&converter, 2, hint, NULL, &error);
  if (!value)
    dio_raise(L, "%s", error.message);
  dio_push_value(L, binding, dio_hold(L, binding, value), NULL);
  return 1;
}

static int finish_check(lua_State *L, bool done, dio_findings *findings, dio_world *world) {
  dio_push_findings(L, dio_bound(L), findings, world);
  if (!done)
    dio_raise(L, "out of memory");
  return 1;
}

static int l_check(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  const dio_rule *rule = check_rule(L);
  dio_value value = dio_check_value(L, binding, 2);
  dio_findings findings = {0};
  dio_rule_check check = {&binding->store, &findings, 0};
  return finish_check(L, dio_rule_apply(&check, rule, value, DIO_NONE, NULL), &findings, NULL);
}

static int l_check_components(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  const dio_rule *rule = check_rule(L);
  dio_world *world = dio_check_world(L, binding, 2);
  dio_findings findings = {0};
  dio_path path = {NULL, binding->store.key[DIO_KEY_COMPONENTS]};
  bool done = true;
  for (dio_slot slot = 1; done && slot < world->slots; slot++) {
    dio_value components = dio_field_of(world, slot, DIO_COMPONENTS);
    if (components)
      done = dio_rule_apply(&(dio_rule_check){&binding->store, &findings, slot}, rule, components,
                            DIO_NONE, &path);
  }
  return finish_check(L, done, &findings, world);
}

static int l_close(lua_State *L) {
  dio_rule **rule = dio_test(L, dio_bound(L), 1, DIO_LUA_RULE);
  if (rule) {
    dio_rule_release(*rule);
    *rule = NULL;
  }
  return 0;
}

int dio_open_rules(lua_State *L) {
  static const luaL_Reg methods[] = {{"check", l_check},
                                     {"checkComponents", l_check_components},
                                     {"copy", l_copy},
                                     {"close", l_close},
                                     {NULL, NULL}};
  dio_push_object(L, dio_binding_of(L), DIO_LUA_RULE);
  dio_define_class(L, "rule", NULL, methods);
  lua_newtable(L);
  dio_register(L, (luaL_Reg[]){{"compile", l_compile}, {"combine", l_combine}, {NULL, NULL}});
  return 1;
}
