---@meta @native::snapshots
-- host/bind/snapshots.c

local snapshots = {}

---True if both hold the very same entities with equal content.
---@param world World
---@param other World
---@return boolean
function snapshots.same(world, other) end

---About how many bytes `world` holds that `other` does not share.
---@param world World
---@param other World?
---@return integer
function snapshots.weight(world, other) end

return snapshots
