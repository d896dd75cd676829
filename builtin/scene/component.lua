-- `component`: typed data on entities. Reads give plain copies; writes are checked.

local editing = require("@builtin::assetTypes.scene.shared.definitions.editing")
local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local reading = require("@builtin::assetTypes.scene.shared.definitions.reading")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")

local definitionFor, addComponent = registries.definitionFor, native.addComponent

local component = {}

---@param e Entity
---@param type string
local function failMissing(e, type)
  local hint = misuse.hint(type, tables.setOf(native.keys(e, "components")))
  misuse.fail('%s has no component "%s"%s', e, type, hint ~= "" and hint or "; use component.add")
end

---Makes a write that the definition's own Lua has a say in. If it objects, the write is undone.
---@param write fun(e: Entity, type: string, value: any, rule: Rule): boolean
---@param e Entity
---@param definition Definition
---@param value any
---@return boolean applied
local function writeWatched(write, e, definition, value)
  local type = definition.name
  local before = native.getFrozen(e, "components", type)
  if not write(e, type, value, definition.rule) then
    return false
  end
  local succeeded, cause = pcall(function()
    hooks.validateWrite(e, definition, before)
    if not before and definition.afterAttach then
      hooks.attach(e, definition)
    end
  end)
  if not succeeded then
    if native.exists(e) then
      native.put(e, before, "components", type)
    end
    error(cause, 0)
  end
  return true
end

---@param write fun(e: Entity, type: string, value: any, rule: Rule?): boolean
---@param e Entity
---@param type string
---@param value any
---@return boolean applied
local function writeChecked(write, e, type, value)
  local definition = definitionFor(e, type, true)
  if definition and definition.watchesWrites then
    return writeWatched(write, e, definition, value)
  end
  return write(e, type, value, definition and definition.rule)
end

---@param e Entity
---@param type string
---@param value any?
function component.add(e, type, value)
  if value == nil then
    value = {}
  end
  if not writeChecked(addComponent, e, type, value) then
    misuse.fail('%s already has a component "%s"; use component.set, or remove it first', e, type)
  end
end

---@param e Entity
---@param type string
---@return any
function component.get(e, type)
  local definition = definitionFor(e, type)
  if definition then
    return reading.live(e, definition)
  end
  return native.getLive(e, "components", type)
end

---@param e Entity
---@param type string
---@param fields any
function component.set(e, type, fields)
  if not writeChecked(native.mergeComponent, e, type, fields) then
    failMissing(e, type)
  end
end

---@param e Entity
---@param type string
---@param change fun(value: any)
function component.edit(e, type, change)
  misuse.expect(change, "function", "component.edit: the third argument")
  local stored = native.getFrozen(e, "components", type) or failMissing(e, type)
  local definition = definitionFor(e, type, true)
  local draft = editing.draft(definition and definition.live, stored, native.worldOf(e))
  local returned = change(draft.value)
  if not component.has(e, type) then
    failMissing(e, type)
  end
  if returned ~= draft.value and recordDiff.isObject(returned) and not draft:isChanged() then
    misuse.fail("%s: component.edit ignores what its function returns; change the %s that it is given", e, type)
  end
  writeChecked(native.replaceComponent, e, type, draft:result(native.getLive(e, "components", type)))
end

---@param e Entity
---@param type string
---@return boolean
function component.has(e, type) return native.has(e, "components", type) end

---@param e Entity
---@param type string
---@return boolean existed
function component.remove(e, type)
  local existed = component.has(e, type)
  if existed then
    native.put(e, nil, "components", type)
    native.put(e, nil, "notes", "carried", type)
  end
  return existed
end

---@param e Entity
---@return string[]
function component.list(e) return native.keys(e, "components") end

---@param type string
---@param definition DefinitionSource
function component.define(type, definition) registries.project:define(type, definition) end

---@return Registry
function component.registry() return registries.scoped() end

return misuse.strict("component", component)
