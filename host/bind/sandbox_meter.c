/* Keeps a box within its fuel, its time and its memory. */
#include "bind/sandbox.h"

#include <math.h>
#include <time.h>

/* Ahead of each block. The address that Lua gives for a table or a closure is that of its block. */
typedef struct {
  uint64_t ordinal;
} header;

static double seconds_on(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Reading the processor time is a system call, so it waits until a cheap clock has moved on. */
static bool is_overdue(dio_box *box) {
  const double least_seconds = 2, seconds_per_fuel = 2e-7;
  int64_t tick = (int64_t)(seconds_on(CLOCK_MONOTONIC_COARSE) * 200),
          previous = box->call.clock_tick;
  box->call.clock_tick = tick;
  if (previous == 0 || previous == tick)
    return false;
  double now = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  if (box->call.deadline == 0)
    box->call.deadline = now + fmax(least_seconds, (double)box->fuel_limit * seconds_per_fuel);
  return now > box->call.deadline;
}

static void on_count(lua_State *L, lua_Debug *event) {
  (void)event;
  dio_box_spend(L, DIO_BOX_HOOK_PERIOD);
}

void dio_box_watch(lua_State *thread) {
  lua_sethook(thread, on_count, LUA_MASKCOUNT,
              dio_box_of(thread)->verdict ? 1 : DIO_BOX_HOOK_PERIOD);
}

void dio_box_condemn(dio_box *box, const char *verdict) {
  if (!box->verdict)
    box->verdict = verdict;
  if (box->call.thread)
    dio_box_watch(box->call.thread);
}

static void burn(dio_box *box, int64_t fuel) {
  box->call.fuel = fuel > box->call.fuel ? -1 : box->call.fuel - fuel;
  if (box->call.fuel < 0)
    dio_box_condemn(box, "it ran too long: it used up its instructions");
}

bool dio_box_afford(dio_box *box, int64_t fuel) {
  burn(box, fuel);
  if (!box->verdict && is_overdue(box))
    dio_box_condemn(box, "it ran too long: it used up its time");
  return !box->verdict;
}

void dio_box_spend(lua_State *L, int64_t fuel) {
  dio_box *box = dio_box_of(L);
  if (dio_box_afford(box, fuel))
    return;
  if (!box->line)
    box->line = dio_box_line(L);
  dio_box_watch(L);
  lua_pushboolean(L, false); /* the verdict is the message, and this needs no memory */
  lua_error(L);
}

int64_t dio_box_item_price(lua_State *L, int index) {
  enum { LONGEST_CHAIN = 2000 }; /* where Lua gives up */
  static const char *const events[] = {"__index", "__newindex"};
  int top = lua_gettop(L);
  int64_t price = 1;
  for (size_t i = 0; i < sizeof events / sizeof *events && index <= top; i++) {
    lua_pushvalue(L, index);
    for (int length = 0; length < LONGEST_CHAIN && luaL_getmetafield(L, -1, events[i]); length++) {
      lua_replace(L, -2);
      price += 2;
    }
    lua_settop(L, top);
  }
  return price;
}

int dio_box_line(lua_State *thread) {
  lua_Debug frame;
  for (int level = 0; level < 16 && lua_getstack(thread, level, &frame); level++)
    if (lua_getinfo(thread, "Sl", &frame) && strcmp(frame.source, DIO_SCRIPT_CHUNK) == 0)
      return frame.currentline;
  return 0;
}

/* Lua answers a refusal by collecting all garbage, which has its price too. */
static void *refuse(dio_box *box, const char *reason) {
  box->refusal = reason;
  burn(box, (int64_t)box->memory / 8);
  return NULL;
}

static bool in_slab(const dio_box *box, const header *block) {
  return (uintptr_t)block - (uintptr_t)box->slab < DIO_BOX_SLAB_BYTES;
}

/* As realloc. Space in the slab is used only once. */
static header *resize(dio_box *box, header *old, size_t held, size_t wanted) {
  if (old && !in_slab(box, old))
    return realloc(old, wanted);
  size_t rounded = (wanted + sizeof *old - 1) / sizeof *old * sizeof *old;
  header *made;
  if (wanted <= DIO_BOX_SLAB_BYTES - box->slab_used) {
    made = (header *)(box->slab + box->slab_used);
    box->slab_used += rounded;
  } else {
    made = malloc(wanted);
  }
  if (made && old)
    memcpy(made, old, held < wanted ? held : wanted);
  return made;
}

void *dio_box_allocate(void *context, void *block, size_t old_size, size_t new_size) {
  enum { STRING_OVERHEAD = 64 };
  dio_box *box = context;
  header *old = block ? (header *)block - 1 : NULL;
  size_t kind = block ? LUA_TNIL : old_size, held = block ? old_size + sizeof *old : 0;
  if (new_size == 0) {
    box->memory -= held;
    if (!in_slab(box, old))
      free(old);
    return NULL;
  }
  if (kind == LUA_TSTRING && new_size > DIO_BOX_LONGEST_STRING + STRING_OVERHEAD)
    return refuse(box, "it made a string longer than 1 MiB");
  size_t wanted = new_size + sizeof *old;
  if (wanted <= sizeof *old || (wanted > held && wanted - held > box->memory_limit - box->memory))
    return refuse(box, "it used too much memory");
  header *made = resize(box, old, held, wanted);
  if (!made)
    return refuse(box, "the host is out of memory");
  box->memory += wanted - held;
  burn(box, (int64_t)new_size / DIO_BOX_BYTES_PER_FUEL);
  if (kind == LUA_TTABLE || kind == LUA_TFUNCTION)
    made->ordinal = ++box->last_ordinal;
  return made + 1;
}

uint64_t *dio_box_ordinal(lua_State *L, int index) {
  int type = lua_type(L, index);
  if (type == LUA_TUSERDATA)
    return &((dio_boxed *)lua_touserdata(L, index))->ordinal;
  if (type == LUA_TTHREAD)
    return lua_getextraspace(lua_tothread(L, index));
  if (type != LUA_TTABLE && type != LUA_TFUNCTION)
    return NULL;
  const void *address = lua_topointer(L, index);
  if ((uintptr_t)address == (uintptr_t)lua_tocfunction(L, index))
    return NULL;
  return &((header *)address - 1)->ordinal;
}
