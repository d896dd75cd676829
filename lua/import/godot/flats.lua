-- Mesh and Material for 2D nodes whose size the source gives: shapes with no depth, in pixels.

local data = require("@tools::import.data")
local files = require("@tools::import.godot.files")
local projects = require("@tools::import.godot.projects")
local reading = require("@tools::import.godot.reading")
local tables = require("@builtin::support.tables")
local transforms = require("@tools::import.transforms")

local flats = {}

local number, vector, WHITE = reading.number, reading.vector, reading.WHITE
local ORIGIN = { 0, 0 }

---The colour in which the engine's editor shows collision shapes.
local COLLISION_COLOR = { 0, 0.6, 0.7, 0.42 }

---@param value any
---@return number? width
---@return number? height
local function regionSize(value)
  local region = reading.arguments(value, "Rect2") or {}
  if data.areNumbers(region, 4) and region[3] > 0 then
    return region[3], region[4]
  end
end

---@param path string?
---@return number? width
---@return number? height
local function pngSize(path)
  local image <close> = path and projects.exists(path) and io.open(path, "rb") or nil
  local start = image and image:read(24) or ""
  if #start == 24 and start:find("^\137PNG") then
    local width, height = string.unpack(">I4I4", start, 17)
    return width, height
  end
end

---@param reference any
---@return number? width
---@return number? height
local function textureSize(reference)
  local texture = files.resource(reference)
  if not texture then
    return pngSize(files.pathOf(reference))
  elseif texture.type == "GradientTexture2D" then
    return number(texture.properties.width, 64), number(texture.properties.height, 64)
  elseif data.areNumbers(texture.properties.size, 2) then
    return texture.properties.size[1], texture.properties.size[2]
  end
  return regionSize(texture.properties.region)
end

---A box whose top left corner is at `left` and `top`, with Y down.
---@param left number
---@param top number
---@param width number
---@param height number
---@return table
local function box(left, top, width, height)
  local mesh = reading.bounds({ { left, -top }, { left + width, -top - height } })
  mesh.offset = (mesh.offset[1] ~= 0 or mesh.offset[2] ~= 0) and mesh.offset or nil
  return mesh
end

---@param p table<string, any>
---@param width number?
---@param height number?
---@return table?
local function picture(p, width, height)
  local offset, shift = vector(p.offset, ORIGIN), p.centered == false and 0 or 0.5
  return width and height and box(offset[1] - width * shift, offset[2] - height * shift, width, height)
end

---@param value any
---@return table?
local function polygon(value)
  local points = reading.points(value, -1)
  return points and tables.merged(reading.bounds(points), { outline = points })
end

---@param shape GodotResource
---@return table?
local function collisionShape(shape)
  local p = shape.properties
  local diameter = number(p.radius, 10) * 2.0
  if shape.type == "RectangleShape2D" then
    local half = vector(p.extents, { 10, 10 })
    local size = vector(p.size, { half[1] * 2.0, half[2] * 2.0 })
    return { primitive = "box", size = { size[1], size[2], 0 } }
  elseif shape.type == "CircleShape2D" then
    return { primitive = "sphere", size = { diameter, diameter, 0 } }
  elseif shape.type == "CapsuleShape2D" then
    local height = shape.file.legacy and number(p.height, 20) + diameter or number(p.height, 30)
    return { primitive = "capsule", size = { diameter, height, 0 } }
  end
  return shape.type == "ConvexPolygonShape2D" and polygon(p.points) or nil
end

---Each gives a Mesh and a colour.
---@type table<string, fun(p: table<string, any>): table?, any>
local DRAWN = {}

function DRAWN.Polygon2D(p)
  local mesh, offset = polygon(p.polygon), vector(p.offset, ORIGIN)
  if mesh and offset ~= ORIGIN then
    for _, point in ipairs(tables.appended(mesh.outline, mesh.offset)) do
      point[1], point[2] = transforms.tidy(point[1] + offset[1]), transforms.tidy(point[2] - offset[2])
    end
  end
  return mesh, p.color or WHITE
end

function DRAWN.CollisionPolygon2D(p) return polygon(p.polygon), COLLISION_COLOR end

function DRAWN.CollisionShape2D(p)
  local shape = files.resource(p.shape)
  return shape and collisionShape(shape), p.debug_color or COLLISION_COLOR
end

function DRAWN.Sprite2D(p)
  local width, height = regionSize(p.region_enabled == true and p.region_rect)
  if not width then
    width, height = textureSize(p.texture)
  end
  local columns, rows = math.max(number(p.hframes, 1), 1), math.max(number(p.vframes, 1), 1)
  return picture(p, width and width / columns, height and height / rows)
end

---By the first frame of the first animation.
function DRAWN.AnimatedSprite2D(p)
  local frames = files.resource(p.sprite_frames or p.frames)
  local value = frames and frames.properties.animations
  for _, step in ipairs({ 1, "frames", 1 }) do
    value = type(value) == "table" and value[step] or nil
  end
  return picture(p, textureSize(type(value) == "table" and value.texture or value))
end

DRAWN.Sprite, DRAWN.AnimatedSprite = DRAWN.Sprite2D, DRAWN.AnimatedSprite2D

local STYLES =
  { "theme_override_styles/panel", "theme_override_styles/normal", "custom_styles/panel", "custom_styles/normal" }
local FILLED = tables.setOf({
  "Button",
  "ColorRect",
  "ItemList",
  "LineEdit",
  "MenuButton",
  "NinePatchRect",
  "OptionButton",
  "Panel",
  "PanelContainer",
  "ProgressBar",
  "TextEdit",
  "TextureButton",
  "TextureRect",
  "Tree",
})

---@param type string
---@param p table<string, any>
---@param rectangle number[]
---@return table? mesh
---@return any color
local function control(type, p, rectangle)
  local width, height = rectangle[3] - rectangle[1], rectangle[4] - rectangle[2]
  local color = type == "ColorRect" and (p.color or WHITE) or nil
  for _, name in ipairs(STYLES) do
    local style = files.resource(p[name])
    color = color
      or style and style.type == "StyleBoxFlat" and (style.properties.bg_color or { 0.6, 0.6, 0.6, 1 })
      or nil
  end
  return (color or FILLED[type]) and width > 0 and height > 0 and box(0, 0, width, height) or nil, color
end

---@param color any
---@param tint any
---@return any
local function tinted(color, tint)
  if not data.areNumbers(tint, 4) then
    return color
  elseif not data.areNumbers(color, 4) then
    return color or tint
  end
  local product = {}
  for index = 1, 4 do
    product[index] = transforms.tidy(color[index] * (tint[index] + 0.0))
  end
  return product
end

---@param node GodotNode
---@param p table<string, any>
---@param rectangle number[]? For a Control.
---@return table? mesh
---@return table? material
function flats.of(node, p, rectangle)
  local mesh, color
  if DRAWN[node.type] then
    mesh, color = DRAWN[node.type](p)
  elseif rectangle and node.type then
    mesh, color = control(node.type, p, rectangle)
  end
  color = mesh and tinted(tinted(color, p.modulate), p.self_modulate)
  return mesh, color and { color = color }
end

return flats
