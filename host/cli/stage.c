/* "@native::stage": the Lua face of cli/stage.h. */
#include "cli/stage.h"
#include "bind/binding.h"

#define STAGE "stage"
#define SHAPE "stage shape"

typedef struct {
  dio_stage stage;
  dio_drawing drawing;
  dio_buffer mosaic[DIO_MOSAIC_COLORS];
} held_stage;

static void need(lua_State *L, bool had_memory) {
  if (!had_memory)
    dio_raise(L, "out of memory");
}

static double number_at(lua_State *L, int table, lua_Integer index) {
  lua_geti(L, table, index);
  double number = lua_tonumber(L, -1);
  lua_pop(L, 1);
  return number;
}

static dio_vec3 vec3_at(lua_State *L, int table, lua_Integer first) {
  return (dio_vec3){number_at(L, table, first), number_at(L, table, first + 1),
                    number_at(L, table, first + 2)};
}

static int l_shape(lua_State *L) {
  enum { CORNERS = 1, FACES, SHEET, CORNER_NUMBERS = 5, FACE_NUMBERS = 2 };
  size_t corner_count = (size_t)luaL_len(L, CORNERS) / CORNER_NUMBERS;
  size_t face_count = (size_t)luaL_len(L, FACES) / FACE_NUMBERS;
  bool sheet = lua_toboolean(L, SHEET);
  luaL_argcheck(L, face_count > 0, FACES, "a shape needs a face");
  dio_shape *shape = lua_newuserdatauv(
      L, sizeof *shape + corner_count * sizeof(dio_corner) + face_count * sizeof(dio_facet), 0);
  dio_corner *corners = (dio_corner *)(shape + 1);
  dio_facet *faces = (dio_facet *)(corners + corner_count);
  *shape = (dio_shape){corners, faces, face_count, sheet};
  for (size_t i = 0; i < corner_count; i++) {
    lua_Integer at = (lua_Integer)i * CORNER_NUMBERS;
    double across = number_at(L, CORNERS, at + 4);
    luaL_argcheck(L, across >= 0 && across <= (double)face_count, CORNERS, "no such face");
    corners[i] = (dio_corner){vec3_at(L, CORNERS, at + 1), (int32_t)across - 1,
                              number_at(L, CORNERS, at + 5) != 0};
  }
  for (uint32_t i = 0, first = 0; i < face_count; first += faces[i++].count) {
    lua_Integer at = (lua_Integer)i * FACE_NUMBERS;
    double count = number_at(L, FACES, at + 1);
    luaL_argcheck(L,
                  count >= 3 && count <= DIO_MOST_CORNERS && first + count <= (double)corner_count,
                  FACES, "wrong number of corners");
    faces[i] = (dio_facet){first, (uint32_t)count, number_at(L, FACES, at + 2) != 0};
  }
  luaL_setmetatable(L, SHAPE);
  return 1;
}

static int l_new(lua_State *L) {
  dio_point size = {luaL_checknumber(L, 1), luaL_checknumber(L, 2)};
  luaL_argcheck(L, size.x >= 1 && size.y >= 1 && size.x * size.y < 1e8, 1, "out of range");
  luaL_checktype(L, 3, LUA_TTABLE);
  held_stage *held = lua_newuserdatauv(L, sizeof *held, 1);
  memset(held, 0, sizeof *held);
  held->stage = (dio_stage){.frame.high = size, .light = vec3_at(L, 3, 1)};
  luaL_setmetatable(L, STAGE);
  lua_newtable(L); /* keeps the shapes alive */
  lua_setiuservalue(L, -2, 1);
  return 1;
}

static held_stage *check_stage(lua_State *L) { return luaL_checkudata(L, 1, STAGE); }

static held_stage *check_rendered(lua_State *L) {
  held_stage *held = check_stage(L);
  luaL_argcheck(L, held->stage.samples, 1, "not rendered");
  return held;
}

static size_t check_solid(lua_State *L, const dio_stage *stage) {
  lua_Integer number = luaL_checkinteger(L, 2);
  luaL_argcheck(L, number >= 1 && (size_t)number <= stage->solids.count, 2, "no such solid");
  return (size_t)number - 1;
}

