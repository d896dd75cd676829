/* "@native::builder": hands a policy to the record builder, and writes scenes with it. */
#include "bind/entity.h"
#include "bind/files.h"
#include "core/scene_write.h"
#include "core/unexpanded.h"

#define BUILDER_CLASS "diorama.builder"

enum { POLICY = 2 };

static dio_builder *self(lua_State *L) {
  dio_builder *builder = luaL_checkudata(L, 1, BUILDER_CLASS);
  luaL_argcheck(L, builder->world && builder->world->store, 1, "this builder is closed");
  return builder;
}

static dio_value policy_value(lua_State *L, const char *name) {
  lua_getfield(L, POLICY, name);
  dio_value value = dio_check_value(L, dio_bound(L), -1);
  lua_pop(L, 1);
  return value;
}

static uint8_t policy_flags(lua_State *L, const char *name) {
  dio_value flags = policy_value(L, name);
  return dio_kind_of(flags) == DIO_KIND_INTEGER ? (uint8_t)dio_as_integer(flags) : 0;
}

static int l_new(lua_State *L) {
  dio_world *world = dio_check_world(L, dio_bound(L), 1);
  luaL_checktype(L, POLICY, LUA_TTABLE);
  dio_builder *builder = lua_newuserdatauv(L, sizeof *builder, 2);
  *builder = (dio_builder){.world = world};
  luaL_setmetatable(L, BUILDER_CLASS);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  dio_policy *policy = &builder->policy;
  lua_getfield(L, POLICY, "components");
  policy->components = dio_opt_rule(L, dio_bound(L), -1);
  lua_setiuservalue(L, -2, 2);
  policy->omit_subtree = policy_flags(L, "omitSubtree");
  policy->omit_entity = policy_flags(L, "omitEntity");
  policy->omit_content = policy_flags(L, "omitContent");
  policy->drop_references = policy_value(L, "dropReferences") == DIO_TRUE;
  policy->keep_generator = policy_value(L, "keepGenerator") == DIO_TRUE;
  policy->itemize = policy_value(L, "itemize") == DIO_TRUE;
  policy->kept_ids = dio_retain(policy_value(L, "keptIds"));
  policy->content_by_id = dio_retain(policy_value(L, "contentById"));
  dio_value prefix = policy_value(L, "privatePrefix");
  luaL_argcheck(L, !prefix || (dio_is_string(prefix) && dio_cell_of(prefix)->marked), POLICY,
                "the private prefix must start with punctuation");
  policy->private_prefix = dio_retain(prefix);
  return 1;
}

static dio_slot check_member(lua_State *L, const dio_builder *builder) {
  dio_check_entity(L, dio_bound(L), 2);
  return dio_check_slot(L, dio_bound(L), 2, builder->world);
}

static bool keep_object(void *binding, const dio_record *record, dio_error *error) {
  dio_binding *bound = binding;
  dio_assign(&bound->held, dio_record_object(&bound->store, record));
  return bound->held || dio_out_of_memory(error);
}

static int l_record(lua_State *L) {
  dio_builder *builder = self(L);
  dio_binding *binding = dio_bound(L);
  dio_error error;
  if (!dio_builder_visit(builder, check_member(L, builder), keep_object, binding, &error))
    dio_raise(L, "%s", error.message);
  dio_push_value(L, binding, binding->held, NULL);
  return 1;
}

static int l_omission(lua_State *L) {
  dio_builder *builder = self(L);
  dio_slot cause;
  uint8_t flag = dio_builder_omission(builder, check_member(L, builder), &cause);
  if (!flag)
    return 0;
  lua_pushinteger(L, flag);
  dio_push_entity(L, dio_bound(L), builder->world, cause);
  return 2;
}

