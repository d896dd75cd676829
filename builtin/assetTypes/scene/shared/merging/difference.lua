-- The two-way comparison of unexpanded worlds. It runs no project code.

local compare = require("@native::compare")
local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local fields = require("@builtin::assetTypes.scene.shared.merging.fields")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local tables = require("@builtin::support.tables")
local wiring = require("@builtin::assetTypes.scene.shared.merging.wiring")
local wording = require("@builtin::assetTypes.scene.shared.merging.wording")

local difference = {}

---@class Comparing
---@field before World
---@field after World
---@field found SceneChange[]

---@param self Comparing
---@param kind string
---@param id string
---@param details table
local function note(self, kind, id, details)
  details.kind, details.id = kind, id ~= records.SCENE and id or nil
  details.name = wording.name(records.exists(self.after, (records.split(id))) and self.after or self.before, id)
  table.insert(self.found, details)
end

---@param self Comparing
---@param id string
local function compareRecord(self, id)
  local old, new = records.get(self.before, id), records.get(self.after, id)
  if (old == nil) ~= (new == nil) then
    return note(self, new and "added" or "removed", id, { before = old, after = new })
  end
  for _, change in ipairs(fields.changes(id, old, new)) do
    local isName = id ~= records.SCENE and #change.path == 1 and change.path[1] == "name"
    note(self, isName and "renamed" or "changed", id, change)
  end
end

---@param world World
---@param id string
---@return Place
local function placeOf(world, id)
  local previous, parent = native.neighbours(assert(world:byId(id))), records.parent(world, id)
  return { parent = parent ~= records.SCENE and parent or nil, after = previous and previous.id }
end

---@param self Comparing
local function compareEntities(self)
  local lists = compare.worlds(self.before, self.after)
  local what, slots = {}, {}
  for _, kind in ipairs({ "added", "changed", "moved", "reordered" }) do
    for _, id in ipairs(lists[kind]) do
      what[id] = what[id] or {}
      what[id][kind] = true
      slots[native.slot(assert(self.after:byId(id)))] = id
    end
  end
  for _, id in ipairs(lists.removed) do
    compareRecord(self, id)
  end
  local order = tables.sortedKeys(slots)
  for index, slot in ipairs(order) do
    local id = slots[slot]
    local placement = what[id].moved and "moved" or what[id].reordered and "reordered"
    if placement then
      note(self, placement, id, { before = placeOf(self.before, id), after = placeOf(self.after, id) })
    end
    if what[id].added or what[id].changed then
      compareRecord(self, id)
    end
    notices.tell("progress", "comparing", index / #order)
  end
end

---@param self Comparing
local function compareConnections(self)
  local old, new = wiring.read(self.before), wiring.read(self.after)
  for _, from in ipairs(tables.sortedKeys(tables.merged(old, new))) do
    if not recordDiff.equal(old[from], new[from]) then
      local gone, fresh = wiring.without(old[from], new[from]), wiring.without(new[from], old[from])
      for _, connection in ipairs(gone) do
        note(self, "disconnected", from, { before = connection })
      end
      for _, connection in ipairs(fresh) do
        note(self, "connected", from, { after = connection })
      end
      if #gone + #fresh == 0 then
        note(self, "changed", from, { path = { "connections" }, before = old[from], after = new[from] })
      end
    end
  end
end

---What differs: the settings, removed entities, the others in the order of the file, and then the
---connections. "generator" plays no part.
---@param before World
---@param after World
---@return SceneChange[]
function difference.between(before, after)
  local self = { before = before, after = after, found = {} }
  local old, new = conflicts.of(before), conflicts.of(after)
  if not recordDiff.equal(old, new) then
    note(self, "changed", records.SCENE, { path = { "conflicts" }, before = old, after = new })
  end
  for _, id in ipairs(records.HEADER) do
    compareRecord(self, id)
  end
  compareEntities(self)
  if not wiring.same(before, after) then
    compareConnections(self)
  end
  return self.found
end

return difference
