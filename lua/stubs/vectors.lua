---@meta

---@alias Vec3Like Vec3|number[]
---@alias RotationLike Quat|Vec3|number[] A quaternion, or Euler angles in degrees.

---An immutable vector. The functions of `vec3` are its methods.
---@class Vec3: Vec3Functions
---@field x number
---@field y number
---@field z number
---@field [integer] number
---@operator add(Vec3Like): Vec3
---@operator sub(Vec3Like): Vec3
---@operator mul(number): Vec3
---@operator div(number): Vec3
---@operator unm: Vec3

---vec3(x, y, z) makes an immutable vector, with + and -, and * and / by a number.
---@class Vec3Functions
---@overload fun(x?: number|Vec3Like, y?: number, z?: number): Vec3
vec3 = {}

---The dot product.
---@param a Vec3Like
---@param b Vec3Like
---@return number
function vec3.dot(a, b) end

---The cross product.
---@param a Vec3Like
---@param b Vec3Like
---@return Vec3
function vec3.cross(a, b) end

---The length.
---@param v Vec3Like
---@return number
function vec3.length(v) end

---The distance between two points.
---@param a Vec3Like
---@param b Vec3Like
---@return number
function vec3.distance(a, b) end

---The same direction, with length 1.
---@param v Vec3Like
---@return Vec3
function vec3.normalized(v) end

---The point that is the fraction `t` of the way from `a` to `b`.
---@param a Vec3Like
---@param b Vec3Like
---@param t number
---@return Vec3
function vec3.lerp(a, b, t) end

---The three parts.
---@param v Vec3
---@return number x, number y, number z
function vec3.unpack(v) end

---An immutable rotation. The functions of `quat` are its methods.
---@class Quat: QuatFunctions
---@field x number
---@field y number
---@field z number
---@field w number
---@field [integer] number
---@operator mul(Quat): Quat
---@operator mul(Vec3): Vec3

---quat(x, y, z, w) makes a rotation, and quat(angles) one from Euler angles. `a * b` turns by b and
---then by a; `q * v` turns a vector.
---@class QuatFunctions
---@overload fun(x?: number|RotationLike, y?: number, z?: number, w?: number): Quat
quat = {}

---From degrees about X, Y and Z: about Y, then the new X, then the new Z.
---@param x number|Vec3Like
---@param y number?
---@param z number?
---@return Quat
function quat.fromEuler(x, y, z) end

---A turn of `degrees` about an axis.
---@param axis Vec3Like
---@param degrees number
---@return Quat
function quat.fromAxisAngle(axis, degrees) end

---The rotation that points -Z along `direction`.
---@param direction Vec3Like
---@param up Vec3Like?
---@return Quat
function quat.lookRotation(direction, up) end

---Degrees about X, Y and Z.
---@param q RotationLike
---@return Vec3
function quat.toEuler(q) end

---The same rotation, with length 1.
---@param q RotationLike
---@return Quat
function quat.normalized(q) end

---The rotation that undoes it.
---@param q RotationLike
---@return Quat
function quat.inverse(q) end

---The rotation that is the fraction `t` of the shorter way from `a` to `b`.
---@param a RotationLike
---@param b RotationLike
---@param t number
---@return Quat
function quat.slerp(a, b, t) end

---The four parts.
---@param q Quat
---@return number x, number y, number z, number w
function quat.unpack(q) end
