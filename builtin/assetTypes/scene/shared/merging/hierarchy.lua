-- Gives the merged world, which starts as ours, their new, moved, reordered and deleted entities.
--
-- A sibling that neither side placed is firm. Firm ones have the same order on both sides, so the
-- order is merged one gap between them at a time, and only in the gaps where they placed something.

local native = require("@native::entity")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local sequences = require("@builtin::assetTypes.scene.shared.merging.sequences")
local tables = require("@builtin::support.tables")

local hierarchy = {}

---@param merge Merge
---@param id string
---@return boolean
local function isFirm(merge, id)
  local ours, theirs = merge.ours, merge.theirs
  return not ours.placed[id] and not theirs.placed[id] and ours.world:byId(id) ~= nil and theirs.world:byId(id) ~= nil
end

---Whether the entity stays, and among the siblings that this side gave it.
---@param merge Merge
---@param side Side
---@param id string
---@return boolean
local function follows(merge, side, id)
  local parent = records.parent(side.world, id)
  return parent ~= nil and merge.world:byId(id) ~= nil and parent == merge.parents:of(id)
end

---What a side has in a gap.
---@param merge Merge
---@param side Side
---@param holder string
---@param anchor string? The firm sibling before the gap.
---@return string[]
local function runOf(merge, side, holder, anchor)
  local world, run = side.world, {}
  local e
  if anchor then
    e = select(2, native.neighbours(assert(world:byId(anchor))))
  else
    local above = holder == records.SCENE and world:root() or world:byId(holder)
    e = above and native.firstChild(above)
  end
  while e and not isFirm(merge, e.id) do
    run[#run + 1] = follows(merge, side, e.id) and e.id or nil
    e = select(2, native.neighbours(e))
  end
  return run
end

---The entities of a gap in their merged order. Those whose place is in dispute keep ours.
---@param merge Merge
---@param ours string[]
---@param theirs string[]
---@param disputed table<string, true> Is added to.
---@return string[]
local function mergeRuns(merge, ours, theirs, disputed)
  local here, mine, yours = tables.setOf(ours), {}, {}
  for _, id in ipairs(ours) do
    mine[id] = merge.ours.placed[id]
  end
  for _, id in ipairs(theirs) do
    if merge.theirs.placed[id] and not here[id] and merge.ours.placed[id] and follows(merge, merge.ours, id) then
      disputed[id] = true
    else
      yours[id] = merge.theirs.placed[id]
    end
  end
  local belongs = tables.merged(mine, yours)
  ours, theirs = sequences.within(ours, belongs), sequences.within(theirs, belongs)
  if #sequences.crossed(ours, theirs) > 0 then -- then a side has a say only on what it placed
    ours, theirs = sequences.within(ours, mine), sequences.within(theirs, yours)
    for _, id in ipairs(sequences.crossed(ours, theirs)) do
      disputed[id] = true
    end
  end
  return sequences.weave(ours, theirs)
end

---@param merge Merge
---@param id string An entity that they placed.
---@param done table<string, true> Gets all of their gap.
---@param disputed table<string, true>
local function arrangeGap(merge, id, done, disputed)
  local anchor = native.neighbours(assert(merge.theirs.world:byId(id)))
  while anchor and not isFirm(merge, anchor.id) do
    anchor = native.neighbours(anchor)
  end
  local holder, anchorId = records.holder(assert(merge.parents:of(id))), anchor and anchor.id
  local theirs = runOf(merge, merge.theirs, holder, anchorId)
  for _, member in ipairs(theirs) do
    done[member] = true
  end
  local previous = anchorId and merge.world:byId(anchorId)
  for _, member in ipairs(mergeRuns(merge, runOf(merge, merge.ours, holder, anchorId), theirs, disputed)) do
    local e = assert(merge.world:byId(member))
    records.place(e, assert(merge.parents:of(member)), previous)
    previous = e
  end
end

---Where one version has these entities, in its own order.
---@param merge Merge
---@param world World
---@param ids string[]
---@return Place[]?
function hierarchy.places(merge, world, ids)
  local bySlot, places = {}, {}
  for _, id in ipairs(ids) do
    local e = world:byId(id)
    if e then
      bySlot[native.slot(e)] = e
    end
  end
  for index, slot in ipairs(tables.sortedKeys(bySlot)) do
    local id, previous = bySlot[slot].id, native.neighbours(bySlot[slot])
    while previous and not merge.world:byId(previous.id) do
      previous = native.neighbours(previous)
    end
    local parent = records.parent(world, id)
    places[index] =
      { entity = id, parent = parent ~= records.SCENE and parent or nil, after = previous and previous.id }
  end
  return tables.unlessEmpty(places)
end

---@param merge Merge
---@param misplaced table<string, true>
local function reportDisputes(merge, misplaced)
  local function report(kind, subject, ids)
    merge:conflict(kind, subject, {
      base = hierarchy.places(merge, merge.base, ids),
      ours = hierarchy.places(merge, merge.ours.world, ids),
      theirs = hierarchy.places(merge, merge.theirs.world, ids),
    })
  end
  for id, dispute in pairs(merge.parents.disputed) do
    if id == dispute.ids[1] then
      report(dispute.kind, id, dispute.ids)
    end
  end
  local byParent = {}
  for id in pairs(misplaced) do
    local parent = assert(merge.parents:of(id))
    byParent[parent] = byParent[parent] or {}
    table.insert(byParent[parent], id)
  end
  for parent, ids in pairs(byParent) do
    report("order", parent, ids)
  end
end

---New entities get only their ids.
---@param merge Merge
function hierarchy.merge(merge)
  local world, ours, theirs = merge.world, merge.ours, merge.theirs
  local arrivals = {}
  for _, id in ipairs(tables.sortedKeys(theirs.placed)) do
    local isWanted = ours.world:byId(id) or ours.revived[id] or not merge.base:byId(id)
    if isWanted and records.parent(theirs.world, id) == merge.parents:of(id) then
      arrivals[#arrivals + 1] = id
    end
  end
  for _, id in ipairs(arrivals) do -- all leave first, so that no cycle arises on the way
    local e = world:byId(id)
    if not e then
      world:spawn(nil, { id = id })
    elseif records.parent(world, id) ~= merge.parents:of(id) then
      native.move(e, nil)
    end
  end
  for _, id in ipairs(theirs.did.removed) do
    local e = not theirs.revived[id] and world:byId(id)
    if e then
      native.destroy(e)
    end
  end
  local done, misplaced = {}, {}
  for index, id in ipairs(arrivals) do
    if not done[id] then
      arrangeGap(merge, id, done, misplaced)
    end
    merge.progress("placing", index, #arrivals)
  end
  reportDisputes(merge, misplaced)
end

return hierarchy
