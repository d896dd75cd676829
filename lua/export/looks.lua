-- Material, Light and Camera as glTF's objects. A value that glTF forbids becomes the nearest that it
-- allows, and one that breaks its definition becomes the default.

local srgb = require("@tools::srgb")
local standard = require("@builtin::assetTypes.scene.shared.definitions.standard")
local vectors = require("@native::vectors")

local looks = { LIGHTS = "KHR_lights_punctual", STRENGTH = "KHR_materials_emissive_strength" }

local max, min, type = math.max, math.min, type

-- Readers keep numbers in single precision, where a product of two of these is still finite.
local LARGEST, SMALLEST = 1e18, 1e-6
local BRIGHTEST = 1e6
local WHITE, BLACK, UNPAINTED, NOTHING = { 1, 1, 1 }, { 0, 0, 0 }, { 0.7, 0.7, 0.7 }, {}
local CAMERA = standard.Camera.fields or NOTHING
local OUTER_ANGLE, VIEW_HEIGHT, VIEW_ASPECT = 45, 10, 16 / 9

---@param value any
---@param default number
---@param least number
---@param most number
---@return number
local function within(value, default, least, most)
  return min(max(type(value) == "number" and value or default, least), most)
end

---@param value any
---@return boolean
local function isTriple(value)
  return type(value) == "table"
    and type(value[1]) == "number"
    and type(value[2]) == "number"
    and type(value[3]) == "number"
end

---Three floats that any reader can hold.
---@param value any
---@param default number[]
---@return number[]
function looks.vector(value, default)
  if not isTriple(value) then
    return default
  end
  local vector = {}
  for axis = 1, 3 do
    vector[axis] = within(value[axis], 0, -LARGEST, LARGEST) + 0.0
  end
  return vector
end

---A linear colour with no channel above 1, and what to multiply it by.
---@param value any
---@param default number[]
---@return number[] color
---@return number strength
local function glowOf(value, default)
  value = isTriple(value) and value or default
  local color, peak = {}, 1
  for channel = 1, 3 do
    color[channel] = srgb.toLinear(within(value[channel], 0, 0, BRIGHTEST))
    peak = max(peak, color[channel])
  end
  return peak > 1 and { color[1] / peak, color[2] / peak, color[3] / peak } or color, peak
end

---@param fields any A Material.
---@param isSheet boolean? Whether its mesh is seen from both sides.
---@return table
function looks.material(fields, isSheet)
  fields = type(fields) == "table" and fields or NOTHING
  local given = isTriple(fields.color) and fields.color or UNPAINTED
  local color, code = { 0, 0, 0, within(given[4], 1, 0, 1) }, 0
  for channel = 1, 3 do
    local shade = within(given[channel], 0, 0, 1)
    color[channel], code = srgb.toLinear(shade), code << 8 | math.floor(shade * 255 + 0.5)
  end
  local material = {
    name = ("#%06x"):format(code),
    alphaMode = color[4] < 1 and "BLEND" or nil,
    doubleSided = isSheet,
    pbrMetallicRoughness = {
      baseColorFactor = color,
      metallicFactor = within(fields.metallic, 0, 0, 1),
      roughnessFactor = within(fields.roughness, 1, 0, 1),
    },
  }
  if fields.emissive then
    local emissive, strength = glowOf(fields.emissive, BLACK)
    material.emissiveFactor = emissive
    material.extensions = strength > 1 and { [looks.STRENGTH] = { emissiveStrength = strength } } or nil
  end
  return material
end

---A node's transform, in glTF's terms.
---@class ExportPose
---@field translation number[]?
---@field rotation number[]?
---@field scale number[]?

---@param direction any
---@return ExportPose? pose Nil for -Z, where glTF's lights shine.
local function facing(direction)
  local x, y, z = table.unpack(looks.vector(direction, BLACK))
  local longest = max(math.abs(x), math.abs(y), math.abs(z))
  if x == 0 and y == 0 and z <= 0 then
    return nil
  end
  local rotation = { vectors.unpack(vectors.look({ x / longest, y / longest, z / longest }, { 0, 1, 0 })) }
  for index, part in ipairs(rotation) do
    rotation[index] = within(part, 0, -1, 1)
  end
  return { rotation = rotation }
end

---@param fields any A Light.
---@return table? light Nil for an ambient one, which glTF does not have.
---@return ExportPose? pose Within the entity.
function looks.light(fields)
  if type(fields) ~= "table" or fields.kind == "ambient" then
    return nil
  end
  local kind = (fields.kind == "spot" or fields.kind == "directional") and fields.kind or "point"
  local color, strength = glowOf(fields.color, WHITE)
  local light =
    { type = kind, color = color, intensity = min(within(fields.intensity, 1, 0, LARGEST) * strength, LARGEST) }
  if kind ~= "directional" and type(fields.range) == "number" then
    light.range = within(fields.range, 0, SMALLEST, LARGEST)
  end
  if kind == "spot" then
    local outer = within(fields.outerAngle, OUTER_ANGLE, 0.01, 90)
    local inner = within(fields.innerAngle, 0, 0, outer * 0.999)
    light.spot = { innerConeAngle = math.rad(inner), outerConeAngle = math.rad(outer) }
  end
  return light, kind ~= "point" and facing(fields.direction) or nil
end

---@param fields any A Camera.
---@return table? camera
---@return ExportPose? pose Within the entity: an orthographic view that starts behind it is moved back.
function looks.camera(fields)
  if type(fields) ~= "table" then
    return nil
  end
  local isFlat = fields.projection == "orthographic"
  local near = within(fields.near, CAMERA.near.default, isFlat and -LARGEST or SMALLEST, LARGEST)
  local back = max(-near, 0)
  local view = { znear = near + back, zfar = within(fields.far, CAMERA.far.default, -LARGEST, LARGEST) + back }
  view.zfar = max(view.zfar, view.znear * 1.001 + SMALLEST)
  if not isFlat then
    view.yfov = math.rad(within(fields.fov, CAMERA.fov.default, 0.01, 179.9))
    return { type = "perspective", perspective = view }
  end
  view.ymag = within(fields.size, VIEW_HEIGHT, SMALLEST, LARGEST) / 2
  view.xmag = view.ymag * VIEW_ASPECT
  return { type = "orthographic", orthographic = view }, back > 0 and { translation = { 0, 0, back } } or nil
end

return looks
