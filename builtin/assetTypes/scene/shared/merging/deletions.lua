-- Holds back each deletion of something that the other side relies on, as a conflict. What went
-- with the deletion is held back too: the subtree, and the references and connections to it.

local hierarchy = require("@builtin::assetTypes.scene.shared.merging.hierarchy")
local instances = require("@builtin::assetTypes.scene.shared.merging.instances")
local losses = require("@builtin::assetTypes.scene.shared.merging.losses")
local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local fields = require("@builtin::assetTypes.scene.shared.merging.fields")
local tables = require("@builtin::support.tables")
local uses = require("@builtin::assetTypes.scene.shared.merging.uses")
local values = require("@native::values")

local deletions = {}

local MOST_REASONS = 10

---@class HeldBack The deletions of one side that are in conflict.
---@field merge Merge
---@field deleter Side
---@field lost Losses
---@field reasons table<string, string[]> By loss.
---@field tops string[] The losses, as they were found.
---@field members table<string, string[]> The deleted entities and blocks, by loss.
local HeldBack = {}
HeldBack.__index = HeldBack

---@param groups table<string, string[]>
---@param top string
---@param id string
local function join(groups, top, id)
  groups[top] = groups[top] or {}
  table.insert(groups[top], id)
end

---@param target string
---@return boolean
function HeldBack:spares(target) return self.tops[1] ~= nil and self.reasons[self.lost:top(target)] ~= nil end

---The instances whose prefab this side replaced, or unpacked, or made, while the other kept it.
---@param merge Merge
---@param side Side
---@return fun(id: string): boolean
local function replacedBy(merge, side)
  local known = {}
  return function(id)
    if known[id] == nil then
      local mayBe = side.edited[id] and (instances.isInstance(side.world, id) or instances.isInstance(merge.base, id))
      local own = mayBe and records.get(side.world, id)
      local base = own and records.get(merge.base, id)
      local other = own and base and not instances.samePrefab(own, base) and records.get(side.other.world, id)
      known[id] = own and other and not instances.samePrefab(own, other) or false
    end
    return known[id]
  end
end

---Content that was meant for one prefab means nothing under another, so it is not merged by field.
---@param merge Merge
---@param id string
local function disputePrefab(merge, id)
  local function contentOf(side) return records.cleared(instances.contentOf(side:record(id)), merge.isGone) end
  local base, ours = instances.contentOf(assert(fields.fold(records.get(merge.base, id)))), contentOf(merge.ours)
  merge:conflict("prefab", id, { base = base, ours = ours, theirs = contentOf(merge.theirs) })
  for _, key in ipairs(instances.CONTENT) do
    merge.ours:amend(id, { key }, ours[key])
    merge.theirs:amend(id, { key }, ours[key])
  end
end

---@param value any The deleter's.
---@param old any The base's.
---@return any value With the references back that the deletion turned into null.
function HeldBack:withReferences(value, old)
  if value == values.null then
    local target = records.target(old)
    return target and self:spares(target) and old or value
  elseif type(value) == "table" and type(old) == "table" then
    for key, inner in pairs(value) do
      value[key] = self:withReferences(inner, old[key])
    end
  end
  return value
end

---Makes the deleter's side read as if it had not deleted what is held back. Its other deletions
---stand, so references to those become null in whatever comes back.
function HeldBack:undo()
  local deleter, keeper, base = self.deleter, self.deleter.other, self.merge.base
  local function cleared(value)
    return records.cleared(value, function(target) return self.lost:top(target) ~= nil and not self:spares(target) end)
  end
  for _, id in ipairs(deleter:editedIds()) do
    local record, old = deleter:record(id), fields.fold(records.get(base, id))
    if record and old then
      deleter.amended[id] = self:withReferences(record, old)
      local removed = self.lost:childrenRemovedFrom(id) -- the overrides below a child went with it
      for key in pairs(next(removed) and tables.merged(removed, records.overrides(old)) or {}) do
        if self:spares(id .. "/" .. key) then
          deleter:amend(id, { "overrides", key }, cleared(records.at(old, { "overrides", key })))
        end
      end
    end
  end
  for _, id in ipairs(tables.appended(deleter.did.removed, table.unpack(records.HEADER))) do
    if self:spares(id) then
      join(self.members, assert(self.lost:top(id)), id)
      deleter.revived[id], keeper.amended[id] = true, cleared(keeper:record(id))
      keeper.placed[id] = keeper.world:byId(id) and true
    end
  end
  for _, top in ipairs(self.tops) do
    local resource = records.resourceName(top)
    if resource then
      local old = native.get(base:root(), "extra", "resources", resource)
      deleter:amend(records.SCENE, { "resources", resource }, cleared(old))
    end
  end
