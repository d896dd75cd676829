-- Migrates overrides, which hold only part of a component. Where the prefab's value is still to be
-- had at the override's version, the whole value is migrated and compared anew.

local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local progress = require("@builtin::assetTypes.scene.shared.definitions.progress")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local suppliers = require("@builtin::assetTypes.scene.shared.definitions.suppliers")
local tables = require("@builtin::support.tables")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")

local isObject = recordDiff.isObject

local migration = {}

local ROLES = { "player", "camera" }

---What the prefab supplies for one component of one entity. With neither field, that is not known.
---@class Bases
---@field old any At the override's version.
---@field absent boolean? The entity is there, and the prefab gives it no such component.

---@param old any
---@return Bases
local function supplied(old) return { old = old, absent = old == nil } end

---What the migration makes of some fields alone, less what it would add to any value.
---@param definition Definition
---@param part table
---@param from integer
---@return table
local function migratedAlone(definition, part, from)
  local hasConstants, constants = pcall(versions.migrated, definition, {}, from)
  local function withoutConstants(result, given, constant)
    for key, value in pairs(isObject(result) and isObject(constant) and constant or {}) do
      if given[key] == nil and recordDiff.equal(result[key], value) then
        result[key] = nil
      else
        withoutConstants(result[key], isObject(given[key]) and given[key] or {}, value)
      end
    end
    return result
  end
  return withoutConstants(versions.migrated(definition, part, from), part, hasConstants and constants)
end

---The values of `whole` at the fields that `part` names.
---@param whole any
---@param part any
---@return any
local function projected(whole, part)
  if not (isObject(whole) and isObject(part)) then
    return whole
  end
  local result = {}
  for key, inner in pairs(part) do
    result[key] = projected(whole[key], inner)
  end
  return tables.unlessEmpty(result)
end

---@param definition Definition
---@param from integer
---@param set any
---@param removed any
---@param old table
---@return any set
---@return any removed
local function migratedAgainst(definition, from, set, removed, old)
  local base = versions.migrated(definition, old, from)
  local whole = versions.migrated(definition, recordDiff.apply(old, set, removed), from)
  if not (isObject(base) and isObject(whole)) then
    return whole, nil
  end
  local newSet, newRemoved = recordDiff.diff(base, whole)
  -- An override stays, even where it equals the prefab.
  local known, renamed = pcall(migratedAlone, definition, set or {}, from)
  return recordDiff.apply(projected(whole, known and renamed or set or {}), newSet), newRemoved
end

---A tree of removals, with the names that the migration gives them if it only moves values.
---@param definition Definition
---@param from integer
---@param removed any
---@return any
local function migratedRemovals(definition, from, removed)
  local function marked(tree)
    if not isObject(tree) then
      return true
    end
    local marks = {}
    for key, inner in pairs(tree) do
      marks[key] = marked(inner)
    end
    return tables.unlessEmpty(marks)
  end
  local succeeded, renamed = pcall(migratedAlone, definition, removed, from)
  if succeeded and isObject(removed) and isObject(renamed) then
    return marked(renamed)
  end
  return removed
end

---@param definition Definition
---@param from integer
---@param set any
---@param removed any
---@param bases Bases
---@return any set
---@return any removed
local function migratedOverride(definition, from, set, removed, bases)
  if removed == true or bases.absent or set ~= nil and not isObject(set) then -- it is the whole value
    return versions.migrated(definition, set, from), removed
  elseif isObject(bases.old) then
    return migratedAgainst(definition, from, set, removed, bases.old)
  end
  local succeeded, alone = pcall(migratedAlone, definition, set or {}, from)
  if set and not succeeded then
    local advice = "the prefab's value at version %d is not to be had, so the migration got only the overridden fields"
    error(("%s; " .. advice):format(alone, from), 0)
  end
  return set and alone, migratedRemovals(definition, from, removed)
end

---@param override table Changed in place.
---@param definition Definition
---@param from integer
---@param basesOf fun(): Bases
local function upgradeOverride(override, definition, from, basesOf)
  local name, set, removed = definition.name, suppliers.partsOf(override)
  if set[name] == nil and removed[name] == nil then
    return
  end
  set[name], removed[name] = migratedOverride(definition, from, set[name], removed[name], basesOf())
  override.components = tables.unlessEmpty(set)
  if override.removed ~= true then
    local removals = isObject(override.removed) and override.removed or {}
    removals.components = tables.unlessEmpty(removed)
    override.removed = tables.unlessEmpty(removals)
  end
end

---Migrates one component type in an instance's record or block.
---@param record table Changed in place.
---@param definition Definition
---@param from integer
---@param basesOf fun(key: string): Bases
---@param fail fun(key: string, message: string)
local function upgradeInstance(record, definition, from, basesOf, fail)
  if isObject(record.components) and record.components[definition.name] ~= nil then
    overrides.absorbContent(record)
  end
  for key, override in pairs(isObject(record.overrides) and record.overrides or {}) do
    local succeeded, cause = pcall(upgradeOverride, override, definition, from, function() return basesOf(key) end)
    if not succeeded then
      fail(key, hooks.failure(definition, cause))
    end
  end
