-- layer:diff(): the unsaved changes.

local authored = require("@builtin::assetTypes.scene.shared.merging.authored")
local changeListing = require("@tools::merging.changeListing")
local difference = require("@builtin::assetTypes.scene.shared.merging.difference")
local layerStates = require("@builtin::scene.layerStates")

---@param layer LayerState
---@return SceneChange[]
return function(layer)
  local world, changes, shown = layerStates.authoredWorld(layer), {}, "no unsaved changes"
  if not world:untouched(layer.baseline) then
    local before <close> = authored(layer.baseline, layer.name)
    local after <close> = authored(world, layer.name)
    changes = difference.between(before.world, after.world)
    if #changes > 0 then
      shown = changeListing(changes, before.world, after.world)
    end
  end
  return setmetatable(changes, { __tostring = function() return shown end })
end
