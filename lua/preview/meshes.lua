-- An item's shape, its place and its colour, as the stage takes them.

local hover = require("@tools::preview.hover")
local items = require("@tools::preview.items")
local palette = require("@tools::preview.palette")
local shapes = require("@tools::shapes")
local stages = require("@native::stage")
local svg = require("@tools::preview.svg")
local views = require("@tools::preview.views")

local meshes = {}

local FINEST, COARSEST = 48, 4

---@type table<Shape, StageShape>
local compiled = setmetatable({}, { __mode = "k" })

---@param shape Shape
---@return StageShape
local function compile(shape)
  if compiled[shape] then
    return compiled[shape]
  end
  local owners, corners, faces, stride = {}, {}, {}, #shape.vertices + 1
  for number, face in ipairs(shape.faces) do
    for index, vertex in ipairs(face) do
      owners[vertex * stride + face[index % #face + 1]] = number
    end
  end
  for _, face in ipairs(shape.faces) do
    table.move({ #face, face.smooth and 1 or 0 }, 1, 2, #faces + 1, faces)
    for index, vertex in ipairs(face) do
      local across, x, y, z = owners[face[index % #face + 1] * stride + vertex], table.unpack(shape.vertices[vertex])
      local isSmooth = across and face.smooth and shape.faces[across].smooth
      table.move({ x, y, z, across or 0, isSmooth and 0 or 1 }, 1, 5, #corners + 1, corners)
    end
  end
  compiled[shape] = stages.shape(corners, faces, shape.sheet)
  return compiled[shape]
end

---@type table<Shape, Shape>
local sections = {}

---The cut through a shape's middle, which is all that is left of it without depth.
---@param shape Shape
---@return Shape
local function sectionOf(shape)
  if not sections[shape] then
    local rim, face = {}, {}
    for _, vertex in ipairs(shape.vertices) do
      rim[#rim + 1] = math.abs(vertex[3]) < 1e-9 and vertex or nil
    end
    table.sort(rim, function(a, b) return math.atan(a[2], a[1]) < math.atan(b[2], b[1]) end)
    for index = 1, #rim do
      face[index] = index
    end
    sections[shape] = { vertices = rim, faces = { face }, sheet = true }
  end
  return sections[shape]
end

---@param item Item
---@param detail number From 0 to 1.
---@return StageShape
function meshes.shape(item, detail)
  local shape = item.outline
  if not shape and (item.shape == "box" or item.shape == "plane") then
    shape = shapes.unit(item.shape, COARSEST)
  elseif not shape then
    local wanted = math.sqrt(math.max(math.min(item.rx, item.ry), math.max(item.rx, item.ry) / 4)) * 1.6 * detail
    local segments = math.min(FINEST, COARSEST * (math.floor(wanted) + (detail > 0 and 2 or 1)))
    local size = items.vector(item.Mesh.size)
    shape = shapes.unit(item.shape, segments, size)
    shape = size and size[3] == 0 and sectionOf(shape) or shape
  end
  return compile(shape)
end

---Fills `placement` with the item's box in the picture.
---@param item Item
---@param frame Frame
---@param placement number[]
---@param magnification number
function meshes.place(item, frame, placement, magnification)
  local view, scale, turn = frame.view, frame.scale * magnification, views.turn
  for at = 1, 7, 3 do
    placement[at], placement[at + 1], placement[at + 2] =
      turn(view, item[at] * scale, item[at + 1] * scale, item[at + 2] * scale)
  end
  placement[10], placement[11], placement[12] = item.x, item.y, item.z
end

---Gives a shape that is seen edge on the thickness of a line.
---@param placement number[]
---@return StageShape? box To draw in its place, if it was.
function meshes.thicken(placement)
  local thickness, longest, length, area = 1.5, 1, 0, 0
  for at = 1, 7, 3 do
    local x, y, following = placement[at], placement[at + 1], (at + 2) % 9 + 1
    area = area + math.abs(x * placement[following + 1] - y * placement[following])
    if x * x + y * y > length * length then
      longest, length = at, math.sqrt(x * x + y * y)
    end
  end
  if length == 0 or area >= length * thickness / 3 then
    return nil
  end
  local x, y, z = table.unpack(placement, longest, longest + 2)
  local depth = math.abs(placement[3]) + math.abs(placement[6]) + math.abs(placement[9]) - math.abs(z)
  local across = thickness / length
  table.move({ x, y, z, -y * across, x * across, 0, 0, 0, depth + thickness }, 1, 9, 1, placement)
  return compile(shapes.unit("box", COARSEST))
end

---A square in the XZ plane.
---@return StageShape
function meshes.square() return compile(shapes.unit("plane", COARSEST)) end

---A name without the number that tells copies apart.
---@param name string
---@return string
function meshes.stem(name) return #name < 200 and name:match("^(.*[^%d%s_.()-])[%d%s_.()-]*$") or name end

---Shapes without a colour get a pale one, which those of one model or one name share.
---@param item Item
---@return integer
local function tintOf(item)
  local source = item.Mesh and item.Mesh.source
  source = type(source) == "table" and (source["$asset"] or source["$resource"]) or source
  local key, hash =
    type(source) == "string" and source or meshes.stem(hover.name(item.isCollider and item.parent or item)), 0
  for _, byte in ipairs({ key:byte(-32, -1) }) do
    hash = (hash * 31 + byte) % 65521
  end
  return palette.TINTS[hash % #palette.TINTS + 1]
end

---@param item Item
---@param isComparison boolean? Then only what differs is coloured.
---@param isSpeck boolean?
---@return integer
function meshes.color(item, isComparison, isSpeck)
  if item.status then
    return palette.STATUS[item.status]
  end
  local color = item.color
    or item.Light and items.color(item.Light.color)
    or (isSpeck or not item.shape) and palette.MARKER
    or tintOf(item)
  return isComparison and svg.mix(0x394050, 0xaab2c2, svg.lightness(color)) or color
end

return meshes
