-- What one side has deleted and the other still holds: entities, prefabs' children, the player,
-- the camera and resources. Things that went together are one loss, named after the topmost.

local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local records = require("@builtin::assetTypes.scene.shared.merging.records")

local losses = {}

---@class Losses
---@field merge Merge
---@field deleter Side
---@field known table<string, string|false>
---@field removedKeys table<string, table<string, true>>
local Losses = {}
Losses.__index = Losses

---@param merge Merge
---@param deleter Side
---@return Losses
function losses.of(merge, deleter)
  return setmetatable({ merge = merge, deleter = deleter, known = {}, removedKeys = {} }, Losses)
end

---@param record table?
---@param key string
---@return boolean
function losses.removesChild(record, key)
  return key ~= ownership.ROOT_KEY and records.at(record, { "overrides", key, "removed" }) == true
end

---@param world World
---@param target string A record or a resource.
---@return boolean
local function holds(world, target)
  local resource = records.resourceName(target)
  if resource then
    return native.has(world:root(), "extra", "resources", resource)
  end
  return records.exists(world, target)
end

---@param merge Merge
---@param world World
---@param target string
---@return boolean
local function lacks(merge, world, target)
  local owner, key = records.split(target)
  local record = key and merge:peek(world, owner)
  while key and record and not losses.removesChild(record, key) do
    key = merge.samples:parentKey(record.prefab, key)
  end
  return key ~= nil or not holds(world, owner)
end

---Whether a side deleted the target, whatever the other did.
---@param merge Merge
---@param side Side
---@param target string
---@return boolean
function losses.deleted(merge, side, target)
  return lacks(merge, side.world, target) and not lacks(merge, merge.base, target)
end

---The children of an instance that only the deleter removed.
---@param owner string
---@return table<string, true> keys
function Losses:childrenRemovedFrom(owner)
  if not self.removedKeys[owner] then
    local keys, own = {}, self.deleter.edited[owner] and records.get(self.deleter.world, owner) or nil
    for key in pairs(records.overrides(own)) do
      local base, other = self.merge:peek(self.merge.base, owner), self.merge:peek(self.deleter.other.world, owner)
      local kept = base and other and not losses.removesChild(base, key) and not losses.removesChild(other, key)
      keys[key] = kept and losses.removesChild(own, key) or nil
    end
    self.removedKeys[owner] = keys
  end
  return self.removedKeys[owner]
end

---@private
---@param owner string
---@param key string?
---@return string?
function Losses:lostChild(owner, key)
  local removed, top = self:childrenRemovedFrom(owner), nil
  local prefab = next(removed) and assert(self.merge:peek(self.merge.base, owner)).prefab
  while key and next(removed) do
    top = removed[key] and owner .. "/" .. key or top
    key = self.merge.samples:parentKey(prefab, key)
  end
  return top
end

---@private
---@param target string
---@return string?
function Losses:find(target)
  local owner, key = records.split(target)
  if key then
    return self:top(owner) or self:lostChild(owner, key)
  elseif holds(self.deleter.world, owner) or not holds(self.merge.base, owner) then
    return nil
  elseif not holds(self.deleter.other.world, owner) then
    return nil
  end
  return self:top(records.parent(self.deleter.other.world, owner) or records.SCENE) or owner
end

---The loss that a target is part of.
---@param target string
---@return string?
function Losses:top(target)
  if self.known[target] == nil then
    self.known[target] = self:find(target) or false
  end
  return self.known[target] or nil
end

return losses
