---@meta @native::values
-- host/bind/values.c

---A value shared with the core. It is accepted wherever a value is.
---@class Frozen

local values = {}

---@type userdata
values.null = nil

---The metatable of every list that comes from the core.
values.arrayClass = {}

---The metatable of every empty object that comes from the core.
values.objectClass = {}

---@param value any
---@return Frozen?
function values.freeze(value) end

---A plain copy. Handles become references, which become handles of `world` if that is given.
---@param value any
---@param world World?
---@return any
function values.copy(value, world) end

---Exact.
---@param a any
---@param b any
---@return boolean
function values.equal(a, b) end

---@param value any
---@param compact boolean?
---@return string
function values.encode(value, compact) end

---@param value any
---@return boolean
function values.isReference(value) end

---@param value any
---@param ids table<string, string>
---@return any
function values.renameReferences(value, ids) end

return values
