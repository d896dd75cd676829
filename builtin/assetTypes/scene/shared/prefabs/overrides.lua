-- Overrides: how one entity of an instance differs from what its prefab supplied.
--
-- An override holds new values under "name", "transform", "components" and "attributes", and under
-- "removed" either `true`, for the entity itself, or a tree with `true` at each removed key.

local builders = require("@native::builder")
local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local policy = require("@builtin::assetTypes.scene.shared.saver.policy")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")

local isObject = recordDiff.isObject

local overrides = {}

local BAGS = { "components", "attributes" }
local NOTHING = {}

---@param value any
---@return table
local function objectOrNothing(value) return isObject(value) and value or NOTHING end

---Applies an override to an entity whose components are in their saved form. Raises for a name or a
---transform that no entity can have.
---@param e Entity
---@param override table
---@param isRoot boolean The name and transform of an instance's root are its record's own.
function overrides.apply(e, override, isRoot)
  local removed = objectOrNothing(override.removed)
  for _, bag in ipairs(BAGS) do
    local set, gone = objectOrNothing(override[bag]), objectOrNothing(removed[bag])
    for key in pairs(gone == NOTHING and set or tables.merged(set, gone)) do
      native.put(e, recordDiff.apply(native.get(e, bag, key), set[key], gone[key]), bag, key)
    end
  end
  if not isRoot then
    if override.name ~= nil or removed.name then
      native.put(e, override.name, "name")
    end
    local transform = objectOrNothing(override.transform)
    for _, part in ipairs(transform == NOTHING and NOTHING or { "position", "rotation", "scale" }) do
      if transform[part] ~= nil then
        native.put(e, transform[part], part)
      end
    end
  end
end

---Takes what is not authored out of records, and leaves references alone.
---@class Cleaner
---@field builder Builder
---@field rule Rule

---@param world World
---@return Cleaner
function overrides.cleaner(world)
  local rules = tables.merged(policy.forWorld(world), { dropReferences = false })
  return { builder = builders.new(world, rules), rule = rules.components }
end

---The part of a record that overrides cover.
---@param cleaner Cleaner
---@param record table
---@param isRoot boolean
---@return table
local function overridable(cleaner, record, isRoot)
  return {
    name = not isRoot and record.name or nil,
    transform = not isRoot and record.transform or nil,
    components = record.components and cleaner.builder:clean(record.components, cleaner.rule) or {},
    attributes = record.attributes and cleaner.builder:clean(record.attributes) or {},
  }
end

---What the entity is now, and what its prefab supplied, both as a file would hold them.
---@param cleaner Cleaner
---@param e Entity
---@return table live
---@return table base
function overrides.sides(cleaner, e)
  local live, base = native.record(e), native.get(e, "notes", "base") or {}
  live.components = conversion.savedComponents(e) or live.components
  for name, saved in pairs(base.components or NOTHING) do
    local definition = registries.definitionFor(e, name)
    if definition and conversion.converts(definition) then -- a round trip need not give the same value
      base.components[name] = conversion.guarded(
        e,
        definition,
        function() return conversion.toSaved(definition, e, conversion.toLive(definition, saved, native.worldOf(e))) end
      )
    end
  end
  local isRoot = not ownership.isOwned(e)
  return overridable(cleaner, live, isRoot), overridable(cleaner, base, isRoot)
end

---The values of `live` at the fields that `pinned` names.
---@param pinned any
---@param live any
---@return any
local function stillSet(pinned, live)
  if not (isObject(pinned) and isObject(live)) then
    return live
  end
  local kept = {}
  for key, inner in pairs(pinned) do
    kept[key] = stillSet(inner, live[key])
  end
  return (next(kept) or not next(pinned)) and kept or nil
end

---The removals of `pinned` that `live` still lacks.
---@param pinned any
---@param live any
---@return any
local function stillRemoved(pinned, live)
  if live == nil then
    return pinned
  elseif not (isObject(pinned) and isObject(live)) then
    return nil
  end
  local kept = {}
  for key, inner in pairs(pinned) do
    kept[key] = stillRemoved(inner, live[key])
  end
  return tables.unlessEmpty(kept)
end

---The override of one entity: what differs from the prefab, and what `pinned` covered already.
---@param cleaner Cleaner
---@param e Entity
---@param pinned table? The override that it was loaded with.
---@return table?
function overrides.of(cleaner, e, pinned)
  local live, base = overrides.sides(cleaner, e)
  local set, removed = recordDiff.diff(base, live)
  local override = tables.merged(objectOrNothing(pinned)) -- keys of no known meaning are carried
  removed = recordDiff.apply(stillRemoved(override.removed, live), removed)
  for _, part in ipairs(ownership.isOwned(e) and { "name", "transform", "components", "attributes" } or BAGS) do
    local kept = override[part] ~= nil and stillSet(override[part], live[part]) or nil
    kept = recordDiff.apply(kept, set and set[part])
    override[part] = (not isObject(kept) or next(kept)) and kept or nil
  end
  override.removed = removed
  return tables.unlessEmpty(override)
end

---@class InstanceOverrides
---@field root Entity
---@field overrides table<string, table>? All of them, by key.

---The overrides of the instances that were edited since they were expanded.
---@param world World
---@param only Entity? Keeps to this instance.
---@param builder Builder? Leaves out the instances that it omits.
---@return InstanceOverrides[]
function overrides.changed(world, only, builder)
  local changed, byRoot, cleaner = {}, {}, nil
  for _, e in ipairs(world:findAll({ root = only, flags = native.EDITED })) do
    local root, key = ownership.instanceOf(e)
    if root == only or not only and not (builder and builder:omission(root)) then
      if not byRoot[root] then
        byRoot[root] =
          { root = root, overrides = tables.merged(objectOrNothing(native.get(root, "extra", "overrides"))) }
        changed[#changed + 1] = byRoot[root]
      end
      cleaner = cleaner or overrides.cleaner(world)
      byRoot[root].overrides[key] = overrides.of(cleaner, e, byRoot[root].overrides[key])
    end
  end
  for _, instance in ipairs(changed) do
    instance.overrides = tables.unlessEmpty(instance.overrides)
  end
  return changed
end

---All overrides of an instance, as a save would write them.
---@param root Entity
---@return table<string, table>
function overrides.current(root)
  local changed = overrides.changed(native.worldOf(root), root)[1]
  return changed and (changed.overrides or {}) or native.get(root, "extra", "overrides") or {}
end

---Moves the components and attributes of an instance's own record into its root's override.
---@param record table A record or a block, changed in place.
function overrides.absorbContent(record)
  for _, bag in ipairs(BAGS) do
    if isObject(record[bag]) and next(record[bag]) then
      record.overrides = recordDiff.apply({ [ownership.ROOT_KEY] = { [bag] = record[bag] } }, record.overrides)
    end
    record[bag] = nil
  end
end

return overrides
