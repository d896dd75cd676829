-- Keeps specs apart from one another, and from the project's real files.

local layerStates = require("@builtin::scene.layerStates")
local loadedAssets = require("@builtin::assetTypes.scene.shared.loadedAssets")
local mounts = require("@builtin::vfs.mounts")
local project = require("@builtin::assetTypes.scene.shared.definitions.project")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local isolation = {}

---Leaves one empty layer, as at start-up, and no memory of what was loaded or saved.
function isolation.restartHost()
  layerStates.reset()
  writing.forget()
  loadedAssets.forget()
end

---Restarts the host, and shows the files as they are on disk. Writes from now on stay in memory.
function isolation.reset()
  isolation.restartHost()
  mounts.addScratch("/")
  mounts.addScratch("user://")
end

---@return fun() restore Puts the project's definitions back as they are now.
function isolation.keepDefinitions()
  local definitions = registries.project.definitions
  local kept, digests = tables.merged(definitions), tables.merged(project.digests)
  return function()
    project.digests = tables.merged(digests)
    for name in pairs(tables.merged(definitions, kept)) do
      definitions[name] = kept[name]
    end
    registries.revision = registries.revision + 1
  end
end

return isolation
