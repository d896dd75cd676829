---@meta

---@alias FieldType
---| "any"
---| "boolean"
---| "integer"
---| "number"
---| "string"
---| "enum"
---| "vec3"
---| "quat"
---| "color"
---| "entity"
---| "asset"
---| "list"
---| "map"
---| "object"

---One field of a definition. It must be set unless it has a default or is optional.
---@class FieldSource
---@field type FieldType
---@field default any Laid over on read, and never saved.
---@field optional boolean?
---@field description string?
---@field min number?
---@field max number?
---@field values any[]? Of an enum.
---@field characters string? All that a string may hold.
---@field firstCharacters string? All that it may start with.
---@field expected string? What to call such a string in a message.
---@field of FieldSource|FieldType|nil The items of a list or a map.
---@field fields table<string, FieldSource|FieldType>? Of an object.
---@field open boolean? Lets an object have further fields.
---@field runtimeOnly boolean? Never saved.
---@field savedAs string? Its name in a file.
---@field savedOnly boolean? Stands in files only, for the hooks to read or write.
---@field toLive (fun(saved: any): any)?
---@field toSaved (fun(live: any): any)?
---@field savedType FieldSource|FieldType|nil What `toLive` takes, for checks and the schema.

---What component.define takes.
---@class DefinitionSource
---@field description string?
---@field fields table<string, FieldSource|FieldType>?
---@field open boolean? Accepts fields beyond those listed.
---@field version integer? 1 by default.
---@field migrate table<integer, fun(saved: table): table?>? Step N takes a saved value from version N to N + 1.
---@field runtimeOnly boolean? The whole component is never saved.
---@field whole string? Saves the whole live value under this one key.
---@field toLive (fun(saved: any): any)? With `whole`.
---@field toSaved (fun(live: any): any)? With `whole`.
---@field savedType FieldSource|FieldType|nil With `toLive`.
---@field validate (fun(live: any, e: Entity): any, any)? Returns a message, or a list of them, for a bad value.
---@field afterCopyToLive (fun(saved: table, live: any): any)?
---@field afterCopyToSaved (fun(live: any, saved: table): table?)?
---@field afterAttach fun(e: Entity, live: any)? Runs once the component is added or loaded.
---@field beforeExport (fun(e: Entity, live: any, saved: table): any)? Returns another saved form, or nil for none.

---A set of definitions for a layer, laid over the project's.
---@class (partial) Registry
---@field define fun(self: Registry, type: string, definition: DefinitionSource): Registry In this registry alone.

---Typed data on entities. Keys that start with "_" are runtime state, and are never saved.
---@class ComponentModule
component = {}

---Gives the entity a component that it does not have yet.
---@param e Entity
---@param type string
---@param value any? An empty object by default.
function component.add(e, type, value) end

---A plain copy of the component, with defaults and runtime fields; nil if there is none.
---Changing the copy changes nothing: use component.set or component.edit.
---@param e Entity
---@param type string
---@return any
function component.get(e, type) end

---Changes the fields named, and leaves the others.
---@param e Entity
---@param type string
---@param fields any
function component.set(e, type, fields) end

---Calls `change` with a copy, and stores what it changed. If it raises, nothing is stored.
---@param e Entity
---@param type string
---@param change fun(value: any)
function component.edit(e, type, change) end

---Whether the entity has the component.
---@param e Entity
---@param type string
---@return boolean
function component.has(e, type) end

---Removes the component, and tells whether it was there.
---@param e Entity
---@param type string
---@return boolean
function component.remove(e, type) end

---The types of the entity's components, sorted.
---@param e Entity
---@return string[]
function component.list(e) end

---Defines a type for the project, so that mistakes are caught and old files migrate.
---@param type string
---@param definition DefinitionSource
function component.define(type, definition) end

---A new scoped registry, for `layer.registry`. Its :define(type, definition) lays over the project's.
---@return Registry
function component.registry() end
