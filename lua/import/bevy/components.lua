-- What Bevy's own components mean here, with its defaults written out. Their modules have moved from
-- version to version, so they go by their short names.

local data = require("@tools::import.data")
local srgb = require("@tools::srgb")
local tables = require("@builtin::support.tables")
local transforms = require("@tools::import.transforms")

local components = {}

local CRATES = tables.setOf({
  "bevy",
  "bevy_camera",
  "bevy_core",
  "bevy_core_pipeline",
  "bevy_ecs",
  "bevy_hierarchy",
  "bevy_light",
  "bevy_mesh",
  "bevy_pbr",
  "bevy_render",
  "bevy_scene",
  "bevy_sprite",
  "bevy_transform",
  "bevy_world_serialization",
  "bevyhub_scene",
})

---`Name` for `bevy_core::name::Name`, `org.bevy.Name` and `Name`; nil for a type of another crate.
---@param path string
---@return string?
function components.shortName(path)
  local crate = path:match("^([%w_]+)::")
  if crate then
    return CRATES[crate] and path:match("^[%w_:]*:([%w_]+)$") or nil
  end
  return path:match("^org%.bevy%.([%w_]+)$") or path:match("^[%w_]+$")
end

local NOTHING = {}

---@param value any
---@return table
local function fieldsOf(value)
  value = data.unwrapped(value)
  return data.isObject(value) and value or NOTHING
end

local AXES = { "x", "y", "z", "w" }

---A list for `(x: 1, y: 2, z: 3)` and for `Vec3(1, 2, 3)`; any other value as it is.
---@param value any
---@return any
local function vector(value)
  local name, inner = data.variantOf(value)
  if name and type(inner) == "table" and (name == "Quat" or name:find("^Vec[234]A?$")) then
    value = inner
  end
  if not data.isObject(value) then
    return value
  end
  local list = {}
  for index in ipairs(tables.sortedKeys(value)) do
    list[index] = AXES[index] and value[AXES[index]]
    if list[index] == nil then
      return value
    end
  end
  return list
end

local LINEAR = { LinearRgba = true, RgbaLinear = true }

---Only a colour of red, green and blue.
---@param value any
---@return number[]?
local function colorOf(value)
  value = data.unwrapped(value)
  local space, channels = data.variantOf(value)
  channels = fieldsOf(channels or value)
  ---@type any[]
  local color = { channels.red, channels.green, channels.blue, channels.alpha or 1 }
  for index = 1, LINEAR[space] and data.areNumbers(color, 4) and 3 or 0 do
    color[index] = data.number(srgb.fromLinear(color[index]))
  end
  return data.areNumbers(color, 4) and color or nil
end

---@param record table
---@param value any
---@return boolean whole Whether the record now says all that the component does.
local function setTransform(record, value)
  local fields = fieldsOf(value)
  transforms.set(record, vector(fields.translation), vector(fields.rotation), vector(fields.scale))
  for field in pairs(fields) do
    if field ~= "translation" and field ~= "rotation" and field ~= "scale" then
      return false
    end
  end
  return fields ~= NOTHING
end

---@param record table
---@param value any
---@return boolean whole
local function setName(record, value)
  value = data.unwrapped(value)
  local name = data.isObject(value) and data.unwrapped(value.name) or value
  record.name = type(name) == "string" and name or nil
  return type(value) == "string"
end

local LIGHTS = {
  { type = "DirectionalLight", kind = "directional", strength = "illuminance", usual = 10000 },
  { type = "SpotLight", kind = "spot", strength = "intensity", usual = 1000000, range = 20 },
  { type = "PointLight", kind = "point", strength = "intensity", usual = 1000000, range = 20 },
  { type = "AmbientLight", kind = "ambient", strength = "brightness", usual = 80 },
}

---@param own table<string, any>
---@return table?
local function lightOf(own)
  for _, known in ipairs(LIGHTS) do
    if own[known.type] ~= nil then
      local fields = fieldsOf(own[known.type])
      local color, isSpot = colorOf(fields.color) or { 1, 1, 1 }, known.kind == "spot"
      return {
        kind = known.kind,
        color = { color[1], color[2], color[3] },
        intensity = fields[known.strength] or known.usual,
        range = known.range and (fields.range or known.range),
        innerAngle = isSpot and transforms.degrees(fields.inner_angle or 0) or nil,
        outerAngle = isSpot and transforms.degrees(fields.outer_angle or math.pi / 4) or nil,
        castShadows = fields.shadows_enabled == true or fields.shadow_maps_enabled == true,
      }
    end
  end
  return nil
