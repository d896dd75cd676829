-- Where the cells of a Godot tile map are. Lengths are pixels, with Y down.

local data = require("@tools::import.data")
local reading = require("@tools::import.godot.reading")

local tiles = {}

local SQUARE, DIAMOND, HEXAGON, VERTICAL = 0, 1, 3, 1
local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
local HEADER_BYTES, CELL_BYTES = 2, 12

---For each layout of rows that are offset: a cell's place along its row, and the row.
---@type table<integer, fun(x: number, y: number): number, number>
local LAYOUTS = {
  [0] = function(x, y) return x + y % 2 / 2, y end,
  function(x, y) return x + (y + 1) % 2 / 2, y end,
  function(x, y) return x + y / 2, y end,
  function(x, y) return x / 2, 2 * y + x end,
  function(x, y) return (x + y) / 2, y - x end,
  function(x, y) return (x - y) / 2, y + x end,
}
---The layout that does the same to columns, once X and Y are exchanged.
local TRANSPOSED = { [0] = 0, 1, 3, 2, 5, 4 }

---@param base64 string
---@return string
local function decoded(base64)
  return (
    base64:gsub("....", function(group)
      local bits = 0
      for digit in group:gmatch(".") do
        bits = bits << 6 | (DIGITS:find(digit, 1, true) or 1) - 1
      end
      return string.pack(">I3", bits)
    end)
  )
end

---@param tileSet table Its properties.
---@return number[][] corners Of a tile, within the unit square.
---@return number width
---@return number height
function tiles.form(tileSet)
  local shape, size = tileSet.tile_shape, reading.vector(reading.arguments(tileSet.tile_size, "Vector2i"), { 16, 16 })
  local corners = { { -0.5, -0.5 }, { 0.5, -0.5 }, { 0.5, 0.5 }, { -0.5, 0.5 } }
  if shape == DIAMOND or shape == HEXAGON then
    local side = shape == HEXAGON and 0.25 or 0
    corners = { { 0, -0.5 }, { 0.5, -side }, { 0.5, side }, { 0, 0.5 }, { -0.5, side }, { -0.5, -side } }
  end
  for _, corner in ipairs(tileSet.tile_offset_axis == VERTICAL and corners or {}) do
    corner[1], corner[2] = corner[2], corner[1]
  end
  return corners, size[1], size[2]
end

---@param packed any A layer's `tile_map_data`.
---@param tileSet table Its properties.
---@return { x: number, y: number, kind: integer }[] cells The centre of each, and a number for its tile.
function tiles.cells(packed, tileSet)
  local content, cells = type(packed) == "table" and packed["$PackedByteArray"], {}
  local bytes = type(content) == "string" and decoded(content) or ""
  if type(content) == "table" and data.areNumbers(content, #content) then
    for index, byte in ipairs(content) do
      content[index] = string.char((math.tointeger(byte) or 0) & 255)
    end
    bytes = table.concat(content)
  end
  local shape, layout = tileSet.tile_shape or SQUARE, LAYOUTS[tileSet.tile_layout] and tileSet.tile_layout or 0
  local pitch, _, width, height = shape == DIAMOND and 0.5 or shape == HEXAGON and 0.75 or 1, tiles.form(tileSet)
  for at = HEADER_BYTES + 1, #bytes - CELL_BYTES + 1, CELL_BYTES do
    local x, y, source, column, row = string.unpack("<i2i2I2I2I2", bytes, at)
    if shape ~= SQUARE and tileSet.tile_offset_axis == VERTICAL then
      y, x = LAYOUTS[TRANSPOSED[layout]](y, x)
      x = x * pitch
    elseif shape ~= SQUARE then
      x, y = LAYOUTS[layout](x, y)
      y = y * pitch
    end
    cells[#cells + 1] = { x = (x + 0.5) * width, y = (y + 0.5) * height, kind = source + column + 3 * row }
  end
  return cells
end

return tiles
