-- A snapshot that is kept for later. Undo does not take back definitions, so the values in an old
-- snapshot are brought up to the present ones before anyone looks at them.

local layerStates = require("@builtin::scene.layerStates")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")

---@class StampedWorld
---@field world World
---@field layer LayerState
---@field revision integer Of the registries, when the two below held.
---@field known table<string, Definition>
---@field governing table<string, Definition>
local StampedWorld = {}
StampedWorld.__index = StampedWorld

---@param self StampedWorld
local function stamp(self)
  local registry = registries.of(self.layer.world)
  registries.assign(self.world, registry)
  self.revision, self.known, self.governing = registries.revision, registry:all(), registries.governing(self.world)
end

---The snapshot under today's definitions. Raises, and stays as it was, if one of them fails on it.
---@return World
function StampedWorld:current()
  if self.revision ~= registries.revision then
    local rebinding = require("@builtin::assetTypes.scene.shared.definitions.rebinding")
    registries.assign(self.world, registries.of(self.layer.world))
    layerStates.atomically(self.world, function() rebinding.catchUp(self.world, self.known, self.governing) end)
    stamp(self)
  end
  return self.world
end

function StampedWorld:close() self.world:close() end

---@param layer LayerState
---@param world World One of the layer's.
---@return StampedWorld
return function(layer, world)
  local self = setmetatable({ layer = layer, world = world:snapshot() }, StampedWorld)
  stamp(self)
  return self
end