static int l_substitute(lua_State *L) {
  dio_builder *builder = self(L);
  dio_slot slot = check_member(L, builder);
  dio_field field = dio_check_field(L, 3);
  dio_value value = dio_check_value(L, dio_bound(L), 4);
  luaL_argcheck(L, field == DIO_COMPONENTS || field == DIO_EXTRA, 3,
                "components or extra expected");
  luaL_argcheck(L, dio_is_object(value), 4, "an object expected");
  if (!dio_builder_substitute(builder, slot, field, dio_retain(value)))
    dio_raise(L, "out of memory, or the entity is newer than the builder");
  return 0;
}

/* clean(value, rule?, entity?) */
static int l_clean(lua_State *L) {
  dio_builder *builder = self(L);
  dio_binding *binding = dio_bound(L);
  const dio_rule *rule = dio_opt_rule(L, binding, 3);
  dio_slot subject = dio_check_slot(L, binding, 4, builder->world);
  dio_value value = dio_check_value(L, binding, 2);
  if (value)
    value = dio_hold(L, binding, dio_builder_clean(builder, value, rule, subject, NULL));
  dio_push_value(L, binding, value, NULL);
  return 1;
}

static int l_scan(lua_State *L) {
  dio_error error;
  if (!dio_builder_visit_all(self(L), NULL, NULL, (dio_progress){0}, &error))
    dio_raise(L, "%s", error.message);
  return 0;
}

static int l_write(lua_State *L) {
  dio_builder *builder = self(L);
  dio_output *output = dio_check_output(L, 3);
  dio_value header = dio_check_value(L, dio_bound(L), 2);
  luaL_argcheck(L, dio_is_object(header), 2, "an object expected");
  dio_push_frozen(L, dio_bound(L), header);
  dio_task task = {L, "saving"};
  dio_digest body;
  dio_error error;
  if (!dio_scene_write(builder, header, output, dio_progress_of(&task), &body, &error))
    return dio_push_failure(L, &error);
  lua_pushstring(L, body.hex);
  return 1;
}

static int l_world(lua_State *L) {
  dio_builder *builder = self(L);
  dio_binding *binding = dio_bound(L);
  const dio_world *like = lua_isnoneornil(L, 2) ? NULL : dio_check_world(L, binding, 2);
  dio_world *world = dio_push_world(L, binding);
  dio_task task = {L, "comparing"};
  dio_error error;
  if (!dio_world_unexpanded(world, builder, like, dio_progress_of(&task), &error))
    dio_raise(L, "%s", error.message);
  return 1;
}

static void set_count(lua_State *L, const char *name, size_t count) {
  lua_pushinteger(L, (lua_Integer)count);
  lua_setfield(L, -2, name);
}

static int l_tallies(lua_State *L) {
  const dio_tallies *tallies = &self(L)->tallies;
  lua_newtable(L);
  set_count(L, "saved", tallies->saved);
  set_count(L, "private", tallies->private_fields);
  set_count(L, "runtime", tallies->runtime_fields);
  for (int bit = 0; bit < 8; bit++) {
    lua_pushinteger(L, (lua_Integer)tallies->omitted[bit]);
    lua_rawseti(L, -2, 1 << bit);
  }
  return 1;
}

static int l_take_findings(lua_State *L) {
  dio_builder *builder = self(L);
  dio_push_findings(L, dio_bound(L), &builder->findings, builder->world);
  return 1;
}

static int l_close(lua_State *L) {
  dio_builder_free(luaL_checkudata(L, 1, BUILDER_CLASS));
  return 0;
}

int dio_open_builder(lua_State *L) {
  static const luaL_Reg methods[] = {{"record", l_record},
                                     {"omission", l_omission},
                                     {"substitute", l_substitute},
                                     {"clean", l_clean},
                                     {"scan", l_scan},
                                     {"write", l_write},
                                     {"world", l_world},
                                     {"tallies", l_tallies},
                                     {"takeFindings", l_take_findings},
                                     {"close", l_close},
                                     {NULL, NULL}};
  luaL_newmetatable(L, BUILDER_CLASS);
  dio_define_class(L, BUILDER_CLASS, NULL, methods);
  lua_newtable(L);
  dio_register(L, (luaL_Reg[]){{"new", l_new}, {NULL, NULL}});
  return 1;
}
