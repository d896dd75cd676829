---@meta @native::scenery
-- host/cli/scenery.c

---@class PlacedEntity
---@field [integer] number The world transform: where the X, Y and Z axes go, then the origin.
---@field entity Entity
---@field hasChildren boolean?
---@field hasMore boolean? It has attributes, or components other than the wanted ones.
---@field refers boolean? Its components or attributes refer to an entity.

local scenery = {}

---Depth-first. Each also holds its `parent` in this list, and by type a copy of each wanted
---component that is an object.
---@param world World
---@param wanted table<string, true>
---@return PlacedEntity[]
function scenery.list(world, wanted) end

return scenery
