-- Which component types a file holds, or will hold once it is saved.

local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")

local isObject = recordDiff.isObject

local usage = {}

local NOT_OWN_CONTENT = native.TEMPORARY | native.SPAWNED | native.OWNED | native.INSTANCE

---@param used table<string, true>
---@param record any A record, a block or an override.
local function addTypes(used, record)
  if not isObject(record) then
    return
  end
  for name in pairs(isObject(record.components) and record.components or {}) do
    used[name] = true
  end
  addTypes(used, record.removed)
  for _, override in pairs(isObject(record.overrides) and record.overrides or {}) do
    addTypes(used, override)
  end
end

---The types in the world's own records, blocks and stored overrides; not those that prefabs supply.
---@param world World
---@return table<string, true>
function usage.stored(world)
  local used = world:componentTypes(NOT_OWN_CONTENT)
  addTypes(used, native.get(world:root(), "extra", "player"))
  addTypes(used, native.get(world:root(), "extra", "camera"))
  for _, instance in ipairs(world:findAll({ extra = "overrides" })) do
    if native.flags(instance) & native.OWNED == 0 then
      addTypes(used, native.get(instance, "extra"))
    end
  end
  return used
end

---@param world World
---@return boolean
local function hasTemporarySubtree(world)
  for _, e in ipairs(world:findAll({ flags = native.TEMPORARY })) do
    if native.firstChild(e) then
      return true
    end
  end
  return false
end

---@param world World
---@param builder Builder
---@param name string
---@return boolean
local function someRecordHolds(world, builder, name)
  for _, e in ipairs(world:findAll({ component = name })) do
    if not builder:omission(e) and (builder:record(e).components or {})[name] ~= nil then
      return true
    end
  end
  return false
end

---@param used table<string, true>
---@param world World
---@param builder Builder
local function addOverriddenTypes(used, world, builder)
  local edited = {}
  for _, e in ipairs(world:findAll({ flags = native.EDITED })) do
    edited[ownership.instanceOf(e)] = true
  end
  for _, instance in ipairs(world:findAll({ extra = "prefab" })) do
    if (edited[instance] or native.has(instance, "extra", "overrides")) and not builder:omission(instance) then
      addTypes(used, edited[instance] and builder:record(instance) or native.get(instance, "extra"))
    end
  end
end

---Of some types, those that the builder writes, exactly: a second save must find the same.
---@param wanted table<string, Definition|true>
---@param world World
---@param header table
---@param builder Builder
---@return table<string, true> used It may hold others too.
function usage.written(wanted, world, header, builder)
  local used, mayBeHidden, complete = world:componentTypes(NOT_OWN_CONTENT), hasTemporarySubtree(world), true
  for name, definition in pairs(wanted) do
    local mayBeOmitted = mayBeHidden or definition ~= true and definition.beforeExport
    if used[name] and mayBeOmitted and not someRecordHolds(world, builder, name) then
      used[name] = nil
    end
    complete = complete and used[name] == true
  end
  if not complete then
    addTypes(used, header.player)
    addTypes(used, header.camera)
    addOverriddenTypes(used, world, builder)
  end
  return used
end

return usage
