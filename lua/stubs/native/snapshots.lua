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

---About how many bytes an entity holds, or a field of it, or the member at a path of keys in that.
---@param e Entity
---@param field EntityField?
---@param ... any
---@return integer
function snapshots.weigh(e, field, ...) end

---True if the entity exists and still has this very value as its component.
---@param e Entity
---@param value Frozen?
---@param type string
---@return boolean
function snapshots.hasComponent(e, value, type) end

---The entities that have a component, depth-first: as `findAll`, but faster where they are few.
---@param world World
---@param type string
---@return Entity[]
function snapshots.holders(world, type) end

---True only if that list is the same for a world and its snapshot. Costs the pages that differ.
---@param world World
---@param other World
---@param type string
---@return boolean
function snapshots.sameHolders(world, other, type) end

---From now on the world, and snapshots taken of it, mint the ids "play-1", "play-2" and so on.
---@param world World
function snapshots.mintProvisionally(world) end

---The entities of `world` whose notes or temporary flag differ in its snapshot `other`.
---@param world World
---@param other World
---@return Entity[]
function snapshots.reflagged(world, other) end

---The same entity in a snapshot. The handle may be stale.
---@param e Entity
---@param world World
---@return Entity?
function snapshots.counterpart(e, world) end

---Makes a stale handle that of the entity with this id in its world, if there is one.
---@param e Entity
---@param id string
function snapshots.rebind(e, id) end

return snapshots
