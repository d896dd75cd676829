-- What a save must see to when the file is, or could be used as, a prefab.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local document = require("@builtin::assetTypes.scene.shared.document")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local tables = require("@builtin::support.tables")
local worlds = require("@native::world")

local files = {}

---What to say if the file at `path` would contain itself through one of these prefabs.
---@param path string
---@param references any[] As records have them under "prefab".
---@return string? message It shows the chain.
function files.cycleAmong(path, references)
  local context = sources.newContext(path)
  local nowhere <close> = document.around(worlds.new(), path)
  for _, reference in ipairs(references) do
    sources.find(context, nowhere, nil, reference)
  end
  return context.cycles[path]
end

---Whether the entity is temporary, or under one that is.
---@param e Entity?
---@return boolean
function files.isTemporary(e)
  while e and not e.temporary do
    e = e.parent
  end
  return e ~= nil
end

---@param path string
---@param world World
local function refuseCycle(path, world)
  local root = world:root()
  local everUsed = tables.merged(native.get(root, "notes", "prefabs"), native.get(root, "notes", "missingPrefabs"))
  if not next(everUsed) or not files.cycleAmong(path, tables.sortedKeys(everUsed)) then
    return
  end
  local stillUsed = {}
  for _, e in ipairs(world:findAll({ flags = native.INSTANCE })) do
    if native.flags(e) & native.SPAWNED == 0 and not files.isTemporary(e) then
      table.insert(stillUsed, native.get(e, "extra", "prefab"))
    end
  end
  local cycle = files.cycleAmong(path, stillUsed)
  if cycle then
    misuse.fail("%s was not saved: %s", path, cycle)
  end
end

---How many of the file's records would have no parent in it. What hangs on the player is such.
---@param world World
---@return integer
local function countRoots(world)
  local count = 0
  for _, e in ipairs(world:findAll()) do
    local isTop = not e.id:find("^@") and (not e.parent or e.parent.id:find("^@"))
    count = count + (isTop and not e.temporary and 1 or 0)
  end
  return count
end

---The uid for a file that is about to be written: the one it has, so that its users still find it.
---@param path string
---@return string
function files.uidFor(path) return assetFiles.uidOf(path) or worlds.mintUid(path) end

---Checks a save to `path`, and gives the header the uid of that file.
---@param path string
---@param world World
---@param header table
---@param layer LayerState
function files.prepareSave(path, world, header, layer)
  local isPrefab = paths.isPrefab(path)
  if isPrefab and countRoots(world) ~= 1 then
    misuse.fail("%s was not saved: a prefab has one root entity, and this layer has %d", path, countRoots(world))
  end
  refuseCycle(path, world)
  local isCopy = header.uid and path ~= layer.path -- two files never share a uid
  if isCopy or isPrefab and not header.uid then
    header.uid = files.uidFor(path)
  end
end

return files
