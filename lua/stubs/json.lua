---@meta

---Strict, exact JSON.
---@class JsonModule
json = {}

---The value null.
---@type userdata
json.null = nil

---Marks a table as a list, which matters when it is empty.
---@param items any[]?
---@return any[]
function json.array(items) end

---Marks a table as an object, for an empty one that replaces a list.
---@param fields table<string, any>?
---@return table<string, any>
function json.object(fields) end

---The value as text in the layout of a scene file, or on one line with `compact`.
---@param value any
---@param options { compact: boolean? }?
---@return string
function json.encode(value, options) end

---The value that the text holds. An error gives `name`, the line, the column and the cause.
---@param text string
---@param name string?
---@return any
function json.decode(text, name) end
