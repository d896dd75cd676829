/* "@native::sandbox": making boxes, and calling into them. */
#include "bind/sandbox.h"

/* How far scripts may call one another through signals. Lua bounds the C stack of each state alone.
 */
enum { DEEPEST = 32, MOST_STACK_BYTES = 1 << 20 };

enum { CALL_FUEL = 200 };

static const char box_class[] = "diorama sandbox";
static const char idle_thread_key;

typedef enum { RUN, CALL, FORGET } operation;

typedef struct {
  operation operation;
  lua_State *host; /* holds the box, a string, and then any arguments */
  int argument_count;
  bool found, entered;
} entry;

static dio_box *self(lua_State *L) {
  dio_box *box = luaL_checkudata(L, 1, box_class);
  luaL_argcheck(L, box->state, 1, "the sandbox is closed");
  return box;
}

static void close_if_idle(dio_box *box) {
  if (box->closing && box->calls == 0) {
    if (box->state)
      lua_close(box->state);
    free(box->slab);
    box->state = NULL;
    box->slab = NULL;
  }
}

static int l_close(lua_State *L) {
  dio_box *box = luaL_checkudata(L, 1, box_class);
  box->closing = true;
  dio_box_condemn(box, "it was stopped");
  close_if_idle(box);
  return 0;
}

/* Pushes the function to run; false if there is none. */
static bool push_function(lua_State *L, const entry *e) {
  size_t length;
  const char *text = lua_tolstring(e->host, 2, &length);
  if (e->operation == RUN) {
    dio_box_spend(L, (int64_t)length * 4);
    return luaL_loadbufferx(L, text, length, DIO_SCRIPT_CHUNK, "t") == LUA_OK || lua_error(L);
  }
  lua_pushglobaltable(L);
  lua_pushlstring(L, text, length);
  if (e->operation == FORGET) {
    lua_pushnil(L);
    lua_rawset(L, -3);
    return false;
  }
  return lua_rawget(L, -2) == LUA_TFUNCTION;
}

/* The function runs as a coroutine, whose frames are still there to name the line after it fails,
 * even for lack of memory. One such thread is kept for the next call. */
static int l_enter(lua_State *L) {
  entry *e = lua_touserdata(L, 1);
  dio_box *box = dio_box_of(L);
  if (!push_function(L, e))
    return 0;
  e->found = true;
  int function = lua_gettop(L), results = 0;
  e->entered = false;
  dio_box_import(box, e->host, 3, e->argument_count, L);
  e->entered = true;
  bool is_idle = box->calls == 1;
  if (!is_idle || lua_rawgetp(L, LUA_REGISTRYINDEX, &idle_thread_key) == LUA_TNIL) {
    lua_settop(L, function + e->argument_count);
    lua_newthread(L);
    if (is_idle) {
      lua_pushvalue(L, -1);
      lua_rawsetp(L, LUA_REGISTRYINDEX, &idle_thread_key);
    }
  }
  lua_State *thread = lua_tothread(L, -1);
  lua_insert(L, function);
  if (!lua_checkstack(thread, e->argument_count + 1))
    return luaL_error(L, "it used too much memory");
  lua_xmove(L, thread, e->argument_count + 1);
  box->call.thread = thread;
  dio_box_watch(thread);
  int status = lua_resume(thread, L, e->argument_count, &results);
  box->call.thread = NULL;
  if (status == LUA_OK) {
    lua_settop(thread, 0);
    return 0;
  }
  if (!box->line)
    box->line = dio_box_line(thread);
  if (status == LUA_YIELD)
    return luaL_error(L, "coroutine.yield works only inside a coroutine");
  lua_xmove(thread, L, 1);
  return lua_error(L);
}

/* Copies out why the call failed, since the box may be gone before the host can take a string. */
static void describe_failure(dio_box *box, dio_error *error) {
  bool is_text = lua_type(box->state, -1) == LUA_TSTRING;
  const char *message = is_text ? lua_tostring(box->state, -1) : "";
  if (!box->verdict && box->refusal && strstr(message, "not enough memory"))
    dio_error_set(error, "%s", box->refusal);
  else if (box->verdict || is_text)
    dio_error_set(error, "%s", box->verdict ? box->verdict : message);
  else
    dio_error_set(error, "it raised a %s as an error", luaL_typename(box->state, -1));
}

/* A script pays for the calls that its signals set off, unless those fail by their own fault. */
static void bill_caller(dio_box *caller, int64_t spent, bool failed) {
  if (caller && failed)
    caller->call.deadline = 0;
  else if (caller)
    (void)dio_box_afford(caller, spent);
}

/* The box's main thread has room for the two values that this pushes: it is either idle, or in
 * l_enter with its function and arguments moved away.
 * Returns an outcome, the fuel spent and the memory in use; after a failure, its cause and line. */
