/* "@native::vertices": a mesh's vectors as the bytes of a glTF buffer. */
#include <lauxlib.h>
#include <math.h>
#include <stdint.h>

static void read_vector(lua_State *L, int index, double *vector) {
  luaL_checktype(L, index, LUA_TTABLE);
  for (int axis = 0; axis < 3; axis++) {
    lua_rawgeti(L, index, axis + 1);
    vector[axis] = lua_tonumber(L, -1);
    lua_pop(L, 1);
  }
}

static int l_pack(lua_State *L) {
  double scale[3], offset[3] = {0};
  luaL_checktype(L, 1, LUA_TTABLE);
  read_vector(L, 2, scale);
  int are_normals = lua_isnoneornil(L, 3);
  if (!are_normals)
    read_vector(L, 3, offset);
  luaL_Buffer buffer;
  luaL_buffinit(L, &buffer);
  for (lua_Integer i = 1, count = (lua_Integer)lua_rawlen(L, 1); i <= count; i++) {
    double v[3];
    lua_rawgeti(L, 1, i);
    read_vector(L, lua_gettop(L), v);
    lua_pop(L, 1);
    for (int axis = 0; axis < 3; axis++)
      v[axis] = are_normals ? v[axis] / scale[axis] : v[axis] * scale[axis] + offset[axis];
    double length = are_normals ? sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) : 1;
    const float packed[] = {(float)(v[0] / length), (float)(v[1] / length), (float)(v[2] / length)};
    luaL_addlstring(&buffer, (const char *)packed, sizeof packed);
  }
  luaL_pushresult(&buffer);
  return 1;
}

static int l_base64(lua_State *L) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
  enum { PADDING = 64 };
  size_t length;
  const unsigned char *bytes = (const unsigned char *)luaL_checklstring(L, 1, &length);
  luaL_Buffer buffer;
  char *at = luaL_buffinitsize(L, &buffer, (length + 2) / 3 * 4);
  for (size_t done = 0; done < length; done += 3) {
    uint32_t group = 0;
    for (size_t i = done; i < done + 3; i++)
      group = group << 8 | (i < length ? bytes[i] : 0);
    for (size_t i = 0; i < 4; i++)
      *at++ = digits[done + i <= length ? group >> (18 - 6 * i) & 63 : PADDING];
  }
  luaL_pushresultsize(&buffer, (length + 2) / 3 * 4);
  return 1;
}

int dio_open_vertices(lua_State *L) {
  static const luaL_Reg functions[] = {{"pack", l_pack}, {"base64", l_base64}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
