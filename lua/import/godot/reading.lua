-- Reads properties for mapping. A file leaves out what has its default, and a script's own property
-- may have any type, so each falls back when it is not what the engine's would be.

local data = require("@tools::import.data")
local transforms = require("@tools::import.transforms")

local reading = {}

---@param value any
---@param default number?
---@return any number Nil only if there is no default.
function reading.number(value, default) return type(value) == "number" and value or default end

---A list of as many numbers as the default has.
---@param value any
---@param default number[]
---@return number[]
function reading.vector(value, default) return data.areNumbers(value, #default) and value or default end

---The arguments of `Name(...)`, for the first of these names that the value has.
---@param value any
---@param ... string
---@return any[]?
function reading.arguments(value, ...)
  for index = 1, type(value) == "table" and select("#", ...) or 0 do
    local arguments = value["$" .. select(index, ...)]
    if type(arguments) == "table" then
      return arguments
    end
  end
  return nil
end

---The points of a packed array of Vector2, if it has any.
---@param value any
---@param yScale integer? -1 turns Y up.
---@return number[][]?
function reading.points(value, yScale)
  local flat, points = reading.arguments(value, "PackedVector2Array", "PoolVector2Array", "Vector2Array") or {}, {}
  for index = 2, data.areNumbers(flat, #flat) and #flat or 0, 2 do
    points[#points + 1] = { flat[index - 1], 0 + flat[index] * (yScale or 1) }
  end
  return points[1] and points
end

---A Mesh of the flat box around some points.
---@param points number[][]
---@return table
function reading.bounds(points)
  local mesh = { primitive = "box", size = { 0, 0, 0 }, offset = { 0, 0, 0 } }
  for axis = 1, 2 do
    local least, most = math.huge, -math.huge
    for _, point in ipairs(points) do
      least, most = math.min(least, point[axis] + 0.0), math.max(most, point[axis] + 0.0)
    end
    mesh.size[axis], mesh.offset[axis] = transforms.tidy(most - least), transforms.tidy((most + least) / 2)
  end
  return mesh
end

reading.WHITE = { 1, 1, 1, 1 }

return reading