static int l_add(lua_State *L) {
  static const char *const finishes[] = {"opaque", "glass", "speck", NULL};
  dio_stage *stage = &check_stage(L)->stage;
  dio_solid solid = {.shape = luaL_checkudata(L, 2, SHAPE),
                     .finish = (dio_finish)luaL_checkoption(L, 4, NULL, finishes),
                     .color = (uint32_t)luaL_checkinteger(L, 5),
                     .glows = lua_toboolean(L, 6)};
  solid.placement =
      (dio_affine){{vec3_at(L, 3, 1), vec3_at(L, 3, 4), vec3_at(L, 3, 7)}, vec3_at(L, 3, 10)};
  lua_getiuservalue(L, 1, 1);
  lua_pushvalue(L, 2);
  lua_rawsetp(L, -2, solid.shape);
  need(L, DIO_RESERVE(&stage->solids, 1));
  stage->solids.items[stage->solids.count++] = solid;
  return 0;
}

static int l_glaze(lua_State *L) {
  dio_stage *stage = &check_stage(L)->stage;
  stage->solids.items[check_solid(L, stage)].finish = DIO_GLASS;
  return 0;
}

static int l_render(lua_State *L) {
  dio_stage *stage = &check_stage(L)->stage;
  double density = luaL_checknumber(L, 2);
  luaL_argcheck(L, density > 0 && density <= 4, 2, "out of range");
  stage->density = density;
  need(L, dio_stage_render(stage));
  return 0;
}

static int l_look(lua_State *L) {
  dio_stage *stage = &check_rendered(L)->stage;
  dio_sight sight;
  need(L, dio_stage_look(stage, check_solid(L, stage), &sight));
  lua_pushnumber(L, sight.area);
  lua_pushnumber(L, sight.point.x);
  lua_pushnumber(L, sight.point.y);
  lua_pushinteger(L, (lua_Integer)sight.cover);
  return 4;
}

/* Pushes a path's data, and empties it. */
static void push_path(lua_State *L, dio_buffer *path) {
  size_t length = path->count;
  path->count = 0;
  lua_pushlstring(L, path->items, length);
}

/* Appends a colour and a path's data to the list on top of the stack, unless the path is empty. */
static void list_path(lua_State *L, uint32_t color, dio_buffer *path) {
  if (path->count == 0)
    return;
  lua_Integer length = luaL_len(L, -1);
  lua_pushinteger(L, color);
  lua_seti(L, -2, length + 1);
  push_path(L, path);
  lua_seti(L, -2, length + 2);
}

static int l_draw(lua_State *L) {
  held_stage *held = check_rendered(L);
  size_t index = check_solid(L, &held->stage);
  need(L, dio_stage_draw(&held->stage, index, lua_toboolean(L, 3), &held->drawing));
  lua_newtable(L);
  for (unsigned shade = 0; shade < DIO_SHADES; shade++)
    list_path(L, dio_shaded(held->stage.solids.items[index].color, shade),
              &held->drawing.faces[shade]);
  push_path(L, &held->drawing.shadows);
  push_path(L, &held->drawing.edges);
  return 3;
}

static int l_mosaic(lua_State *L) {
  held_stage *held = check_rendered(L);
  lua_Integer size = luaL_checkinteger(L, 2);
  luaL_argcheck(L, size >= 1 && size <= 64, 2, "out of range");
  need(L, dio_stage_mosaic(&held->stage, (unsigned)size, held->mosaic));
  lua_newtable(L);
  for (uint32_t color = 0; color < DIO_MOSAIC_COLORS; color++)
    list_path(L, color, &held->mosaic[color]);
  return 1;
}

static int l_close(lua_State *L) {
  held_stage *held = check_stage(L);
  free(held->stage.samples);
  free(held->stage.solids.items);
  free(held->stage.obstacles.items);
  free(held->drawing.shadows.items);
  free(held->drawing.edges.items);
  for (size_t shade = 0; shade < DIO_SHADES; shade++)
    free(held->drawing.faces[shade].items);
  for (size_t color = 0; color < DIO_MOSAIC_COLORS; color++)
    free(held->mosaic[color].items);
  memset(held, 0, sizeof *held);
  return 0;
}

int dio_open_stage(lua_State *L) {
  static const luaL_Reg methods[] = {{"add", l_add},     {"glaze", l_glaze}, {"render", l_render},
                                     {"look", l_look},   {"draw", l_draw},   {"mosaic", l_mosaic},
                                     {"close", l_close}, {NULL, NULL}};
  luaL_newmetatable(L, SHAPE);
  luaL_newmetatable(L, STAGE);
  dio_define_class(L, STAGE, (luaL_Reg[]){{NULL, NULL}}, methods);
  lua_newtable(L);
  dio_register(L, (luaL_Reg[]){{"new", l_new}, {"shape", l_shape}, {NULL, NULL}});
  return 1;
}
