/* "@native::stamps": a cheap sign that a file may have changed, and a wait between two looks. */
#include <lauxlib.h>
#include <math.h>
#include <sys/stat.h>
#include <time.h>

/* Two writes get the same time if they fall in one tick of the file system's clock. One that
 * keeps no fractions may tick only every other second. */
static int has_ticked_since(struct timespec then) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  double age = (double)(now.tv_sec - then.tv_sec) + (double)(now.tv_nsec - then.tv_nsec) / 1e9;
  return fabs(age) > (then.tv_nsec ? 0.05 : 2.05);
}

static int l_of(lua_State *L) {
  struct stat file;
  if (stat(luaL_checkstring(L, 1), &file) != 0) {
    lua_pushliteral(L, "");
    lua_pushboolean(L, 1);
    return 2;
  }
  const long long parts[] = {(long long)file.st_dev, (long long)file.st_ino, file.st_size,
                             file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
  lua_pushlstring(L, (const char *)parts, sizeof parts);
  lua_pushboolean(L, has_ticked_since(file.st_ctim));
  return 2;
}

static int l_sleep(lua_State *L) {
  lua_Integer milliseconds = luaL_checkinteger(L, 1);
  nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
  return 0;
}

int dio_open_stamps(lua_State *L) {
  static const luaL_Reg functions[] = {{"of", l_of}, {"sleep", l_sleep}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
