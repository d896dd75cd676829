---@meta
-- luacheck: globals help tree exit quit

---Explains a module, a function, an entity, a layer, a component type, or the name of one. Without
---a topic, lists what there is. At the console only.
---@param topic any?
function help(topic) end

---@class TreeOptions
---@field depth integer? How many levels to show.
---@field ids boolean? Shows each entity's id.
---@field limit number? The most entities to show; 200 by default.

---Shows the hierarchy of the active layer, of another, or of one entity. At the console only.
---@param root Entity|Layer|string|nil A string is an entity's name or path.
---@param options TreeOptions?
function tree(root, options) end

---Leaves the console, and first asks about unsaved changes.
---@param status integer|boolean|nil
function exit(status) end

---The same as exit.
---@param status integer|boolean|nil
function quit(status) end
