-- What a save must see to when the file is, or could be used as, a prefab.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local document = require("@builtin::assetTypes.scene.shared.document")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local worlds = require("@native::world")

local files = {}

---Raises, with the chain, if an instance in the world contains the file at `path`.
---@param path string
---@param world World
function files.refuseCycle(path, world)
  local function chainThrough(reference)
    local probe <close> = document.around(worlds.new(), path)
    sources.find(sources.newContext(path), probe, probe.world:spawn(nil, { id = "instance" }), reference)
    for _, problem in ipairs(probe.problems) do
      local chain = problem.message:match("a prefab contains itself: .*")
      if chain and chain:sub(-#path) == path then
        return chain
      end
    end
  end
  for _, used in ipairs(native.keys(world:root(), "notes", "prefabs")) do
    for _, e in ipairs(chainThrough(used) and world:findAll({ flags = native.INSTANCE }) or {}) do
      local chain = not e.temporary and not e.id:find("^@") and chainThrough(native.get(e, "extra", "prefab"))
      if chain then
        misuse.fail("%s was not saved: %s", path, chain)
      end
    end
  end
end

---Checks a save to `path`, and gives the header the uid of that file.
---@param path string
---@param world World
---@param header table
---@param layer LayerState
function files.prepareSave(path, world, header, layer)
  files.refuseCycle(path, world)
  if paths.isPrefab(path) then
    local roots = 0
    for _, e in ipairs(native.children(world:root())) do
      roots = roots + (native.flags(e) & (native.TEMPORARY | native.SPAWNED) == 0 and 1 or 0)
    end
    if roots ~= 1 then
      misuse.fail("%s was not saved: a prefab has one root entity, and this layer has %d", path, roots)
    end
  end
  local isCopy = header.uid and path ~= layer.path -- two files never share a uid
  if isCopy or not header.uid and paths.isPrefab(path) then
    header.uid = assetFiles.uidOf(path) or worlds.mintUid(path)
  end
end

return files
