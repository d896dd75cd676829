-- Whether a node was moved, turned or scaled since the export. Other tools round to single precision
-- and spell mirrors their own way, and neither is a change.

local content = require("@tools::import.gltf.content")
local tables = require("@builtin::support.tables")
local transforms = require("@tools::import.transforms")
local vectors = require("@native::vectors")

local placement = {}

local abs, max, min = math.abs, math.max, math.min

local LARGEST_SINGLE = 3.4028234663852886e38
local ROUNDING, POSITION_NOISE, AXIS_NOISE = 1.2e-7, 1e-6, 1e-5
local AXES = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }

placement.IDENTITY = { position = { 0, 0, 0 }, rotation = { 0, 0, 0, 1 }, scale = { 1, 1, 1 } }

---The transform that a node has now.
---@param node GltfPart
---@return table
function placement.of(node)
  local record = {}
  content.setTransform(record, node, {})
  local found, identity = record.transform or {}, placement.IDENTITY
  return {
    position = found.position or identity.position,
    rotation = found.rotation or identity.rotation,
    scale = found.scale or identity.scale,
  }
end

---A number that came through single precision, without the digits that this gave it.
---@param number number
---@return number
function placement.tidy(number)
  local isSingle = abs(number) <= LARGEST_SINGLE and ("f"):unpack(("f"):pack(number)) == number
  return isSingle and transforms.tidy(number) or number
end

---@param authored number
---@param found number
---@param noise number
---@return boolean
local function isKept(authored, found, noise)
  authored = max(-LARGEST_SINGLE, min(authored + 0.0, LARGEST_SINGLE))
  return abs(authored - found) <= noise + ROUNDING * abs(authored) + 1e-37
end

---The authored numbers, but for those that were changed.
---@param authored number[]
---@param found number[]
---@param noise number
---@param relativeNoise number
---@return number[] settled The same table if none was.
function placement.settle(authored, found, noise, relativeNoise)
  local settled = authored
  for axis = 1, 3 do
    if not isKept(authored[axis], found[axis], noise + relativeNoise * abs(found[axis])) then
      settled = settled == authored and { table.unpack(authored) } or settled
      settled[axis] = placement.tidy(found[axis])
    end
  end
  return settled
end

---@param a number[]
---@param b number[]
---@return boolean
function placement.isSameRotation(a, b)
  for _, axis in ipairs(AXES) do
    local x, y, z = vectors.unpack(vectors.rotate(a, axis))
    local u, v, w = vectors.unpack(vectors.rotate(b, axis))
    if abs(x - u) + abs(y - v) + abs(z - w) > AXIS_NOISE then
      return false
    end
  end
  return true
end

---The scale that gives the found axes under the authored rotation, if there is one.
---@param authored table
---@param found table
---@param noise number
---@return number[]?
local function scaleUnder(authored, found, noise)
  local scale, asAuthored, asFound = {}, true, true
  for index, axis in ipairs(AXES) do
    local x, y, z = vectors.unpack(vectors.rotate(authored.rotation, axis))
    local u, v, w = vectors.unpack(vectors.rotate(found.rotation, axis))
    local sign = x * u + y * v + z * w < 0 and -1 or 1
    if abs(x - sign * u) + abs(y - sign * v) + abs(z - sign * w) > noise then
      return nil
    end
    scale[index] = sign * (found.scale[index] + 0.0)
    asAuthored = asAuthored and scale[index] * authored.scale[index] >= 0
    asFound = asFound and sign == 1
  end
  return (asAuthored or asFound) and scale or nil -- any other pair of mirrors is a half turn
end

---@param rotation number[]
---@param asAngles boolean
---@return number[]
local function spelled(rotation, asAngles)
  local parts, unit = rotation, 1e7
  if asAngles then
    parts, unit = { table.unpack({ vectors.unpack(vectors.toEuler(rotation)) }, 1, 3) }, 1e3
  end
  local rounded = {}
  for index, part in ipairs(parts) do
    part = (part * unit + 0.5) // 1 / unit
    rounded[index] = math.tointeger(part) or part
  end
  return rounded
end

---@param vector number[]
---@return number longest
---@return number shortest
local function extremes(vector)
  local x, y, z = abs(vector[1] + 0.0), abs(vector[2] + 0.0), abs(vector[3] + 0.0)
  return max(x, y, z), min(x, y, z)
end

---How much the way through world space adds to rounding, for the children of a node.
---@class WorldNoise
---@field reach number The distance to the world's origin, in their units.
---@field stretch number The longest axis against the shortest.

local AT_THE_TOP = { reach = 0, stretch = 1 }
placement.AT_THE_TOP = AT_THE_TOP

---@param above WorldNoise
---@param transform table As found.
---@return WorldNoise
function placement.noiseBelow(above, transform)
  local longest, shortest = extremes(transform.scale)
  if shortest == 0 then
    return { reach = math.huge, stretch = math.huge }
  end
  return {
    reach = (above.reach + extremes(transform.position)) / shortest,
    stretch = above.stretch * longest / shortest,
  }
end

---@param authored number[]
---@param found number[]
---@param above WorldNoise?
---@return number[] position The authored table if it was not changed.
function placement.position(authored, found, above)
  return placement.settle(authored, found, above and POSITION_NOISE * (above.reach + extremes(found)) or 0, 0)
end

---The authored transform with the changes that were made to it.
---@param authored table
---@param found table
---@param above WorldNoise? Of the parent, for a tool that works transforms out from world space.
---@return table transform The same table if there are none.
function placement.edited(authored, found, above)
  local noise = above or AT_THE_TOP
  local position = placement.position(authored.position, found.position, above)
  local axisNoise = min(AXIS_NOISE * max(1, noise.stretch / 10), 4)
  local isFlat = select(2, extremes(found.scale)) == 0 -- world space has then lost its rotation
  local scale = scaleUnder(authored, found, above and isFlat and 4 or axisNoise)
  local rotation = scale and authored.rotation or spelled(found.rotation, #authored.rotation == 3)
  scale = noise.stretch == math.huge and authored.scale
    or placement.settle(authored.scale, scale or found.scale, 0, axisNoise / 5)
  if position == authored.position and rotation == authored.rotation and scale == authored.scale then
    return authored
  end
  return tables.merged(authored, { position = position, rotation = rotation, scale = scale })
end

return placement
