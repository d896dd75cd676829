-- What there is to draw: an item for each entity. A field that breaks its definition counts as absent.

local native = require("@native::entity")
local scenery = require("@native::scenery")
local shapes = require("@tools::shapes")
local tables = require("@builtin::support.tables")

local items = {}

---An item with a shape holds, in place of its entity's transform, that of the box around the shape.
---@class Item: PlacedEntity
---@field parent Item?
---@field Mesh table?
---@field Material table?
---@field Light table?
---@field Camera table?
---@field shape string? A primitive.
---@field outline Shape? Stands in for the primitive, within the same box.
---@field isModel boolean? The shape only stands for a model from a file.
---@field isCollider boolean? The shape is only what it collides with.
---@field isPiece boolean? One of many shapes of its parent's entity.
---@field isSpawn boolean?
---@field color integer?
---@field opacity number?
---@field glows boolean?
---@field status Status? Set by changes.lua, as are the next two.
---@field before Item? The same entity in the old version.
---@field hasMoved boolean? By its own transform or parent, not just with an ancestor.
---@field x number Its centre in the view, with half its extent in `rx` and `ry`. Set by frame.lua.
---@field y number
---@field z number
---@field rx number
---@field ry number
---@field isOutside boolean? It lies too far off to be in the frame.
---@field thing Thing? Set by things.lua.
---@field spot Spot? Where the picture shows it, unless it was simplified.

---@class Spot
---@field x number
---@field y number
---@field area number That shows of a shape.

local DRAWN = tables.setOf({ "Mesh", "Material", "Light", "Camera" })
local UNIT, ORIGIN = { 1, 1, 1 }, { 0, 0, 0 }
local MOST_OUTLINE_POINTS = 1000

---@param value any
---@return number[]?
function items.vector(value)
  local isVector = type(value) == "table" and type(value[1]) == "number" and type(value[2]) == "number"
  return isVector and type(value[3]) == "number" and value or nil
end

---@param value any
---@return number? number If it is above zero.
function items.positive(value) return type(value) == "number" and value > 0 and value or nil end

---@param value any
---@return integer? color Brighter than white keeps its hue.
function items.color(value)
  if not items.vector(value) then
    return nil
  end
  local red, green, blue = value[1], value[2], value[3]
  local unit = 255 / math.max(1, red, green, blue)
  return (red > 0 and (red * unit + 0.5) // 1 << 16 or 0)
    | (green > 0 and (green * unit + 0.5) // 1 << 8 or 0)
    | (blue > 0 and (blue * unit + 0.5) // 1 | 0 or 0)
end

---An outline as a shape within the unit square, with the size and centre of its own box.
---@param points any
---@return Shape? shape
---@return number[] size
---@return number[] offset
local function unitOutline(points)
  if type(points) == "table" and #points > MOST_OUTLINE_POINTS then
    local fewer = {}
    for index = 1, MOST_OUTLINE_POINTS do
      fewer[index] = points[index * #points // MOST_OUTLINE_POINTS]
    end
    points = fewer
  end
  local shape, size, offset = shapes.outline(points), { 0, 0, 0 }, { 0, 0, 0 }
  for axis = 1, 2 do
    local low, high = math.huge, -math.huge
    for _, vertex in ipairs(shape and shape.vertices or {}) do
      low, high = math.min(low, vertex[axis]), math.max(high, vertex[axis])
    end
    size[axis], offset[axis] = high - low, (low + high) / 2
    for _, vertex in ipairs(shape and shape.vertices or {}) do
      vertex[axis] = (vertex[axis] - offset[axis]) / size[axis]
    end
  end
  return shape, size, offset
end

---@param item Item
---@param size number[]
---@param offset number[]
function items.fitBox(item, size, offset)
  local x, y, z = size[1], item.shape == "plane" and 0 or size[2], size[3]
  for row = 1, 3 do
    local a, b, c = item[row], item[row + 3], item[row + 6]
    item[row + 9] = item[row + 9] + a * offset[1] + b * offset[2] + c * offset[3]
    item[row], item[row + 3], item[row + 6] = a * x, b * y, c * z
  end
end

---@param item Item
---@param mesh table
function items.giveShape(item, mesh)
  if mesh.outline then
    local outline, size, offset = unitOutline(mesh.outline)
    if outline then
      item.shape, item.outline = "box", outline
      return items.fitBox(item, size, offset)
    end
  end
  if shapes.isPrimitive(mesh.primitive) then
    item.shape = mesh.primitive
  elseif mesh.source then
    item.shape, item.isModel = "box", true
  end
  if item.shape and (mesh.size or mesh.offset or item.shape == "plane") then
    items.fitBox(item, items.vector(mesh.size) or UNIT, items.vector(mesh.offset) or ORIGIN)
  end
end

---@param item Item
---@param material table
local function giveColor(item, material)
  local color, emissive = items.color(material.color), material.emissive and items.color(material.emissive)
  local alpha = color and material.color[4]
  item.color = color
  if type(alpha) == "number" and alpha < 1 then
    item.opacity = math.max(alpha, 0.15)
  end
  if emissive and emissive & 0x808080 ~= 0 then
    item.color, item.glows = emissive, true
  end
end

---An instance of a model file, as other engines have them, is a model too.
---@param e Entity
---@return boolean
local function instantiatesModel(e)
  local reference = native.get(e, "extra", "prefab")
  local path = type(reference) == "table" and reference["$asset"]
  return type(path) == "string" and not path:find("%.json$")
end

---The player as it spawns. A live one may have walked off.
---@param player Item
---@param world World
---@return Item? spawn A further item, unless the player itself marks the place.
local function spawnOf(player, world)
  local position = items.vector(native.get(world:root(), "extra", "player", "transform", "position")) or ORIGIN
  if position[1] == player[10] and position[2] == player[11] and position[3] == player[12] then
    player.isSpawn = true
    return nil
  end
  local spawn = table.move(position, 1, 3, 10, table.move(player, 1, 9, 1, {}))
  spawn.entity, spawn.isSpawn = player.entity, true
  return spawn
end

---Depth-first.
---@param world World
---@return Item[]
function items.of(world)
  local all = scenery.list(world, DRAWN) --[[@as Item[] ]]
  local player, instances, spawn = world:byId("@player"), tables.setOf(world:findAll({ extra = "prefab" })), nil
  for index = 1, #all do
    local item = all[index]
    local e, mesh = item.entity, item.Mesh
    if e == player then
      spawn = spawnOf(item, world)
    end
    if mesh and mesh.visible ~= false then
      items.giveShape(item, mesh)
    elseif not mesh and instances[e] and instantiatesModel(e) then
      item.shape, item.isModel = "box", true
    end
    if item.shape and item.Material then
      giveColor(item, item.Material)
    end
  end
  all[#all + 1] = spawn
  return all
end

---Whether it does nothing but hold other entities.
---@param item Item
---@return boolean
function items.isGroup(item)
  return item.hasChildren and not (item.shape or item.Light or item.Camera or item.isSpawn) or false
end

---Whether it has a shape without depth that faces along Z.
---@param item Item
---@return boolean
function items.isFlat(item)
  return item.shape ~= nil and math.abs(item[3]) + math.abs(item[6]) + math.abs(item[9]) < 1e-6
end

---Whether it would make no sense in a 2D scene.
---@param item Item
---@return boolean
function items.isSpatial(item)
  if item.shape then
    return not items.isFlat(item)
  end
  return math.abs(item[12]) > 1e-6 or item.Camera ~= nil and item.Camera.projection ~= "orthographic"
end

return items
