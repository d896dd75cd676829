/* "@native::processes": running a function in a copy of this process. */
#include <errno.h>
#include <lauxlib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int l_start(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  lua_settop(L, 1);
  (void)fflush(NULL);
  pid_t child = fork();
  if (child < 0)
    return luaL_fileresult(L, 0, NULL);
  if (child > 0) {
    lua_pushinteger(L, child);
    return 1;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  (void)signal(SIGINT, SIG_DFL);
  int status = lua_pcall(L, 0, 0, 0) == LUA_OK ? EXIT_SUCCESS : EXIT_FAILURE;
  (void)fflush(NULL);
  _exit(status);
}

static pid_t check_child(lua_State *L) {
  lua_Integer child = luaL_checkinteger(L, 1);
  luaL_argcheck(L, child > 0, 1, "a child's id expected");
  return (pid_t)child;
}

static int l_outcome(lua_State *L) {
  int status;
  pid_t ended = waitpid(check_child(L), &status, WNOHANG);
  if (ended == 0)
    return 0;
  if (ended < 0) /* whoever started this process has it ignore SIGCHLD */
    status = 0;
  lua_pushstring(L, WIFSIGNALED(status) ? "signal" : "exit");
  lua_pushinteger(L, WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
  return 2;
}

static int l_stop(lua_State *L) {
  pid_t child = check_child(L);
  kill(child, SIGKILL);
  while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
    continue;
  return 0;
}

int dio_open_processes(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"start", l_start}, {"outcome", l_outcome}, {"stop", l_stop}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
