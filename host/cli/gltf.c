/* "@native::gltf": the parts of a glTF export that are done for every entity. */
#include "bind/convert.h"
#include "bind/files.h"
#include "bind/handle.h"
#include "core/hierarchy.h"
#include "core/json_write.h"
#include "core/number.h"
#include "core/record.h"
#include "core/transform.h"

#include <float.h>
#include <math.h>

enum { WORLD = 1, OUTPUT, MEMBERS, PARTS };

typedef struct {
  lua_State *L;
  dio_binding *binding;
  const dio_world *world;
  dio_json_writer file, note; /* a note is written to memory, and then to the file as a string */
  uint32_t *index_of;         /* by slot */
} exporter;

static void put(const dio_json_writer *writer, const char *text) {
  dio_output_write(writer->output, text, strlen(text));
}

/* `start` is all that comes before the value. Writes nothing for no value. */
static void put_member(const dio_json_writer *writer, const char *start, dio_value value) {
  if (value) {
    put(writer, start);
    dio_json_write(writer, value, 0);
  }
}

/* Readers keep these in single precision, so none may lie beyond its range. */
static void put_numbers(const exporter *x, const char *start, const double *numbers, size_t count) {
  for (size_t i = 0; i < count; i++)
    put_member(&x->file, i ? ", " : start, dio_float(fmax(-FLT_MAX, fmin(numbers[i], FLT_MAX))));
  put(&x->file, "]");
}

static void put_transform(const exporter *x, const dio_value *field) {
  dio_vec3 at = dio_vec3_of(field[DIO_POSITION]), scale = dio_vec3_of(field[DIO_SCALE]);
  dio_quat q = dio_quat_of(field[DIO_ROTATION]);
  if (at.x != 0 || at.y != 0 || at.z != 0)
    put_numbers(x, ", \"translation\": [", (double[]){at.x, at.y, at.z}, 3);
  if (q.x != 0 || q.y != 0 || q.z != 0) {
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    put_numbers(x, ", \"rotation\": [",
                (double[]){q.x / length, q.y / length, q.z / length, q.w / length}, 4);
  }
  if (scale.x != 1 || scale.y != 1 || scale.z != 1)
    put_numbers(x, ", \"scale\": [", (double[]){scale.x, scale.y, scale.z}, 3);
}

static void put_children(const exporter *x, dio_slot slot) {
  const char *start = ", \"children\": [", *joint = start;
  int top = lua_gettop(x->L);
  for (int kind = 1; kind <= (int)lua_rawlen(x->L, PARTS); kind++) {
    lua_rawgeti(x->L, PARTS, kind);
    if (lua_istable(x->L, -1) && lua_rawgeti(x->L, -1, slot) == LUA_TNUMBER) {
      put_member(&x->file, joint, dio_integer((int32_t)lua_tointeger(x->L, -1)));
      joint = ", ";
    }
    lua_settop(x->L, top);
  }
  for (dio_slot child = dio_node_at(x->world, slot)->first; child; joint = ", ") {
    put_member(&x->file, joint, dio_integer(x->index_of[child]));
    child = dio_node_at(x->world, child)->next;
  }
  if (joint != start)
    put(&x->file, "]");
}

static void put_supplied(const exporter *x, dio_slot slot) {
  const char *start = ", \"supplied\": [", *joint = start;
  for (dio_slot child = dio_node_at(x->world, slot)->first; child;) {
    const dio_node *node = dio_node_at(x->world, child);
    if (node->flags & DIO_OWNED) {
      put_member(&x->note, joint, node->record.field[DIO_ID]);
      joint = ", ";
    }
    child = node->next;
  }
  if (joint != start)
    put(&x->note, "]");
}

/* Empties an output to memory. What it held is borrowed until the next write. */
static dio_buffer take(lua_State *L, dio_output *scratch) {
  if (!scratch->flushed) { /* most texts never leave the buffer, and so cost no digest */
    dio_buffer held = {scratch->buffer, (size_t)(scratch->at - scratch->buffer), 0};
    scratch->at = scratch->buffer;
    return held;
  }
  dio_output_flush(scratch);
  if (scratch->failure)
    dio_raise(L, "out of memory");
  dio_buffer held = scratch->memory;
  scratch->memory.count = scratch->flushed = 0;
  return held;
}

/* Compact JSON has no control characters, so only two kinds of byte need an escape. */
static void put_quoted(dio_output *output, dio_buffer json) {
  enum { BATCH = 4096 };
  DIO_OUTPUT_LITERAL(output, "\"");
  for (size_t done = 0; done < json.count;) {
    size_t end = json.count - done > BATCH ? done + BATCH : json.count;
    char *at = dio_output_reserve(output, 2 * (end - done));
    for (const char *byte = json.items + done, *last = json.items + end; byte < last; byte++) {
      *at = '\\';
      at += *byte == '"' || *byte == '\\';
      *at++ = *byte;
    }
    output->at = at;
    done = end;
  }
  DIO_OUTPUT_LITERAL(output, "\"");
}

static void put_note(const exporter *x, dio_slot slot) {
  const dio_node *node = dio_node_at(x->world, slot);
  dio_record record = node->record;
  record.field[DIO_PARENT] = dio_field_of(x->world, node->parent, DIO_ID);
  put_member(&x->note, "{\"order\": ", dio_integer(x->index_of[slot]));
  put_member(&x->note, ", \"record\": ",
             dio_hold(x->L, x->binding, dio_record_object(x->world->store, &record)));
  put_member(&x->note, ", \"awaits\": ", node->record.field[DIO_PARENT]);
  put_supplied(x, slot);
  put(&x->note, "}");
  put_quoted(x->file.output, take(x->L, x->note.output));
}

