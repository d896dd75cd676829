-- Each entity's parent after a merge. Whichever side wins all the disputes, there is no cycle.

local records = require("@builtin::assetTypes.scene.shared.merging.records")
local tables = require("@builtin::support.tables")

local parents = {}

---@class Parents
---@field merge Merge
---@field disputed table<string, { kind: "parent"|"cycle", ids: string[] }> By each of the ids.
local Parents = {}
Parents.__index = Parents

---@param id string
---@param winner Side? Of a dispute; ours by default.
---@return string? parent Nil for an entity that neither side holds.
function Parents:of(id, winner)
  local merge = self.merge
  local ours, theirs = records.parent(merge.ours.world, id), records.parent(merge.theirs.world, id)
  if not ours or not theirs or ours == theirs then
    return ours or theirs
  elseif self.disputed[id] then
    return winner == merge.theirs and theirs or ours
  end
  return ours == records.parent(merge.base, id) and theirs or ours
end

---@param id string
---@return boolean
function Parents:sidesDiffer(id)
  local ours, theirs = records.parent(self.merge.ours.world, id), records.parent(self.merge.theirs.world, id)
  return ours ~= nil and theirs ~= nil and ours ~= theirs
end

---Makes a dispute of the moves in each cycle that would arise if `winner` won every dispute.
---@param starts string[] Every cycle leads through one of these.
---@param winner Side
---@return boolean found
function Parents:disputeCycles(starts, winner)
  local function above(id) return records.holder(self:of(id, winner) or records.SCENE) end
  local visitor, found = { [records.SCENE] = records.SCENE }, false
  for _, start in ipairs(starts) do
    local id, isNew = start, not visitor[start]
    while not visitor[id] do
      visitor[id], id = start, above(id)
    end
    if isNew and visitor[id] == start then
      local dispute, member = { kind = "cycle", ids = {} }, id
      repeat
        local earlier = self.disputed[member]
        if self:sidesDiffer(member) and not (earlier and earlier.kind == "cycle") then
          table.insert(dispute.ids, member)
        end
        member = above(member)
      until member == id
      table.sort(dispute.ids)
      for _, moved in ipairs(dispute.ids) do
        self.disputed[moved], found = dispute, true
      end
    end
  end
  return found
end

---@param merge Merge
---@return Parents
function parents.decide(merge)
  local self = setmetatable({ merge = merge, disputed = {} }, Parents)
  local ours, theirs = tables.setOf(merge.ours.did.moved), tables.setOf(merge.theirs.did.moved)
  local candidates = tables.merged(ours, theirs, merge.doubts.parents)
  for _, id in ipairs(merge.theirs.did.added) do
    candidates[id] = merge.ours.placed[id]
  end
  local starts = tables.sortedKeys(candidates)
  for _, id in ipairs(starts) do
    local byOneSide = ours[id] ~= theirs[id] and not merge.doubts.parents[id]
    if not byOneSide and self:sidesDiffer(id) then
      self.disputed[id] = { kind = "parent", ids = { id } }
    end
  end
  repeat
    local found = self:disputeCycles(starts, merge.ours) or self:disputeCycles(starts, merge.theirs)
  until not found
  return self
end

return parents
