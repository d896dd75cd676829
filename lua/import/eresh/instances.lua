-- Eresh's prefab instances. An override replaces whole components of the child that has its guid.

local builder = require("@tools::import.builder")
local builtins = require("@tools::import.builtins")
local content = require("@tools::import.eresh.content")
local data = require("@tools::import.data")
local file = require("@tools::import.eresh.file")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local tables = require("@builtin::support.tables")

local instances = {}

---@type table<ImportSource, EreshFile|false>
local prefabs = setmetatable({}, { __mode = "k" })

---@param source ImportSource
---@return EreshFile? prefab Nil if it cannot be read, of which its own import tells.
local function prefabIn(source)
  if prefabs[source] == nil then
    local readable, prefab = pcall(file.read, source)
    prefabs[source] = readable and prefab
    source:release()
  end
  return prefabs[source] or nil
end

---The value of the first field whose name has this in it.
---@param fields table
---@param ... string
---@return any
local function fieldLike(fields, ...)
  for _, part in ipairs({ ... }) do
    for _, name in ipairs(tables.sortedKeys(fields)) do
      if name:find(part) then
        return fields[name]
      end
    end
  end
  return nil
end

---One item of an override list: a guid, then a map of components or one component's type and text.
---@param item any A struct or a tuple.
---@return string? key
---@return table<string, any>? payloads
local function readItem(item)
  if type(item) ~= "table" then
    return nil, nil
  end
  local guid, name, payload = item[1], item[2], item[3]
  if data.isObject(item) then
    guid, payload = fieldLike(item, "guid"), fieldLike(item, "value", "data", "ron$", "payload")
    name = fieldLike(item, "component", "type")
  end
  local payloads = type(name) == "string" and payload ~= nil and { [data.key(name)] = payload } or name
  if data.isPlainObject(payloads) then
    return content.guidKey(guid), payloads
  end
  return nil, nil
end

---@param override any A list or a map by guid, perhaps in a struct of one field.
---@return table<string, table<string, any>> byKey The components of each child.
---@return boolean understood
local function changesIn(override)
  local items, byKey = override, {}
  while data.isObject(items) and select(2, data.variantOf(items)) do
    items = select(2, data.variantOf(items))
  end
  if data.isList(items) and items[2] == nil and data.isList(items[1]) and not readItem(items[1]) then
    items = items[1] -- a newtype
  end
  local understood = data.isList(items) or data.isObject(items) and next(items) == nil
  for _, item in ipairs(understood and items or {}) do
    local key, payloads = readItem(item)
    if key then
      byKey[key] = tables.merged(byKey[key], payloads)
    else
      understood = false
    end
  end
  return byKey, understood
end

---@param source ImportSource
---@param place integer
---@param payloads table<string, any>
---@return table
local function overrideOf(source, place, payloads)
  local override = {}
  if payloads.Transform ~= nil then
    content.setTransform(override, content.payload(source, place, "Transform", payloads.Transform))
  end
  local name = payloads.Name ~= nil and data.unwrapped(content.payload(source, place, "Name", payloads.Name))
  if type(name) == "string" then
    override.name, payloads.Name = name, nil
  end
  payloads.Transform = nil
  override.components = content.components(source, place, payloads)
  return override
end

---Fits an override to the built-in definitions. Here objects are overridden field by field, so it
---also removes the fields that a new value lacks.
---@param override table
---@param base table? The record that it applies to.
local function settle(override, base)
  builtins.fit(override)
  local removed, before = {}, base and base.components or {}
  for name, value in pairs(override.components or {}) do
    if recordDiff.isObject(before[name]) and recordDiff.isObject(value) then
      removed[name] = select(2, recordDiff.diff(before[name], value))
    end
  end
  override.removed = next(removed) and { components = removed }
end

---@param source ImportSource
---@param entity EreshEntity
---@return ImportSource?
local function targetOf(source, entity)
  local path = data.unwrapped(entity.instance)
  if data.isObject(path) then
    path = fieldLike(path, "path") or select(2, data.variantOf(path))
  end
  local target = type(path) == "string" and source:search(path) or nil
  return target and target.format == source.format and target or nil
end

---@param source ImportSource
---@param entity EreshEntity
---@param prefab EreshFile?
---@return table<string, table>
local function overridesOf(source, entity, prefab)
  local record, overrides = entity.record, {}
  local changes, understood = changesIn(entity.override or {})
  if not understood then
    source:warn(entity.place, "not all of its prefab_override can be applied; it is kept in $carried")
  end
  local onRoot = { components = record.components }
  for _, key in ipairs(tables.sortedKeys(changes)) do
    local override, id = overrideOf(source, entity.place, changes[key]), builder.id(key)
    if prefab and prefab.root and prefab.root.id == id then
      onRoot.components = tables.unlessEmpty(tables.merged(override.components, onRoot.components))
    else
      settle(override, prefab and prefab.byId[id])
      overrides[id] = override
    end
  end
  if entity.override ~= nil then
    data.carry(record, "prefab_override", entity.override)
  end
  onRoot.attributes = record.attributes
  settle(onRoot, prefab and prefab.root)
  overrides["."] = tables.unlessEmpty(onRoot)
  return overrides
end

---Makes an entity's record an instance, if it is one, and has its prefab imported too.
---@param source ImportSource
---@param entity EreshEntity
function instances.link(source, entity)
  local record, target = entity.record, entity.instance ~= nil and targetOf(source, entity)
  if not target then
    if entity.instance ~= nil then
      source:warn(entity.place, "its prefab_instance leads to no prefab of the project; it is kept in $carried")
      data.carry(record, "prefab_instance", entity.instance)
    end
    if entity.override ~= nil then
      data.carry(record, "prefab_override", entity.override)
    end
    return
  end
  if target:exists() then
    target:include()
  else
    source:warn(entity.place, "%s does not exist; the reference is kept", target.name)
  end
  if data.isObject(entity.instance) and not data.variantOf(entity.instance) then
    data.carry(record, "prefab_instance", entity.instance)
  end
  record.prefab = target:asImported(target:derivedUid())
  record.overrides = tables.unlessEmpty(overridesOf(source, entity, prefabIn(target)))
  record.components, record.attributes = nil, nil
end

return instances
