-- Carries the change between two values over to a third, which keeps whatever else it holds.

local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local equal, isObject = recordDiff.equal, recordDiff.isObject

local patched

---@param value any
---@return boolean
local function isList(value) return type(value) == "table" and value[1] ~= nil end

---For each table in `new`, the position of an equal one in `old`. None is given twice.
---@param old any[]
---@param new any[]
---@return table<integer, integer> origins
---@return table<integer, true> taken
local function matched(old, new)
  local positions, origins, taken = {}, {}, {}
  for index = #old, 1, -1 do
    if type(old[index]) == "table" then
      local key = values.encode(old[index], true)
      positions[key] = positions[key] or {}
      table.insert(positions[key], index)
    end
  end
  for index, item in ipairs(new) do
    local origin = type(item) == "table" and table.remove(positions[values.encode(item, true)] or {})
    if origin then
      origins[index], taken[origin] = origin, true
    end
  end
  return origins, taken
end

---A list is one field, so the result has the items of `new`. Each keeps what `current` adds to it,
---if it is an old one: an equal one, or else the one in its place in a list of the same length.
---@param current any[] As long as `old`.
---@param old any[]
---@param new any[]
---@return any[]
local function patchedList(current, old, new)
  local result, origins, taken = {}, matched(old, new)
  for index, item in ipairs(new) do
    local origin = origins[index] or #new == #old and not taken[index] and index
    result[index] = item
    if origin and type(item) == "table" then
      result[index] = patched(current[origin], old[origin], item)
    end
  end
  return result
end

---`current`, changed in place as `old` was changed into `new`.
---@param current any
---@param old any
---@param new any
---@param yielding boolean? Leaves alone the fields in which `current` differs from `old`.
---@return any
function patched(current, old, new, yielding)
  if equal(old, new) then
    return current
  elseif isObject(new) and isObject(current) and (old == nil or isObject(old)) then
    for key in pairs(tables.merged(old, new)) do
      current[key] = patched(current[key], old and old[key], new[key], yielding)
    end
    return current
  elseif isObject(old) and isObject(new) or yielding and not equal(current, old) then
    return current -- a change within an object does not bring back one that is gone
  elseif isList(current) and isList(old) and isList(new) and #current == #old and not equal(current, old) then
    return patchedList(current, old, new)
  end
  return new
end

return patched
