-- Defaults are laid over a value when it is read, and never stored.

local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local isObject = recordDiff.isObject

local reading = {}

---Fills in defaults, in place.
---@param field Field
---@param value any
---@return any value
local function withDefaults(field, value)
  if field.fields and isObject(value) then
    for name, inner in pairs(field.fields) do
      local content = value[name]
      if content == nil and inner.default ~= nil then
        content = type(inner.default) == "table" and values.copy(inner.default) or inner.default
        value[name] = content
      end
      if content and (inner.fields or inner.of) then
        withDefaults(inner, content)
      end
    end
  elseif field.of and type(value) == "table" and (field.of.fields or field.of.of) then
    for _, item in pairs(value) do
      withDefaults(field.of, item)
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

---What to store when `before`, which is `stored` with its defaults, was edited into `after`. A
---default that the edit left alone stays unstored.
---@param stored any
---@param before any
---@param after any
---@return any
function reading.withEdits(stored, before, after)
  if recordDiff.equal(before, after) then
    return stored
  elseif type(before) ~= "table" or type(after) ~= "table" or isObject(before) ~= isObject(after) then
    return after
  end
  local list = not isObject(before)
  if list and (type(stored) ~= "table" or #before ~= #after or #before == 0) then
    return after
  end
  stored = type(stored) == "table" and stored or {}
  local result = setmetatable({}, getmetatable(after))
  for key, value in next, after do
    result[key] = reading.withEdits(stored[key], before[key], value)
  end
  return result
end

---What the definition's own `validate` finds wrong with the entity's value.
---@param e Entity
---@param definition Definition
---@return string[]
function reading.complaints(e, definition)
  if not definition.validate then
    return {}
  end
  local verdict, detail = definition.validate(reading.live(e, definition), e)
  if verdict == false or (verdict == nil and detail) then
    return { tostring(detail or "its definition's validate refuses it") }
  end
  return type(verdict) == "string" and { verdict } or type(verdict) == "table" and verdict or {}
end

---Raises for a complaint about a value just written, unless the one before it had that too.
---@param e Entity
---@param definition Definition
---@param before Frozen?
function reading.validate(e, definition, before)
  local complaints, old = reading.complaints(e, definition), {}
  if complaints[1] and before then
    local written = native.getFrozen(e, "components", definition.name)
    native.put(e, before, "components", definition.name)
    local judged, earlier = pcall(reading.complaints, e, definition)
    old = judged and tables.setOf(earlier) or {}
    native.put(e, written, "components", definition.name)
  end
  for _, complaint in ipairs(complaints) do
    if not old[complaint] then
      misuse.fail("%s: %s: %s", e, definition.name, complaint)
    end
  end
end

return reading
