---@meta

---An entity's bag of keys and values. Keys that start with "_" are never saved.
---@class AttributeModule
attribute = {}

---Sets one attribute.
---@param e Entity
---@param key string
---@param value any
function attribute.set(e, key, value) end

---A plain copy of the attribute; nil if there is none.
---@param e Entity
---@param key string
---@return any
function attribute.get(e, key) end

---Removes the attribute, and tells whether it was there.
---@param e Entity
---@param key string
---@return boolean
function attribute.remove(e, key) end

---The entity's keys, sorted.
---@param e Entity
---@return string[]
function attribute.list(e) end
