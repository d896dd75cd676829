-- Between the saved and the live form of one value, for a definition whose two forms differ.
-- What the live value cannot hold is carried beside it, so that it goes back into the file.

local editing = require("@builtin::assetTypes.scene.shared.definitions.editing")
local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local native = require("@native::entity")
local reading = require("@builtin::assetTypes.scene.shared.definitions.reading")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local values = require("@native::values")

local forms = {}

---A saved value that its converter would not give back. It is written for as long as the live
---value stays what it became.
---@class Original
---@field saved any
---@field live any
---@field unconverted boolean? The converter could not take it.

---@class Carried
---@field fields table<string, any>? Saved fields with no live place.
---@field originals table<string, Original>? By saved name.
---@field untouched any A saved value that is no object, and so was never converted.

---@param a any
---@param b any
---@return boolean
local function same(a, b) return a == nil and b == nil or a ~= nil and b ~= nil and values.equal(a, b) end

---@param convert fun(value: any): any
---@param rule Rule For the result.
---@param value any
---@param world World
---@return any
local function converted(convert, rule, value, world)
  if value == values.null then
    return value
  end
  local result = convert(values.copy(value, world))
  if result == nil then
    error("its converter returned nil", 0)
  end
  return rule:copy(result)
end

---@param pairing Pairing
---@param saved any
---@param world World
---@return any live Nil if the converter cannot take the value.
---@return Original?
---@return string? fault Why not, unless the value breaks the saved form's own rule.
local function valueToLive(pairing, saved, world)
  if not pairing.toLive then
    return saved
  elseif hooks.breach(pairing.savedRule, saved) then
    return nil, { saved = saved, unconverted = true }
  end
  local succeeded, live = pcall(converted, pairing.toLive, pairing.rule, saved, world)
  local breach = succeeded and hooks.breach(pairing.rule, live)
  if breach then
    local part = breach.path[1] and "'s " .. text.path(breach.path) or ""
    return nil, { saved = saved, unconverted = true }, ("once converted, its value%s %s"):format(part, breach.detail)
  elseif not succeeded then
    return nil, { saved = saved, unconverted = true }, tostring(live)
  end
  local returns, back = pcall(converted, pairing.toSaved, pairing.savedRule, live, world)
  if returns and same(back, saved) then
    return live
  end
  return live, { saved = saved, live = live }
end

---Raises rather than turn a good value into one that the next load could not read.
---@param key string
---@param pairing Pairing
---@param live any
---@param world World
---@return any saved
local function valueToSaved(key, pairing, live, world)
  local saved = converted(pairing.toSaved, pairing.savedRule, live, world)
  local breach = hooks.breach(pairing.savedRule, saved)
  if breach and not hooks.breach(pairing.rule, live) then
    error(
      ("once converted for the file, %s %s"):format(text.path({ key, table.unpack(breach.path) }), breach.detail),
      0
    )
  end
  return saved
end

---@param definition Definition
---@param saved table
---@param world World
---@return any live
---@return { fields: table<string, any>, originals: table<string, Original> }
---@return table<string, string> faults
local function copyToLive(definition, saved, world)
  local live, fields, originals, faults = {}, {}, {}, {}
  local whole
  for key, value in pairs(saved) do
    local pairing = definition.bySavedName[key]
    if key == definition.whole then
      whole, originals[key], faults[key] = valueToLive(pairing, value, world)
    elseif pairing and pairing.live then
      live[pairing.live], originals[key], faults[key] = valueToLive(pairing, value, world)
    elseif pairing or definition.whole or definition.fields[key] then
      fields[key] = value
    else
      live[key] = value
    end
  end
  if whole ~= nil then
    live = whole
  elseif definition.whole then -- the empty value stands in for a missing or unconverted one
    originals[definition.whole] = tables.merged(originals[definition.whole], { live = {} })
  end
  return live, { fields = fields, originals = originals }, faults
end

---@param definition Definition
---@param saved table
---@param live any
---@param world World
---@return any live
local function afterCopyToLive(definition, saved, live, world)
  local draft = editing.draft(definition.live, live, world)
  local returned =
    definition.afterCopyToLive(reading.withDefaults(definition.saved, values.copy(saved, world)), draft.value)
  draft.value = hooks.outcome("afterCopyToLive", returned, draft.value)
  return definition.rule:copy(draft:result(live))
end

---Raises only if a hook does.
---@param definition Definition
---@param saved any A plain copy.
---@param world World
---@return any live
---@return Carried?
---@return table<string, string> faults Why a converter could not take a value, by its saved name.
function forms.toLive(definition, saved, world)
  if not recordDiff.isObject(saved) then
    return saved, { untouched = saved }, {}
  end
  local live, carried, faults = copyToLive(definition, saved, world)
  if definition.afterCopyToLive and not next(faults) and not hooks.breach(definition.savedRule, saved) then
    live = afterCopyToLive(definition, saved, live, world)
    for key in pairs(definition.bySavedName) do
      carried.fields[key] = nil -- the hook has taken the savedOnly fields over
    end
  end
  local needed = { fields = tables.unlessEmpty(carried.fields), originals = tables.unlessEmpty(carried.originals) }
  return live, tables.unlessEmpty(needed), faults
end

---@param definition Definition
---@param live any
---@param carried Carried
---@param world World
---@return table saved
---@return boolean unconverted Whether it holds a value that a converter could not take.
local function copyToSaved(definition, live, carried, world)
  local saved, unconverted = tables.merged(carried.fields), false
  for key, value in pairs(definition.whole and {} or live) do
    if not definition.byLiveName[key] then
      saved[key] = value
    end
  end
  for key, pairing in pairs(definition.bySavedName) do
    local original, value = carried.originals and carried.originals[key], nil
    if key == definition.whole then
      value = live
    elseif pairing.live then
      value = live[pairing.live]
    end
    if original and same(original.live, value) then
      saved[key], unconverted = original.saved, unconverted or original.unconverted == true
    elseif value ~= nil and pairing.toSaved then
      saved[key] = valueToSaved(key, pairing, value, world)
    elseif value ~= nil then
      saved[key] = value
    end
  end
  return saved, unconverted
end

---Returning nothing keeps the saved form; returning nil, false or null omits the component.
---@param saved any
---@param ... any What beforeExport returned.
---@return any
local function exported(saved, ...)
  if select("#", ...) == 0 then
    return saved
  end
  local replacement = ...
  if not replacement or replacement == values.null then
    return nil
  end
  return hooks.outcome("beforeExport", replacement, saved)
end

---@param definition Definition
---@param e Entity
---@param live any A plain copy.
---@param carried Carried?
---@return any saved Nil if the definition omits it.
function forms.toSaved(definition, e, live, carried)
  carried = carried or {}
  if same(carried.untouched, live) or not definition.whole and not recordDiff.isObject(live) then
    return live
  end
  local world = native.worldOf(e)
  local saved, unconverted = copyToSaved(definition, live, carried, world)
  local hooked = definition.afterCopyToSaved or definition.beforeExport
  if not hooked or unconverted or hooks.breach(definition.rule, live) then
    return saved
  end
  local function shown() return reading.withDefaults(definition.live, values.copy(live, world)) end
  saved = values.copy(saved, world)
  if definition.afterCopyToSaved then
    saved = hooks.outcome("afterCopyToSaved", definition.afterCopyToSaved(shown(), saved), saved)
  end
  if definition.beforeExport then
    saved = exported(saved, definition.beforeExport(e, shown(), saved))
  end
  return saved and definition.savedRule:copy(saved)
end

return forms