end

---The height of an orthographic view, if it does not depend on the window.
---@param view table
---@return number|table|nil
local function heightOf(view)
  local mode, fields = data.variantOf(view.scaling_mode)
  local height = mode == "FixedVertical" and fields
  if data.isObject(fields) then
    height = fields.viewport_height or fields.height or fields.min_height or fields.max_height
  end
  local scale = type(view.scale) == "number" and view.scale or 1
  return type(height) == "number" and data.number(height * 1.0 * scale) or nil
end

---@param own table<string, any>
---@return table?
local function cameraOf(own)
  local kind, view = data.variantOf(own.Projection)
  view = view or own.PerspectiveProjection or own.OrthographicProjection
  if view == nil and own.Camera3d == nil and own.Camera2d == nil then
    return nil
  end
  view = fieldsOf(view)
  if kind == "Orthographic" or not kind and (own.OrthographicProjection or own.Camera2d) then
    return { projection = "orthographic", size = heightOf(view), near = view.near or -1000, far = view.far or 1000 }
  end
  local fov = transforms.degrees(view.fov or math.pi / 4)
  return { projection = "perspective", fov = fov, near = view.near or 0.1, far = view.far or 1000 }
end

local WITH_MODEL = { "WorldAssetRoot", "SceneRoot", "Mesh3d", "Scene", "Gltf" }

---The file of an asset path such as `Path("tree.glb#Scene0")`.
---@param own table<string, any>
---@return string?
local function modelPath(own)
  for _, name in ipairs(WITH_MODEL) do
    local handle = data.unwrapped(own[name])
    local path = data.isObject(handle) and handle.Path or handle
    if type(path) == "string" and path:find(".", 1, true) then
      return path:match("^[^#]+")
    end
  end
  return nil
end

---@param own table<string, any>
---@return table?
local function boxOf(own)
  local bounds, flat = fieldsOf(own.Aabb), vector(fieldsOf(own.Sprite).custom_size)
  local half = vector(bounds.half_extents)
  if data.areNumbers(half, 3) then
    local size = { data.number(half[1] * 2.0), data.number(half[2] * 2.0), data.number(half[3] * 2.0) }
    return { primitive = "box", size = size, offset = vector(bounds.center) }
  end
  return data.areNumbers(flat, 2) and { primitive = "box", size = { flat[1], flat[2], 0 } } or nil
end

---@param own table<string, any>
---@param source ImportSource
---@return table?
local function meshOf(own, source)
  local mesh, path = boxOf(own), modelPath(own)
  if mesh or path then
    mesh = tables.merged(mesh, { source = path and source:refer(path) })
    if own.Visibility == "Hidden" or fieldsOf(own.Visibility).is_visible == false then
      mesh.visible = false
    end
  end
  return mesh
end

---Gives a record its name, its transform and its built-in components.
---@param record table It has `components`.
---@param own table<string, any> The entity's components by short name.
---@param source ImportSource
---@return table<string, boolean> absorbed The short names of those that need not be kept beside.
function components.apply(record, own, source)
  local standsFor, fields = data.variantOf(own.BundlePlaceholder) -- beet's stand-in for what Bevy cannot save
  if standsFor and own[standsFor] == nil then
    own[standsFor] = fields or NOTHING
  end
  local built, tint = record.components, colorOf(fieldsOf(own.Sprite).color)
  built.Light, built.Camera, built.Mesh = lightOf(own), cameraOf(own), meshOf(own, source)
  built.Material = built.Mesh and tint and { color = tint }
  return {
    Name = own.Name ~= nil and setName(record, own.Name),
    Transform = own.Transform ~= nil and setTransform(record, own.Transform),
  }
end

---@param resources table<string, any> By type.
---@return table? lighting
function components.lighting(resources)
  for _, path in ipairs(tables.sortedKeys(resources)) do
    local color = components.shortName(path) == "ClearColor" and colorOf(resources[path])
    if color then
      return { clear_color = color }
    end
  end
  return nil
end

return components