end

---@param merge Merge
---@param deleter Side
---@param disputedPrefabs table<string, true> Is added to.
---@return HeldBack
local function holdBack(merge, deleter, disputedPrefabs)
  local lost, isReplaced = losses.of(merge, deleter), replacedBy(merge, deleter)
  local self =
    setmetatable({ merge = merge, deleter = deleter, lost = lost, reasons = {}, tops = {}, members = {} }, HeldBack)
  local watcher = {}
  function watcher.wants(target)
    local owner, key = records.split(target)
    return lost:top(target) or key and isReplaced(owner)
  end
  function watcher.note(target, how)
    local top = lost:top(target)
    if not top then
      disputedPrefabs[records.split(target)] = true
    elseif self.reasons[top] then
      table.insert(self.reasons[top], how)
    else
      self.reasons[top] = { how }
      table.insert(self.tops, top)
    end
  end
  uses.scan(merge, deleter.other, watcher)
  for id in pairs(deleter.other.edited) do
    if isReplaced(id) then
      local old, kept = assert(records.get(merge.base, id)), assert(records.get(deleter.other.world, id))
      disputedPrefabs[id] = not recordDiff.equal(instances.contentOf(old), instances.contentOf(kept))
        or disputedPrefabs[id]
    end
  end
  for _, id in ipairs(tables.sortedKeys(disputedPrefabs)) do -- making a prefab of an entity takes its children
    local e = isReplaced(id) and deleter.other.world:byId(id)
    for _, child in ipairs(e and native.children(e) or {}) do
      if lost:top(child.id) then
        watcher.note(child.id, "holds it under an entity whose prefab is in conflict")
      end
    end
  end
  if self.tops[1] then
    self:undo()
  end
  return self
end

---Gives the merge its `spared` and `isGone`.
---@param merge Merge
---@return HeldBack[]
function deletions.holdBack(merge)
  local disputedPrefabs = {}
  local held = { holdBack(merge, merge.ours, disputedPrefabs), holdBack(merge, merge.theirs, disputedPrefabs) }
  function merge.spared(target) return held[1]:spares(target) or held[2]:spares(target) end
  function merge.isGone(target)
    local isDeleted = losses.deleted(merge, merge.ours, target) or losses.deleted(merge, merge.theirs, target)
    return isDeleted and not merge.spared(target)
  end
  for id in pairs(disputedPrefabs) do
    disputePrefab(merge, id)
  end
  return held
end

---Adds the conflicts, once the hierarchy is merged.
function HeldBack:report()
  local merge, deleter, keeper = self.merge, self.deleter, self.deleter.other
  local inside, rescued = {}, {}
  local function lossAbove(id)
    local parent = merge.world:byId(id) and records.parent(keeper.world, id)
    return parent and (inside[records.split(parent)] or self.lost:top(parent))
  end
  for _, id in ipairs(self.tops[1] and keeper.did.added or {}) do
    inside[id] = not deleter.world:byId(id) and lossAbove(id)
    if inside[id] then
      join(self.members, inside[id], id)
    end
  end
  for _, id in ipairs(self.tops[1] and keeper.did.moved or {}) do
    if deleter.world:byId(id) and lossAbove(id) then
      join(rescued, lossAbove(id), id)
    end
  end
  for _, top in ipairs(self.tops) do
    local reasons, resource = self.reasons[top], records.resourceName(top)
    local told = { table.unpack(reasons, 1, math.min(#reasons, MOST_REASONS)) }
    told[#told + 1] = #reasons > MOST_REASONS and ("and %d more"):format(#reasons - MOST_REASONS) or nil
    merge:conflict("deleted", resource and records.SCENE or top, {
      path = resource and { "resources", resource },
      name = resource and "resources." .. resource,
      base = "present",
      [deleter.name] = "deleted",
      [keeper.name] = told,
      removes = self.members[top],
      returns = hierarchy.places(merge, deleter.world, rescued[top] or {}),
    })
  end
end

return deletions
