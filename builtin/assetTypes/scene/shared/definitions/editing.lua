-- Lets code change a value that shows its defaults, and works out what to store: a default that
-- the change left alone stays unstored.

local reading = require("@builtin::assetTypes.scene.shared.definitions.reading")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local values = require("@native::values")

local isObject = recordDiff.isObject

local editing = {}

---@type Field
local ANYTHING = { type = "any" }

---@param field Field
---@param key any
---@return Field
local function innerField(field, key) return field.fields and field.fields[key] or field.of or ANYTHING end

---@class Draft
---@field value any To be changed.
---@field package field Field
---@field package before any
---@field package origins table<table, { stored: any, before: any }> By list item, since items move.
local Draft = {}
Draft.__index = Draft

---@package
---@param field Field
---@param stored any
---@param before any
---@param value any
function Draft:trace(field, stored, before, value)
  if not (field.fields or field.of) or type(stored) ~= "table" then
    return
  end
  for key, content in pairs(stored) do
    if type(content) == "table" then
      if type(key) == "number" then
        self.origins[value[key]] = { stored = content, before = before[key] }
      end
      self:trace(innerField(field, key), content, before[key], value[key])
    end
  end
end

---@package
---@param field Field
---@param stored any
---@param before any
---@param after any
---@return any
function Draft:toStore(field, stored, before, after)
  if recordDiff.equal(before, after) then
    return stored
  elseif type(before) ~= "table" or type(after) ~= "table" then
    return after
  elseif stored == nil then -- a default that is changed in part is stored as a whole
    stored = field.default
  end
  local result = setmetatable({}, getmetatable(after))
  if not isObject(before) then
    for index, item in next, after do
      local origin = self.origins[item]
      result[index] = origin and self:toStore(field.of or ANYTHING, origin.stored, origin.before, item) or item
    end
    return result
  elseif not isObject(after) or not isObject(stored) then
    return after
  end
  for key, content in next, stored do
    if before[key] == nil then -- stored while the change was under way
      result[key] = content
    end
  end
  for key, content in next, after do
    result[key] = self:toStore(innerField(field, key), stored[key], before[key], content)
  end
  return result
end

---@return boolean
function Draft:isChanged() return not recordDiff.equal(self.before, self.value) end

---What to store now that the draft's value has been changed.
---@param stored any A plain copy of what is stored by now.
---@return any
function Draft:result(stored) return self:toStore(self.field, stored, self.before, self.value) end

---@param field Field? None for a value without a definition.
---@param stored any
---@param world World Whose entities the draft shows as handles.
---@return Draft
function editing.draft(field, stored, world)
  field = field or ANYTHING
  local draft = setmetatable({ field = field, origins = {} }, Draft)
  draft.before = reading.withDefaults(field, values.copy(stored, world))
  draft.value = reading.withDefaults(field, values.copy(stored, world))
  if field ~= ANYTHING then
    draft:trace(field, values.copy(stored, world), draft.before, draft.value)
  end
  return draft
end

return editing