static int enter(lua_State *L, operation operation) {
  dio_box *box = self(L), *caller = box->shared->innermost;
  dio_sandboxes *shared = box->shared;
  luaL_checkstring(L, 2);
  int top = lua_gettop(L), box_top = lua_gettop(box->state);
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  if (!caller)
    shared->stack_base = here;
  if (shared->depth == DEEPEST || shared->stack_base - here > MOST_STACK_BYTES ||
      !lua_checkstack(shared->server, 8)) {
    lua_pushliteral(L, "nested");
    return 1;
  }
  dio_box_call outer = box->call;
  const char *verdict = box->verdict;
  box->call = (dio_box_call){box->fuel_limit - CALL_FUEL, .server_top = lua_gettop(shared->server)};
  box->calls++;
  shared->depth++;
  shared->innermost = box;

  entry e = {operation, L, top - 2, .entered = true};
  lua_pushcfunction(box->state, l_enter);
  lua_pushlightuserdata(box->state, &e);
  bool failed = lua_pcall(box->state, 1, 0, 0) != LUA_OK;
  dio_error error;
  if (failed)
    describe_failure(box, &error);
  else if ((failed = box->verdict))
    dio_error_set(&error, "%s", box->verdict);
  if (!e.entered)
    box->verdict = verdict; /* the arguments are not the script's fault */
  int64_t spent = box->fuel_limit - box->call.fuel;

  lua_settop(box->state, box_top);
  lua_settop(shared->server, box->call.server_top);
  lua_settop(L, top);
  box->call = outer;
  box->calls--;
  shared->depth--;
  shared->innermost = caller;
  bill_caller(caller, spent, failed && e.entered);
  close_if_idle(box);
  lua_pushstring(L, !e.entered ? "refused" : failed ? "failed" : e.found ? "done" : "absent");
  lua_pushinteger(L, spent);
  lua_pushinteger(L, (lua_Integer)box->memory);
  if (!failed)
    return 3;
  lua_pushstring(L, error.message);
  lua_pushinteger(L, box->line);
  return 5;
}

static int l_run(lua_State *L) { return enter(L, RUN); }
static int l_call(lua_State *L) { return enter(L, CALL); }
static int l_forget(lua_State *L) { return enter(L, FORGET); }

static int l_spend(lua_State *L) {
  dio_box *box = self(L);
  if (!dio_box_afford(box, luaL_checkinteger(L, 2)))
    return luaL_error(L, "%s", box->verdict);
  return 0;
}

static int l_sent(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)self(L)->sent);
  return 1;
}

static int l_condemn(lua_State *L) {
  dio_box *box = self(L);
  luaL_checkstring(L, 2);
  if (!box->verdict) {
    dio_box_condemn(box, lua_tostring(L, 2));
    lua_settop(L, 2);
    lua_setiuservalue(L, 1, 2);
  }
  return 0;
}

static int l_busy(lua_State *L) {
  lua_pushboolean(L, ((dio_sandboxes *)lua_touserdata(L, lua_upvalueindex(1)))->depth > 0);
  return 1;
}

/* new(world, instructions, bytes, seed) */
static int l_new(lua_State *L) {
  dio_sandboxes *shared = lua_touserdata(L, lua_upvalueindex(1));
  dio_box settings = {.shared = shared,
                      .world = dio_check_world(L, shared->binding, 1),
                      .fuel_limit = luaL_checkinteger(L, 2),
                      .memory_limit = (size_t)luaL_checkinteger(L, 3),
                      .seed = (uint64_t)luaL_checkinteger(L, 4),
                      .call.fuel = INT64_MAX};
  dio_box *box = lua_newuserdatauv(L, sizeof *box, 2); /* for its world and a verdict's text */
  *box = settings;
  luaL_setmetatable(L, box_class);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  box->slab = malloc(DIO_BOX_SLAB_BYTES);
  box->state = box->slab ? lua_newstate(dio_box_allocate, box) : NULL;
  if (box->state)
    lua_pushcfunction(box->state, dio_box_furnish);
  if (!box->state || lua_pcall(box->state, 0, 0, 0) != LUA_OK)
    dio_raise(L, "out of memory");
  return 1;
}

int dio_open_sandbox(lua_State *L) {
  static const luaL_Reg methods[] = {{"run", l_run},     {"call", l_call}, {"forget", l_forget},
                                     {"spend", l_spend}, {"sent", l_sent}, {"condemn", l_condemn},
                                     {"close", l_close}, {NULL, NULL}};
  luaL_newmetatable(L, box_class);
  dio_define_class(L, "sandbox", NULL, methods);
  lua_newtable(L);
  dio_sandboxes *shared = lua_newuserdatauv(L, sizeof *shared, 1);
  *shared = (dio_sandboxes){.binding = dio_binding_of(L), .server = lua_newthread(L)};
  lua_sethook(shared->server, NULL, 0, 0);
  lua_setiuservalue(L, -2, 1);
  if (!dio_box_find_stock(shared))
    dio_raise(L, "out of memory");
  lua_pushvalue(L, -1);
  luaL_ref(L, LUA_REGISTRYINDEX); /* it must outlive every box */
  luaL_setfuncs(L, (luaL_Reg[]){{"new", l_new}, {"busy", l_busy}, {NULL, NULL}}, 1);
  lua_newtable(L);
  lua_pushvalue(L, -1);
  shared->exports = luaL_ref(L, LUA_REGISTRYINDEX);
  lua_setfield(L, -2, "exports");
  return 1;
}
