---@meta

---`{ ["$resource"] = name }`
---@alias ResourceReference table<string, string>

---The active layer's singletons. Components share one by holding a reference to it.
---@class ResourceModule
resource = {}

---Sets a resource, and returns a reference to it. Keys that start with "_" are never saved.
---@param name string|ResourceReference
---@param value any
---@return ResourceReference
function resource.set(name, value) end

---A plain copy of the resource; nil if there is none. A reference from a prefab instance leads to
---the prefab's own resource.
---@param name string|ResourceReference
---@return any
function resource.get(name) end

---A reference to the resource of this name, to put in a component or an attribute.
---@param name string
---@return ResourceReference
function resource.ref(name) end

---Removes the resource, and tells whether it was there.
---@param name string|ResourceReference
---@return boolean
function resource.remove(name) end

---The names of the scene's own resources, sorted.
---@return string[]
function resource.list() end
