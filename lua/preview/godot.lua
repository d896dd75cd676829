-- What an imported Godot scene shows beyond the built-in components. Its models and textures are not
-- imported, so collision shapes and the cells of tile maps are often all that outlines the level.

local data = require("@tools::import.data")
local items = require("@tools::preview.items")
local mounts = require("@builtin::vfs.mounts")
local native = require("@native::entity")
local palette = require("@tools::preview.palette")
local reading = require("@tools::import.godot.reading")
local resources = require("@builtin::assetTypes.scene.shared.resources")
local shapes = require("@tools::shapes")
local storage = require("@builtin::vfs.storage")
local tiles = require("@tools::preview.tiles")

local godot = {}

---@class GodotItem: Item
---@field node string? Its type in the engine.
---@field parent GodotItem?

---@param item GodotItem
---@param name string
---@return any
local function propertyOf(item, name) return native.get(item.entity, "components", "godot." .. item.node, name) end

---@param item GodotItem
---@param name string A property that refers to a resource, of the scene or in a file.
---@param files table<string, any> Those read so far.
---@return string? type
---@return table properties
local function resourceOf(item, name, files)
  local reference, resource = propertyOf(item, name), nil
  local inScene, path =
    type(reference) == "table" and reference["$resource"], type(reference) == "table" and reference["$asset"]
  if type(inScene) == "string" then
    resource = resources.stored(native.worldOf(item.entity), inScene)
  elseif type(path) == "string" and path:find("^/.*%.json$") then
    if files[path] == nil then
      local text <close> = pcall(mounts.normalize, path) and storage.open(mounts.normalize(path))
      local content = text and text:decode(true)
      files[path] = type(content) == "table" and content.value or false
    end
    resource = files[path]
  end
  if type(resource) ~= "table" or type(resource.properties) ~= "table" then
    return nil, {}
  end
  return resource.type, resource.properties
end

---@param value any A packed array of Vector3.
---@return table? mesh The box around its points.
local function boxAround(value)
  local numbers, mesh =
    reading.arguments(value, "PackedVector3Array") or {}, { primitive = "box", size = {}, offset = {} }
  if #numbers < 3 or not data.areNumbers(numbers, #numbers) then
    return nil
  end
  for axis = 1, 3 do
    local low, high = math.huge, -math.huge
    for index = axis, #numbers, 3 do
      low, high = math.min(low, numbers[index]), math.max(high, numbers[index])
    end
    mesh.size[axis], mesh.offset[axis] = high - low, (low + high) / 2
  end
  return mesh
end

local ROUND =
  { ["godot.SphereShape3D"] = "sphere", ["godot.CapsuleShape3D"] = "capsule", ["godot.CylinderShape3D"] = "cylinder" }

---@param type string?
---@param p table
---@return table? mesh
local function colliderOf(type, p)
  local width = 2.0 * reading.number(p.radius, 0.5)
  if ROUND[type] then
    local height = ROUND[type] == "sphere" and width or reading.number(p.height, 2)
    return { primitive = ROUND[type], size = { width, height, width } }
  end
  return type == "godot.BoxShape3D" and { primitive = "box", size = p.size } or boxAround(p.points or p.data)
end

---A body's collision shapes take the place of the models on it or around it, but not of primitives.
---@param all GodotItem[]
---@param files table<string, any>
local function showColliders(all, files)
  local isDrawn, collides = {}, {}
  for _, item in ipairs(all) do
    if item.shape and not item.isModel then
      isDrawn[item], isDrawn[item.parent or item] = "itself", isDrawn[item.parent or item] or "by a child"
    end
  end
  for _, item in ipairs(all) do
    local body = item.node == "CollisionShape3D" and item.parent
    if body and body.node ~= "Area3D" and not isDrawn[body] and isDrawn[body.parent] ~= "itself" then
      item.Mesh = colliderOf(resourceOf(item, "shape", files))
      if item.Mesh then
        items.giveShape(item, item.Mesh)
        item.isCollider, collides[body] = true, "body"
        collides[body.parent or body] = collides[body.parent or body] or "holder"
      end
    end
  end
  for _, item in ipairs(all) do
    if item.isModel and (collides[item] or collides[item.parent] == "body") then
      item.shape, item.isModel = nil, nil
    end
  end
end

---@param item GodotItem
---@param files table<string, any>
---@param into Item[]
local function addTiles(item, files, into)
  local _, tileSet = resourceOf(item, "tile_set", files)
  local corners, width, height = tiles.form(tileSet)
  local outline = shapes.outline(corners)
  for _, cell in ipairs(tiles.cells(propertyOf(item, "tile_map_data"), tileSet)) do
    local tile = table.move(item, 1, 12, 1, {})
    tile.entity, tile.parent, tile.status, tile.before = item.entity, item, item.status, item.before
    tile.shape, tile.outline, tile.isPiece, tile.opacity = "box", outline, true, 0.5
    tile.color = palette.TINTS[cell.kind % #palette.TINTS + 1]
    items.fitBox(tile, { width, height, 0 }, { cell.x, -cell.y, 0 })
    into[#into + 1], item.hasChildren = tile, true
  end
end

local CONTROL_PROPERTIES = { "layout_mode", "anchors_preset", "offset_right", "offset_left", "anchor_right" }

---Whether it is drawn on the screen, in pixels, and not in the 3D world.
---@param item GodotItem
---@param isParentOnScreen boolean?
---@return boolean
local function isOnScreen(item, isParentOnScreen)
  local node = item.node
  if items.isSpatial(item) or node and (node:find("3D$") or node:find("Viewport$")) then
    return false
  elseif isParentOnScreen or node and (node == "CanvasLayer" or node:find("2D$") or node == "TouchScreenButton") then
    return true
  end
  for _, name in ipairs(node and CONTROL_PROPERTIES or {}) do
    if propertyOf(item, name) then
      return true
    end
  end
  return false
end

---@param all GodotItem[]
---@param mayBe3D boolean As far as the view goes.
---@return Item[] adapted
---@return integer onScreen How many were left out, since they are no part of the 3D world.
function godot.adapt(all, mayBe3D)
  local adapted, onScreen, count, files, is3D = {}, {}, 0, {}, false
  for _, item in ipairs(mayBe3D and all or {}) do
    is3D = is3D or items.isSpatial(item)
  end
  for _, item in ipairs(all) do
    for _, name in ipairs(native.keys(item.entity, "components")) do
      item.node = name:match("^godot%.(.*)$") or item.node
    end
    onScreen[item] = is3D and isOnScreen(item, onScreen[item.parent]) or nil
    if onScreen[item] then
      count = count + 1
    else
      adapted[#adapted + 1] = item
      if item.node == "TileMapLayer" then
        addTiles(item, files, adapted)
      elseif item.node == "Camera2D" then
        local offset = reading.vector(propertyOf(item, "offset"), { 0, 0 })
        items.fitBox(item, { 1, 1, 1 }, { offset[1], -offset[2], 0 })
      end
    end
  end
  if is3D or mayBe3D and all[1] and (all[1].node or ""):find("3D$") then
    showColliders(adapted, files)
  end
  return adapted, count
end

return godot