end

---What a chain of prefab files supplies, unless one of them is past `version` already.
---@param chain Supplier[]
---@param definition Definition
---@param version integer
---@return Bases
local function basesIn(chain, definition, version)
  if not (chain[1] and chain[#chain].own) then
    return {}
  end
  local name, value, at = definition.name, nil, 1
  for index = #chain, 1, -1 do
    local supplier = chain[index]
    local set, removed = supplier.components[name], supplier.removed[name]
    if set ~= nil or removed ~= nil then
      local own = versions.recorded(supplier.document.world)[name] or 1
      if own > version or value ~= nil and own < at then
        return {}
      end
      value, at = recordDiff.apply(versions.migrated(definition, value, at, own), set, removed), own
    end
  end
  return supplied(versions.migrated(definition, value, at, version))
end

---Brings a document in which nothing is expanded up to the versions of its world's definitions. A
---step that raises is a fatal problem.
---@param scene Document
function migration.upgradeDocument(scene)
  local world, outdated = scene.world, versions.upgrade(scene)
  if not next(outdated) then
    return
  end
  local search <close> = suppliers.search()
  local function upgrade(record, place, subject)
    for definition, from in pairs(outdated) do
      local function basesOf(key) return basesIn(search:chain(record.prefab, key), definition, from) end
      upgradeInstance(record, definition, from, basesOf, function(key, message)
        local path = tables.appended(place, "overrides", key, "components", definition.name)
        scene:report("fatal", "hook", path, ("%s: %s"):format(subject, message))
      end)
    end
    return record
  end
  for _, e in progress.over("migrating overrides", world:findAll({ extra = "prefab" })) do
    if native.has(e, "extra", "overrides") or native.has(e, "components") then
      local record = upgrade(native.record(e), { "entities", native.slot(e) }, e)
      native.put(e, record.overrides, "extra", "overrides")
      native.put(e, record.components, "components")
      native.put(e, record.attributes, "attributes")
    end
  end
  for _, role in ipairs(ROLES) do
    if native.has(world:root(), "extra", role, "prefab") then
      native.put(world:root(), upgrade(native.get(world:root(), "extra", role), { role }, role), "extra", role)
    end
  end
end

---@param id string
---@return fun(key: string, message: string)
local function raising(id)
  return function(_, message) misuse.fail("the instance %s: %s", id, message) end
end

---@param world World
---@param record table
---@param id string
---@param definition Definition
---@param from integer
local function upgradeLiveInstance(world, record, id, definition, from)
  local function basesOf(key)
    local target = world:byId(key == ownership.ROOT_KEY and id or ("%s/%s"):format(id, key))
    if not target or (native.get(target, "notes", "foreign", definition.name) or from) ~= from then
      return {}
    end
    return supplied(native.get(target, "notes", "base", "components", definition.name))
  end
  upgradeInstance(record, definition, from, basesOf, raising(id))
end

---Brings up to date the overrides, and the player and camera blocks, of a live world.
---@param world World
---@param definition Definition
---@param from integer
function migration.upgradeLive(world, definition, from)
  for _, e in ipairs(world:findAll({ extra = "overrides" })) do
    local extra, flags = native.get(e, "extra"), native.flags(e)
    upgradeLiveInstance(world, extra, e.id, definition, from)
    native.put(e, extra, "extra")
    native.setFlags(e, flags, native.EDITED)
  end
  for _, e in ipairs(world:findAll({ note = "prefab" })) do
    local variantOf, flags = native.get(e, "notes", "prefab", "variantOf"), native.flags(e)
    if variantOf then
      upgradeInstance(variantOf, definition, from, function() return {} end, raising(e.id))
      native.put(e, variantOf, "notes", "prefab", "variantOf")
      native.setFlags(e, flags, native.EDITED)
    end
  end
  for _, role in ipairs(ROLES) do
    local block = native.get(world:root(), "extra", role)
    if block and block.prefab then
      upgradeLiveInstance(world, block, "@" .. role, definition, from)
    elseif block and isObject(block.components) then
      local saved = block.components[definition.name]
      block.components[definition.name] = hooks.guarded(role, definition, versions.migrated, definition, saved, from)
    end
    native.put(world:root(), block, "extra", role)
  end
end

---Brings up to date what prefabs supplied to a live world, against which its overrides are found.
---@param world World
---@param definition Definition
---@param from integer
function migration.upgradeBases(world, definition, from)
  local name = definition.name
  for _, e in ipairs(world:findAll({ note = "base" })) do
    local base, held =
      native.get(e, "notes", "base", "components", name), native.get(e, "notes", "foreign", name) or from
    if base ~= nil and held < definition.version then
      local flags = native.flags(e)
      native.put(
        e,
        hooks.guarded(e, definition, versions.migrated, definition, base, held),
        "notes",
        "base",
        "components",
        name
      )
      native.setFlags(e, flags, native.EDITED)
    end
  end
end

return migration
