---@meta @native::vectors
-- host/bind/vectors.c

local vectors = { vec3Class = {}, quatClass = {} }

---A vec3 from three numbers, or a quat from four.
---@param ... any
---@return any
function vectors.make(...) end

---Nothing for what is no vec3 or quat.
---@param vector any
---@return number x, number y, number z, number w
function vectors.unpack(vector) end

---@param rotation RotationLike
---@return Quat
function vectors.rotation(rotation) end

---@param rotation RotationLike
---@return Vec3
function vectors.toEuler(rotation) end

---@param outer RotationLike
---@param inner RotationLike
---@return Quat
function vectors.multiply(outer, inner) end

---@param rotation RotationLike
---@param v Vec3Like
---@return Vec3
function vectors.rotate(rotation, v) end

---@param direction Vec3Like
---@param up Vec3Like
---@return Quat
function vectors.look(direction, up) end

---Splits a basis, given as where the three axes go. Drops any shear.
---@param x Vec3Like
---@param y Vec3Like
---@param z Vec3Like
---@return Quat rotation
---@return Vec3 scale
function vectors.decompose(x, y, z) end

return vectors
