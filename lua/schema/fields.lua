-- The JSON Schema of a definition's field. It accepts what host/core/rule_check.c does.

local tables = require("@builtin::support.tables")
local values = require("@native::values")

local fields = {}

---@param name string
---@return table
function fields.shared(name) return { ["$ref"] = "#/definitions/" .. name } end

---@param fewest integer
---@param most integer
---@return table
function fields.numbers(fewest, most)
  return { type = "array", items = { type = "number" }, minItems = fewest, maxItems = most }
end

---Four numbers that are not all zero.
fields.QUATERNION = tables.merged(fields.numbers(4, 4), { contains = { ["not"] = { const = 0 } } })

---Keys that start with punctuation, such as runtime state, are no fields.
local NO_FIELD = "^[!-/:-@\\[-`{-~]"

---@param characters string
---@return string
local function characterClass(characters)
  return characters == "" and "[^\\s\\S]" or ("[%s]"):format((characters:gsub("[%[%]\\^-]", "\\%0")))
end

---@param field Field
---@return string?
local function patternOf(field)
  if not (field.characters or field.firstCharacters) then
    return nil
  end
  local first = field.firstCharacters and ("(?=%s)"):format(characterClass(field.firstCharacters)) or ""
  local all = field.characters and characterClass(field.characters) .. "*(?![\\s\\S])" or ""
  return "^" .. first .. all
end

---@param schema table
---@return table
local function orShared(schema) return { anyOf = { schema, fields.shared("asset") } } end

---@param field Field
---@param partial boolean?
---@return table
local function objectSchema(field, partial)
  local schema, required = { type = "object", properties = {} }, {}
  for _, name in ipairs(tables.sortedKeys(field.fields)) do
    local inner = field.fields[name]
    if not inner.runtimeOnly and not name:find("^_") then
      schema.properties[name] = fields.schema(inner, partial)
      required[#required + 1] = inner.required and not partial and name or nil
    end
  end
  schema.required = tables.unlessEmpty(required)
  if not field.open then
    schema.patternProperties, schema.additionalProperties = { [NO_FIELD] = true }, false
  end
  return orShared(schema)
end

---@type table<string, fun(field: Field, partial: boolean?): table>
local BY_TYPE = {
  any = function() return {} end,
  boolean = function() return { type = "boolean" } end,
  integer = function(field) return { type = "integer", minimum = field.min, maximum = field.max } end,
  number = function(field) return { type = "number", minimum = field.min, maximum = field.max } end,
  string = function(field) return { type = "string", pattern = patternOf(field) } end,
  enum = function(field) return { enum = field.values } end,
  vec3 = function() return fields.numbers(3, 3) end,
  quat = function() return fields.QUATERNION end,
  color = function() return fields.numbers(3, 4) end,
  entity = function() return { anyOf = { fields.shared("entity"), { type = "null" } } } end,
  asset = function() return { allOf = { fields.shared("asset") } } end,
  list = function(field) return { type = "array", items = field.of and fields.schema(field.of) } end,
  map = function(field, partial)
    return orShared({ type = "object", additionalProperties = field.of and fields.schema(field.of, partial) })
  end,
  object = objectSchema,
}

---@param field Field
---@param partial boolean? For an override, which holds only some fields of an object.
---@return table
function fields.schema(field, partial)
  local schema = BY_TYPE[field.type](field, partial)
  if field.nullable and field.type ~= "any" then
    schema = { anyOf = { schema, { type = "null" } } }
  end
  return setmetatable(
    tables.merged(schema, { description = field.description, default = field.default }),
    values.objectClass
  )
end

return fields
