-- Migrates overrides, which hold only part of a component.

local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local native = require("@native::entity")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local tables = require("@builtin::support.tables")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")

local isObject = recordDiff.isObject

local migration = {}

---@class Bases What the prefab supplies for one component of one entity.
---@field old any At the override's version, if that is still to be had.
---@field absent boolean? The entity is there, and the prefab gives it no such component.

---What the migration makes of some fields alone, less what it would add to any value.
---@param definition Definition
---@param part table
---@param from integer
---@return table
local function migratedAlone(definition, part, from)
  local hasConstants, constants = pcall(versions.migrated, definition, {}, from)
  local result = versions.migrated(definition, part, from)
  for key, value in pairs(hasConstants and constants or {}) do
    if part[key] == nil and recordDiff.equal(result[key], value) then
      result[key] = nil
    end
  end
  return result
end

---@param definition Definition
---@param from integer
---@param set any
---@param removed any
---@param bases Bases
---@return any set
---@return any removed
local function migratedOverride(definition, from, set, removed, bases)
  if removed == true or bases.absent then
    return set and versions.migrated(definition, set, from), removed
  elseif isObject(bases.old) then
    local whole = versions.migrated(definition, recordDiff.apply(bases.old, set, removed), from)
    local newSet, newRemoved = recordDiff.diff(versions.migrated(definition, bases.old, from), whole)
    local known, pinned = pcall(migratedAlone, definition, set or {}, from)
    for key in pairs(known and pinned or {}) do -- an override stays, even where it equals the prefab
      newSet = tables.merged({ [key] = whole[key] }, newSet)
    end
    return newSet, newRemoved
  end
  local renamed, newRemoved = pcall(migratedAlone, definition, removed or {}, from)
  return isObject(set) and migratedAlone(definition, set, from) or set,
    renamed and tables.unlessEmpty(newRemoved) or removed
end

---Migrates, in place, one component type in the overrides of an instance.
---@param all any The overrides by key.
---@param definition Definition
---@param from integer
---@param subject string
---@param basesOf fun(key: string): Bases
function migration.upgradeOverrides(all, definition, from, subject, basesOf)
  local name = definition.name
  for key, override in pairs(isObject(all) and all or {}) do
    local set = isObject(override) and isObject(override.components) and override.components or {}
    local removed = isObject(override) and isObject(override.removed) and override.removed or {}
    removed = isObject(removed.components) and removed.components or {}
    if set[name] ~= nil or removed[name] ~= nil then
      local newSet, newRemoved = conversion.guarded(
        subject,
        definition,
        migratedOverride,
        definition,
        from,
        set[name],
        removed[name],
        basesOf(key)
      )
      set[name], removed[name] = newSet, newRemoved
      override.components = tables.unlessEmpty(set)
      local removals = isObject(override.removed) and override.removed or {}
      removals.components = tables.unlessEmpty(removed)
      override.removed = override.removed == true or tables.unlessEmpty(removals)
    end
  end
end

---@param components table<string, any>?
---@param name string
---@return Bases
function migration.basesFrom(components, name)
  local old = components and components[name]
  return { old = old, absent = old == nil }
end

---Brings up to date what a live world holds of a type outside its components: the overrides, what
---the prefabs supplied, and the player and camera blocks.
---@param world World
---@param definition Definition
---@param from integer
function migration.upgradeLive(world, definition, from)
  local name = definition.name
  local function upgrade(record, id)
    migration.upgradeOverrides(record.overrides, definition, from, id, function(key)
      local target = world:byId(key == "." and id or id .. "/" .. key)
      return target and migration.basesFrom(native.get(target, "notes", "base", "components"), name) or {}
    end)
  end
  for _, e in ipairs(world:findAll({ extra = "overrides" })) do
    local extra, flags = native.get(e, "extra"), native.flags(e)
    upgrade(extra, e.id)
    native.put(e, extra, "extra")
    native.setFlags(e, flags, native.EDITED)
  end
  for _, role in ipairs({ "player", "camera" }) do
    local block = native.get(world:root(), "extra", role)
    if block and block.prefab then
      overrides.absorbContent(block)
      upgrade(block, "@" .. role)
    elseif block and isObject(block.components) then
      block.components[name] = versions.migrated(definition, block.components[name], from)
    end
    native.put(world:root(), block, "extra", role)
  end
  for _, e in ipairs(world:findAll({ note = "base" })) do
    local base = native.get(e, "notes", "base", "components", name)
    native.put(e, versions.migrated(definition, base, from), "notes", "base", "components", name)
  end
end

return migration
