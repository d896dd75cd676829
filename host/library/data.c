/* Between dio_data and Lua values. */
#include "bind/convert.h"
#include "library/host.h"

dio_data dio_data_boolean(bool value) {
  return (dio_data){.kind = DIO_DATA_BOOLEAN, .boolean = value};
}

dio_data dio_data_integer(int64_t value) {
  return (dio_data){.kind = DIO_DATA_INTEGER, .integer = value, .number = (double)value};
}

dio_data dio_data_number(double value) {
  return (dio_data){.kind = DIO_DATA_NUMBER, .number = value};
}

dio_data dio_data_string(const char *text) {
  return (dio_data){.kind = text ? DIO_DATA_STRING : DIO_DATA_NONE, .text = text};
}

dio_data dio_data_numbers(const double *numbers, size_t count) {
  return (dio_data){.kind = DIO_DATA_NUMBERS, .numbers = numbers, .count = count};
}

dio_data dio_data_entity(dio_entity entity) {
  return (dio_data){.kind = entity.layer ? DIO_DATA_ENTITY : DIO_DATA_NONE, .entity = entity};
}

dio_data dio_data_json(const char *text) {
  return (dio_data){.kind = text ? DIO_DATA_JSON : DIO_DATA_NONE, .text = text};
}

/* Replaces the value on top of the stack with what the function makes of it. */
static void pass_through(lua_State *L, const dio_host *host, const char *function) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, host->functions);
  lua_getfield(L, -1, function);
  lua_rotate(L, -3, -1);
  lua_call(L, 1, 1);
  lua_remove(L, -2);
}

void dio_push_data(lua_State *L, const dio_host *host, const dio_data *data) {
  luaL_checkstack(L, 8, NULL);
  switch (data->kind) {
  case DIO_DATA_NULL:
    dio_push_object(L, host->binding, DIO_LUA_NULL);
    break;
  case DIO_DATA_BOOLEAN:
    lua_pushboolean(L, data->boolean);
    break;
  case DIO_DATA_INTEGER:
    lua_pushinteger(L, data->integer);
    break;
  case DIO_DATA_NUMBER:
    lua_pushnumber(L, data->number);
    break;
  case DIO_DATA_STRING:
  case DIO_DATA_JSON:
    lua_pushlstring(L, data->text, data->count || !data->text ? data->count : strlen(data->text));
    if (data->kind == DIO_DATA_JSON)
      pass_through(L, host, "decode");
    break;
  case DIO_DATA_NUMBERS:
    lua_createtable(L, (int)data->count, 0);
    for (size_t i = 0; i < data->count; i++) {
      lua_pushnumber(L, data->numbers[i]);
      lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    dio_push_object(L, host->binding, DIO_LUA_ARRAY);
    lua_setmetatable(L, -2);
    break;
  case DIO_DATA_ENTITY:
    if (!dio_exists(host, data->entity))
      dio_raise(L, "this entity no longer exists, or belongs to another host");
    dio_push_handle(L, host->binding, data->entity.layer, data->entity.slot);
    break;
  default:
    lua_pushnil(L);
  }
}

static bool fits_a_double(dio_value value) {
  if (dio_kind_of(value) != DIO_KIND_INTEGER)
    return dio_is_number(value);
  const int64_t exact = INT64_C(1) << 53;
  return dio_as_integer(value) >= -exact && dio_as_integer(value) <= exact;
}

static bool are_numbers(dio_value list) {
  bool all = dio_is_list(list) && dio_count(list) > 0;
  for (size_t i = 0; all && i < dio_count(list); i++)
    all = fits_a_double(dio_items(list)[i]);
  return all;
}

static dio_data text_data(lua_State *L, int index, dio_data_kind kind) {
  dio_data data = {.kind = kind};
  data.text = lua_tolstring(L, index, &data.count);
  return data;
}

static dio_data structured_data(lua_State *L, const dio_host *host, int index) {
  dio_value value = dio_check_value(L, host->binding, index);
  if (value == DIO_NULL)
    return (dio_data){.kind = DIO_DATA_NULL};
  if (!are_numbers(value)) {
    lua_pushvalue(L, index);
    pass_through(L, host, "encode");
    lua_replace(L, index);
    return text_data(L, index, DIO_DATA_JSON);
  }
  double *numbers = lua_newuserdatauv(L, dio_count(value) * sizeof *numbers, 0);
  for (size_t i = 0; i < dio_count(value); i++)
    numbers[i] = dio_as_double(dio_items(value)[i]);
  lua_replace(L, index);
  return dio_data_numbers(numbers, dio_count(value));
}

dio_data dio_to_data(lua_State *L, const dio_host *host, int index) {
  index = lua_absindex(L, index);
  luaL_checkstack(L, 8, NULL);
  switch (lua_type(L, index)) {
  case LUA_TNIL:
    return (dio_data){0};
  case LUA_TBOOLEAN:
    return dio_data_boolean(lua_toboolean(L, index));
  case LUA_TNUMBER:
    return lua_isinteger(L, index) ? dio_data_integer(lua_tointeger(L, index))
                                   : dio_data_number(lua_tonumber(L, index));
  case LUA_TSTRING:
    return text_data(L, index, DIO_DATA_STRING);
  default:
    if (!dio_test(L, host->binding, index, DIO_LUA_ENTITY))
      return structured_data(L, host, index);
    dio_handle handle = dio_check_entity(L, host->binding, index);
    /* The game's handle points at the world, also once its layer has been dropped. */
    dio_push_owner(L, host->binding, handle.world);
    lua_rawsetp(L, LUA_REGISTRYINDEX, handle.world);
    return dio_data_entity(dio_entity_at(handle.world, handle.slot));
  }
}
