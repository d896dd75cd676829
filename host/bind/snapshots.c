/* "@native::snapshots": what undo and play ask about worlds. */
#include "bind/handle.h"
#include "core/weight.h"

static dio_world *world_at(lua_State *L, int index) {
  return dio_check_world(L, dio_bound(L), index);
}

static int l_same(lua_State *L) {
  lua_pushboolean(L, dio_world_same(world_at(L, 1), world_at(L, 2)));
  return 1;
}

static int l_weight(lua_State *L) {
  static const dio_world nothing;
  const dio_world *other = lua_isnoneornil(L, 2) ? &nothing : world_at(L, 2);
  lua_pushinteger(L, (lua_Integer)dio_world_weight(world_at(L, 1), other));
  return 1;
}

int dio_open_snapshots(lua_State *L) {
  static const luaL_Reg functions[] = {{"same", l_same}, {"weight", l_weight}, {NULL, NULL}};
  lua_newtable(L);
  dio_register(L, functions);
  return 1;
}
