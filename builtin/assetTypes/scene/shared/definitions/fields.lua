-- Checks the fields of a definition, and turns each into the description of a rule.

local misuse = require("@builtin::support.misuse")
local rules = require("@native::rules")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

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
local TYPE_NAMES = table.concat(tables.sortedKeys(TYPES), ", ")
local ANYTHING = rules.compile({ type = "any" })
local COMMON =
  { type = "string", default = "any", optional = "boolean", runtimeOnly = "boolean", description = "string" }
local TOP_LEVEL =
  { savedAs = "string", savedOnly = "boolean", savedType = "any", toLive = "function", toSaved = "function" }

---@class Field: RuleDescription
---@field default any
---@field description string?
---@field of Field?
---@field fields table<string, Field>?

---A copy of a value that a definition gives, such as a default.
---@param rule Rule
---@param value any
---@param what string
---@return any
local function givenValue(rule, value, what)
  local copied, copy = pcall(rule.copy, rule, value)
  if not copied then
    misuse.fail("%s: %s", what, (tostring(copy):gsub("^.-:%d+: ", "")))
  end
  return copy
end

---@param field Field
---@param default any
---@param place string
---@return any
local function checkedDefault(field, default, place)
  local rule = rules.compile(field)
  local value = givenValue(rule, default, place .. ": its default")
  local breach = rule:check(value)[1]
  if breach then
    local part = breach.path[1] and "'s " .. text.path(breach.path) or ""
    misuse.fail("%s: its default%s %s", place, part, breach.detail)
  end
  return value
end

---@param source FieldSource
---@param place string
---@return table<string, string> settings
local function settingsOfType(source, place)
  if source.type == nil then
    misuse.fail("%s: it has no type; the types are %s", place, TYPE_NAMES)
  elseif not TYPES[source.type] then
    local hint = misuse.hint(tostring(source.type), TYPES)
    misuse.fail('%s: unknown type "%s"%s', place, source.type, hint ~= "" and hint or "; the types are " .. TYPE_NAMES)
  end
  return TYPES[source.type]
end

---@param field Field
---@param place string
local function checkLimits(field, place)
  for _, setting in ipairs({ "min", "max", "values" }) do
    if field[setting] then
      field[setting] = givenValue(ANYTHING, field[setting], ("%s: %s"):format(place, setting))
    end
  end
  if field.type == "enum" and #(field.values or {}) == 0 then
    misuse.fail("%s: an enum needs a list of values", place)
  elseif field.min and field.max and field.min > field.max then
    misuse.fail("%s: min is greater than max", place)
  elseif (field.characters or field.firstCharacters) and not field.expected then
    misuse.fail("%s: it limits the characters, so it needs `expected` to say what such a string is", place)
  end
end

---Whether `{}` is a complete value of an object with these fields.
---@param inner table<string, Field>
---@return boolean
local function needsNothing(inner)
  for _, field in pairs(inner) do
    if field.required then
      return false
    end
  end
  return true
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
  local settings = settingsOfType(source, place)
  misuse.options(source, tables.merged(COMMON, settings, topLevel and TOP_LEVEL or nil), place)

  ---@type Field
  local field = { type = source.type, description = source.description }
  field.runtimeOnly, field.nullable = source.runtimeOnly, source.optional
  for setting in pairs(settings) do
    field[setting] = source[setting]
  end
  checkLimits(field, place)
  if source.of then
    field.of = fields.compile(source.of, place .. "[]")
    if field.of.runtimeOnly then
      misuse.fail("%s: make the whole %s runtimeOnly, not its items", place, field.type)
    end
  elseif source.fields then
    field.fields = fields.compileAll(source.fields, place)
  elseif source.type == "object" then
    field.open = true
  end

  if source.default ~= nil then
    field.default = checkedDefault(field, source.default, place)
  elseif not (source.optional or source.runtimeOnly or source.savedOnly) then
    field.default = field.fields and needsNothing(field.fields) and {} or nil
    field.required = field.default == nil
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
    if name:find("^_") then -- no file will hold it
      compiled[name].required = false
    end
  end
  return compiled
end

return fields
