---@meta

---One difference between two versions of a scene.
---@class SceneChange
---@field kind "added"|"removed"|"moved"|"reordered"|"renamed"|"changed"|"connected"|"disconnected"
---@field id string? The entity's, or "@player" or "@camera"; none for the scene's own settings.
---@field name string The path of names that leads to the entity.
---@field path string[]? Of the field within the record.
---@field before any A value, a record, a connection, or a place: its `parent` and the sibling it is `after`.
---@field after any

---@class Layer
local Layer = {}

---What a save would change, by entity and field. The list prints as `diorama diff` does.
---@return SceneChange[]
function Layer:diff() end
