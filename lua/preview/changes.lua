-- What differs from an older version of the scene. Both are expanded, so that an override shows on
-- the part that it changes.

local compare = require("@native::compare")
local items = require("@tools::preview.items")
local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local svg = require("@tools::preview.svg")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local values = require("@native::values")

local changes = {}

---"was" is the place that a moved entity left.
---@alias Status "added"|"removed"|"moved"|"changed"|"was"

local CONTENT = { "name", "components", "attributes", "extra" }
local POSE = { "position", "rotation", "scale" }
---The player and the camera are compared as entities.
local NOT_SETTINGS = tables.setOf({ "format", "version", "generator", "player", "camera" })

---@param a Entity
---@param b Entity
---@param fields EntityField[]
---@param ... string
---@return boolean
local function differ(a, b, fields, ...)
  for _, field in ipairs(fields) do
    if not values.equal(native.getFrozen(a, field, ...), native.getFrozen(b, field, ...)) then
      return true
    end
  end
  return false
end

---@param item Item
---@param old Item
---@return boolean
local function isElsewhere(item, old)
  for at = 1, 12 do
    if math.abs(item[at] - old[at]) > 1e-9 then
      return true
    end
  end
  return false
end

---@param before World
---@param after World
---@return table<string, true> ids Of the entities whose connections differ.
local function rewired(before, after)
  local ids = {}
  for _, world in ipairs({ before, after }) do
    for _, e in ipairs(world:findAll({ note = "connections" })) do
      local old, new = before:byId(e.id), after:byId(e.id)
      ids[e.id] = old and new and differ(old, new, { "notes" }, "connections") or nil
    end
  end
  return ids
end

---@param before World
---@param after World
---@param reordered integer
---@return string? note On what the picture cannot show.
local function unseen(before, after, reordered)
  local old, new = native.get(before:root(), "extra") or {}, native.get(after:root(), "extra") or {}
  local parts = {}
  for _, key in ipairs(tables.sortedKeys(tables.merged(old, new))) do
    parts[#parts + 1] = not NOT_SETTINGS[key] and not recordDiff.equal(old[key], new[key]) and key or nil
  end
  parts[#parts + 1] = reordered > 0 and "the order of " .. text.count(reordered, "entity", "entities") or nil
  return parts[1] and ("Also changed: %s."):format(svg.shown(table.concat(parts, ", "), 140))
end

---Gives a `status` to each item that differs, and appends items for what was removed or has moved.
---@param all Item[]
---@param before World
---@param after World
---@return table<Status, integer> counts
---@return string? note
function changes.mark(all, before, after)
  local lists, connected = compare.worlds(before, after), rewired(before, after)
  local edited, reparented, removed =
    tables.setOf(lists.changed), tables.setOf(lists.moved), tables.setOf(lists.removed)
  local counts, olds, byId = { added = 0, removed = 0, moved = 0, changed = 0 }, items.of(before), {}
  for _, old in ipairs(olds) do
    byId[old.entity.id] = old
  end
  for _, item in ipairs(all) do
    local e, id = item.entity, item.entity.id
    local old = byId[id]
    if old then
      local isMoved = reparented[id] or edited[id] and differ(old.entity, e, POSE)
      local isCarried = item.parent and item.parent.before and item.parent.before.status == "was"
      if (isMoved or isCarried) and isElsewhere(item, old) then
        old.status, item.hasMoved = "was", isMoved
      end
      local isChanged = connected[id] or edited[id] and differ(old.entity, e, CONTENT)
      item.status = isChanged and "changed" or (isMoved or old.status) and "moved" or nil
      item.before = item.status and old
    else
      item.status = "added"
    end
    if item.status then
      counts[item.status] = counts[item.status] + 1
    end
  end
  for _, old in ipairs(olds) do
    old.status = removed[old.entity.id] and "removed" or old.status
    all[#all + 1] = old.status and old
  end
  counts.removed = #lists.removed
  return counts, unseen(before, after, #lists.reordered)
end

return changes
