-- One side of a merge: its world, and what it changed since the base.

local compare = require("@native::compare")
local fields = require("@builtin::assetTypes.scene.shared.merging.fields")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local tables = require("@builtin::support.tables")

local sides = {}

---@class Side
---@field name "ours"|"theirs"
---@field other Side
---@field world World
---@field did WorldComparison
---@field edited table<string, true> The entities that it added or changed, and the header's records.
---@field placed table<string, true> The entities that it gave a place, or alone holds on to.
---@field revived table<string, true> The records that it deleted, and that stay for the other side's sake.
---@field amended table<string, table> Folded records that the merge takes in place of its own.
local Side = {}
Side.__index = Side

---@param ... string[]
---@return table<string, true>
local function union(...)
  local set = {}
  for _, list in ipairs({ ... }) do
    for _, id in ipairs(list) do
      set[id] = true
    end
  end
  return set
end

---@param name "ours"|"theirs"
---@param base World
---@param world World
---@return Side
local function newSide(name, base, world)
  local did = compare.worlds(base, world)
  return setmetatable({
    name = name,
    world = world,
    did = did,
    edited = union(did.added, did.changed, records.HEADER),
    placed = union(did.added, did.moved, did.reordered),
    revived = {},
    amended = {},
  }, Side)
end

---@param base World
---@param ours World
---@param theirs World
---@return Side ours
---@return Side theirs
function sides.new(base, ours, theirs)
  local left, right = newSide("ours", base, ours), newSide("theirs", base, theirs)
  left.other, right.other = right, left
  return left, right
end

---Folded.
---@param id string
---@return table?
function Side:record(id) return self.amended[id] or fields.fold(records.get(self.world, id)) end

---Changes what this side says of a field, without touching its world.
---@param id string
---@param path string[]
---@param value any
function Side:amend(id, path, value)
  self.amended[id] = assert(self:record(id))
  fields.set(id, self.amended[id], path, value)
end

---@return string[] ids Of the records that it added or changed, sorted.
function Side:editedIds()
  self.sortedIds = self.sortedIds or tables.sortedKeys(self.edited)
  return self.sortedIds
end

return sides
