-- Carries out deletions that a merge held back, and leaves nothing that leads to what is gone.

local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local drafts = require("@builtin::assetTypes.scene.shared.merging.drafts")
local instances = require("@builtin::assetTypes.scene.shared.merging.instances")
local losses = require("@builtin::assetTypes.scene.shared.merging.losses")
local native = require("@native::entity")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local wiring = require("@builtin::assetTypes.scene.shared.merging.wiring")
local wording = require("@builtin::assetTypes.scene.shared.merging.wording")

local removal = {}

---Moves an entity to a place that a conflict names. It goes last if the sibling is not there.
---@param world World
---@param place Place
---@return string? obstacle
function removal.putBack(world, place)
  local e, parent = assert(world:byId(place.entity)), place.parent or records.SCENE
  local holder = world:byId(records.holder(parent))
  if not holder and records.holder(parent) ~= records.SCENE then
    return "which has been deleted"
  elseif not pcall(native.move, e, holder) then
    return "which is now below it"
  end
  local after = place.after and world:byId(place.after)
  if place.after and not (after and after.parent == holder) then
    after = native.neighbours(e)
  end
  records.place(e, parent, after)
  return nil
end

---@param world World
---@param deletions Conflict[]
---@param samples Samples
---@return fun(target: string): boolean
local function goneBy(world, deletions, samples)
  local gone, thinned = {}, {}
  for _, conflict in ipairs(deletions) do
    local target = conflict.entity or records.resource(assert(conflict.path)[2])
    local owner, key = records.split(target)
    gone[target] = true
    thinned[owner] = thinned[owner] or key and records.get(world, owner)
    for _, id in ipairs(conflict.removes or {}) do
      gone[id] = true
    end
  end
  return function(target)
    local owner, key = records.split(target)
    while key and thinned[owner] and not gone[owner .. "/" .. key] do
      key = samples:parentKey(thinned[owner].prefab, key)
    end
    return gone[target] or gone[owner] or key ~= nil and thinned[owner] ~= nil
  end
end

---Moves the entities that stay out of those that go: back to where the deleting side has them, or up.
---@param world World
---@param deletions Conflict[]
---@param isGone fun(target: string): boolean
---@param told string[]
local function rescue(world, deletions, isGone, told)
  local function isStranded(id)
    local parent = records.parent(world, id)
    return parent and isGone(parent) and not isGone(id)
  end
  for _, conflict in ipairs(deletions) do
    for _, place in ipairs(conflict.returns or {}) do
      if isStranded(place.entity) and not removal.putBack(world, place) then
        table.insert(told, ("moved %s back"):format(wording.name(world, place.entity)))
      end
    end
  end
  for _, e in ipairs(world:findAll()) do
    if isStranded(e.id) then
      local parent = assert(records.parent(world, e.id))
      while isGone(parent) do
        local owner, key = records.split(parent)
        parent = key and owner or records.parent(world, owner) or records.SCENE
      end
      native.move(e, world:byId(records.holder(parent)))
      records.place(e, parent, (native.neighbours(e)))
      table.insert(told, ("moved %s up"):format(wording.name(world, e.id)))
    end
  end
end

---@param world World
---@param deletions Conflict[]
---@param isGone fun(target: string): boolean
local function delete(world, deletions, isGone)
  for _, conflict in ipairs(deletions) do
    for _, id in ipairs(conflict.removes or {}) do
      if world:byId(id) then
        native.destroy(assert(world:byId(id)))
      elseif id:find("^@") then
        records.put(world, id, nil)
      end
    end
  end
  local edits = drafts.of(world)
  for _, conflict in ipairs(deletions) do
    local owner, key = records.split(conflict.entity or records.SCENE)
    if key then
      edits:set(owner, { "overrides", key }, { removed = true })
    elseif owner == records.SCENE then
      edits:set(owner, assert(conflict.path), nil)
    end
  end
  for owner, record in pairs(edits.byId) do
    for key in pairs(owner ~= records.SCENE and records.overrides(record) or {}) do
      if isGone(owner .. "/" .. key) and not losses.removesChild(record, key) then
        record.overrides[key] = nil
      end
    end
  end
  edits:commit()
end

---@param list any[]
---@param isGone fun(target: string): boolean
---@return any[]
local function intact(list, isGone)
  local kept = setmetatable({}, values.arrayClass)
  for _, connection in ipairs(list) do
    if not isGone(wiring.endOf(connection, "from")) and not isGone(wiring.endOf(connection, "to")) then
      table.insert(kept, connection)
    end
  end
  return kept
end

---@param world World
---@param isGone fun(target: string): boolean
---@param told string[]
local function clearTraces(world, isGone, told)
  local ids = tables.appended(records.HEADER)
  for _, e in ipairs(world:findAll()) do
    table.insert(ids, e.id)
  end
  for _, id in ipairs(ids) do
    local record = records.get(world, id)
    local refers = false
    records.eachReference(record or {}, function(target) refers = refers or isGone(target) end)
    if refers then
      records.put(world, id, records.cleared(record, isGone))
      table.insert(told, ("set a reference of %s to null"):format(wording.name(world, id)))
    end
  end
  local wired = wiring.read(world)
  for _, from in ipairs(tables.sortedKeys(wired)) do
    local kept = intact(wired[from], isGone)
    if #kept < #wired[from] and not isGone(from) then
      table.insert(told, ("removed a connection of %s"):format(wording.name(world, from)))
    end
    wired[from] = kept
  end
  wiring.write(world, wired)
end

---A conflict about something that is gone is moot, and no other may bring back a reference to it.
---@param world World
---@param isGone fun(target: string): boolean
local function pruneConflicts(world, isGone)
  local remaining = {}
  for _, conflict in ipairs(conflicts.of(world)) do
    if not conflicts.isSound(conflict) then
      table.insert(remaining, conflict)
    elseif conflict.kind == "cycle" or not isGone(conflict.entity or records.SCENE) then
      if conflict.kind == "connections" then
        conflict.ours, conflict.theirs = intact(conflict.ours, isGone), intact(conflict.theirs, isGone)
      end
      table.insert(remaining, records.cleared(conflict, isGone))
    end
  end
  conflicts.store(world, remaining)
end

---@param world World
---@param deletions Conflict[] No longer among the world's conflicts.
---@param told string[] Gets what else had to change.
function removal.carryOut(world, deletions, told)
  local samples <close> = instances.samples()
  local isGone = goneBy(world, deletions, samples)
  rescue(world, deletions, isGone, told)
  delete(world, deletions, isGone)
  clearTraces(world, isGone, told)
  pruneConflicts(world, isGone)
end

return removal
