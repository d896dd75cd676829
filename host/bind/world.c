/* "@native::world": worlds, their snapshots, and reading documents into them. */
#include "bind/entity.h"
#include "bind/files.h"
#include "core/copy.h"
#include "core/ids.h"
#include "core/index.h"
#include "core/scene_read.h"
#include "core/search.h"

static dio_world *self(lua_State *L) { return dio_check_world(L, dio_bound(L), 1); }
static dio_world *other(lua_State *L) { return dio_check_world(L, dio_bound(L), 2); }

static int or_out_of_memory(lua_State *L, bool done, int results) {
  if (!done)
    dio_raise(L, "out of memory");
  return results;
}

static int l_new(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  return or_out_of_memory(L, dio_world_init(dio_push_world(L, binding), &binding->store), 1);
}

static int l_snapshot(lua_State *L) {
  const dio_world *world = self(L);
  return or_out_of_memory(L, dio_world_restore(dio_push_world(L, dio_bound(L)), world), 1);
}

static int l_restore(lua_State *L) {
  return or_out_of_memory(L, dio_world_restore(self(L), other(L)), 0);
}

static int l_swap(lua_State *L) {
  dio_world *a = self(L), *b = other(L), held = *a;
  *a = *b;
  *b = held;
  return 0;
}

static int l_untouched(lua_State *L) {
  lua_pushboolean(L, dio_world_untouched(self(L), other(L)));
  return 1;
}

static int l_close(lua_State *L) {
  dio_world *world = dio_test(L, dio_bound(L), 1, DIO_LUA_WORLD);
  if (world)
    dio_world_free(world);
  return 0;
}

static int l_count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)self(L)->count);
  return 1;
}

static int l_root(lua_State *L) {
  dio_push_handle(L, dio_bound(L), self(L), DIO_ROOT);
  return 1;
}

static int l_at(lua_State *L) {
  dio_world *world = self(L);
  lua_Integer slot = luaL_checkinteger(L, 2);
  bool used = slot > 0 && slot < world->slots && dio_node_at(world, (dio_slot)slot)->serial;
  dio_push_entity(L, dio_bound(L), world, used ? (dio_slot)slot : 0);
  return 1;
}

static const char *check_text(lua_State *L, const char *what, size_t *length) {
  if (lua_type(L, 2) != LUA_TSTRING)
    dio_raise(L, "%s must be a string, not %s", what, luaL_typename(L, 2));
  return lua_tolstring(L, 2, length);
}

static int l_by_id(lua_State *L) {
  dio_world *world = self(L);
  size_t length;
  const char *id = check_text(L, "an id", &length);
  dio_push_entity(L, dio_bound(L), world, dio_index_first(world, DIO_ID, id, length));
  return 1;
}

static int l_find(lua_State *L) {
  dio_world *world = self(L);
  size_t length;
  const char *path = check_text(L, "the name or path to find", &length);
  dio_slot root = dio_check_slot(L, dio_bound(L), 3, world);
  dio_push_entity(L, dio_bound(L), world, dio_find(world, root, path, length));
  return 1;
}

static int l_mint_id(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_world *world = self(L);
  dio_slot parent = dio_check_slot(L, binding, 2, world);
  dio_value name = dio_check_value(L, binding, 3);
  luaL_argcheck(L, !name || dio_is_string(name), 3, "a name expected");
  dio_push_value(L, binding, dio_hold(L, binding, dio_mint_id(world, parent, name, false)), NULL);
  return 1;
}

static int l_rename(lua_State *L) {
  dio_world *world = self(L);
  return or_out_of_memory(L, dio_world_rename(world, dio_check_value(L, dio_bound(L), 2)), 0);
}

/* A world that nothing was ever put in, so that none of its pages is shared. */
static dio_world *check_fresh(lua_State *L) {
  dio_world *world = self(L);
  const dio_value *root = dio_node_at(world, DIO_ROOT)->record.field;
  luaL_argcheck(L,
                world->slots == 1 && world->pages.items[0]->references == 1 && !root[DIO_EXTRA] &&
                    !root[DIO_NOTES],
                1, "a new world expected");
  return world;
}

static int l_read(lua_State *L) {
  dio_world *world = check_fresh(L);
  dio_text text = dio_check_text(L, 2);
  dio_task task = {L, "loading"};
  dio_findings problems = {0};
  dio_error error;
  if (!dio_scene_read(world, text, dio_progress_of(&task), &problems, &error)) {
    dio_findings_free(&problems);
    dio_world_free(world);
    return dio_push_read_failure(L, text, &error);
  }
  dio_push_findings(L, dio_bound(L), &problems, world);
  return 1;
}

static int l_adopt(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_world *world = check_fresh(L);
  dio_value document = dio_check_value(L, binding, 2);
  dio_findings problems = {0};
  dio_error error;
  if (!dio_scene_adopt(world, document, lua_toboolean(L, 3), &problems, &error)) {
    dio_findings_free(&problems);
    dio_world_free(world);
    dio_raise(L, "%s", error.message);
  }
  dio_push_findings(L, binding, &problems, world);
  dio_hold(L, binding, DIO_NULL);
  return 1;
}

static int l_dump(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_push_frozen(L, binding, dio_hold(L, binding, dio_scene_dump(self(L))));
  return 1;
}

static dio_value check_string(lua_State *L) {
  dio_value value = dio_check_value(L, dio_bound(L), 1);
  luaL_argcheck(L, !value || dio_is_string(value), 1, "a path expected");
  return value;
}

static int l_set_script(lua_State *L) {
  dio_assign(&dio_bound(L)->store.script, dio_retain(check_string(L)));
  return 0;
}

static int l_script(lua_State *L) {
  dio_push_value(L, dio_bound(L), dio_bound(L)->store.script, NULL);
  return 1;
}

static int l_mint_uid(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_push_value(L, binding, dio_hold(L, binding, dio_mint_uid(&binding->store, check_string(L))),
                 NULL);
  return 1;
}

int dio_open_world(lua_State *L) {
  static const luaL_Reg methods[] = {{"snapshot", l_snapshot},
                                     {"restore", l_restore},
                                     {"swap", l_swap},
                                     {"untouched", l_untouched},
                                     {"close", l_close},
                                     {"count", l_count},
                                     {"root", l_root},
                                     {"at", l_at},
                                     {"byId", l_by_id},
                                     {"find", l_find},
                                     {"findAll", dio_l_find_all},
                                     {"spawn", dio_l_spawn},
                                     {"mintId", l_mint_id},
                                     {"rename", l_rename},
                                     {"read", l_read},
                                     {"adopt", l_adopt},
                                     {"dump", l_dump},
                                     {"componentTypes", dio_l_component_types},
                                     {"extraKeys", dio_l_extra_keys},
                                     {NULL, NULL}};
  static const luaL_Reg functions[] = {{"new", l_new},
                                       {"setScript", l_set_script},
                                       {"script", l_script},
                                       {"mintUid", l_mint_uid},
                                       {NULL, NULL}};
  dio_push_object(L, dio_binding_of(L), DIO_LUA_WORLD);
  dio_define_class(L, "world", NULL, methods);
  lua_newtable(L);
  dio_register(L, functions);
  return 1;
}
