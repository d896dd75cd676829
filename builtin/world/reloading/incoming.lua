-- A layer's changed file, merged with its unsaved edits. Nothing of the layer is touched here.
--
-- The file is loaded in full, and taken as a save would write it again. So the three versions
-- differ in content alone, never in a spelling that a migration or a converter evens out.

local authored = require("@builtin::assetTypes.scene.shared.merging.authored")
local compare = require("@native::compare")
local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local contents = require("@builtin::vfs.contents")
local document = require("@builtin::assetTypes.scene.shared.document")
local layerStates = require("@builtin::scene.layerStates")
local loader = require("@builtin::assetTypes.scene.shared.loader")
local merging = require("@builtin::assetTypes.scene.shared.merging")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local resolution = require("@builtin::assetTypes.scene.shared.merging.resolution")
local runs = require("@builtin::world.reloading.run")
local values = require("@native::values")
local writing = require("@builtin::assetTypes.scene.shared.writing")

---@class Incoming
---@field file Document As a load would make it.
---@field ours World Unexpanded: the layer as it is.
---@field merged World Unexpanded: the layer as it is to be.
---@field hasEdits boolean
---@field private held (World|Document)[]
local Incoming = {}
Incoming.__index = Incoming

function Incoming:__close()
  for _, held in ipairs(self.held) do
    held:close()
  end
end

---@generic T
---@param closable T
---@return T
function Incoming:hold(closable)
  table.insert(self.held, closable)
  return closable
end

---@param a World
---@param b World
---@return boolean
local function alike(a, b)
  for _, ids in pairs(compare.worlds(a, b)) do
    if ids[1] then
      return false
    end
  end
  return values.equal(native.getFrozen(a:root(), "extra"), native.getFrozen(b:root(), "extra"))
end

---Conflicts that git has left in the file are part of its content, and no obstacle.
---@param base World
---@param theirs World
---@param prefer "ours"|"theirs"|nil
---@return World
function Incoming:merge(base, theirs, prefer)
  local path, listed = self.file.path, conflicts.of(theirs)
  local ours = self:hold(self.ours:snapshot())
  for _, world in ipairs({ base, ours, theirs }) do
    conflicts.store(world, {})
  end
  local merged, found = merging.merge(base, ours, theirs, { prefab = paths.isPrefab(path) })
  self:hold(merged)
  if found[1] and not prefer then
    runs.refuseConflicts(path, found, merged)
  elseif found[1] then
    resolution.settle(merged, assert(prefer))
  end
  conflicts.store(merged, listed)
  return merged
end

---Raises for a broken file, and for conflicts.
---@param layer LayerState
---@param prefer "ours"|"theirs"|nil
function Incoming:read(layer, prefer)
  local path, world = assert(layer.path), layerStates.authoredWorld(layer)
  if native.has(layer.baseline:root(), "notes", "unknown") then
    misuse.fail("%s has changed since the debug snapshot was taken; load it again, or save under another name", path)
  end
  self.file = self:hold(document.open(path))
  loader.prepare(self.file, registries.of(layer.world))
  self.file:assertSound()

  local function unexpanded(live) return self:hold(authored(live, path, self.ours)).world end
  self.ours = unexpanded(world)
  local base = not world:untouched(layer.baseline) and unexpanded(layer.baseline)
  self.hasEdits = base and not alike(base, self.ours)
  local theirs = unexpanded(self.file.world)
  self.merged = self.hasEdits and self:merge(base --[[@as World]], theirs, prefer) or theirs
end

---@param layer LayerState
---@return Incoming? incoming Nil if the file is as the layer knows it. Read it, and close it.
return function(layer)
  local changed = layer.path and contents.of(layer.path).content ~= writing.knownDigest(layer.path, layer)
  return changed and setmetatable({ held = {} }, Incoming) or nil
end
