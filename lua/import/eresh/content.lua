-- An Eresh entity's components, each of which is RON in a string, and their built-in counterparts.

local data = require("@tools::import.data")
local ron = require("@tools::import.ron")
local tables = require("@builtin::support.tables")
local transforms = require("@tools::import.transforms")

local content = {}

---A component that is not RON is kept as its text.
---@param source ImportSource
---@param place integer
---@param name string
---@param payload any
---@return any
function content.payload(source, place, name, payload)
  if type(payload) ~= "string" then
    return payload
  end
  local value, cause = ron.inner(payload)
  if value == nil then
    source:warn(place, "the component %s is not RON (%s); it is kept as text", name, cause)
    return data.tagged("ron", payload)
  end
  return value
end

---The light shines along the entity's -Z.
---@param light table
---@return table
local function lightOf(light)
  local kind = type(light.kind) == "string" and light.kind:lower() or light.kind
  return {
    kind = kind,
    color = light.color,
    intensity = light.intensity,
    range = (kind == "point" or kind == "spot") and light.range or nil,
    innerAngle = kind == "spot" and transforms.degrees(light.inner_angle) or nil,
    outerAngle = kind == "spot" and transforms.degrees(light.outer_angle) or nil,
    castShadows = light.cast_shadows,
  }
end

---@param mesh table
---@param source ImportSource
---@return table
local function meshOf(mesh, source)
  local _, asset = data.variantOf(mesh.source)
  local path = type(asset) == "table" and asset.path
  return { source = type(path) == "string" and source:refer(path) or nil, castShadows = mesh.cast_shadows }
end

---A field of view is in radians, as Eresh's other angles are, unless it is too large for that.
---@param camera table
---@return table
local function cameraOf(camera)
  local fov = camera.fov or camera.fov_y
  return {
    fov = type(fov) == "number" and fov <= math.pi and transforms.degrees(fov) or fov,
    near = camera.near,
    far = camera.far,
  }
end

local COUNTERPARTS = { Camera = cameraOf, Light = lightOf, Mesh = meshOf }

---@param source ImportSource
---@param place integer
---@param payloads table<string, any> By type.
---@return table<string, any>?
function content.components(source, place, payloads)
  local components = {}
  for _, name in ipairs(tables.sortedKeys(payloads)) do
    local value = content.payload(source, place, name, payloads[name])
    components["eresh." .. name] = value
    if COUNTERPARTS[name] and data.isPlainObject(value) then
      components[name] = COUNTERPARTS[name](value, source)
    end
  end
  return tables.unlessEmpty(components)
end

---@param holder table A record or an override.
---@param value any
function content.setTransform(holder, value)
  local rest = tables.merged(ron.struct(value))
  transforms.set(holder, rest.translation, rest.rotation, rest.scale)
  rest.translation, rest.rotation, rest.scale = nil, nil, nil
  if next(rest) or not ron.struct(value) then
    data.carry(holder, "transform", value)
  end
end

---The id of the entity that has this guid, if it is one. Outside prefabs, guids are 0.
---@param guid any
---@return string?
function content.guidKey(guid)
  guid = data.unwrapped(guid)
  guid = data.isObject(guid) and guid["$number"] or guid
  local isGuid = type(guid) == "string" or math.type(guid) == "integer" and guid ~= 0
  return isGuid and "guid-" .. guid or nil
end

return content
