-- The comparisons that record diffs are built from. They work on plain copies of values: objects
-- are compared field by field, and lists and references as wholes. No argument is changed.

local misuse = require("@builtin::support.misuse")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local arrayClass, objectClass = values.arrayClass, values.objectClass

local recordDiff = {}

---True for a value that is compared field by field.
---@param value any
---@return boolean
local function isObject(value)
  if type(value) ~= "table" or value[1] ~= nil then
    return false
  end
  local class = getmetatable(value)
  if class == arrayClass or (class and class ~= objectClass) then
    return false
  end
  local target = value["$entity"] or value["$asset"] or value["$resource"]
  return type(target) ~= "string" or not values.isReference(value)
end

---Exact: 1 is not 1.0, and [] is not {}. Nil is the absence of a value.
---@param a any
---@param b any
---@return boolean
local function equal(a, b)
  local kind = type(a)
  if kind == "number" then
    return a == b and math.type(a) == math.type(b) and (a ~= 0 or 1 / a == 1 / b)
  elseif rawequal(a, b) then
    return true
  elseif kind ~= "table" or type(b) ~= "table" then
    return (kind == "userdata" or type(b) == "userdata") and select(2, pcall(values.equal, a, b)) == true
  elseif next(a) == nil then
    return next(b) == nil and (getmetatable(a) == arrayClass) == (getmetatable(b) == arrayClass)
  end
  for key, value in next, a do
    if not equal(value, rawget(b, key)) then
      return false
    end
  end
  for key in next, b do
    if rawget(a, key) == nil then
      return false
    end
  end
  return true
end

recordDiff.isObject, recordDiff.equal = isObject, equal

---What turns one object into another. Removals stand apart, since null is a value.
---@param before table
---@param after table
---@return table? set The new values, nested as in `after`.
---@return table? removed `true` at each key that is gone, nested likewise.
function recordDiff.diff(before, after)
  local set, removed
  for key, value in pairs(after) do
    local old, innerSet, innerRemoved = before[key], nil, nil
    if isObject(value) and isObject(old) then
      innerSet, innerRemoved = recordDiff.diff(old, value)
    elseif not equal(old, value) then
      innerSet = value
    end
    if innerSet ~= nil then
      set = set or {}
      set[key] = innerSet
    end
    if innerRemoved then
      removed = removed or {}
      removed[key] = innerRemoved
    end
  end
  for key in pairs(before) do
    if after[key] == nil then
      removed = removed or {}
      removed[key] = true
    end
  end
  return set, removed
end

---`base` with a diff applied: removals first, then new values. It may share tables with both.
---@param base any
---@param set any
---@param removed table|true|nil
---@return any
function recordDiff.apply(base, set, removed)
  if removed == true or not isObject(base) or (set ~= nil and not isObject(set)) then
    if set == nil and removed ~= true then
      return base
    end
    return set
  end
  local result = setmetatable(tables.merged(base), objectClass)
  removed = isObject(removed) and removed or nil
  for key in pairs(tables.merged(set, removed)) do
    result[key] = recordDiff.apply(base[key], set and set[key], removed and removed[key])
  end
  return result
end

---Each field that differs, in the order of the keys.
---@param before any
---@param after any
---@return Change[]
function recordDiff.changes(before, after)
  local changes = {}
  local function compare(path, old, new)
    if isObject(old) and isObject(new) then
      for _, key in ipairs(tables.sortedKeys(tables.merged(old, new))) do
        if not equal(old[key], new[key]) then
          compare(tables.appended(path, key), old[key], new[key])
        end
      end
    elseif not equal(old, new) then
      changes[#changes + 1] = { path = path, before = old, after = new }
    end
  end
  compare({}, before, after)
  return changes
end

return misuse.strict("saver.recordDiff", recordDiff)
