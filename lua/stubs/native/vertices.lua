---@meta @native::vertices
-- host/cli/vertices.c

local vertices = {}

---A shape's points or normals once it is scaled and moved, as three single-precision floats each.
---@param vectors number[][]
---@param scale number[] For normals, without a zero.
---@param offset number[]? Without one, they are normals.
---@return string
function vertices.pack(vectors, scale, offset) end

---@param bytes string
---@return string
function vertices.base64(bytes) end

return vertices
