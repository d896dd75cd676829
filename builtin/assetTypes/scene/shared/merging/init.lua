-- The three-way merge of unexpanded worlds, by id and field. It runs no project code, and looks
-- only at the entities that differ. A clean result is the same whichever side is ours.

local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local deletions = require("@builtin::assetTypes.scene.shared.merging.deletions")
local doubts = require("@builtin::assetTypes.scene.shared.merging.doubts")
local fields = require("@builtin::assetTypes.scene.shared.merging.fields")
local hierarchy = require("@builtin::assetTypes.scene.shared.merging.hierarchy")
local instances = require("@builtin::assetTypes.scene.shared.merging.instances")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local parents = require("@builtin::assetTypes.scene.shared.merging.parents")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local sides = require("@builtin::assetTypes.scene.shared.merging.sides")
local tables = require("@builtin::support.tables")
local uniqueNames = require("@builtin::assetTypes.scene.shared.merging.uniqueNames")
local versions = require("@builtin::assetTypes.scene.shared.merging.versions")
local whole = require("@builtin::assetTypes.scene.shared.merging.whole")
local wiring = require("@builtin::assetTypes.scene.shared.merging.wiring")
local wording = require("@builtin::assetTypes.scene.shared.merging.wording")
local worlds = require("@native::world")

local merging = {}

---What the steps of one merge share.
---@class Merge
---@field base World
---@field ours Side
---@field theirs Side
---@field world World The result. It starts as a snapshot of ours.
---@field doubts Doubts
---@field samples Samples
---@field parents Parents
---@field spared fun(target: string): boolean Whether a deletion of it is held back.
---@field isGone fun(target: string): boolean Whether a deletion of it stands.
---@field found Conflict[]
---@field peeked table<World, table<string, table>>
local Merge = {}
Merge.__index = Merge

---@param kind string
---@param id string
---@param details table
function Merge:conflict(kind, id, details)
  details.kind, details.entity = kind, id ~= records.SCENE and id or nil
  table.insert(self.found, details)
end

---A record that is asked for again and again. It must not be changed.
---@param world World The base's or a side's.
---@param id string
---@return table?
function Merge:peek(world, id)
  local seen = self.peeked[world] or {}
  self.peeked[world], seen[id] = seen, seen[id] or records.get(world, id)
  return seen[id]
end

---@param step string
---@param done integer
---@param total integer
function Merge.progress(step, done, total)
  if done % 1024 == 0 or done == total then
    notices.tell("progress", "merging: " .. step, done / total)
  end
end

---@param merge Merge
---@param id string
---@return table? base Folded.
---@return "field"|"added" kind Of its conflicts.
local function baseOf(merge, id)
  local record = fields.fold(records.get(merge.base, id))
  if not record then
    return merge.world:byId(id) and fields.UNKNOWN, "added"
  end
  for _, path in ipairs(merge.doubts.fields[id] or {}) do
    fields.set(id, record, path, fields.UNKNOWN)
  end
  return record, "field"
end

---@param merge Merge
---@param id string
---@return table? record Folded.
local function mergeRecord(merge, id)
  local ours, theirs = merge.ours:record(id), merge.theirs:record(id)
  if not (ours and theirs) then
    local stays = merge.ours.revived[id] or merge.theirs.revived[id] or not records.exists(merge.base, id)
    return stays and (ours or theirs) or nil
  end
  local base, kind = baseOf(merge, id)
  local isGroup = fields.groupsOf(id, function(path) return merge.samples:isAddition(ours.prefab, path) end)
  ---A reference that went null with its target is no change of the field's own.
  local function cleared(value) return value == fields.UNKNOWN and value or records.cleared(value, merge.isGone) end
  return fields.merge(base, ours, theirs, isGroup, function(path, old, mine, yours)
    local was, own, other = cleared(old), cleared(mine), cleared(yours)
    if recordDiff.equal(was, own) then
      return other
    elseif recordDiff.equal(was, other) then
      return own
    end
    local details = { path = path, base = old, ours = own, theirs = other }
    if old == fields.UNKNOWN then
      details.base = nil
    end
    merge:conflict(kind, id, details)
    return own
  end)
end

---Most entities need no merge field by field.
---@param merge Merge
---@param e Entity Of the result.
---@return boolean done
local function takeTheirChanges(merge, e)
  local id, ours, theirs = e.id, merge.ours, merge.theirs
  if ours.amended[id] or theirs.amended[id] or merge.doubts.fields[id] then
    return false
  end
  local old, new = merge.base:byId(id), assert(theirs.world:byId(id))
  if not ours.edited[id] then
    records.copy(new, e)
    return true
  end
  return old ~= nil and records.copyChanges(old, new, e)
end

---@param merge Merge
local function mergeRecords(merge)
  local ours, theirs = merge.ours, merge.theirs
  local ids =
    tables.sortedKeys(tables.merged(theirs.edited, theirs.amended, ours.amended, ours.revived, merge.doubts.fields))
  local isHeader = tables.setOf(records.HEADER)
  for index, id in ipairs(ids) do
    local e = merge.world:byId(id)
    if isHeader[id] or e and not takeTheirChanges(merge, e) then
      records.put(merge.world, id, fields.unfold(mergeRecord(merge, id)))
    end
    merge.progress("fields", index, #ids)
  end
end

---@param merge Merge
---@return Conflict[]
local function namedAndSorted(merge)
  local byKey, sorted = {}, {}
  for _, conflict in ipairs(merge.found) do
    local component = conflicts.componentOf(conflict)
    conflict.version = component and native.get(merge.world:root(), "extra", "componentVersions", component)
    conflict.name = conflict.name or wording.name(merge.world, (conflicts.subject(conflict)))
    byKey[table.concat({ conflicts.title(conflict), conflict.entity or "", table.unpack(conflict.path or {}) }, "\0")] =
      conflict
  end
  for index, key in ipairs(tables.sortedKeys(byKey)) do
    sorted[index] = byKey[key]
  end
  return sorted
end

---No argument is changed. An empty world serves as the base of files that have none.
---@param base World
---@param ours World
---@param theirs World
---@param options { prefab: boolean? }? A prefab must keep to one root.
---@return World merged A sound scene that lists its conflicts; see conflicts.lua.
---@return Conflict[] conflicts
function merging.merge(base, ours, theirs, options)
  local samples <close> = instances.samples()
  local nothing <close> = worlds.new()
  local doubted, unsettled = doubts.gather(base, ours, theirs)
  base = doubted.everything and nothing or base
  local merge = { base = base, world = ours:snapshot(), doubts = doubted, samples = samples, found = {}, peeked = {} }
  setmetatable(merge, Merge)
  merge.ours, merge.theirs = sides.new(base, ours, theirs)
  for id in pairs(doubted.positions) do
    if ours:byId(id) and theirs:byId(id) then
      merge.ours.placed[id], merge.theirs.placed[id] = true, true
    end
  end

  merge.parents = parents.decide(merge)
  local heldBack = deletions.holdBack(merge)
  versions.reconcile(merge)
  hierarchy.merge(merge)
  mergeRecords(merge)
  uniqueNames.reconcile(merge)
  wiring.merge(merge)
  heldBack[1]:report()
  heldBack[2]:report()

  local found = namedAndSorted(merge)
  conflicts.store(merge.world, table.move(found, 1, #found, #unsettled + 1, unsettled))
  whole.check(merge, options ~= nil and options.prefab == true)
  return merge.world, conflicts.of(merge.world)
end

return merging
