-- `quat`: immutable rotations. Wherever one is expected, three Euler angles in degrees do as well.

local misuse = require("@builtin::support.misuse")
local vec3 = require("@builtin::math.vec3")
local vector = require("@builtin::math.vector")
local vectors = require("@native::vectors")

local make = vectors.make
local class = vectors.quatClass

local quat = {}

---@param x number|Vec3Like Degrees about X, or all three angles.
---@param y number?
---@param z number?
---@return Quat
function quat.fromEuler(x, y, z) return vectors.rotation(vec3(x, y, z)) end

---@param axis Vec3Like
---@param degrees number
---@return Quat
function quat.fromAxisAngle(axis, degrees)
  misuse.expect(degrees, "number", "quat.fromAxisAngle: the angle")
  local half = math.rad(degrees) / 2
  local x, y, z = vectors.unpack(vec3.normalized(axis) * math.sin(half))
  return make(x, y, z, math.cos(half))
end

---@param direction Vec3Like
---@param up Vec3Like?
---@return Quat
function quat.lookRotation(direction, up) return vectors.look(direction, up or { 0, 1, 0 }) end

---@param q RotationLike
---@return Vec3
function quat.toEuler(q) return vectors.toEuler(q) end

---@param q RotationLike
---@return Quat
function quat.normalized(q)
  local x, y, z, w = vectors.unpack(vectors.rotation(q))
  local length = math.sqrt(x * x + y * y + z * z + w * w)
  return make(x / length, y / length, z / length, w / length)
end

---@param q RotationLike
---@return Quat
function quat.inverse(q)
  local x, y, z, w = vectors.unpack(quat.normalized(q))
  return make(0 - x, 0 - y, 0 - z, w)
end

---@param a RotationLike
---@param b RotationLike
---@param t number
---@return Quat
function quat.slerp(a, b, t)
  misuse.expect(t, "number", "quat.slerp: the fraction")
  local x, y, z, w = vectors.unpack(vectors.multiply(quat.inverse(a), quat.normalized(b)))
  local sine = math.sqrt(x * x + y * y + z * z)
  if sine == 0 then
    return quat.normalized(a)
  end
  local degrees = 2 * math.deg(math.atan(sine, math.abs(w))) * (w < 0 and -t or t) -- the shorter way
  return vectors.multiply(quat.normalized(a), quat.fromAxisAngle({ x, y, z }, degrees))
end

function class.__mul(q, other)
  if type(q) == "number" or type(other) == "number" then
    misuse.fail("a quat multiplies by a quat or a vec3; use quat.slerp to take part of a rotation")
  elseif vector.hasThreeParts(other) then
    return vectors.rotate(q, other)
  end
  return vectors.multiply(q, other)
end

vector.defineClass("quat", class, 4, quat)

return misuse.strict("quat", quat, function(x, y, z, w)
  if x == nil then
    return make(0, 0, 0, 1)
  elseif type(x) == "number" and w == nil then
    misuse.fail("quat(x, y, z, w) takes four numbers; for angles in degrees, use quat.fromEuler(x, y, z)")
  elseif type(x) == "number" then
    return make(x, y, z, w)
  elseif vector.hasThreeParts(x) then
    return vectors.rotation(x)
  end
  return make(vector.parts(x, 4))
end)
