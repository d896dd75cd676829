-- Play mode. Each layer sets a snapshot aside as its authored world, which is what a save writes
-- and what stopping brings back.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local failures = require("@builtin::world.failures")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local snapshots = require("@native::snapshots")
local tables = require("@builtin::support.tables")

local play = {}

local DEFAULTS = { seed = 0, instructions = 10000000, memory = 16 << 20 }
local RANGES = { seed = { 0, 1 << 31 }, instructions = { 10000, 1 << 40 }, memory = { 64 << 10, 1 << 40 } }

---@class PlaySession
---@field seed integer
---@field instructions integer
---@field memory integer
---@field layers table<string, LayerState> As they were when play began.
---@field active LayerState
---@field kept table<LayerState, table<string, Entity>> The entities that were spawned in play and kept, by id.
---@field failures ScriptFailure[] Since they were last returned.
---@field told integer How many of those have been warned of.

---@param options PlayOptions?
---@return PlaySession
local function newSession(options)
  local session = tables.merged(DEFAULTS, { kept = {}, failures = failures.list(), told = 0 })
  local types = { seed = "number", instructions = "number", memory = "number" }
  for name, given in pairs(misuse.options(options, types, "world.play")) do
    local least, most = table.unpack(RANGES[name])
    session[name] = math.tointeger(given)
    if not session[name] or given < least or given > most then
      misuse.fail("world.play: %s must be a whole number from %d to %d, not %s", name, least, most, given)
    end
  end
  session.layers, session.active = tables.merged(layerStates.byName), layerStates.active
  return session
end

---The play that is under way. It may have come from a debug snapshot, with no call of world.play.
---@param caller string
---@return PlaySession
function play.session(caller)
  if not layerStates.playing() then
    misuse.fail("%s works only during play; call world.play() first", caller)
  end
  layerStates.session = layerStates.session or newSession()
  return layerStates.session
end

---@return boolean
local function scriptsAreRunning()
  local sandbox = package.loaded["@native::sandbox"]
  return sandbox ~= nil and sandbox.busy()
end

---@param session PlaySession
local function warnOfFailures(session)
  local messages = {}
  for index = session.told + 1, #session.failures do
    messages[#messages + 1] = tostring(session.failures[index])
  end
  session.told = #session.failures
  notices.warn(messages)
end

local Activation = { __close = function(self) layerStates.active = self.previous end }

---Has the scripts of a layer do something. To them, their layer is the active one.
---@param layer LayerState
---@param session PlaySession
---@param action "follow"|"step"|"deliver"
---@param ... any
local function run(layer, session, action, ...)
  snapshots.mintProvisionally(layer.world)
  layer.behaviours = layer.behaviours or require("@builtin::world.behaviours").new(layer.world, session)
  local _ <close> = setmetatable({ previous = layerStates.active }, Activation)
  layerStates.active = layer
  layer.behaviours[action](layer.behaviours, ...)
end

---@param caller string
local function refuseInsideScript(caller)
  if scriptsAreRunning() then
    misuse.fail("%s cannot be called while a script is running", caller)
  end
end

---@param session PlaySession
---@param action "follow"|"step"
---@param dt number?
---@return ScriptFailure[]
local function runAll(session, action, dt)
  for _, layer in ipairs(layerStates.all()) do
    if layer.authored then
      run(layer, session, action, dt)
    end
  end
  warnOfFailures(session)
  local failed = session.failures
  session.failures, session.told = failures.list(), 0
  return failed
end

---@param target Entity
---@param method string
---@param ... any
---@return boolean inPlay
local function deliver(target, method, ...)
  local layer = layerStates.holding(native.worldOf(target))
  if not (layer and layer.authored) then
    return false
  end
  local session = play.session("signal.emit")
  run(layer, session, "deliver", target, method, ...)
  if not scriptsAreRunning() then
    warnOfFailures(session)
  end
  return true
end

connections.deliver = deliver

---@param options PlayOptions?
---@return ScriptFailure[]
function play.start(options)
  if layerStates.playing() then
    misuse.fail("play has begun already; call world.step(), or world.stop() to end it")
  end
  local session = newSession(options)
  for _, layer in pairs(layerStates.byName) do
    layer.authored = layer.world:snapshot()
    snapshots.mintProvisionally(layer.world)
  end
  layerStates.session = session
  return runAll(session, "follow")
end

---@param dt number?
---@return ScriptFailure[]
function play.step(dt)
  local session = play.session("world.step")
  refuseInsideScript("world.step")
  dt = dt == nil and 1 / 60 or dt
  if type(dt) ~= "number" or not (dt >= 0 and dt < math.huge) then
    misuse.fail("world.step: the time must be a number of seconds, 0 or more, not %s", dt)
  end
  return runAll(session, "step", dt)
end

---A kept entity's authored self is a copy, which takes over the handle.
---@param layer LayerState
---@param kept table<string, Entity>
local function stopLayer(layer, kept)
  local heirs = {}
  for id, e in pairs(kept) do
    heirs[id] = native.exists(e) and e or nil
  end
  local authored <close> = assert(layer.authored)
  layerStates.stopBehaviours(layer)
  layer.world:restore(authored)
  layer.authored = nil
  for id, e in pairs(heirs) do
    snapshots.rebind(e, id)
  end
end

---@return boolean stopped
function play.stop()
  if not layerStates.playing() then
    return false
  end
  local session = play.session("world.stop")
  refuseInsideScript("world.stop")
  for name, layer in pairs(layerStates.byName) do
    if layer.authored then
      stopLayer(layer, session.kept[layer] or {})
    end
    if not session.layers[name] and layer.world:count() == 0 and not layer.scene then
      layerStates.byName[name] = nil
    end
  end
  layerStates.session, layerStates.active = nil, session.active
  return true
end

return play
