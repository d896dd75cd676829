-- `vec3`: immutable vectors. Integer parts stay integers, so arithmetic disturbs no saved number.

local misuse = require("@builtin::support.misuse")
local vector = require("@builtin::math.vector")
local vectors = require("@native::vectors")

local make, parts = vectors.make, vector.parts
local class = vectors.vec3Class

local vec3 = {}

---@param a Vec3Like
---@param b Vec3Like
---@return number
function vec3.dot(a, b)
  local ax, ay, az = parts(a, 3)
  local bx, by, bz = parts(b, 3)
  return 1.0 * ax * bx + 1.0 * ay * by + 1.0 * az * bz
end

---@param a Vec3Like
---@param b Vec3Like
---@return Vec3
function vec3.cross(a, b)
  local ax, ay, az = parts(a, 3)
  local bx, by, bz = parts(b, 3)
  ax, ay, az = ax + 0.0, ay + 0.0, az + 0.0
  return make(ay * bz - az * by + 0.0, az * bx - ax * bz + 0.0, ax * by - ay * bx + 0.0)
end

---@param v Vec3Like
---@return number
function vec3.length(v) return math.sqrt(vec3.dot(v, v)) end

---@param a Vec3Like
---@param b Vec3Like
---@return number
function vec3.distance(a, b) return vec3.length(class.__sub(a, b)) end

---@param v Vec3Like
---@return Vec3
function vec3.normalized(v)
  local length = vec3.length(v)
  if length == 0 then
    misuse.fail("a vector of length zero cannot be normalized")
  end
  return class.__div(v, length)
end

---@param a Vec3Like
---@param b Vec3Like
---@param t number
---@return Vec3
function vec3.lerp(a, b, t)
  misuse.expect(t, "number", "vec3.lerp: the fraction")
  local span = class.__sub(b, a)
  -- Measuring from the nearer end keeps both ends exact, and any part that they share.
  if t <= 0.5 then
    return a + span * t
  end
  return b - span * (1 - t)
end

function class.__add(a, b)
  local ax, ay, az = parts(a, 3)
  local bx, by, bz = parts(b, 3)
  return make(ax + bx, ay + by, az + bz)
end

function class.__sub(a, b)
  local ax, ay, az = parts(a, 3)
  local bx, by, bz = parts(b, 3)
  return make(ax - bx, ay - by, az - bz)
end

function class.__unm(v) return class.__sub({ 0, 0, 0 }, v) end

function class.__mul(v, factor)
  if type(v) == "number" then
    v, factor = factor, v
  elseif type(factor) ~= "number" then
    misuse.fail("a vec3 multiplies by a number; use a:dot(b) or a:cross(b), or quat(angles) * v to rotate")
  end
  local x, y, z = parts(v, 3)
  if math.abs(factor) > 0x7FFF then
    factor = factor + 0.0 -- a product of integers could wrap around
  end
  return make(x * factor + 0, y * factor + 0, z * factor + 0) -- adding 0 turns -0.0 into 0.0
end

function class.__div(v, divisor)
  misuse.expect(divisor, "number", "the divisor of a vec3")
  if divisor == 0 then
    misuse.fail("a vec3 cannot be divided by zero")
  end
  local x, y, z = parts(v, 3)
  return make(x / divisor + 0, y / divisor + 0, z / divisor + 0)
end

vector.defineClass("vec3", class, 3, vec3)

return misuse.strict("vec3", vec3, function(x, y, z)
  if x == nil and y == nil and z == nil then
    return make(0, 0, 0)
  elseif y == nil and type(x) ~= "number" then
    x, y, z = parts(x, 3)
  end
  return make(x, y, z)
end)
