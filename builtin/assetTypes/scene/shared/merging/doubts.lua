-- The conflicts that the merged files hold already. One that a side has settled is settled.
--
-- Where both have settled one, the value in the base was only a stand-in, so no side can be said to
-- have left it alone. Git makes such a base when two branches have merged each other.

local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local instances = require("@builtin::assetTypes.scene.shared.merging.instances")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local doubts = {}

---What the base cannot be trusted on.
---@class Doubts
---@field fields table<string, string[][]> Paths, by id.
---@field parents table<string, true>
---@field positions table<string, true>
---@field deletions table<string, true> By target.
---@field connections table<string, true> By the id they come from.
---@field everything boolean?

---@param list any
---@return table[] items Those that name an entity.
local function itemsOf(list)
  local items = {}
  for _, item in ipairs(type(list) == "table" and list or {}) do
    items[#items + 1] = type(item) == "table" and type(item.entity) == "string" and item or nil
  end
  return items
end

---@param found Doubts
---@param conflict Conflict
local function add(found, conflict)
  local id, kind = conflict.entity or records.SCENE, conflict.kind
  local function doubtField(owner, path)
    found.fields[owner] = found.fields[owner] or {}
    table.insert(found.fields[owner], path)
  end
  if kind == "field" or kind == "added" then
    doubtField(id, conflict.path)
  elseif kind == "prefab" then
    for _, key in ipairs(instances.CONTENT) do
      doubtField(id, { key })
    end
  elseif kind == "version" then
    for _, held in ipairs(itemsOf(records.at(conflict.ours, { "values" }))) do
      doubtField(held.entity, held.path)
    end
  elseif kind == "unique" then
    doubtField(id, { "unique" })
  elseif kind == "deleted" then
    found.deletions[conflict.entity or records.resource(conflict.path and conflict.path[2] or "")] = true
  elseif kind == "connections" then
    found.connections[id] = true
  elseif kind == "root" or kind == "unmerged" then
    found.everything = true
  else
    for _, place in ipairs(itemsOf(conflict.ours)) do
      found.positions[place.entity] = true
      found.parents[place.entity] = kind ~= "order" or found.parents[place.entity]
    end
  end
end

---@param world World
---@return table<string, Conflict>
local function byContent(world)
  local held = {}
  for _, conflict in ipairs(conflicts.of(world)) do
    held[values.encode(conflict, true)] = conflict
  end
  return held
end

---@param base World
---@param ours World
---@param theirs World
---@return Doubts
---@return Conflict[] unsettled
function doubts.gather(base, ours, theirs)
  local found = { fields = {}, parents = {}, positions = {}, deletions = {}, connections = {} }
  local old, mine, yours = byContent(base), byContent(ours), byContent(theirs)
  local all, unsettled = tables.merged(old, mine, yours), {}
  for _, key in ipairs(tables.sortedKeys(all)) do
    if old[key] == nil or mine[key] ~= nil and yours[key] ~= nil then
      table.insert(unsettled, all[key])
    elseif mine[key] == nil and yours[key] == nil and conflicts.isSound(old[key]) then
      add(found, old[key])
    end
  end
  return found, unsettled
end

return doubts
