---@meta @native::children

local children = {}

---The child at a place, not counting `skipped`.
---@param parent Entity Or a world's root.
---@param place number
---@param skipped Entity
---@return Entity|false|nil child Nil for the place after the last child, and false for any other.
function children.at(parent, place, skipped) end

return children
