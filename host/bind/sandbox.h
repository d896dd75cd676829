/* The sandbox: a Lua state for each script, which shares nothing with the host or with any other.
 *
 * Work is paid for in fuel, of which a Lua instruction takes one unit and a library function what
 * it is about to cost. A clock stands behind that, for the few instructions whose cost has no
 * bound that can be counted.
 *
 * A Lua error must never jump over the frames of another state. So values are copied while the
 * receiving state is the protected one, and the giving one is only read. */
#ifndef DIO_SANDBOX_H
#define DIO_SANDBOX_H

#include "bind/convert.h"
#include "bind/handle.h"

#define DIO_SCRIPT_CHUNK "=script"

enum {
  DIO_BOX_LONGEST_STRING = 1 << 20,
  DIO_BOX_HOOK_PERIOD = 500, /* instructions */
  DIO_BOX_BYTES_PER_FUEL = 64,
  DIO_BOX_SLAB_BYTES = 16 << 10,
  DIO_BOX_STOCK_FUNCTIONS = 48,
};

typedef struct dio_box dio_box;

/* What the boxes of one host share. Its user values keep the server and the exports alive. */
typedef struct {
  dio_binding *binding;
  /* The host's thread that does what scripts ask. None of the user's frames are on it, so its
   * errors name no place. */
  lua_State *server;
  int exports;        /* a reference to the host's functions by name, and their names by function */
  dio_box *innermost; /* of the boxes being called */
  int depth;          /* how many are */
  uintptr_t stack_base; /* where the C stack was when the outermost was called */
  lua_CFunction stock[DIO_BOX_STOCK_FUNCTIONS];
} dio_sandboxes;

/* What each call into a box has to itself. */
typedef struct {
  int64_t fuel;
  lua_State *thread;  /* the one that runs */
  int server_top;     /* all above it on the server's stack is this call's */
  int64_t clock_tick; /* when the processor time was last read */
  double deadline;    /* in processor time; 0 until first needed */
} dio_box_call;

struct dio_box {
  lua_State *state;
  dio_sandboxes *shared;
  dio_world *world; /* the only one whose entities it may hold */
  dio_box_call call;
  int64_t fuel_limit;
  size_t memory, memory_limit;
  /* Holds its first blocks. They are many and small, and most last as long as the state. */
  char *slab;
  size_t slab_used;
  size_t sent;         /* about how many bytes its latest request of the host held */
  const char *verdict; /* why it may run no further; no pcall outlasts this */
  const char *refusal; /* why an allocation last failed */
  int line;            /* where it was first stopped, or 0 */
  int calls;           /* under way */
  bool closing;
  uint64_t seed, last_ordinal;
};

/* Every userdata that a script can hold. */
typedef struct {
  enum { DIO_BOXED_NULL, DIO_BOXED_ENTITY, DIO_BOXED_VECTOR } kind;
  uint64_t ordinal;
  union {
    dio_handle entity;
    dio_vector vector;
  };
} dio_boxed;

static inline dio_box *dio_box_of(lua_State *L) {
  void *box;
  lua_getallocf(L, &box);
  return box;
}

/* sandbox_meter.c */

void *dio_box_allocate(void *box, void *block, size_t old_size, size_t new_size);
void dio_box_watch(lua_State *thread);

/* Takes fuel. False if the box may not go on. */
bool dio_box_afford(dio_box *box, int64_t fuel);

/* The same, but raises in the box. */
void dio_box_spend(lua_State *L, int64_t fuel);

/* Ends the box at its next instruction. */
void dio_box_condemn(dio_box *box, const char *verdict);

/* The fuel for one item of the value at `index`: more for each table that a look-up passes through.
 */
int64_t dio_box_item_price(lua_State *L, int index);

/* Of the innermost frame of the script itself, or 0. */
int dio_box_line(lua_State *thread);

/* What stands in for the address of a table, function, thread or userdata: it is the same on every
 * run. NULL for other values, and for functions of the stock library. */
uint64_t *dio_box_ordinal(lua_State *L, int index);

/* sandbox_values.c */

/* Copy `count` values from `first` on, and raise in the state that receives them. */
void dio_box_import(dio_box *box, lua_State *host, int first, int count, lua_State *L);
void dio_box_export(dio_box *box, lua_State *L, int first, int count, lua_State *host);

void dio_box_push_vector(lua_State *L, const dio_vector *vector);

/* sandbox_requests.c */

/* Pushes a function that calls the host's export of that name. */
void dio_box_push_export(lua_State *L, const char *name);

/* Calls that export with the whole stack, and returns the number of its results. */
int dio_box_request(lua_State *L, const char *name);

/* Pushes the metatable of all dio_boxed. */
void dio_box_push_boxed_class(lua_State *L);

/* Pushes a new metatable that scripts cannot reach. */
void dio_box_push_sealed(lua_State *L);

/* sandbox_shortcuts.c: metamethods of dio_boxed. */

int dio_box_index(lua_State *L);
int dio_box_newindex(lua_State *L);
int dio_box_equal(lua_State *L);
int dio_box_add(lua_State *L);
int dio_box_subtract(lua_State *L);
int dio_box_multiply(lua_State *L);

/* sandbox_library.c */

/* False when memory runs out. */
bool dio_box_find_stock(dio_sandboxes *shared);

/* A lua_CFunction that gives a new state its globals, each made when first read. */
int dio_box_furnish(lua_State *L);

/* sandbox_strings.c: each charges for the stock function of its name, before that runs. */

void dio_box_before_find(lua_State *L);
void dio_box_before_match(lua_State *L);
void dio_box_before_gsub(lua_State *L);
void dio_box_before_rep(lua_State *L);
void dio_box_before_format(lua_State *L);
int dio_box_gmatch(lua_State *L, lua_CFunction stock);
int dio_box_tostring(lua_State *L);

/* sandbox_order.c: what the stock library leaves to chance. */

int dio_box_pairs(lua_State *L);
int dio_box_next(lua_State *L);
int dio_box_sort(lua_State *L);

#endif
