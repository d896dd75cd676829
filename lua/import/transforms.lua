-- Gives records their transforms. What a position, a rotation and a scale cannot say is carried.

local data = require("@tools::import.data")
local vectors = require("@native::vectors")

local transforms = {}

---Engines print matrices with six or seven digits, so their axes are square only to this.
local SHEAR_TOLERANCE, NOISE = 1e-4, 2e-6

---A computed number without the digits that only rounding in its source gave it.
---@param number number
---@return number
function transforms.tidy(number)
  local short = (number * 1000 + 0.5) // 1 / 1000
  if math.abs(short - number) <= NOISE * math.abs(number) then
    return math.tointeger(short) or short
  end
  return tonumber(("%.7g"):format(number)) or number
end

---@param radians any
---@return number? degrees Nil unless it is given a number.
function transforms.degrees(radians)
  return type(radians) == "number" and math.abs(radians) < 1e300 and transforms.tidy(math.deg(radians)) or nil
end

---@param part number Of a unit quaternion.
---@return number
local function tidyPart(part)
  local rounded = (part * 1e7 + 0.5) // 1 / 1e7
  return math.tointeger(rounded) or rounded
end

local UNIT_AXES = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }

---@param m number[]
---@return table transform
---@return boolean exact
local function decompose(m)
  local position = { m[10], m[11], m[12] }
  if m[2] == 0 and m[3] == 0 and m[4] == 0 and m[6] == 0 and m[7] == 0 and m[8] == 0 then
    if m[1] == 1 and m[5] == 1 and m[9] == 1 then
      return { position = position }, true
    elseif m[1] * m[5] * m[9] <= 0 or m[1] > 0 and m[5] > 0 then -- all but half turns
      return { position = position, scale = { m[1], m[5], m[9] } }, true
    end
  end
  local turn, size = vectors.decompose({ m[1], m[2], m[3] }, { m[4], m[5], m[6] }, { m[7], m[8], m[9] })
  local scale, exact = { vectors.unpack(size) }, true
  for axis, length in ipairs(scale) do
    local x, y, z = vectors.unpack(vectors.rotate(turn, UNIT_AXES[axis]))
    local at = axis * 3
    local off = math.abs(x * length - m[at - 2]) + math.abs(y * length - m[at - 1]) + math.abs(z * length - m[at])
    exact = exact and off <= SHEAR_TOLERANCE * math.abs(length)
    scale[axis] = transforms.tidy(length)
  end
  local x, y, z, w = vectors.unpack(turn)
  return { position = position, rotation = { tidyPart(x), tidyPart(y), tidyPart(z), tidyPart(w) }, scale = scale },
    exact
end

---A matrix with shear gets the nearest transform, and is carried whole.
---@param record table
---@param matrix any[] Where the X, Y and Z axes go, then the origin: 12 numbers.
function transforms.setMatrix(record, matrix)
  local valid, transform, exact = false, nil, false
  if data.areNumbers(matrix, 12) then
    valid, transform, exact = pcall(decompose, matrix) -- lengths can overflow
  end
  record.transform = valid and transform or nil
  if not (valid and exact) then
    data.carry(record, "matrix", matrix)
  end
end

---Each part may be nil. One that no entity can have is carried.
---@param record table
---@param position any
---@param rotation any A quaternion, or Euler angles in degrees.
---@param scale any
function transforms.set(record, position, rotation, scale)
  record.transform = {}
  for part, value in pairs({ position = position, rotation = rotation, scale = scale }) do
    data.tagOverflows(value)
    if data.areNumbers(value, 3) or part == "rotation" and pcall(vectors.rotation, value) then
      record.transform[part] = value
    else
      data.carry(record, part, value)
    end
  end
end

return transforms