static void put_node(const exporter *x, dio_slot slot) {
  const dio_value *field = dio_node_at(x->world, slot)->record.field;
  put_member(&x->file, "{\"name\": ", field[dio_count(field[DIO_NAME]) ? DIO_NAME : DIO_ID]);
  put_transform(x, field);
  put_children(x, slot);
  if (lua_rawgeti(x->L, MEMBERS, slot) == LUA_TSTRING) {
    put(&x->file, ", ");
    put(&x->file, lua_tostring(x->L, -1));
  }
  lua_pop(x->L, 1);
  put_member(&x->file, ", \"extras\": {\"id\": ", field[DIO_ID]);
  if (dio_count(field[DIO_COMPONENTS]))
    put_member(&x->file, ", \"components\": ", field[DIO_COMPONENTS]);
  if (dio_count(field[DIO_ATTRIBUTES]))
    put_member(&x->file, ", \"attributes\": ", field[DIO_ATTRIBUTES]);
  put(&x->file, ", \"diorama\": ");
  put_note(x, slot);
  put(&x->file, "}}");
}

/* Checks the first two arguments, and leaves what it allocates on the stack. */
static exporter begin(lua_State *L) {
  exporter x = {.L = L, .binding = dio_bound(L)};
  x.world = dio_check_world(L, x.binding, WORLD);
  x.file = (dio_json_writer){dio_check_output(L, OUTPUT), x.world->store, true};
  x.index_of = lua_newuserdatauv(L, x.world->slots * sizeof *x.index_of, 0);
  uint32_t index = 0;
  for (dio_slot slot = DIO_ROOT; (slot = dio_walk(x.world, slot, DIO_ROOT));)
    x.index_of[slot] = index++;
  return x;
}

static int l_write_nodes(lua_State *L) {
  luaL_checktype(L, MEMBERS, LUA_TTABLE);
  luaL_checktype(L, PARTS, LUA_TTABLE);
  exporter x = begin(L);
  x.note = (dio_json_writer){dio_push_output(L, DIO_OUTPUT_TO_MEMORY), x.world->store, true};
  dio_task task = {L, "writing glTF"};
  dio_progress progress = dio_progress_of(&task);
  dio_error error;
  for (dio_slot slot = DIO_ROOT; (slot = dio_walk(x.world, slot, DIO_ROOT));) {
    uint32_t index = x.index_of[slot];
    put(&x.file, index ? ",\n" : "");
    put_node(&x, slot);
    if (!dio_progress_step(&progress, index, index, x.world->count, &error))
      dio_raise(L, "%s", error.message);
  }
  return 0;
}

static int l_top_nodes(lua_State *L) {
  const dio_world *world = dio_check_world(L, dio_bound(L), WORLD);
  lua_newtable(L);
  lua_Integer index = 0, count = 0;
  for (dio_slot slot = DIO_ROOT; (slot = dio_walk(world, slot, DIO_ROOT)); index++) {
    if (dio_node_at(world, slot)->parent == DIO_ROOT) {
      lua_pushinteger(L, index);
      lua_rawseti(L, -2, ++count);
    }
  }
  return 1;
}

/* The values follow the form on the stack. */
static void put_form(lua_State *L, dio_output *output, int index) {
  dio_binding *binding = dio_bound(L);
  const dio_json_writer writer = {output, &binding->store, true};
  const char *form = luaL_checkstring(L, index), *mark;
  for (; (mark = strchr(form, '%')); form = mark + 1) {
    index++;
    luaL_argcheck(L, !lua_isnoneornil(L, index), index, "value expected");
    dio_output_write(output, form, (size_t)(mark - form));
    dio_json_write(&writer, dio_check_value(L, binding, index), 0);
  }
  put(&writer, form);
}

static int l_write(lua_State *L) {
  put_form(L, dio_check_output(L, 1), 2);
  return 0;
}

/* Its upvalue after the binding is an output to memory. */
static int l_format(lua_State *L) {
  dio_output *scratch = dio_check_output(L, lua_upvalueindex(2));
  take(L, scratch); /* a value that was refused leaves the text before it */
  put_form(L, scratch, 1);
  dio_buffer json = take(L, scratch);
  lua_pushlstring(L, json.items, json.count);
  return 1;
}

static int l_triple(lua_State *L) {
  double least = luaL_checknumber(L, 2), most = luaL_checknumber(L, 3);
  for (int i = 1; i <= 3; i++) {
    if (!lua_istable(L, 1) || lua_rawgeti(L, 1, i) != LUA_TNUMBER)
      return 0;
    lua_pushnumber(L, fmax(least, fmin(lua_tonumber(L, -1), most)));
    lua_replace(L, -2);
  }
  return 3;
}

static int l_size(lua_State *L) {
  const dio_output *output = dio_check_output(L, 1);
  lua_pushinteger(L, (lua_Integer)output->flushed + (output->at - output->buffer));
  return 1;
}

int dio_open_gltf(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"writeNodes", l_write_nodes}, {"topNodes", l_top_nodes}, {"write", l_write},
      {"triple", l_triple},          {"size", l_size},          {NULL, NULL}};
  lua_newtable(L);
  dio_register(L, functions);
  lua_pushlightuserdata(L, dio_binding_of(L));
  dio_push_output(L, DIO_OUTPUT_TO_MEMORY);
  lua_pushcclosure(L, l_format, 2);
  lua_setfield(L, -2, "format");
  return 1;
}
