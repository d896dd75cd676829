-- Closes the ways in which a line could outlast a request to stop; see host/cli/interrupts.c.

local interrupts = require("@native::interrupts")
local misuse = require("@builtin::support.misuse")
local notices = require("@builtin::support.notices")
local terminal = require("@tools::cli.terminal")

local interruption = {}

local MESSAGE, SIGINT = "interrupted", 2

local function raiseIfRequested()
  if interrupts.requested() then
    error(MESSAGE, 0)
  end
end

---Stops the guarded call from within, as Ctrl-C does.
function interruption.stop()
  interrupts.request()
  raiseIfRequested()
end

---@param cause any
---@return string
local function messageOf(cause)
  if interrupts.requested() then
    return MESSAGE
  end
  return terminal.withTraceback(type(cause) == "table" and require("@tools::console.inspect").value(cause) or cause)
end

---Calls `action` so that it can be stopped. Guarded calls do not nest.
---@param action function
---@param ... any
---@return "done"|"failed"|"stopped" outcome
---@return any result The first one, or a message.
function interruption.guard(action, ...)
  local outcome, result = interrupts.guard(messageOf, action, ...)
  terminal.clearProgress()
  if outcome == "stopped" then
    return outcome, MESSAGE
  end
  return outcome, result
end

---Each coroutine has a hook of its own, so the signal handler must know which one runs.
local function followCoroutines()
  for _, name in ipairs({ "resume", "close" }) do
    local original = coroutine[name]
    rawset(coroutine, name, function(thread, ...)
      misuse.expect(thread, "thread", ("coroutine.%s: the first argument"):format(name))
      return interrupts.within(thread, original, thread, ...)
    end)
  end
  local wrap = coroutine.wrap
  rawset(coroutine, "wrap", function(body)
    misuse.expect(body, "function", "coroutine.wrap: the argument")
    local resume = wrap(body)
    local _, thread = debug.getupvalue(resume, 1)
    return function(...) return interrupts.within(thread, resume, ...) end
  end)
end

---Lua runs the handler of a hook's error with hooks off, where nothing could stop it.
local function skipHandlers()
  local original = xpcall
  rawset(_G, "xpcall", function(action, handler, ...)
    misuse.expect(handler, "function", "xpcall: the handler")
    return original(action, function(cause)
      if interrupts.requested() then
        return cause
      end
      return handler(cause)
    end, ...)
  end)
end

---While os.execute waits, Ctrl-C reaches the command alone.
local function noticeInterruptedCommands()
  local original = os.execute
  rawset(os, "execute", function(command)
    local results = table.pack(original(command))
    if results[2] == "signal" and results[3] == SIGINT then
      interruption.stop()
    end
    return table.unpack(results, 1, results.n)
  end)
end

local function cancelAtProgress()
  local show = notices.listener.progress
  function notices.listener.progress(label, fraction)
    raiseIfRequested()
    if show then
      show(label, fraction)
    end
  end
end

local prepared = false

local function prepare()
  if not prepared then
    prepared = true
    followCoroutines()
    skipHandlers()
    cancelAtProgress()
  end
end

---Makes Ctrl-C stop guarded calls, and never the process.
function interruption.catch()
  prepare()
  noticeInterruptedCommands()
  interrupts.catch()
end

---Makes a signal to end stop guarded calls. The caller then sees to the ending.
function interruption.catchEnding()
  prepare()
  interrupts.catchEnding()
end

return interruption
