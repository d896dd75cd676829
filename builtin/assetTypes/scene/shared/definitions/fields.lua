-- Checks the fields of a definition, and turns each into the description of a rule.

local misuse = require("@builtin::support.misuse")
local rules = require("@native::rules")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local values = require("@native::values")

local fields = {}

---The settings that each type takes, beyond the common ones.
local TYPES = {
  any = {},
  boolean = {},
  integer = { min = "number", max = "number" },
  number = { min = "number", max = "number" },
  string = { characters = "string", firstCharacters = "string", expected = "string" },
  enum = { values = "table" },
  vec3 = {},
  quat = {},
  color = {},
  entity = {},
  asset = {},
  list = { of = "any" },
  map = { of = "any" },
  object = { fields = "table", open = "boolean" },
}
local COMMON =
  { type = "string", default = "any", optional = "boolean", runtimeOnly = "boolean", description = "string" }
local TOP_LEVEL = { savedAs = "string", savedOnly = "boolean", toLive = "function", toSaved = "function" }

---@class Field: RuleDescription
---@field default any
---@field description string?
---@field of Field?
---@field fields table<string, Field>?

---@param field Field
---@param default any
---@param place string
---@return any
local function checkedDefault(field, default, place)
  local copied, value = pcall(values.copy, default)
  if not copied then
    misuse.fail("%s: its default is no value: %s", place, tostring(value):gsub("^.-:%d+: ", ""))
  end
  if field.type == "list" and type(value) == "table" and next(value) == nil then
    setmetatable(value, values.arrayClass)
  end
  local breach = rules.compile(field):check(value)[1]
  if breach then
    misuse.fail("%s: its default%s %s", place, breach.path[1] and "'s " .. text.path(breach.path) or "", breach.detail)
  end
  return value
end

---@param source FieldSource|string A type's name stands for `{ type = name }`.
---@param place string
---@param topLevel boolean?
---@return Field
function fields.compile(source, place, topLevel)
  if type(source) == "string" then
    source = { type = source }
  end
  misuse.expect(source, "table", place)
  local settings = TYPES[source.type]
  if not settings then
    local hint = misuse.hint(tostring(source.type), TYPES)
    hint = hint ~= "" and hint or "; the types are " .. table.concat(tables.sortedKeys(TYPES), ", ")
    misuse.fail("%s: %s%s", place, source.type and ('unknown type "%s"'):format(source.type) or "it has no type", hint)
  end
  misuse.options(source, tables.merged(COMMON, settings, topLevel and TOP_LEVEL or nil), place)
  if source.type == "enum" and #(source.values or {}) == 0 then
    misuse.fail("%s: an enum needs a list of values", place)
  elseif source.min and source.max and source.min > source.max then
    misuse.fail("%s: min is greater than max", place)
  end

  local field = { type = source.type, runtimeOnly = source.runtimeOnly, description = source.description }
  for setting in pairs(settings) do
    field[setting] = source[setting]
  end
  field.nullable = source.optional
  field.required = source.default == nil and not (source.optional or source.runtimeOnly or source.savedOnly)
  field.of = source.of and fields.compile(source.of, place .. "[]")
  if field.of and field.of.runtimeOnly then
    misuse.fail("%s: make the whole %s runtimeOnly, not its items", place, field.type)
  end
  field.fields = source.type == "object" and fields.compileAll(source.fields, place) or nil
  field.open = field.open or source.type == "object" and not source.fields or nil
  if source.default ~= nil then
    field.default = checkedDefault(field, source.default, place)
  end
  return field
end

---@param sources table<string, FieldSource|string>?
---@param place string
---@param topLevel boolean?
---@return table<string, Field>
function fields.compileAll(sources, place, topLevel)
  local compiled = {}
  sources = sources or {}
  for name in pairs(sources) do
    misuse.expect(name, "string", place .. ": the name of a field")
  end
  for _, name in ipairs(tables.sortedKeys(sources)) do
    compiled[name] = fields.compile(sources[name], place .. "." .. name, topLevel)
  end
  return compiled
end

return fields
