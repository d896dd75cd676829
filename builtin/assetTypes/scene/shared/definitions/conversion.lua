-- Between the saved and the live form of a component, for definitions whose two forms differ.
-- What a file holds that has no live place is kept in the entity's notes, under "carried".

local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local reading = require("@builtin::assetTypes.scene.shared.definitions.reading")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local conversion = {}

---@class Carried
---@field fields table<string, any>? Saved fields with no live place.
---@field untouched any A saved value that is no object, and so was never converted.

---Runs a definition's own Lua, and names the entity and the type if it raises.
---@param subject Entity|string
---@param definition Definition
---@param action fun(...): ...
---@param ... any
---@return any ...
function conversion.guarded(subject, definition, action, ...)
  local function pass(succeeded, ...)
    if not succeeded then
      misuse.fail("%s: the definition of %s failed: %s", subject, definition.name, tostring((...)))
    end
    return ...
  end
  return pass(pcall(action, ...))
end

---@param convert (fun(value: any): any)?
---@param value any
---@param name string
---@return any
local function converted(convert, value, name)
  if not convert or value == values.null then
    return value
  end
  local result = convert(value)
  return result == nil and error(("the converter of %s returned nil"):format(name), 0) or result
end

---@param definition Definition
---@param saved table
---@return any live
---@return table carried
local function copyToLive(definition, saved)
  local live, carried = {}, {}
  for key, value in pairs(saved) do
    local pairing = definition.bySavedName[key]
    if pairing and pairing.live then
      live[pairing.live] = converted(pairing.toLive, value, key)
    elseif key == definition.whole then
      live = converted(definition.toLive, value, key)
    elseif pairing then
      carried[key] = value
      if definition.afterCopyToLive then
        carried[key] = nil -- the hook is there to take it over
      end
    elseif definition.whole or definition.fields[key] then
      carried[key] = value
    else
      live[key] = value
    end
  end
  return live, carried
end

---@param definition Definition
---@param saved any
---@param world World
---@return any live
---@return Carried?
function conversion.toLive(definition, saved, world)
  saved = values.copy(saved, world)
  if not recordDiff.isObject(saved) then
    return saved, { untouched = saved }
  end
  local live, carried = copyToLive(definition, values.copy(saved, world))
  if definition.afterCopyToLive then
    local function shown() return reading.withDefaults(definition.live, values.copy(live, world)) end
    local edited = shown()
    local returned = definition.afterCopyToLive(reading.withDefaults(definition.saved, saved), edited)
    live = reading.withEdits(values.copy(live, world), shown(), returned == nil and edited or returned)
  end
  return values.copy(live), next(carried) and { fields = carried } or nil
end

---Returning nothing keeps the saved form; returning nil, false or null omits the component.
---@param saved any
---@param ... any What beforeExport returned.
---@return any
local function exported(saved, ...)
  if select("#", ...) == 0 then
    return saved
  end
  return ... ~= values.null and ... or nil
end

---@param definition Definition
---@param e Entity
---@param stored any
---@param carried Carried?
---@return any saved Nil if the definition omits it.
function conversion.toSaved(definition, e, stored, carried)
  local world = native.worldOf(e)
  local live, saved = values.copy(stored, world), values.copy(carried and carried.fields or {}, world)
  if carried and carried.untouched ~= nil and values.equal(carried.untouched, stored) then
    return stored
  elseif definition.whole then
    saved[definition.whole] = converted(definition.toSaved, live, definition.whole)
  else
    for key, value in pairs(live) do
      local pairing = definition.byLiveName[key]
      saved[pairing and pairing.saved or key] = converted(pairing and pairing.toSaved, value, key)
    end
  end
  local function shown() return reading.withDefaults(definition.live, values.copy(stored, world)) end
  if definition.afterCopyToSaved then
    saved = definition.afterCopyToSaved(shown(), saved) or saved
  end
  if definition.beforeExport then
    saved = exported(saved, definition.beforeExport(e, shown(), saved))
  end
  return values.copy(saved)
end

---Writes a component for the host's own reasons, so that it does not count as an edit.
---@param e Entity
---@param name string
---@param value any
---@param carried Carried?
function conversion.store(e, name, value, carried)
  local flags = native.flags(e)
  native.put(e, value, "components", name)
  native.put(e, carried, "notes", "carried", name)
  native.setFlags(e, flags, native.EDITED)
end

---The governing definitions that pass a test and that the world has values of, by name.
---@param world World
---@param test fun(definition: Definition): any
---@return Definition[]
function conversion.inUse(world, test)
  local governing, used, found = registries.governing(world), nil, {}
  for _, name in ipairs(tables.sortedKeys(governing)) do
    if test(governing[name]) then
      used = used or world:componentTypes()
      found[#found + 1] = used[name] and governing[name] or nil
    end
  end
  return found
end

---@param definition Definition
---@return boolean
function conversion.converts(definition) return definition.converts and not definition.runtimeOnly end

---The entities whose components need Lua to be saved.
---@param world World
---@return Entity[]
function conversion.converted(world)
  local entities, seen = {}, {}
  for _, definition in ipairs(conversion.inUse(world, conversion.converts)) do
    for _, e in ipairs(world:findAll({ component = definition.name })) do
      entities[#entities + 1] = not seen[e] and native.flags(e) & native.INSTANCE == 0 and e or nil
      seen[e] = true
    end
  end
  return entities
end

---The entity's components in their saved form, or nil if that is the live one.
---@param e Entity
---@return table<string, any>?
function conversion.savedComponents(e)
  local components
  for _, name in ipairs(native.keys(e, "components")) do
    local definition = registries.definitionFor(e, name)
    if definition and conversion.converts(definition) then
      components = components or native.get(e, "components")
      local carried = native.get(e, "notes", "carried", name)
      components[name] = conversion.guarded(e, definition, conversion.toSaved, definition, e, components[name], carried)
    end
  end
  return components
end

return conversion
