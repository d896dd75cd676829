/* "@native::children": places among siblings. */
#include "bind/handle.h"

/* at(parent, place, skipped): whether there is such a place, not counting `skipped`, and the child
 * at it. The place after the last child has none. */
static int l_at(lua_State *L) {
  const dio_binding *binding = dio_bound(L);
  dio_handle parent = dio_check_handle(L, binding, 1), skipped = dio_check_entity(L, binding, 3);
  lua_Integer wanted = lua_tointeger(L, 2), place = 1;
  dio_slot child = dio_node_at(parent.world, parent.slot)->first;
  for (; child; child = dio_node_at(parent.world, child)->next) {
    if (child == skipped.slot && parent.world == skipped.world)
      continue;
    if (place >= wanted)
      break;
    place++;
  }
  lua_pushboolean(L, place == wanted);
  dio_push_entity(L, binding, parent.world, child);
  return 2;
}

int dio_open_children(lua_State *L) {
  lua_newtable(L);
  dio_register(L, (luaL_Reg[]){{"at", l_at}, {NULL, NULL}});
  return 1;
}
