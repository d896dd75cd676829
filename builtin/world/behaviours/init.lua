-- The running scripts of one layer. They follow the scene: a script starts when its Script appears,
-- starts anew when its source changes, and ends with its component.

local failures = require("@builtin::world.failures")
local ledger = require("@builtin::world.behaviours.ledger")
local metering = require("@builtin::world.behaviours.metering")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local sandbox = require("@native::sandbox")
local snapshots = require("@native::snapshots")
local sources = require("@builtin::world.behaviours.sources")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local behaviours = {}

-- How many full calls' worth of fuel the scripts of one account may spend in a step.
local CALLS_PER_STEP = 10

local PROGRESS_INTERVAL = 1024

---@class Behaviour
---@field entity Entity
---@field label string As it was called at the start, since it may destroy itself.
---@field root Entity Of its world.
---@field component Frozen? As last seen.
---@field source Frozen?
---@field file string?
---@field path string? Its file, also if that could not be read.
---@field box Box? None if it could not start.
---@field stopped boolean?
---@field memory integer
---@field ledger Ledger
---@field account Account
---@field missed boolean? A signal has failed to reach it, and that was said.

---@class Behaviours
---@field world World
---@field session PlaySession
---@field scripts table<Entity, Behaviour>
---@field scripted Entity[]? Depth-first, as of `seen`.
---@field strays boolean? A signal may have started a script that is in no snapshot.
---@field seen World A snapshot from the start of the step.
---@field ledger Ledger
---@field read fun(source: any): ScriptSource
---@field files table<string, string|false> The digest of each source file when it was first read.
---@field started integer
---@field calls integer
---@field closed boolean?
local Behaviours = {}
Behaviours.__index = Behaviours

---@param world World
---@param session PlaySession
---@return Behaviours
function behaviours.new(world, session)
  local self = { world = world, session = session, scripts = {}, files = {}, started = 0, calls = 0 }
  self.ledger, self.read, self.seen = ledger.new(session.memory), sources.reader(), world:snapshot()
  return setmetatable(self, Behaviours)
end

---@param script Behaviour
local function halt(script)
  script.ledger:charge(script.account, -script.memory)
  script.stopped, script.memory = true, 0
  if script.box then
    script.box:close()
  end
end

---@param script Behaviour
---@param cause string
---@param line integer?
function Behaviours:fail(script, cause, line)
  if not script.stopped then
    halt(script)
    table.insert(self.session.failures, failures.new(script, cause, line))
  end
end

---@param script Behaviour
---@param fuel integer
function Behaviours:spend(script, fuel)
  local account, step = script.account, self.ledger.step
  account.fuel, account.fuelIn = fuel + (account.fuelIn == step and account.fuel or 0), step
  if account.fuel > self.session.instructions * CALLS_PER_STEP and not account.barred then
    account.barred, script.stopped = true, nil
    self:fail(script, "it ran too long in one step, together with the scripts that it spawned or came from")
  end
end

---Runs the source or calls a function, and stops the script if that fails.
---@param script Behaviour
---@param payer "account"|"caller" Whose fuel a call that succeeds counts against.
---@param action "run"|"call"
---@param ... any
---@return BoxOutcome outcome
---@return string? cause
function Behaviours:enter(script, payer, action, ...)
  if script.account.barred then
    halt(script)
  end
  if script.stopped then
    return "failed"
  end
  local outer = metering.script
  metering.script, self.calls = script, self.calls + 1
  local outcome, fuel, memory, cause, line = script.box[action](script.box, ...)
  metering.script = outer
  if outcome == "nested" then
    misuse.fail("signals set one another off without end: they are nested 32 deep")
  elseif outcome == "failed" then
    self:fail(script, cause, line)
  elseif memory ~= script.memory and not script.stopped then
    local grew = memory > script.memory
    self.ledger:charge(script.account, memory - script.memory)
    script.memory = memory
    if grew and script.account.founder ~= script.entity and not self.ledger:admits(script.account, 0) then
      self:fail(script, "it used too much memory, together with the scripts that were spawned with it")
    end
  end
  if payer == "account" or outcome == "failed" then
    self:spend(script, fuel)
  end
  return outcome, cause
end

