---@meta @native::compare
-- host/bind/compare.c

---Lists of ids, each depth-first. An entity may be changed and also moved or reordered.
---@class WorldComparison
---@field added string[]
---@field removed string[]
---@field changed string[] In a field of the record other than the parent.
---@field moved string[] To another parent.
---@field reordered string[] The fewest that, put elsewhere among their siblings, give the new order.

local compare = {}

---Matches entities by id. Flags, notes and the scene's own keys play no part.
---@param before World
---@param after World
---@return WorldComparison
function compare.worlds(before, after) end

return compare
