-- A moment is the state of all layers, which can be brought back.

local stamped = require("@builtin::world.stamped")
local layerStates = require("@builtin::scene.layerStates")
local origins = require("@builtin::world.origins")
local snapshots = require("@native::snapshots")
local worlds = require("@native::world")

local moments = {}

---@class LayerMoment
---@field origin Origin
---@field live StampedWorld
---@field authored StampedWorld? During play.
---@field behaviours Behaviours?
---@field calls integer? How often its scripts had been called.

---@class Moment
---@field layers table<LayerState, LayerMoment>
---@field active LayerState
---@field session PlaySession?
---@field holders integer
local Moment = {}
Moment.__index = Moment

---@param authoredOnly boolean? Takes the state that would be left if play stopped now.
---@return Moment moment Held once.
function moments.capture(authoredOnly)
  local self = setmetatable({ layers = {}, active = layerStates.active, holders = 1 }, Moment)
  for _, layer in pairs(layerStates.byName) do
    local world = authoredOnly and layer.authored or layer.world
    local state = { origin = origins.hold(layer), live = stamped(layer, world) }
    if layer.authored and not authoredOnly then
      state.authored, self.session = stamped(layer, layer.authored), layerStates.session
      state.behaviours, state.calls = layer.behaviours, layer.behaviours and layer.behaviours.calls
    end
    self.layers[layer] = state
  end
  return self
end

---@return Moment self
function Moment:hold()
  self.holders = self.holders + 1
  return self
end

---Lua's collector cannot tell how much a snapshot holds, so the last holder frees it.
function Moment:release()
  self.holders = self.holders - 1
  for _, state in pairs(self.holders == 0 and self.layers or {}) do
    state.origin:release()
    state.live:close()
    if state.authored then
      state.authored:close()
    end
  end
end

Moment.__close = Moment.release

---Brings the snapshots in line with what undo does not take back. After this, nothing can fail.
function Moment:catchUp()
  for _, state in pairs(self.layers) do
    state.live:current()
    state.origin:applyUid((state.authored or state.live):current())
    if state.origin.left then
      state.origin.left.baseline:current()
    end
  end
end

---@param a StampedWorld?
---@param b StampedWorld?
---@return boolean
local function sameWorld(a, b)
  if a and b then
    return snapshots.same(a.world, b.world)
  end
  return a == b
end

---Whether restoring this moment would change nothing of `now`.
---@param now Moment
---@return boolean
function Moment:matches(now)
  if self.active ~= now.active or not pcall(self.catchUp, self) then
    return false
  end
  for layer in pairs(now.layers) do
    if not self.layers[layer] then
      return false
    end
  end
  for layer, state in pairs(self.layers) do
    local other = now.layers[layer]
    if not (other and state.origin == other.origin) then
      return false
    elseif not (sameWorld(state.live, other.live) and sameWorld(state.authored, other.authored)) then
      return false
    end
  end
  return true
end

---About how many bytes it holds that `other` does not share.
---@param other Moment
---@return integer
function Moment:weight(other)
  local weight = 0
  for layer, state in pairs(self.layers) do
    weight = weight + snapshots.weight(state.live.world, other.layers[layer] and other.layers[layer].live.world)
  end
  return weight
end

---@param layer LayerState
---@param state LayerMoment
local function restoreLayer(layer, state)
  layerStates.byName[layer.name] = layer
  state.origin:enter()
  layer.world:restore(state.live.world)
  if layer.authored then
    layer.authored:close()
  end
  layer.authored = state.authored and state.authored.world:snapshot()
  -- A script's variables are in no snapshot. If they may have moved on, the scripts start anew.
  if layer.behaviours and (layer.behaviours ~= state.behaviours or layer.behaviours.calls ~= state.calls) then
    layerStates.stopBehaviours(layer)
  end
end

---All or nothing: it raises only where a definition cannot migrate the old values.
function Moment:restore()
  self:catchUp()
  for name, layer in pairs(layerStates.byName) do
    if not self.layers[layer] then
      local empty <close> = worlds.new()
      layerStates.stopBehaviours(layer)
      layer.world:restore(empty) -- makes its handles stale
      layerStates.byName[name] = nil
    end
  end
  for layer, state in pairs(self.layers) do
    restoreLayer(layer, state)
  end
  layerStates.active, layerStates.session = self.active, self.session
end

return moments
