-- Light and Camera, with the engine's defaults written out, since Diorama's differ.

local files = require("@tools::import.godot.files")
local reading = require("@tools::import.godot.reading")
local tables = require("@builtin::support.tables")
local transforms = require("@tools::import.transforms")

local optics = {}

local number, tidy = reading.number, transforms.tidy

local LIGHTS = {
  DirectionalLight = { kind = "directional" },
  OmniLight = { kind = "point", range = "omni_range" },
  SpotLight = { kind = "spot", range = "spot_range" },
  AreaLight = { kind = "point", range = "area_range" },
  DirectionalLight2D = { kind = "directional", flat = true },
  PointLight2D = { kind = "point", flat = true },
  Light2D = { kind = "point", flat = true },
}
local CAMERAS =
  tables.setOf({ "Camera3D", "XRCamera3D", "Camera", "ARVRCamera", "ClippedCamera", "InterpolatedCamera" })
local BACKGROUND_COLOR, AMBIENT_FROM_COLOR = 1, 2
local ORTHOGONAL, KEEP_WIDTH = 1, 0

---@param value any
---@return any
local function opaque(value)
  local color = reading.vector(value, reading.WHITE)
  return value ~= nil and color ~= value and value or { color[1], color[2], color[3] }
end

---@param node GodotNode
---@param p table<string, any>
---@return table<string, any>
local function environmentOf(node, p)
  local environment = node.type == "WorldEnvironment" and files.resource(p.environment)
  return environment and environment.properties or {}
end

---The scene's clear colour, if this node sets one.
---@param node GodotNode
---@param p table<string, any>
---@return number[]?
function optics.clearColor(node, p)
  local environment = node.type == "WorldEnvironment" and environmentOf(node, p)
  if environment and environment.background_mode == BACKGROUND_COLOR then
    return reading.vector(environment.background_color, { 0, 0, 0, 1 })
  end
  return nil
end

---@param node GodotNode
---@param p table<string, any>
---@return table?
local function ambientLight(node, p)
  local environment = environmentOf(node, p)
  if
    environment.ambient_light_color and (node.file.legacy or environment.ambient_light_source == AMBIENT_FROM_COLOR)
  then
    local color, energy = opaque(environment.ambient_light_color), environment.ambient_light_energy
    return { kind = "ambient", color = color, intensity = energy or 1 }
  end
  return nil
end

---@param node GodotNode
---@param p table<string, any>
---@return table?
function optics.light(node, p)
  local type = node.type or ""
  local known = LIGHTS[type] or type:sub(-2) == "3D" and LIGHTS[type:sub(1, -3)]
  if not known then
    return type == "WorldEnvironment" and ambientLight(node, p) or nil
  end
  local energy = known.flat and p.energy or p.light_energy or 1
  return {
    kind = known.kind,
    color = opaque(known.flat and p.color or p.light_color),
    intensity = p.light_negative == true and number(energy) and -energy or energy,
    range = known.range and (p[known.range] or 5),
    outerAngle = known.kind == "spot" and (p.spot_angle or 45) or nil,
    castShadows = p.shadow_enabled == true,
  }
end

---@param file GodotFile
---@param p table<string, any>
---@return table
local function flatCamera(file, p)
  local zoom = math.abs(reading.vector(p.zoom, { 1, 1 })[2] + 0.0)
  local magnified = zoom == 0 and 1 or file.legacy and 1 / zoom or zoom
  return { projection = "orthographic", size = tidy(file.viewport[2] / magnified), near = -1, far = 1 }
end

---@param node GodotNode
---@param p table<string, any>
---@return table?
function optics.camera(node, p)
  local file = node.file
  if node.type == "Camera2D" then
    return flatCamera(file, p)
  elseif not CAMERAS[node.type] then
    return nil
  end
  local camera = { near = p.near or 0.05, far = p.far or file.legacy and 100 or 4000 }
  local heightPerWidth = p.keep_aspect == KEEP_WIDTH and file.viewport[2] / file.viewport[1]
  if p.projection == ORTHOGONAL then
    camera.projection, camera.size = "orthographic", p.size or 1
    if heightPerWidth and number(camera.size) then
      camera.size = tidy(camera.size * heightPerWidth)
    end
  else
    camera.projection, camera.fov = "perspective", p.fov or file.legacy and 70 or 75
    if heightPerWidth and number(camera.fov) then
      camera.fov = tidy(math.deg(2 * math.atan(math.tan(math.rad(camera.fov) / 2) * heightPerWidth)))
    end
  end
  return camera
end

return optics
