-- Carries what is not authored across a change of an entity's authored content.

local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")

local isObject = recordDiff.isObject

local runtimeState = {}

---@class RuntimeKeeper
---@field private builder Builder
---@field private rule Rule
---@field private remembered { e: Entity, bag: EntityField, old: table, authored: table }[]
---@field private added { e: Entity, name: string }[] The components that are new.
local Keeper = {}
Keeper.__index = Keeper

---@param world World
---@return RuntimeKeeper
function runtimeState.keeper(world)
  local builder, rule = edits.cleaner(world).builder, registries.rule(world, "live")
  return setmetatable({ builder = builder, rule = rule, remembered = {}, added = {} }, Keeper)
end

---Call before the entity's components or attributes are replaced.
---@param e Entity
---@param bag "components"|"attributes"
function Keeper:remember(e, bag)
  local old = native.get(e, bag) or {}
  local authored = self.builder:clean(old, bag == "components" and self.rule or nil)
  local exported = bag == "components" and conversion.savedComponents(e) or authored
  for name in pairs(authored) do
    if exported[name] == nil and not native.has(e, "notes", "base", "components", name) then
      authored[name] = nil -- its definition keeps it out of files
    end
  end
  table.insert(self.remembered, { e = e, bag = bag, old = old, authored = authored })
end

---`new` with the fields that `old` has beyond `authored`. Within a list, they stay only if the list does.
---@param old any
---@param authored any
---@param new any
---@return any
local function withRuntimeFields(old, authored, new)
  if authored == nil or recordDiff.equal(authored, new) then
    return old
  elseif isObject(old) and isObject(new) then
    for key, value in pairs(old) do
      new[key] = withRuntimeFields(value, authored[key], new[key])
    end
  end
  return new
end

---Call once the new content is in its live form.
function Keeper:restore()
  for _, entry in ipairs(self.remembered) do
    local e, bag = entry.e, entry.bag
    for _, name in ipairs(bag == "components" and native.keys(e, bag) or {}) do
      if entry.old[name] == nil then
        table.insert(self.added, { e = e, name = name })
      end
    end
    if not recordDiff.equal(entry.old, entry.authored) then
      native.put(e, withRuntimeFields(entry.old, entry.authored, native.get(e, bag) or {}), bag)
    end
  end
  self.remembered = {}
end

---Runs afterAttach for the components that were not there before, once all entities are in place.
function Keeper:attachNew()
  for _, added in ipairs(self.added) do
    local e, name = added.e, added.name
    local definition = native.exists(e) and registries.definitionFor(e, name)
    if definition and definition.afterAttach then
      hooks.attach(e, definition)
    end
  end
end

return runtimeState
