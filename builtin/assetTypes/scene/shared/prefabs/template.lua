-- A template is a prefab with its own instances expanded. Its entities have notes, which every
-- instance shares:
--
--   base       the entity's record, which overrides are measured against
--   sources    the files that had a say in it, innermost first, each with the override that it made
--   inherited  its connections
--   resources  on the root: those of the prefab, and as "id/name" those of the instances in it
--   prefab     on the root: a PrefabNote
--
-- The root of a nested instance keeps "prefab" in its record, and under "overrides" what all the
-- prefabs around it change. That is what it takes to make it an instance of its own again.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local native = require("@native::entity")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local template = {}

template.NOTES = tables.setOf({ "base", "sources", "inherited", "resources", "prefab" })

---@class PrefabNote
---@field path string
---@field digest string Of the file as it was expanded.
---@field files string[] All that had a say, at any depth.
---@field digests table<string, string|false> Of each of those; false for one that was not there.
---@field resources string[]? The names of the file's own.
---@field variantOf { id: string, prefab: any, overrides: table? }? The root's record, if it is an instance.

---@param e Entity
---@param file string
---@param override table
local function noteOverridden(e, file, override)
  local sources = tables.appended(native.get(e, "notes", "sources") or {}, { file = file, override = override })
  native.put(e, sources, "notes", "sources")
  native.put(e, native.record(e, true), "notes", "base")
end

---Entities that the file does not override have the right notes from their own template.
---@param instance Entity
---@param file string
local function annotateInstance(instance, file)
  local world, all = native.worldOf(instance), overrides.recorded(instance)
  local ownPlace = { name = true, transform = true }
  noteOverridden(instance, file, tables.merged(all[ownership.ROOT_KEY], ownPlace))
  for key, override in pairs(all) do
    local target = key ~= ownership.ROOT_KEY and world:byId(ownership.idOf(instance, key))
    if target then
      noteOverridden(target, file, override)
    end
  end
  local effective = overrides.effectiveUnder(all)
  for _, nested in ipairs(next(all) and world:findAll({ root = instance, extra = "prefab" }) or {}) do
    if nested ~= instance and ownership.instanceOf(nested) == instance then
      native.put(nested, effective(nested), "extra", "overrides")
    end
  end
end

---@param world World
---@return table<string, any>?
local function gatherResources(world)
  local gathered = {}
  for _, instance in ipairs(world:findAll({ note = "resources" })) do
    for _, name in ipairs(native.keys(instance, "notes", "resources")) do
      gathered[instance.id .. "/" .. name] = native.getFrozen(instance, "notes", "resources", name)
    end
    native.put(instance, nil, "notes", "resources")
  end
  for _, name in ipairs(native.keys(world:root(), "extra", "resources")) do
    gathered[name] = native.getFrozen(world:root(), "extra", "resources", name)
  end
  return tables.unlessEmpty(gathered)
end

---@param source PrefabSource
---@param root Entity
---@return PrefabNote
local function describe(source, root)
  local prefab = source.document
  local note = { path = prefab.path, digest = prefab.digest, files = tables.sortedKeys(source.files) }
  note.digests = source.files
  note.resources = tables.unlessEmpty(native.keys(prefab.world:root(), "extra", "resources"))
  if native.flags(root) & native.INSTANCE ~= 0 then
    local changes = tables.unlessEmpty(overrides.recorded(root))
    note.variantOf = { id = root.id, prefab = native.get(root, "extra", "prefab"), overrides = changes }
  end
  return note
end

---Writes the notes, once the prefab's world is expanded.
---@param source PrefabSource
function template.annotate(source)
  local world, file = source.document.world, source.document.path
  local onlySource = values.freeze({ { file = file } })
  for slot = 1, source.document.records do
    local e = world:at(slot) --[[@as Entity]]
    if native.flags(e) & native.INSTANCE ~= 0 then
      annotateInstance(e, file)
    else
      native.put(e, native.record(e, true), "notes", "base")
      native.put(e, onlySource, "notes", "sources")
    end
  end
  for _, e in ipairs(world:findAll({ note = "connections" })) do
    connections.append(e, "inherited", connections.of(e, "connections"))
    native.put(e, nil, "notes", "connections")
  end
  local root = native.firstChild(world:root()) --[[@as Entity]]
  native.put(root, gatherResources(world), "notes", "resources")
  native.put(root, describe(source, root), "notes", "prefab")
end

return template
