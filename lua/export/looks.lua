-- Material, Light and Camera as glTF's objects. A value that glTF forbids becomes the nearest that it
-- allows, and one that breaks its definition becomes the default.

local gltf = require("@native::gltf")
local srgb = require("@tools::srgb")
local standard = require("@builtin::assetTypes.scene.shared.definitions.standard")
local vectors = require("@native::vectors")

local looks = { LIGHTS = "KHR_lights_punctual", STRENGTH = "KHR_materials_emissive_strength" }

local max, min, type, toLinear, triple = math.max, math.min, type, srgb.toLinear, gltf.triple

-- Readers keep numbers in single precision, where a product of two of these is still finite.
local LARGEST, SMALLEST = 1e18, 1e-6
local BRIGHTEST = 1e6
local WHITE, BLACK, UNPAINTED, NOTHING = { 1, 1, 1 }, { 0, 0, 0 }, 0.7, {}
local CAMERA = standard.Camera.fields or NOTHING
local OUTER_ANGLE, VIEW_HEIGHT, VIEW_ASPECT = 45, 10, 16 / 9

---@param value any
---@param default number
---@param least number
---@param most number
---@return number
local function within(value, default, least, most)
  value = type(value) == "number" and value or default
  return value < least and least or value > most and most or value
end

---Three floats that any reader can hold.
---@param value any
---@param default number[]
---@return number[]
function looks.vector(value, default)
  local x, y, z = triple(value, -LARGEST, LARGEST)
  return x and { x, y, z } or default
end

---A linear colour with no channel above 1, and what to multiply it by.
---@param value any
---@param default number[]
---@return number[] color
---@return number strength
local function glowOf(value, default)
  local red, green, blue = triple(value, 0, BRIGHTEST)
  if not red then
    return default, 1
  end
  red, green, blue = toLinear(red), toLinear(green), toLinear(blue)
  local peak = max(1, red, green, blue)
  return { red / peak, green / peak, blue / peak }, peak
end

local PLAIN = '{"name": %, "pbrMetallicRoughness": {"baseColorFactor": [%, %, %, %], '
  .. '"metallicFactor": %, "roughnessFactor": %}}'
local STRENGTH = ('"extensions": {"%s": {"emissiveStrength": %%}}, '):format(looks.STRENGTH)

---It is named for its colour. A scene may have one for each entity, so no table is built.
---@param fields any A Material.
---@param isSheet boolean? Whether its mesh is seen from both sides.
---@return string json
---@return boolean hasStrength Whether it needs that extension.
function looks.material(fields, isSheet)
  fields = type(fields) == "table" and fields or NOTHING
  local red, green, blue = triple(fields.color, 0, 1)
  local alpha = red and within(fields.color[4], 1, 0, 1) or 1
  if not red then
    red, green, blue = UNPAINTED, UNPAINTED, UNPAINTED
  end
  local code = (red * 255 + 0.5) // 1 << 16 | (green * 255 + 0.5) // 1 << 8 | (blue * 255 + 0.5) // 1
  local others, strength = alpha < 1 and '"alphaMode": "BLEND", ' or "", 1
  if isSheet then
    others = others .. '"doubleSided": true, '
  end
  if fields.emissive then
    local emissive, peak = glowOf(fields.emissive, BLACK)
    others = others .. gltf.format('"emissiveFactor": %, ' .. (peak > 1 and STRENGTH or ""), emissive, peak)
    strength = peak
  end
  local metallic, roughness = within(fields.metallic, 0, 0, 1), within(fields.roughness, 1, 0, 1)
  local form = others == "" and PLAIN or "{" .. others .. PLAIN:sub(2)
  local name = ("#%06x"):format(code)
  return gltf.format(form, name, toLinear(red), toLinear(green), toLinear(blue), alpha, metallic, roughness),
    strength > 1
end

---@param direction any
---@return number[]? rotation Nil for -Z, where glTF's lights shine.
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
  return rotation
end

---@param fields any A Light.
---@return table? light Nil for an ambient one, which glTF does not have.
---@return number[]? rotation Within the entity.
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
---@return number[]? position Within the entity: an orthographic view that starts behind it is moved back.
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
  return { type = "orthographic", orthographic = view }, back > 0 and { 0, 0, back } or nil
end

return looks
