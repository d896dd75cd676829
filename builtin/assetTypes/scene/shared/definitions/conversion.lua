-- The saved form of the components that entities hold. What a file held that has no live place is
-- in the entity's notes, under "carried".

local forms = require("@builtin::assetTypes.scene.shared.definitions.forms")
local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local native = require("@native::entity")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")

local conversion = { guarded = hooks.guarded, toLive = forms.toLive, toSaved = forms.toSaved }

---@param definition Definition
---@return boolean
function conversion.converts(definition) return definition.converts end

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

---The governing definitions that pass a test and that the world has values of.
---@param world World
---@param test fun(definition: Definition): any A lasting function.
---@return Definition[]
function conversion.inUse(world, test)
  local passing = registries.passing(world, test)
  if #passing == 0 then
    return passing
  end
  local used, found = world:componentTypes(), {}
  for _, definition in ipairs(passing) do
    if used[definition.name] then
      table.insert(found, definition)
    end
  end
  return found
end

---The entities whose records need Lua for their components.
---@param world World
---@return Entity[]
function conversion.converted(world)
  local entities, seen = {}, {}
  for _, definition in ipairs(conversion.inUse(world, conversion.converts)) do
    for _, e in ipairs(world:findAll({ component = definition.name })) do
      if not seen[e] and native.flags(e) & (native.INSTANCE | native.OWNED) == 0 then
        table.insert(entities, e)
      end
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
    if definition and definition.converts then
      components = components or native.get(e, "components")
      local carried = native.get(e, "notes", "carried", name)
      components[name] = hooks.guarded(e, definition, forms.toSaved, definition, e, components[name], carried)
    end
  end
  return components
end

---Runs the part of a save that calls on definitions. If one of them changes the scene, that is
---undone and this raises.
---@param world World
---@param action fun()
function conversion.exporting(world, action)
  if registries.passing(world, conversion.converts)[1] then
    hooks.onlyLooking(action)
  else
    action()
  end
end

return conversion
