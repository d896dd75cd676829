-- The record of one BSX tag. The tag is a component with its attributes as fields, and each spread
-- is another.

local bevyComponents = require("@tools::import.bevy.components")
local data = require("@tools::import.data")
local tables = require("@builtin::support.tables")
local transforms = require("@tools::import.transforms")

local element = {}

---Takes the directives out of a tag's attributes.
---@param record table
---@param listed any[]
---@return any[] others
local function takeDirectives(record, listed)
  local others = {}
  for index = 1, #listed, 2 do
    local name, value = listed[index], listed[index + 1]
    if type(name) == "string" and name:find("^bx:") and not (record.attributes and record.attributes[name] ~= nil) then
      record.attributes = record.attributes or {}
      record.attributes[name] = value
    else
      table.move(listed, index, index + 1, #others + 1, others)
    end
  end
  return others
end

---@param record table
---@param component BsxComponent As the tag itself gives it.
---@param listed any[]
---@return any
local function withAttributes(record, component, listed)
  local value = component.value
  if not listed[1] then
    return value
  end
  local fields = data.map(listed)
  local fits = not component.isVariant and data.isPlainObject(value) and not data.isTagged(fields)
  for name in pairs(fields) do
    fits = fits and value[name] == nil
  end
  if not fits then
    data.carry(record, "attributes", fields)
    return value
  end
  return tables.merged(value, fields)
end

---beet's templates for 3D take `x`, `y`, `z`, `scale`, and a model as `src`.
---@param record table
---@param props table
---@param source ImportSource
local function applyProps(record, props, source)
  local point = { props.x or 0, props.y or 0, props.z or 0 }
  local position = (props.x or props.y or props.z) and data.areNumbers(point, 3) and point or nil
  local scale = type(props.scale) == "number" and { props.scale, props.scale, props.scale } or nil
  if not record.transform and (position or scale) then
    transforms.set(record, position, nil, scale)
  end
  local model = type(props.src) == "string" and props.src:match("^[^#]+")
  if model and (model:find("%.glb$") or model:find("%.gltf$")) then
    record.components.Mesh = record.components.Mesh or { source = source:refer(model) }
  end
end

---A record without its id and its parent. Unless it has a Name, its tag names it.
---@param token BsxToken
---@param source ImportSource
---@return table
function element.record(token, source)
  local record, own, further = { components = {} }, {}, {}
  local props = withAttributes(record, token.component, takeDirectives(record, token.attributes))
  own[token.name] = props
  for _, spread in ipairs(token.spreads) do
    if spread.type and own[spread.type] == nil then
      own[spread.type] = spread.value
    else
      further[#further + 1] = spread.type and data.variant(spread.type, spread.value) or spread.value
    end
  end
  for name, value in pairs(own) do
    record.components["beet." .. name] = value
  end
  if token.name:find("^%u") or token.spreads[1] then
    for name, absorbed in pairs(bevyComponents.apply(record, own, source)) do
      if absorbed then
        record.components["beet." .. name] = nil
      end
    end
  end
  if token.name:find("%f[%w]%u") and data.isObject(props) then
    applyProps(record, props, source)
  end
  if further[1] then
    data.carry(record, "spreads", further)
  end
  record.name, record.components = record.name or token.name, tables.unlessEmpty(record.components)
  return record
end

return element
