-- How one side of a merge has come to rely on things since the base.

local fields = require("@builtin::assetTypes.scene.shared.merging.fields")
local losses = require("@builtin::assetTypes.scene.shared.merging.losses")
local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local wiring = require("@builtin::assetTypes.scene.shared.merging.wiring")
local wording = require("@builtin::assetTypes.scene.shared.merging.wording")

local uses = {}

---@class UseWatcher
---@field wants fun(target: string): any Whether the uses of a target are of interest.
---@field note fun(target: string, how: string)

---Tells of the references in the fields of a record that differ from `old`.
---@param side Side
---@param id string
---@param old table?
---@param record table
---@param watcher UseWatcher
local function inReferences(side, id, old, record, watcher)
  for _, change in ipairs(fields.changes(id, old, record)) do
    records.eachReference({ change.after }, function(target)
      if watcher.wants(target) then
        local holder, field = wording.field(id, change.path)
        local source, name = wording.name(side.world, holder), wording.name(side.world, target)
        watcher.note(target, ("%s refers to %s in %s"):format(source, name, field))
      end
    end)
  end
end

---What a changed field belongs to.
---@param id string
---@param record table
---@param change Change
---@return string? target Nil for a change that takes something away, and so agrees with a deletion.
local function subjectOf(id, record, change)
  local group, key = change.path[1], change.path[2]
  if id == records.SCENE then
    return group == "resources" and key and records.resource(key) or nil
  elseif group == "overrides" and key then
    local isEdit = records.at(record, { group, key }) ~= nil and not losses.removesChild(record, key)
    return isEdit and id .. "/" .. key or nil
  end
  return id
end

---Whether a field changed only because the side deleted what it referred to.
---@param merge Merge
---@param side Side
---@param change Change
---@return boolean
local function followsDeletion(merge, side, change)
  local function isGone(target) return losses.deleted(merge, side, target) end
  return recordDiff.equal(records.cleared(change.before, isGone), change.after)
end

---Spares most records a plain copy: they are not wanted themselves, and lead to nothing else.
---@param side Side
---@param id string
---@param watcher UseWatcher
---@return boolean
local function mayMatter(side, id, watcher)
  local e = side.world:byId(id)
  if not e or watcher.wants(id) or native.has(e, "extra", "overrides") then
    return true
  end
  local encoded = values.encode(native.record(e, true), true)
  return (encoded:find('"$entity"', 1, true) or encoded:find('"$resource"', 1, true)) ~= nil
end

---@param merge Merge
---@param side Side
---@param id string
---@param watcher UseWatcher
local function inRecord(merge, side, id, watcher)
  local record = mayMatter(side, id, watcher) and records.get(side.world, id)
  if not record then
    return
  end
  local refers = false
  records.eachReference(record, function(target) refers = refers or watcher.wants(target) end)
  local holdsOthers = id == records.SCENE or record.overrides ~= nil -- resources, or a prefab's children
  if not (refers or watcher.wants(id) or holdsOthers and side.other.edited[id]) then
    return
  end
  local old = records.get(merge.base, id)
  for _, change in ipairs(old and fields.changes(id, old, record) or {}) do
    local subject = subjectOf(id, record, change)
    if subject and watcher.wants(subject) and not followsDeletion(merge, side, change) then
      local what = wording.change(change, merge.base, side.world, id)
      watcher.note(subject, ("changed %s, %s"):format(wording.name(side.world, (wording.field(id, change.path))), what))
    end
  end
  if refers then
    inReferences(side, id, old, record, watcher)
  end
end

---@param merge Merge
---@param side Side
---@param watcher UseWatcher
local function inHierarchy(merge, side, watcher)
  local function asChild(id, how)
    local parent = records.parent(side.world, id)
    if parent and watcher.wants(parent) then
      watcher.note(parent, how:format(wording.name(side.world, id)))
    end
  end
  for _, id in ipairs(side.did.added) do
    asChild(id, "added %s")
  end
  for _, id in ipairs(side.did.moved) do
    if watcher.wants(id) then
      watcher.note(id, ("moved %s to %s"):format(wording.name(merge.base, id), wording.name(side.world, id)))
    else
      asChild(id, "moved an entity to %s")
    end
  end
  for _, id in ipairs(tables.sortedKeys(merge.parents.disputed)) do
    if records.parent(side.world, id) == records.parent(merge.base, id) then
      asChild(id, "holds %s, whose parent is in conflict")
    end
  end
end

---@param merge Merge
---@param side Side
---@param watcher UseWatcher
local function inConnections(merge, side, watcher)
  local old, new = wiring.read(merge.base), wiring.read(side.world)
  for _, from in ipairs(tables.sortedKeys(new)) do
    local isSame = recordDiff.equal(old[from], new[from])
    for _, connection in ipairs(isSame and {} or wiring.without(new[from], old[from])) do
      local to = wiring.endOf(connection, "to")
      for _, target in ipairs({ from, to ~= from and to or nil }) do
        if watcher.wants(target) then
          watcher.note(
            target,
            ("connected %s to %s"):format(wording.name(side.world, from), wording.name(side.world, to))
          )
        end
      end
    end
  end
end

---Tells of each edit, move, new child, new reference and new connection, in a fixed order.
---@param merge Merge
---@param side Side
---@param watcher UseWatcher
function uses.scan(merge, side, watcher)
  local ids = side:editedIds()
  for index, id in ipairs(ids) do
    inRecord(merge, side, id, watcher)
    merge.progress("checking " .. side.name, index, #ids)
  end
  inHierarchy(merge, side, watcher)
  if not wiring.same(merge.base, side.world) then
    inConnections(merge, side, watcher)
  end
  for _, target in ipairs(tables.sortedKeys(merge.doubts.deletions)) do
    if watcher.wants(target) then
      watcher.note(target, "kept it in an earlier conflict")
    end
  end
end

return uses
