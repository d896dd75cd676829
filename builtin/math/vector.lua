-- What vec3 and quat share: reading their parts, comparing and printing them, and refusing writes.

local misuse = require("@builtin::support.misuse")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local vectors = require("@native::vectors")

local mathType, unpack = math.type, vectors.unpack

local vector = {}

local AXES = { "x", "y", "z", "w" }
local LONGEST_SHOWN = 60

---The parts of a vector, or of a plain list that stands for one.
---@param value any
---@param count 3|4
---@return number x, number y, number z, number w
function vector.parts(value, count)
  local x, y, z, w = unpack(value)
  if not x and type(value) == "table" and #value == count then
    x, y, z, w = table.unpack(value)
  end
  if not (mathType(x) and mathType(y) and mathType(z)) or (count == 4) ~= (mathType(w) ~= nil) then
    local encodes, encoded = pcall(values.encode, value, true)
    local given = encodes and value ~= nil and #encoded <= LONGEST_SHOWN and encoded or type(value)
    misuse.fail("expected a %s or a list of %d numbers, got %s", count == 3 and "vec3" or "quat", count, given)
  end
  return x, y, z, w
end

---@param value any
---@return boolean
function vector.hasThreeParts(value)
  return getmetatable(value) == vectors.vec3Class or type(value) == "table" and #value == 3
end

---@param name string
---@param class table The metatable.
---@param count 3|4
---@param methods table<string, function>
function vector.defineClass(name, class, count, methods)
  local positions = {}
  for position = 1, count do
    positions[position], positions[AXES[position]] = position, position
  end
  methods.unpack = unpack
  class.__name = name

  function class.__index(self, key)
    if positions[key] then
      return (select(positions[key], unpack(self)))
    elseif type(key) == "string" then
      return methods[key] or misuse.unknownField(name, key, tables.merged(methods, positions))
    end
  end

  function class.__newindex(_, key, value)
    local parts = {}
    for position = 1, count do
      parts[position] = positions[key] == position and tostring(value) or "v." .. AXES[position]
    end
    local property = count == 3 and "position" or "rotation"
    local form = "a %s cannot be changed; assign a new one: local v = e.%s; e.%s = %s(%s)"
    misuse.fail(form, name, property, property, name, table.concat(parts, ", "))
  end

  function class.__len() return count end

  function class.__eq(a, b)
    local ax, ay, az, aw = unpack(a)
    local bx, by, bz, bw = unpack(b)
    return ax == bx and ay == by and az == bz and aw == bw
  end

  function class.__tostring(self) return ("%s(%s)"):format(name, values.encode(self):sub(2, -2)) end
end

return vector
