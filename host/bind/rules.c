/* "@native::rules": compiled rules, and checks of values and worlds against them. */
#include "bind/convert.h"
#include "bind/handle.h"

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
  lua_Integer skipped = luaL_optinteger(L, 3, 0);
  dio_findings findings = {0};
  dio_path path = {NULL, binding->store.key[DIO_KEY_COMPONENTS]};
  bool done = true;
  for (dio_slot slot = 1; done && slot < world->slots; slot++) {
    dio_value components = dio_field_of(world, slot, DIO_COMPONENTS);
    if (components && !(dio_node_at(world, slot)->flags & skipped))
      done = dio_rule_apply(&(dio_rule_check){&binding->store, &findings, slot}, rule, components,
                            DIO_NONE, &path);
  }
  return finish_check(L, done, &findings, world);
}

static int l_close(lua_State *L) {
  dio_rule **rule = dio_test(L, dio_bound(L), 1, DIO_LUA_RULE);
  if (rule) {
    dio_rule_free(*rule);
    *rule = NULL;
  }
  return 0;
}

int dio_open_rules(lua_State *L) {
  static const luaL_Reg methods[] = {{"check", l_check},
                                     {"checkComponents", l_check_components},
                                     {"close", l_close},
                                     {NULL, NULL}};
  dio_push_object(L, dio_binding_of(L), DIO_LUA_RULE);
  dio_define_class(L, "rule", NULL, methods);
  lua_newtable(L);
  dio_register(L, (luaL_Reg[]){{"compile", l_compile}, {NULL, NULL}});
  return 1;
}
