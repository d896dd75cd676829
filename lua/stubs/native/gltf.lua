---@meta @native::gltf
-- host/cli/gltf.c. A world's entities are the nodes from 0, depth-first.

local gltf = {}

---Writes each entity's node on a line, with commas between. Its `extras.diorama` is an ExportNote.
---@param world World
---@param output Output
---@param members table<integer, string> By slot, further members of the node, as JSON.
---@param parts table<integer, integer[]> By slot, the indexes of further children.
function gltf.writeNodes(world, output, members, parts) end

---The indexes of the nodes that have no parent.
---@param world World
---@return integer[]
function gltf.topNodes(world) end

---How many bytes have been written.
---@param output Output
---@return integer
function gltf.size(output) end

---@param bytes string
---@return string
function gltf.base64(bytes) end

return gltf
