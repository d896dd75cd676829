---@meta @native::children
-- host/bind/children.c

local children = {}

---The child at a place, not counting `skipped`.
---@param parent Entity Or a world's root.
---@param place number
---@param skipped Entity
---@return boolean exists The place after the last child does too.
---@return Entity? child
function children.at(parent, place, skipped) end

return children
