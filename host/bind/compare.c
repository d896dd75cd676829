/* "@native::compare": which entities differ between two worlds. */
#include "core/compare.h"
#include "bind/convert.h"
#include "bind/handle.h"

static int l_worlds(lua_State *L) {
  static const char *const names[DIO_DIFFERENCE_COUNT] = {[DIO_ADDED] = "added",
                                                          [DIO_REMOVED] = "removed",
                                                          [DIO_CHANGED] = "changed",
                                                          [DIO_MOVED] = "moved",
                                                          [DIO_REORDERED] = "reordered"};
  dio_binding *binding = dio_bound(L);
  dio_world *before = dio_check_world(L, binding, 1);
  const dio_world *after = dio_check_world(L, binding, 2);
  dio_value lists = dio_hold(L, binding, dio_world_compare(before, after));
  lua_createtable(L, 0, DIO_DIFFERENCE_COUNT);
  for (size_t kind = 0; kind < DIO_DIFFERENCE_COUNT; kind++) {
    dio_push_value(L, binding, dio_items(lists)[kind], NULL);
    lua_setfield(L, -2, names[kind]);
  }
  return 1;
}

int dio_open_compare(lua_State *L) {
  lua_newtable(L);
  dio_register(L, (luaL_Reg[]){{"worlds", l_worlds}, {NULL, NULL}});
  return 1;
}
