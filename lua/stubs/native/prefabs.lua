---@meta @native::prefabs
-- host/bind/prefabs.c

local prefabs = {}

---Each asset and resource reference of a world; see host/core/mentions.h.
---@param world World
---@return Finding[]
function prefabs.mentions(world) end

---Points the references to some resources at others.
---@param world World
---@param names table<string, string> From old to new.
function prefabs.renameResources(world, names) end

---A user's value, checked as an attribute's is. An error starts with the label and the field.
---@param world World? The only one whose entities it may refer to.
---@param value any
---@param label string
---@param previous Frozen? Tells whether `{}` is a list.
---@return Frozen
function prefabs.convert(world, value, label, previous) end

---The entities that have this name and this key among their record's other keys, in no order. It
---costs the number of namesakes or the size of the subtree, whichever is less.
---@param world World
---@param name string
---@param extraKey string
---@param root Entity?
---@param skippedFlags integer
---@return Entity[]
function prefabs.named(world, name, extraKey, root, skippedFlags) end

---Plain copies of two records, each without what the other has alike, unless `override` names it.
---@param a Frozen
---@param b Frozen? Nil is an empty one.
---@param override Frozen?
---@return table a
---@return table b
function prefabs.narrowed(a, b, override) end

---How two entities of any worlds differ, other than by their ids and flags.
---@param a Entity
---@param b Entity
---@return table<EntityField, true> fields
---@return boolean elsewhere Whether their parents, or their next elder siblings, have different ids.
function prefabs.differences(a, b) end

return prefabs
