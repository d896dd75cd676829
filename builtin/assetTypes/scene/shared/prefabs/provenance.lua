-- Which file supplied each value of an entity within a prefab instance.

local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local layerStates = require("@builtin::scene.layerStates")
local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")

local provenance = {}

---@param override any
---@param path string[]
---@return boolean
local function covers(override, path)
  for _, key in ipairs(path) do
    if not recordDiff.isObject(override) then
      break
    end
    override = override[key]
  end
  return override ~= nil
end

---@param e Entity
---@return (fun(path: string[]): boolean, string?, string?)? judge Gives whether the value is saved
---here, why, and its file. Nil for an entity outside any instance.
function provenance.of(e)
  if native.flags(e) & (native.OWNED | native.INSTANCE) == 0 then
    return nil
  end
  local root, key = ownership.instanceOf(e)
  local override, sources = edits.current(root)[key], native.get(e, "notes", "sources") or {}
  local layer = layerStates.holding(native.worldOf(e))
  local here = layer and layer.path
  return function(path)
    if e == root and (path[1] == "name" or path[1] == "transform") then
      return true, nil, here
    elseif covers(override, path) then
      return true, "it is an override" .. (here and " in " .. here or ""), here
    end
    local index = #sources
    while index > 1 and not covers(sources[index].override, path) do
      index = index - 1
    end
    local file = sources[index] and sources[index].file
    return false, "it comes from " .. (file or "the prefab"), file
  end
end

return provenance
