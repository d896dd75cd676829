-- The changes that were made to the readable copies in a node's extras. What other tools do to values
-- that they cannot hold is no change.

local data = require("@tools::import.data")
local isObject = require("@builtin::assetTypes.scene.shared.saver.recordDiff").isObject
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local extras = {}

local isList = data.isList

local OURS = tables.setOf({ "id", "components", "attributes", "diorama" })

---@param value any
---@return boolean
local function saysNothing(value) return value == values.null or type(value) == "table" and next(value) == nil end

---@param authored number
---@param found number
---@return number
local function reconcileNumber(authored, found)
  if math.type(authored) == "float" then
    return math.abs(authored - found) <= 1e-7 * math.abs(authored) and authored or found + 0.0
  elseif authored + 0.0 == found + 0.0 then
    return authored
  end
  return math.tointeger(found) or found
end

---@param authored any
---@param found any
---@return any value The authored one itself, unless it was changed.
local function reconcile(authored, found)
  local kind = type(authored)
  if kind == "number" and type(found) == "number" then
    return reconcileNumber(authored, found)
  elseif kind == "number" and type(found) == "table" and math.abs(authored + 0.0) >= 2 ^ 63 then
    return authored -- it was written out in more digits than 64 bits hold
  elseif kind == "boolean" and (found == 0 or found == 1) then
    return found == 1
  elseif saysNothing(authored) and (found == nil or saysNothing(found)) then
    return authored
  elseif kind ~= "table" or type(found) ~= "table" or isList(authored) ~= isList(found) then
    return found
  elseif isList(authored) and #authored ~= #found then
    return found
  end
  local result, isChanged = setmetatable({}, getmetatable(found)), false
  for key in pairs(tables.merged(authored, found)) do
    result[key] = reconcile(authored[key], found[key])
    isChanged = isChanged or not rawequal(result[key], authored[key])
  end
  return isChanged and result or authored
end

---Changes a copy of an exported record. Extras that an export does not write become attributes.
---@param record table
---@param node GltfPart
function extras.apply(record, node)
  local found = node.json.extras
  for _, bag in ipairs({ "components", "attributes" }) do
    if isObject(found[bag]) then -- Blender turns one that it cannot hold into text
      record[bag] = tables.unlessEmpty(reconcile(record[bag] or {}, found[bag]))
    end
  end
  for key, value in pairs(found) do
    if not OURS[key] then
      record.attributes = tables.merged(record.attributes, { [data.key(key)] = node.file:data(value) })
    end
  end
end

return extras
