-- Which file a layer's content belongs to, as undo moves through time.
--
-- A load or a clear begins a new origin. Within one, undo leaves the layer's name and file alone: a
-- save is a fact, and is not taken back. Between two, it brings back the name that went with the
-- content, and what the layer knew of the disk then, so that a save cannot replace work that the
-- restored content never saw.

local stamped = require("@builtin::world.stamped")
local layerStates = require("@builtin::scene.layerStates")
local native = require("@native::entity")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local origins = {}

---@class Origin
---@field layer LayerState
---@field holders integer
---@field lineage table Shared by origins between which no load brought in anything new.
---@field saved { uid: any }? Set by its latest save.
---@field left { scene: string?, path: string?, known: table, baseline: StampedWorld }? Unless it is the present one.
local Origin = {}
Origin.__index = Origin

function Origin:leave()
  local layer = self.layer
  self.left = self.left
    or {
      scene = layer.scene,
      path = layer.path,
      known = tables.merged(layer.known),
      baseline = stamped(layer, layer.baseline),
    }
end

function Origin:noteSave()
  if not self.left then
    self.saved = { uid = native.get(layerStates.authoredWorld(self.layer):root(), "extra", "uid") }
  end
end

---Gives an older state of this origin the uid that a save has since chosen.
---@param world World
function Origin:applyUid(world)
  if self.saved and not values.equal(native.get(world:root(), "extra", "uid"), self.saved.uid) then
    native.put(world:root(), self.saved.uid, "extra", "uid")
  end
end

function Origin:release()
  self.holders = self.holders - 1
  if self.holders == 0 then
    if self.left then
      self.left.baseline:close()
    end
    if self.layer.origin == self then
      self.layer.origin = nil
    end
  end
end

---The origin of what the layer holds now. Release it when done.
---@param layer LayerState
---@return Origin
function origins.hold(layer)
  local origin = layer.origin
  if not origin or origin.left then
    local left = origin and origin.left
    local continues = left and left.path == layer.path and values.equal(left.known, layer.known)
    local lineage = continues and origin and origin.lineage or {}
    origin = setmetatable({ layer = layer, holders = 0, lineage = lineage }, Origin)
    layer.origin = origin
  end
  origin.holders = origin.holders + 1
  return origin
end

---Makes this the layer's origin again.
function Origin:enter()
  local layer, left = self.layer, self.left
  if not left then
    return
  end
  local present = origins.hold(layer)
  present:leave()
  if present.lineage ~= self.lineage or layer.path ~= left.path then
    layer.baseline:restore(left.baseline:current())
    layer.scene, layer.path, layer.baselineDigest = left.scene, left.path, nil
    for file in pairs(tables.merged(layer.known, left.known)) do
      layer.known[file] = left.known[file] or layerStates.UNSEEN
    end
  end
  present:release()
  left.baseline:close()
  layer.origin, self.left = self, nil
end

return origins
