-- Where named scenes and prefabs are kept.

local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")

local paths = {}

---@param name string A name, or already a path.
---@param what string
---@param form string
---@return string
local function pathOf(name, what, form)
  misuse.expect(name, "string", ("the name of a %s"):format(what))
  if name:find("^/") or name:find("://", 1, true) or name:find("%.json$") then
    return mounts.normalize(name)
  elseif ("/" .. name .. "/"):find("/%.?%.?/") then
    misuse.fail('"%s" cannot be the name of a %s; a path starts with "/"', name, what)
  end
  return mounts.normalize(form:format(name))
end

---@param name string
---@return string
function paths.scene(name) return pathOf(name, "scene", "/scenes/%s/scene.json") end

---@param name string
---@return string
function paths.prefab(name) return pathOf(name, "prefab", "/prefabs/%s.json") end

---@param path string
---@return boolean
function paths.isPrefab(path) return path:find("^/prefabs/") ~= nil end

return paths
