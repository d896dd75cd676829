-- The fields of one record: what changed in them, and merging two sets of changes.
--
-- An override keeps its removals in a tree apart, where a removal and an edit of one field would
-- never meet. So records are merged folded, with a marker in the place of each removed field.

local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local equal, isObject = recordDiff.equal, recordDiff.isObject

local fields = {}

local REMOVED = { ["$removed"] = true }

---Stands for a base value that is not known, so that any difference between the sides is a conflict.
fields.UNKNOWN = { ["$unknown"] = true }

---@param value any
---@return boolean
local function isRemoval(value) return type(value) == "table" and value["$removed"] and equal(value, REMOVED) end

---@param value any
---@return boolean
local function isOpen(value) return isObject(value) and value ~= fields.UNKNOWN and not isRemoval(value) end

---@param set any
---@param removed any
---@return any set
---@return any removed What could not be folded in.
local function foldTree(set, removed)
  if removed == true and set == nil then
    return REMOVED, nil
  elseif not isObject(removed) or set ~= nil and not isObject(set) then
    return set, removed
  end
  local folded, rest = tables.merged(set), {}
  for key, inner in pairs(removed) do
    folded[key], rest[key] = foldTree(folded[key], inner)
  end
  return tables.unlessEmpty(folded) or set, tables.unlessEmpty(rest)
end

---@param folded any
---@return any set
---@return any removed
local function unfoldTree(folded)
  if isRemoval(folded) then
    return nil, true
  elseif not isObject(folded) or not next(folded) then
    return folded, nil
  end
  local set, removed = {}, {}
  for key, inner in pairs(folded) do
    set[key], removed[key] = unfoldTree(inner)
  end
  return tables.unlessEmpty(set), tables.unlessEmpty(removed)
end

---@param record table?
---@param convert fun(override: table): table?
---@return table?
local function mapOverrides(record, convert)
  if not record or not isOpen(record.overrides) then
    return record
  end
  local all = {}
  for key, override in pairs(record.overrides) do
    all[key] = isOpen(override) and convert(override) or override
  end
  return tables.merged(record, { overrides = all })
end

---@param record table?
---@return table?
function fields.fold(record)
  return mapOverrides(record, function(override)
    if isObject(override.removed) then
      local set = tables.merged(override)
      set.removed = nil
      local folded, rest = foldTree(set, override.removed)
      return tables.merged(folded, { removed = rest })
    end
  end)
end

---@param record table?
---@return table?
function fields.unfold(record)
  return mapOverrides(record, function(override)
    local set, removed = unfoldTree(override)
    return removed and tables.merged(set, { removed = recordDiff.apply(removed, override.removed) })
  end)
end

local GROUPS = {
  scene = tables.setOf({ "lighting", "resources", "componentVersions" }),
  entity = tables.setOf({ "transform", "components", "attributes", "overrides" }),
}

---Whether the object at a path only groups fields, so that an empty one is as good as none.
---@alias IsGroup fun(path: string[]): boolean

---@param id string
---@param isAddition (fun(path: string[]): boolean)? Whether an override brings a value that its prefab lacks.
---@return IsGroup
function fields.groupsOf(id, isAddition)
  local groups = id == records.SCENE and GROUPS.scene or GROUPS.entity
  return function(path)
    if #path > 1 and path[1] == "overrides" and id ~= records.SCENE then
      return #path < 4 or not (isAddition and isAddition(path))
    end
    return #path == 1 and groups[path[1]] == true
  end
end

---As recordDiff.changes, but a group that came or went is told field by field.
---@param id string
---@param before table?
---@param after table?
---@return Change[]
function fields.changes(id, before, after)
  local isGroup, changes = fields.groupsOf(id), {}
  local function compare(outer, old, new)
    for _, change in ipairs(recordDiff.changes(old or {}, new or {})) do
      change.path = tables.appended(outer, table.unpack(change.path))
      local only = change.before == nil and change.after or change.after == nil and change.before
      if isObject(only) and isGroup(change.path) and (next(only) or #change.path < 4) then
        compare(change.path, change.before, change.after)
      else
        changes[#changes + 1] = change
      end
    end
  end
  compare({}, before, after)
  return changes
end

---Sets one field of a folded record in place, and drops the groups that this leaves empty.
---@param id string
---@param record table
---@param path string[]
---@param value any It is copied.
function fields.set(id, record, path, value)
  local isGroup = fields.groupsOf(id)
  local function set(owner, step)
    local key = path[step]
    if step == #path then
      owner[key] = value == fields.UNKNOWN and value or values.copy(value)
    elseif value ~= nil or isOpen(owner[key]) then
      owner[key] = isOpen(owner[key]) and owner[key] or {}
      set(owner[key], step + 1)
      if not next(owner[key]) and isGroup({ table.unpack(path, 1, step) }) then
        owner[key] = nil
      end
    end
  end
  set(record, 1)
end

---Merges folded records. `decide` gives the value of each field that the sides changed differently.
---@param base table?
---@param ours table?
---@param theirs table?
---@param isGroup IsGroup
---@param decide fun(path: string[], base: any, ours: any, theirs: any): any
---@return table?
function fields.merge(base, ours, theirs, isGroup, decide)
  local function merge(path, old, mine, yours)
    if equal(old, yours) then
      return mine
    elseif equal(old, mine) then
      return yours
    end
    local group = isGroup(path)
    if not ((isOpen(mine) or group and mine == nil) and (isOpen(yours) or group and yours == nil)) then
      return decide(path, old, mine, yours)
    end
    local merged, olds = {}, isOpen(old) and old or {}
    mine, yours = mine or {}, yours or {}
    for key in pairs(tables.merged(mine, yours)) do
      merged[key] = mine[key]
      if not equal(mine[key], yours[key]) then
        local inner = old == fields.UNKNOWN and old or olds[key]
        merged[key] = merge(tables.appended(path, key), inner, mine[key], yours[key])
      end
    end
    return (next(merged) or not group) and merged or nil
  end
  return merge({}, base, ours, theirs)
end

return fields
