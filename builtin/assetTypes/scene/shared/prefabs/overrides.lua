-- Overrides: how one entity of an instance differs from what its prefab supplied.
--
-- An override holds new values under "name", "transform", "components" and "attributes", and under
-- "removed" either `true`, for the entity itself, or a tree with `true` at each removed key.

local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local isObject, ROOT_KEY = recordDiff.isObject, ownership.ROOT_KEY

local overrides = {}

local BAGS = { "components", "attributes" }
local OBJECT_PARTS = { "transform", "components", "attributes", "removed" }
local TRANSFORM = tables.setOf({ "position", "rotation", "scale" })
local NOTHING = {}

---@param value any
---@return table
local function objectOrNothing(value) return isObject(value) and value or NOTHING end

---What is wrong with the shape of an override, if anything is.
---@param override any
---@return string? message
---@return string? part
function overrides.fault(override)
  if not isObject(override) then
    return "an override must be an object"
  end
  for _, part in ipairs(OBJECT_PARTS) do
    local value = override[part]
    if value ~= nil and value ~= values.null and not isObject(value) and not (part == "removed" and value == true) then
      return ('"%s" must be an object%s'):format(part, part == "removed" and ", or true" or ""), part
    end
  end
  return nil
end

---Applies an override to an entity whose components are in their saved form. Raises for a name or a
---transform that no entity can have.
---@param e Entity
---@param override table
---@param isRoot boolean The name and transform of an instance's root are its record's own.
function overrides.apply(e, override, isRoot)
  local removed = objectOrNothing(override.removed)
  for _, bag in ipairs(BAGS) do
    local set, gone = objectOrNothing(override[bag]), objectOrNothing(removed[bag])
    if removed[bag] == true then
      native.put(e, nil, bag)
    end
    for key in pairs(gone == NOTHING and set or tables.merged(set, gone)) do
      native.put(e, recordDiff.apply(native.get(e, bag, key), set[key], gone[key]), bag, key)
    end
  end
  if isRoot then
    return
  elseif override.name ~= nil or removed.name then
    native.put(e, override.name ~= values.null and override.name or nil, "name")
  end
  for part, value in pairs(objectOrNothing(override.transform)) do
    if TRANSFORM[part] then
      native.put(e, value, part)
    end
  end
end

---The removals that have the effect of `inner`, then `innerSet`, then `outer`, before new values.
---@param inner any
---@param innerSet any
---@param outer any
---@param outerSet any
---@return table|true|nil
local function combinedRemovals(inner, innerSet, outer, outerSet)
  local replacesValue = innerSet ~= nil and not isObject(innerSet) and isObject(outerSet)
  if inner == true or outer == true or replacesValue then
    return true
  end
  inner, outer, innerSet, outerSet =
    objectOrNothing(inner), objectOrNothing(outer), objectOrNothing(innerSet), objectOrNothing(outerSet)
  local combined = {}
  for key in pairs(tables.merged(inner, outer, outerSet)) do
    combined[key] = combinedRemovals(inner[key], innerSet[key], outer[key], outerSet[key])
  end
  return tables.unlessEmpty(combined)
end

---An override's new values, and its removals.
---@param override table?
---@return table set
---@return table|true|nil removed
function overrides.halves(override)
  local set = tables.merged(override)
  set.removed = nil
  return set, override and override.removed
end

---The one override that has the effect of `inner` and then `outer`.
---@param inner table?
---@param outer table?
---@return table?
function overrides.compose(inner, outer)
  local innerSet, innerRemoved = overrides.halves(inner)
  local outerSet, outerRemoved = overrides.halves(outer)
  local removed = combinedRemovals(innerRemoved, innerSet, outerRemoved, outerSet)
  if removed == true then
    return { removed = true }
  end
  local composed = tables.merged(recordDiff.apply(innerSet, outerSet, outerRemoved), { removed = removed })
  for _, bag in ipairs(BAGS) do
    composed[bag] = tables.unlessEmpty(objectOrNothing(composed[bag]))
  end
  return tables.unlessEmpty(composed)
end

---The part of an override that applies to an instance's root: all but its name and transform.
---@param override table?
---@return table?
function overrides.contentOf(override)
  local content = tables.merged(override)
  content.name, content.transform = nil, nil
  if isObject(content.removed) then
    content.removed = tables.merged(content.removed)
    content.removed.name = nil
    content.removed = tables.unlessEmpty(content.removed)
  end
  return tables.unlessEmpty(content)
end

---The overrides of an instance that lies within another, with those of the outer one laid on top.
---@param inner table<string, table>?
---@param onRoot table? The outer override of its root.
---@param within table<string, table>? The outer overrides of its other entities, by their keys in it.
---@return table<string, table>?
function overrides.layered(inner, onRoot, within)
  local layered = tables.merged(inner)
  layered[ROOT_KEY] = overrides.compose(layered[ROOT_KEY], overrides.contentOf(onRoot))
  for key, override in pairs(within or NOTHING) do
    layered[key] = overrides.compose(layered[key], override)
  end
  return tables.unlessEmpty(layered)
end

---Sorts overrides by the nested instances that they reach into: "a/b/c" is in "a" and in "a/b".
---@param all table<string, table>
---@return table<string, table<string, table>>
function overrides.byNesting(all)
  local groups = {}
  for key, override in pairs(all) do
    for slash in key:gmatch("()/") do
      local nested = key:sub(1, slash - 1)
      groups[nested] = groups[nested] or {}
      groups[nested][key:sub(slash + 1)] = override
    end
  end
  return groups
end

---The overrides that stand in the entity's record. Edits since are not among them.
---@param root Entity
---@return table<string, table>
function overrides.recorded(root)
  local all = native.get(root, "extra", "overrides")
  return isObject(all) and all or {}
end

---Gives the overrides that a nested instance, by its root, would need to stand on its own.
---@param outer table<string, table> The overrides of the instance that owns it.
---@return fun(nested: Entity): table<string, table>?
function overrides.effectiveUnder(outer)
  local groups = overrides.byNesting(outer)
  return function(nested)
    local _, key = ownership.instanceOf(nested)
    return overrides.layered(overrides.recorded(nested), outer[key], groups[key])
  end
end

---Moves the components and attributes of an instance's own record into its root's override.
---@param record table A record or a block, changed in place.
function overrides.absorbContent(record)
  for _, bag in ipairs(BAGS) do
    if isObject(record[bag]) and next(record[bag]) then
      local given = record.overrides ~= values.null and record.overrides or nil
      record.overrides = recordDiff.apply({ [ROOT_KEY] = { [bag] = record[bag] } }, given)
    end
    record[bag] = nil
  end
end

return overrides
