-- References to resources that neither the scene nor the instance that they name has.

local native = require("@native::entity")
local prefabs = require("@native::prefabs")
local resources = require("@builtin::assetTypes.scene.shared.resources")
local text = require("@builtin::support.text")

---The references of each file as it stood, before prefabs added theirs.
---@type table<Document, Finding[]>
local mentions = setmetatable({}, { __mode = "k" })

---@param world World
---@param name string
---@return boolean
local function belongsToMissingPrefab(world, name)
  local instance = world:byId(name:match("^([^/]*)/") or "")
  return instance ~= nil and native.has(instance, "extra", "prefab") and not native.has(instance, "notes", "prefab")
end

---@type CheckRule
return {
  read = function(scene) mentions[scene] = prefabs.mentions(scene.world) end,
  prepared = function(scene)
    for _, mention in ipairs(mentions[scene]) do
      local name, e = mention.detail["$resource"], mention.entity
      if name and not resources.place(scene.world, name) and not belongsToMissingPrefab(scene.world, name) then
        local message = ('%s refers to the resource "%s", which does not exist'):format(text.field(mention.path), name)
        local path = e and { "entities", native.slot(e), table.unpack(mention.path) } or mention.path
        scene:report("warning", "reference", path, e and ("%s: %s"):format(e, message) or message)
      end
    end
  end,
}
