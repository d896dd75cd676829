-- Defaults are laid over a value when it is read, and never stored.

local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local values = require("@native::values")

local isObject, mathType = recordDiff.isObject, math.type

local reading = {}

---Fills in defaults, in place, and gives an integer that a file spells 5.0 as 5.
---@param field Field
---@param value any
---@return any value
local function withDefaults(field, value)
  if field.type == "integer" then
    return mathType(value) == "float" and math.tointeger(value) or value
  elseif field.fields and isObject(value) then
    for name, inner in pairs(field.fields) do
      local content = value[name]
      if content == nil then
        content = type(inner.default) == "table" and values.copy(inner.default) or inner.default
        value[name] = content
      end
      if content and (inner.fields or inner.of or inner.type == "integer") then
        value[name] = withDefaults(inner, content)
      end
    end
  elseif field.of and type(value) == "table" then
    for key, item in pairs(value) do
      value[key] = withDefaults(field.of, item)
    end
  end
  return value
end

reading.withDefaults = withDefaults

---@param e Entity
---@param definition Definition
---@return any
function reading.live(e, definition)
  return withDefaults(definition.live, native.getLive(e, "components", definition.name))
end

---An entity's tags: the list that its Tags component saves as "tags", whatever a project's own
---definition calls that live.
---@param e Entity
---@return any[]
function reading.tags(e)
  local definition = registries.definitionFor(e, "Tags")
  local pairing = definition and definition.bySavedName.tags
  local live = definition and reading.live(e, definition) or native.get(e, "components", "Tags")
  if type(live) == "table" and not (definition and definition.whole == "tags") then
    live = live[pairing and pairing.live or "tags"]
  end
  return type(live) == "table" and live or {}
end

return reading
