-- Whether a layer has unsaved changes. Moving the player or setting a runtime field is none.

local layerStates = require("@builtin::scene.layerStates")

local changes = {}

---The last world that was asked about, and its digest.
---@type table<LayerState, { world: World, digest: string }>
local latest = setmetatable({}, { __mode = "k" })

---@param layer LayerState
---@return boolean
function changes.pending(layer)
  local world = layerStates.authoredWorld(layer)
  if world:untouched(layer.baseline) then
    return false
  end
  local serialize = require("@builtin::assetTypes.scene.shared.saver.serialize")
  local compared, differs = pcall(function()
    layer.baselineDigest = layer.baselineDigest or serialize.digest(layer.baseline)
    local seen = latest[layer]
    if not seen or not world:untouched(seen.world) then
      latest[layer] = { digest = serialize.digest(world), world = world:snapshot() }
      if seen then
        seen.world:close()
      end
    end
    return latest[layer].digest ~= layer.baselineDigest
  end)
  return not compared or differs -- what cannot be saved is not saved
end

return changes