---@param e Entity
---@return Behaviour
function Behaviours:start(e)
  local source, session = native.getFrozen(e, "components", "Script", "source"), self.session
  local found = self.read(values.copy(source))
  ---@type Behaviour
  local script = {
    entity = e,
    label = tostring(e),
    root = self.world:root(),
    component = native.getFrozen(e, "components", "Script"),
    source = source,
    file = found.file,
    path = found.path,
    memory = 0,
    ledger = self.ledger,
    account = self.ledger:accountOf(e),
  }
  self.scripts[e], self.started = script, self.started + 1
  local isWatched = found.digest or script.account.founder == e -- a script could name missing files without end
  if found.path and isWatched and self.files[found.path] == nil then
    self.files[found.path] = found.digest or false
  end
  if script.account.barred then
    halt(script)
  elseif found.text then
    require("@builtin::world.behaviours.exports")
    script.box = sandbox.new(self.world, session.instructions, session.memory, (session.seed << 32) + self.started)
    self:enter(script, "account", "run", found.text)
    self:enter(script, "account", "call", "start")
  else
    self:fail(script, assert(found.problem))
    self:spend(script, session.instructions // 100)
  end
  return script
end

---The script of an entity, brought in line with its component.
---@param e Entity
---@return Behaviour? script Nil if it has no Script.
function Behaviours:scriptOf(e)
  local script = self.scripts[e]
  if script and snapshots.hasComponent(e, script.component, "Script") then
    return script
  end
  local component = not self.closed and native.exists(e) and native.getFrozen(e, "components", "Script") or nil
  if script and component and values.equal(script.source, native.getFrozen(e, "components", "Script", "source")) then
    script.component = component
    if not script.stopped then
      script.box:forget("parameters")
    end
    return script
  elseif script then
    halt(script)
    self.scripts[e] = nil
  end
  return component and self:start(e)
end

---Ends the scripts of a file that has changed. They start anew when they are next needed.
---@param path string
---@return integer count
function Behaviours:restart(path)
  local count = 0
  for e, script in pairs(self.scripts) do
    if script.path == path then
      halt(script)
      self.scripts[e], script.account.barred, count = nil, nil, count + 1
    end
  end
  self.files[path], self.read, self.strays = nil, sources.reader(), true
  return count
end

---Starts the scripts that are new, and frees those that are gone.
function Behaviours:follow()
  self.ledger.step, self.read = self.ledger.step + 1, sources.reader()
  local unchanged = self.scripted and not self.strays and snapshots.sameHolders(self.world, self.seen, "Script")
  self.seen:restore(self.world)
  if unchanged then
    return
  end
  self.scripted, self.strays = nil, nil -- an interrupted start goes on next time
  local scripted = snapshots.holders(self.world, "Script")
  local present = tables.setOf(scripted)
  for e, script in pairs(self.scripts) do
    if not present[e] then
      halt(script)
      self.scripts[e] = nil
    end
  end
  for index, e in ipairs(scripted) do
    if not self.scripts[e] then
      self:scriptOf(e)
      if index % PROGRESS_INTERVAL == 0 then
        notices.tell("progress", "starting scripts", index / #scripted)
      end
    end
  end
  notices.tell("progress", "starting scripts", 1)
  self.scripted = scripted
end

---@param dt number
function Behaviours:step(dt)
  self:follow()
  for _, e in ipairs(self.scripted) do
    local script = self:scriptOf(e)
    if script and not script.stopped then
      self:enter(script, "account", "call", "update", dt)
    end
  end
end

---Calls the method that a signal is connected to.
---@param e Entity
---@param method string
---@param ... any
function Behaviours:deliver(e, method, ...)
  self.strays = self.strays or not self.scripts[e]
  local script = self:scriptOf(e)
  ---@type BoxOutcome, string?
  local outcome, cause = "absent", "it has no Script"
  if script then
    outcome, cause = self:enter(script, "caller", "call", method, ...)
  end
  local told = script or self
  if (outcome == "absent" or outcome == "refused") and not told.missed then
    told.missed = true
    cause = cause or ("its script has no global function %s"):format(method)
    notices.tell("warning", ('a signal did not reach "%s" of %s: %s'):format(method, e, cause))
  end
end

function Behaviours:close()
  -- Freeing states in the order they were made is faster than in an order of chance.
  for _, e in ipairs(self.scripted or {}) do
    if self.scripts[e] then
      halt(self.scripts[e])
      self.scripts[e] = nil
    end
  end
  for _, script in pairs(self.scripts) do
    halt(script)
  end
  self.seen:close()
  self.scripts, self.closed = {}, true
end

return behaviours
