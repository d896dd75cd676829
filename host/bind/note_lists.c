/* "@native::note_lists": lists in an entity's notes, searched and changed with no copy in Lua. */
#include "bind/entity.h"

static bool has_members(dio_value object, dio_value wanted) {
  for (size_t i = dio_count(wanted); i-- > 0;)
    if (!dio_equal(dio_object_get(object, dio_members(wanted)[i].key),
                   dio_members(wanted)[i].value))
      return false;
  return true;
}

/* The list that (entity, note, members) searches, borrowed. */
static dio_value check_search(lua_State *L, dio_value *wanted) {
  dio_binding *binding = dio_bound(L);
  dio_handle entity = dio_check_entity(L, binding, 1);
  size_t length;
  const char *note = luaL_checklstring(L, 2, &length);
  *wanted = dio_check_value(L, binding, 3);
  luaL_argcheck(L, dio_is_object(*wanted), 3, "an object expected");
  return dio_object_get(dio_field_of(entity.world, entity.slot, DIO_NOTES),
                        dio_key_find(&binding->store, note, length));
}

/* matching(entity, note, members) */
static int l_matching(lua_State *L) {
  dio_value wanted, list = check_search(L, &wanted);
  lua_Integer count = 0;
  lua_newtable(L);
  for (size_t i = 0; dio_is_list(list) && i < dio_count(list); i++) {
    if (has_members(dio_items(list)[i], wanted)) {
      dio_push_value(L, dio_bound(L), dio_items(list)[i], NULL);
      lua_rawseti(L, -2, ++count);
    }
  }
  return 1;
}

/* position(entity, note, members) */
static int l_position(lua_State *L) {
  dio_value wanted, list = check_search(L, &wanted);
  for (size_t i = 0; dio_is_list(list) && i < dio_count(list); i++) {
    if (has_members(dio_items(list)[i], wanted)) {
      lua_pushinteger(L, (lua_Integer)i + 1);
      return 1;
    }
  }
  return 0;
}

/* splice(entity, note, droppedPosition?, addedItems?) */
static int l_splice(lua_State *L) {
  dio_binding *binding = dio_bound(L);
  dio_handle entity = dio_check_entity(L, binding, 1);
  lua_Integer dropped = luaL_optinteger(L, 3, 0);
  dio_value added = dio_check_value(L, binding, 4), key = dio_check_key(L, binding, 2, "a note");
  dio_value old = dio_object_get(dio_field_of(entity.world, entity.slot, DIO_NOTES), key);
  dio_stack items = {0};
  bool done = true;
  for (size_t i = 0; done && dio_is_list(old) && i < dio_count(old); i++)
    done = (lua_Integer)i + 1 == dropped || dio_stack_push(&items, dio_retain(dio_items(old)[i]));
  for (size_t i = 0; done && dio_is_list(added) && i < dio_count(added); i++)
    done = dio_stack_push(&items, dio_retain(dio_items(added)[i]));
  dio_value list = DIO_NONE;
  if (done && items.count) {
    list = dio_stack_pop_list(&items, 0);
    done = list != DIO_NONE;
  }
  done = done && dio_world_put(entity.world, entity.slot, DIO_NOTES, &key, 1, list);
  dio_stack_free(&items);
  dio_release(key);
  if (!done)
    dio_raise(L, "out of memory");
  return 0;
}

int dio_open_note_lists(lua_State *L) {
  lua_newtable(L);
  dio_register(L, (luaL_Reg[]){{"matching", l_matching},
                               {"position", l_position},
                               {"splice", l_splice},
                               {NULL, NULL}});
  return 1;
}
