/* "@native::interrupts": stopping the Lua that runs, at Ctrl-C or when the process must end.
 *
 * A request to stop lasts until the guarded call ends, and raises at every instruction of the
 * user's code, so no pcall outlives it. Diorama's own Lua runs on to its end or to its next report
 * of progress: it is never left between writing a file and noting that, or halfway through a
 * rollback. */
#include "cli/interrupts.h"

#include "bind/binding.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* A further Ctrl-C after PATIENCE_SECONDS raises once even in Diorama's own Lua. */
enum { PATIENCE_SECONDS = 3, RELAXED_COUNT = 1000 };

/* How long a process that was asked to end may take to do so. */
enum { GRACE_SECONDS = 60 };

static _Atomic(lua_State *) running; /* null outside a guarded call */
static atomic_bool requested, insisted;
static atomic_long requested_at;
static atomic_int ending; /* the signal */

static void hook(lua_State *L, lua_Debug *event);

static void watch(lua_State *L, int instructions) {
  /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): Lua allows this in a signal handler */
  lua_sethook(L, hook, LUA_MASKCOUNT | LUA_MASKRET, instructions);
}

static bool is_users_code(lua_State *L, int level) {
  lua_Debug frame;
  return lua_getstack(L, level, &frame) && lua_getinfo(L, "S", &frame) && *frame.what != 'C' &&
         strncmp(frame.source, DIO_OWN_CHUNK, strlen(DIO_OWN_CHUNK)) != 0;
}

static void hook(lua_State *L, lua_Debug *event) {
  if (!requested) {
    lua_sethook(L, NULL, 0, 0);
  } else if (event->event == LUA_HOOKRET) {
    if (is_users_code(L, 1))
      watch(L, 1);
  } else if (atomic_exchange(&insisted, false) || is_users_code(L, 0)) {
    watch(L, 1);
    lua_pushliteral(L, "interrupted");
    lua_error(L);
  } else {
    watch(L, RELAXED_COUNT);
  }
}

static void request_stop(int signal_number) {
  (void)signal_number;
  lua_State *L = running;
  if (!L)
    return;
  if (!atomic_exchange(&requested, true))
    requested_at = time(NULL);
  insisted = time(NULL) - requested_at >= PATIENCE_SECONDS;
  watch(L, 1);
}

static int l_catch(lua_State *L) {
  struct sigaction action = {.sa_handler = request_stop}; /* no SA_RESTART: a blocked read ends */
  return luaL_fileresult(L, sigaction(SIGINT, &action, NULL) == 0, NULL);
}

static void request_end(int signal_number) {
  int none = 0;
  if (!atomic_compare_exchange_strong(&ending, &none, signal_number))
    return;
  alarm(GRACE_SECONDS);
  (void)signal(SIGPIPE, SIG_IGN); /* whoever reads the output may have ended already */
  request_stop(signal_number);
}

bool dio_is_ending(void) { return ending != 0; }

static int l_catch_ending(lua_State *L) {
  (void)L;
  static const int signals[] = {SIGHUP, SIGTERM};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
    struct sigaction before, action = {.sa_handler = request_end};
    if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
      sigaction(signals[i], &action, NULL);
  }
  return 0;
}

static int l_ending(lua_State *L) {
  lua_pushboolean(L, dio_is_ending());
  return 1;
}

static int l_finish_ending(lua_State *L) {
  (void)L;
  int number = ending ? ending : SIGHUP;
  (void)fflush(NULL);
  (void)signal(number, SIG_DFL);
  (void)raise(number);
  return 0;
}

static int l_request(lua_State *L) {
  (void)L;
  request_stop(SIGINT);
  return 0;
}

static int l_requested(lua_State *L) {
  lua_pushboolean(L, requested);
  return 1;
}

static int l_guard(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  luaL_checktype(L, 2, LUA_TFUNCTION);
  luaL_argcheck(L, !running, 1, "guarded calls do not nest");
  running = L;
  int status = lua_pcall(L, lua_gettop(L) - 2, 1, 1);
  running = NULL;
  insisted = false;
  bool stopped = atomic_exchange(&requested, false);
  if (stopped) { /* the signal may have cut a read or a write short */
    clearerr(stdin);
    clearerr(stdout);
  }
  lua_pushstring(L, stopped ? "stopped" : status == LUA_OK ? "done" : "failed");
  lua_insert(L, -2);
  return 2;
}

static void switch_to(lua_State *thread) {
  if (running)
    running = thread;
  if (requested)
    watch(thread, 1);
}

static int l_within(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTHREAD);
  luaL_checktype(L, 2, LUA_TFUNCTION);
  switch_to(lua_tothread(L, 1));
  int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
  switch_to(L);
  return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

int dio_open_interrupts(lua_State *L) {
  static const luaL_Reg functions[] = {{"catch", l_catch},
                                       {"request", l_request},
                                       {"requested", l_requested},
                                       {"guard", l_guard},
                                       {"within", l_within},
                                       {"catchEnding", l_catch_ending},
                                       {"ending", l_ending},
                                       {"finishEnding", l_finish_ending},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
