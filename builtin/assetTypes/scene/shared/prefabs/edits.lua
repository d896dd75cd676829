-- Works out an instance's overrides: those in its record, brought up to date for the entities that
-- were edited since. An override that the record has stays, even where it equals the prefab.

local builders = require("@native::builder")
local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local forms = require("@builtin::assetTypes.scene.shared.definitions.forms")
local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local native = require("@native::entity")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local policy = require("@builtin::assetTypes.scene.shared.saver.policy")
local prefabs = require("@native::prefabs")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local isObject = recordDiff.isObject

local edits = {}

local ROOT_PARTS = { "components", "attributes" }
local CHILD_PARTS = { "name", "transform", "components", "attributes" }

---Takes what is not authored out of values, and leaves references alone.
---@class Cleaner
---@field builder Builder
---@field rule Rule For components in their saved form.
---@field converting Definition[] Those whose live and saved forms differ.

---@param world World
---@return Cleaner
function edits.cleaner(world)
  local rules = tables.merged(policy.forWorld(world), { dropReferences = false })
  local converting = registries.passing(world, conversion.converts)
  return { builder = builders.new(world, rules), rule = rules.components, converting = converting }
end

---@param cleaner Cleaner
---@param record table Changed in place. It gets both bags, empty if need be.
---@return table record
local function cleaned(cleaner, record)
  record.components = record.components and cleaner.builder:clean(record.components, cleaner.rule) or {}
  record.attributes = record.attributes and cleaner.builder:clean(record.attributes) or {}
  return record
end

---The entity's record with its content as a file would hold it.
---@param cleaner Cleaner
---@param e Entity
---@return table
function edits.authored(cleaner, e)
  local record = native.record(e)
  record.components = conversion.savedComponents(e) or record.components
  return cleaned(cleaner, record)
end

---@param definition Definition
---@param e Entity
---@param saved any
---@return any
local function roundTripped(definition, e, saved)
  local live, carried = forms.toLive(definition, saved, native.worldOf(e))
  return forms.toSaved(definition, e, live, carried)
end

---What the prefab supplied, as it would be saved if the entity had not been touched.
---@param cleaner Cleaner
---@param e Entity
---@return table
function edits.supplied(cleaner, e)
  local base = native.get(e, "notes", "base") or {}
  for name, saved in pairs(base.components or {}) do
    local definition = registries.definitionFor(e, name)
    if definition and conversion.converts(definition) then
      base.components[name] = hooks.guarded(e, definition, roundTripped, definition, e, saved)
    end
  end
  return cleaned(cleaner, base)
end

---Takes the values that `recorded` names out of `base`, so that a diff gives them even if they are alike.
---@param base table
---@param live table
---@param recorded table
local function uncover(base, live, recorded)
  for key, inner in pairs(recorded) do
    if not (isObject(base[key]) and isObject(live[key])) then
      if live[key] ~= nil then
        base[key] = nil
      end
    elseif isObject(inner) and next(inner) then
      uncover(base[key], live[key], inner)
    elseif isObject(inner) and recordDiff.equal(base[key], live[key]) then
      base[key], live[key] = nil, {} -- it says only that the object is there
    end
  end
end

---The removals of `recorded` that `live` still lacks.
---@param recorded any
---@param live any
---@return any
local function stillRemoved(recorded, live)
  if live == nil then
    return recorded
  elseif not (isObject(recorded) and isObject(live)) then
    return nil
  end
  local kept = {}
  for key, inner in pairs(recorded) do
    kept[key] = stillRemoved(inner, live[key])
  end
  return tables.unlessEmpty(kept)
end

---@param e Entity
---@return string[]
local function partsOf(e) return ownership.isOwned(e) and CHILD_PARTS or ROOT_PARTS end

---The parts of a record of `e` that an override can cover.
---@param record table
---@param e Entity
---@return table
function edits.only(record, e)
  local picked = {}
  for _, part in ipairs(partsOf(e)) do
    picked[part] = record[part]
  end
  return picked
end

---What the entity is now and what its prefab supplied, as a file would hold them. What both have
---alike may be left out, unless the recorded override names it.
---@param cleaner Cleaner
---@param e Entity
---@param recorded table?
---@return table live
---@return table base
local function sides(cleaner, e, recorded)
  for _, definition in ipairs(cleaner.converting) do
    local name = definition.name
    if native.has(e, "components", name) or native.has(e, "notes", "base", "components", name) then
      return edits.authored(cleaner, e), edits.supplied(cleaner, e)
    end
  end
  local record, supplied = native.record(e, true), native.getFrozen(e, "notes", "base")
  local live, base = prefabs.narrowed(record, supplied, values.freeze(recorded))
  return cleaned(cleaner, live), cleaned(cleaner, base)
end

---The override of one entity: what differs from the prefab, and what its record covered already.
---@param cleaner Cleaner
---@param e Entity
---@param recorded table? Changed in place.
---@return table?
local function overrideOf(cleaner, e, recorded)
  local live, base = sides(cleaner, e, recorded)
  live, base = edits.only(live, e), edits.only(base, e)
  local override = recorded or {} -- keys of no known meaning are carried
  local removedBefore = override.removed and stillRemoved(override.removed, live)
  uncover(base, live, override)
  local set, removed = recordDiff.diff(base, live)
  override.removed = recordDiff.apply(removedBefore, removed)
  for _, part in ipairs(partsOf(e)) do
    local value = set and set[part]
    override[part] = (type(value) ~= "table" or next(value)) and value or nil
  end
  return tables.unlessEmpty(override)
end

---@class InstanceOverrides
---@field root Entity
---@field overrides table<string, table>? All of them, by key.

---The overrides of the instances that were edited since they were expanded.
---@param world World
---@param instance Entity? Keeps to this one.
---@param builder Builder? Leaves out the instances that it omits.
---@return InstanceOverrides[]
function edits.changed(world, instance, builder)
  local changed, byRoot, cleaner = {}, {}, nil
  for _, e in ipairs(world:findAll({ root = instance, flags = native.EDITED })) do
    local root, key = ownership.instanceOf(e)
    if root == instance or not instance and not (builder and builder:omission(root)) then
      if not byRoot[root] then
        byRoot[root] = overrides.recorded(root)
        table.insert(changed, { root = root })
      end
      cleaner = cleaner or edits.cleaner(world)
      byRoot[root][key] = overrideOf(cleaner, e, byRoot[root][key])
    end
  end
  for _, entry in ipairs(changed) do
    entry.overrides = tables.unlessEmpty(byRoot[entry.root])
  end
  return changed
end

---All overrides of an instance, as a save would write them.
---@param root Entity
---@return table<string, table>
function edits.current(root)
  local changed = edits.changed(native.worldOf(root), root)[1]
  return changed and (changed.overrides or {}) or overrides.recorded(root)
end

---Makes these the instance's overrides, whatever was edited. Only a refresh carries them out.
---@param root Entity
---@param all table<string, table>?
function edits.record(root, all)
  native.put(root, tables.unlessEmpty(all), "extra", "overrides")
  for _, e in ipairs(ownership.members(root, root, native.EDITED)) do
    native.setFlags(e, 0, native.EDITED)
  end
end

---Writes the instance's edits into its record, where they no longer depend on what the prefab supplied.
---@param root Entity
function edits.settle(root)
  local changed = edits.changed(native.worldOf(root), root)[1]
  if changed then
    edits.record(root, changed.overrides)
  end
end

return edits
