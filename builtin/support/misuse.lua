-- Errors for callers of the API. Each carries the file and line of the caller's own code.

local support = require("@native::support")
local tables = require("@builtin::support.tables")

local misuse = {}

---`; did you mean "x"?` for the key of `known` nearest to `typed`, or "".
misuse.hint = support.hint

---@param format string
---@param ... any
---@return any never
function misuse.fail(format, ...) return support.fail(select("#", ...) > 0 and format:format(...) or format) end

---@param value any
---@param expected type
---@param what string
function misuse.expect(value, expected, what)
  if type(value) ~= expected then
    misuse.fail("%s must be a %s, not %s", what, expected, type(value))
  end
end

local NO_OPTIONS = {}

---Checks a table of options against the Lua type of each, where "any" takes all.
---@param options table?
---@param types table<string, string>
---@param caller string
---@return table options An empty table for nil. Do not write to it.
function misuse.options(options, types, caller)
  if options == nil then
    return NO_OPTIONS
  end
  misuse.expect(options, "table", caller .. ": the options")
  for name, value in pairs(options) do
    if not types[name] then
      local hint = misuse.hint(tostring(name), types)
      hint = hint ~= "" and hint or "; the options are " .. table.concat(tables.sortedKeys(types), ", ")
      misuse.fail('%s: unknown option "%s"%s', caller, name, hint)
    elseif types[name] ~= "any" and type(value) ~= types[name] then
      misuse.expect(value, types[name], ("%s: %s"):format(caller, name))
    end
  end
  return options
end

---@param owner string
---@param key any
---@param known table<string, any>
function misuse.unknownField(owner, key, known)
  misuse.fail('%s has no field "%s"%s', owner, key, misuse.hint(tostring(key), known))
end

---Makes reading a name that the module lacks an error that suggests the nearest one.
---@generic T: table
---@param name string
---@param module T
---@param call function? What calling the module does.
---@return T
function misuse.strict(name, module, call)
  return setmetatable(module, {
    __name = name,
    __call = call and function(_, ...) return call(...) end,
    __index = function(_, key)
      if type(key) == "string" then
        misuse.unknownField(name, key, module)
      end
    end,
  })
end

return misuse
