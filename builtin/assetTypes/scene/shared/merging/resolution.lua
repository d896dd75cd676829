-- Settles the conflicts that an unexpanded world lists, in favour of one side.

local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local drafts = require("@builtin::assetTypes.scene.shared.merging.drafts")
local fields = require("@builtin::assetTypes.scene.shared.merging.fields")
local instances = require("@builtin::assetTypes.scene.shared.merging.instances")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local removal = require("@builtin::assetTypes.scene.shared.merging.removal")
local wiring = require("@builtin::assetTypes.scene.shared.merging.wiring")
local wording = require("@builtin::assetTypes.scene.shared.merging.wording")
local worlds = require("@native::world")

local resolution = {}

---A migration reaches our values, which are in the scene, but not theirs, which are in a conflict.
---@param world World
---@param name string? A component's type.
---@param version integer What the file had when the conflict arose.
local function refuseIfMigrated(world, name, version)
  if name and (native.get(world:root(), "extra", "componentVersions", name) or 1) ~= version then
    error(("the file has left version %s of %s since; settle it by hand"):format(version, name), 0)
  end
end

---@class Settling
---@field world World
---@field drafts Drafts
---@field found table<string, table> Folded records as they were before any choice.
---@field side "ours"|"theirs"
---@field isPicked boolean Whether the conflicts were named one by one.
---@field moves Place[] Made together, since one alone may close a cycle.
---@field deletions Conflict[] Made last, and together.
---@field told string[]
---@field wired table<string, any[]>? All connections, once some are settled.

---Sets a value that the merge left as `ours`. An edit that was made since then counts as ours, and
---only a choice of that very conflict replaces it.
---@param settling Settling
---@param id string?
---@param path string[]
---@param ours any
---@param chosen any
local function choose(settling, id, path, ours, chosen)
  local world, owner = settling.world, id or records.SCENE
  settling.found[owner] = settling.found[owner] or fields.fold(records.get(world, owner))
  local present = records.at(settling.found[owner], path)
  if settling.found[owner] and not (recordDiff.equal(present, ours) or recordDiff.equal(present, chosen)) then
    local edit = ("%s: %s"):format(wording.namedField(world, owner, path), wording.value(present, world))
    if settling.side == "ours" then
      return table.insert(settling.told, "kept a later edit of " .. edit)
    elseif not settling.isPicked then
      error(("it would undo a later edit of %s; choose a side for it with --only"):format(edit), 0)
    end
    table.insert(settling.told, "undid a later edit of " .. edit)
  end
  settling.drafts:set(id, path, chosen)
end

---By kind. Each gets the settling, the conflict and the chosen side's value.
local SETTLE = {}

function SETTLE.field(settling, conflict, chosen)
  if settling.side == "theirs" then
    refuseIfMigrated(settling.world, conflicts.componentOf(conflict), conflict.version or 1)
  end
  choose(settling, conflict.entity, assert(conflict.path), conflict.ours, chosen)
end

function SETTLE.prefab(settling, conflict, chosen)
  if chosen.prefab and conflict.base.prefab and not (conflict.ours.prefab and conflict.theirs.prefab) then
    table.insert(
      settling.told,
      ("%s is an instance again; its unpacked children are still there"):format(conflict.name)
    )
  end
  for _, key in ipairs(instances.CONTENT) do
    choose(settling, conflict.entity, { key }, conflict.ours[key], chosen[key])
  end
end

function SETTLE.version(settling, conflict, chosen)
  local world, other = settling.world, conflict.theirs
  if settling.side == "theirs" then
    refuseIfMigrated(world, conflict.path[2], conflict.ours.version)
    settling.drafts:set(nil, assert(conflict.path), chosen.version > 1 and chosen.version or nil)
    other = conflict.ours
  end
  for index, held in ipairs(chosen.values) do
    choose(settling, held.entity, held.path, conflict.ours.values[index].value, held.value)
    local rival = other.values[index].value
    if not recordDiff.equal(rival, held.value) and not recordDiff.equal(rival, conflict.base.values[index].value) then
      local subject = wording.namedField(world, held.entity, held.path)
      table.insert(settling.told, ("dropped from %s: %s"):format(subject, wording.value(rival, world)))
    end
  end
end

function SETTLE.unique(settling, conflict, chosen)
  settling.drafts:set(conflict.ours, { "unique" }, nil)
  settling.drafts:set(conflict.theirs, { "unique" }, nil)
  settling.drafts:set(chosen, { "unique" }, true)
end

function SETTLE.parent(settling, _, chosen)
  for _, place in ipairs(chosen) do
    local parent = records.parent(settling.world, place.entity)
    if parent and (settling.side == "theirs" or parent ~= (place.parent or records.SCENE)) then
      table.insert(settling.moves, place)
    end
  end
end

function SETTLE.deleted(settling, conflict, chosen)
  if chosen == "deleted" then
    table.insert(settling.deletions, conflict)
  end
end

function SETTLE.connections(settling, conflict, chosen)
  settling.wired = settling.wired or wiring.read(settling.world)
  settling.wired[conflict.entity or records.SCENE] = chosen
end

function SETTLE.root(settling, _, chosen)
  local other <close> = worlds.new()
  assert(#other:adopt(chosen) == 0, "it holds no sound scene")
  settling.world:restore(other)
end

function SETTLE.unmerged(settling)
  if settling.side == "theirs" then
    error("their version is not in this file; take it with git checkout --theirs, and mend it", 0)
  end
end

SETTLE.added, SETTLE.order, SETTLE.cycle = SETTLE.field, SETTLE.parent, SETTLE.parent

---@param world World
---@param moves Place[]
local function move(world, moves)
  local names = {}
  for index, place in ipairs(moves) do
    names[index] = wording.name(world, place.entity)
  end
  for _, place in ipairs(moves) do
    native.move(assert(world:byId(place.entity)), nil)
  end
  for index, place in ipairs(moves) do
    local obstacle = removal.putBack(world, place)
    if obstacle then
      local advice = "settle all conflicts for one side at once, or move it by hand"
      misuse.fail("%s cannot go under %s, %s; %s", names[index], wording.name(world, place.parent), obstacle, advice)
    end
  end
end

---Raises where a choice cannot be carried out, and may have changed the world by then.
---@param world World
---@param side "ours"|"theirs"
---@param numbers table<integer, true>? Which of the list; all by default.
---@return string[] consequences What else had to change.
function resolution.settle(world, side, numbers)
  local listed, remaining = conflicts.of(world), {}
  local self = { world = world, drafts = drafts.of(world), side = side, moves = {}, deletions = {}, told = {} }
  self.found, self.isPicked = {}, numbers ~= nil
  for number, conflict in ipairs(listed) do
    if numbers and not numbers[number] then
      table.insert(remaining, conflict)
    end
  end
  conflicts.store(world, remaining)
  for number, conflict in ipairs(listed) do
    if not numbers or numbers[number] then
      local settled, cause = false, "remove it by hand"
      if conflicts.isSound(conflict) then
        settled, cause = pcall(SETTLE[conflict.kind], self, conflict, conflict[side])
      end
      if not settled then
        misuse.fail("conflict %d (%s) cannot be settled: %s", number, conflicts.title(conflict), cause)
      end
    end
  end
  self.drafts:commit()
  if self.wired then
    wiring.write(world, self.wired)
  end
  move(world, self.moves)
  if #self.deletions > 0 then
    removal.carryOut(world, self.deletions, self.told)
  end
  return self.told
end

return resolution
