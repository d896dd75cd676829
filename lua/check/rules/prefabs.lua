-- Prefabs that nothing could instantiate, and unique names that are not.

local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")

---@param scene Document
local function checkUniqueNames(scene)
  local holders = {}
  for _, e in ipairs(scene.world:findAll({ extra = "unique" })) do
    local name = ownership.isUnique(e) and e.name
    if name and holders[name] then
      local message = ('the entity "%s" has this unique name too'):format(holders[name].id)
      scene:reportOn("warning", "unique", e, { "unique" }, message)
    elseif name then
      holders[name] = e
    end
  end
end

---@type CheckRule
return {
  read = function(scene)
    if not scene:isBroken() then
      checkUniqueNames(scene)
      if paths.isPrefab(scene.path) then
        sources.checkRoots(scene)
      end
    end
  end,
}
