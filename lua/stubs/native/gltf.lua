---@meta @native::gltf
-- host/cli/gltf.c. A world's entities are the nodes from 0, depth-first.

local gltf = {}

---Writes each entity's node on a line, with commas between. Its `extras.diorama` is an ExportNote.
---@param world World
---@param output Output
---@param members table<integer, string> By slot, further members of the node, as JSON.
---@param parts table<integer, integer>[] Each has, by slot, the index of a further child.
function gltf.writeNodes(world, output, members, parts) end

---The indexes of the nodes that have no parent.
---@param world World
---@return integer[]
function gltf.topNodes(world) end

---The form, with each "%" replaced by the next value as compact JSON.
---@param form string
---@param ... any
---@return string
function gltf.format(form, ...) end

---The same, to an output.
---@param output Output
---@param form string
---@param ... any
function gltf.write(output, form, ...) end

---The first three items of a list as floats within bounds. Nothing unless they are numbers.
---@param value any
---@param least number
---@param most number
---@return number x, number y, number z
function gltf.triple(value, least, most) end

---How many bytes have been written.
---@param output Output
---@return integer
function gltf.size(output) end

return gltf
