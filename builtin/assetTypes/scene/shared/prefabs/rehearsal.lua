-- Expands instances in a world of their own, to see what they come to before a live one is touched.

local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local definitions = require("@builtin::assetTypes.scene.shared.definitions")
local document = require("@builtin::assetTypes.scene.shared.document")
local expansion = require("@builtin::assetTypes.scene.shared.prefabs.expansion")
local native = require("@native::entity")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local worlds = require("@native::world")

---@class Rehearsal
---@field scene Document Close it. Its components are in their saved form.
---@field uses PrefabUse[]
---@field needsLua boolean Whether a definition's own Lua must see the entities come to life. If
---not, they have been validated.

---@param definition Definition
---@return any
local function runsLua(definition)
  return conversion.converts(definition) or definition.afterAttach or definition.validate
end

---Raises if a prefab cannot be used at all.
---@param world World The live one, whose definitions hold.
---@param instances { id: string, name: string?, prefab: any, overrides: any }[]
---@param context PrefabContext Its outermost path stands before each message.
---@return Rehearsal
return function(world, instances, context)
  local scene, roots = document.around(worlds.new(), context.chain[1]), {}
  registries.assign(scene.world, registries.of(world))
  expansion.contextOf(scene, context)
  for index, instance in ipairs(instances) do
    roots[index] = scene.world:spawn(instance.name, nil, instance.id)
    native.put(roots[index], { prefab = instance.prefab, overrides = instance.overrides }, "extra")
  end
  local uses = expansion.expand(scene, roots)
  scene:assertSound()
  local needsLua = #conversion.inUse(scene.world, runsLua) > 0
  if not needsLua then
    definitions.bringToLife(scene)
  end
  return { scene = scene, uses = uses, needsLua = needsLua }
end
