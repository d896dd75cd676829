-- `json`: strict, exact JSON, and the marks that keep null, [] and {} apart in Lua.

local files = require("@native::files")
local misuse = require("@builtin::support.misuse")
local values = require("@native::values")

local json = { null = values.null }

---@param items any[]?
---@return any[]
function json.array(items)
  misuse.expect(items or {}, "table", "json.array: the argument")
  return setmetatable(items or {}, values.arrayClass)
end

---@param fields table<string, any>?
---@return table<string, any>
function json.object(fields)
  misuse.expect(fields or {}, "table", "json.object: the argument")
  return setmetatable(fields or {}, values.objectClass)
end

---@param value any
---@param options { compact: boolean? }?
---@return string
function json.encode(value, options)
  return values.encode(value, misuse.options(options, { compact = "boolean" }, "json.encode").compact)
end

---@param source string
---@param name string? What to call the text in an error, such as its path.
---@return any
function json.decode(source, name)
  misuse.expect(source, "string", "json.decode: the text")
  local text <close> = files.text(source)
  local value, cause, line, column = text:decode()
  if value == nil then
    misuse.fail("%s:%d:%d: %s", name or "JSON", line, column, cause)
  end
  return value
end

return misuse.strict("json", json)
