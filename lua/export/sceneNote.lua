-- What an import needs beside the nodes: the document's own keys, and the prefabs that it uses.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local connections = require("@builtin::assetTypes.scene.shared.connections")
local document = require("@builtin::assetTypes.scene.shared.document")
local native = require("@native::entity")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local writing = require("@builtin::assetTypes.scene.shared.writing")

---@class SceneNote
---@field document table Its keys other than "format", "version", "entities" and "generator".
---@field hasLights boolean?
---@field hasCameras boolean?
---@field prefabs table<string, { path: string, document: table }>? By what references to them give:
---the uid, or else the path.

---@param world World
---@param prefabs table<string, table|false>
---@param search AssetSearch
local function gatherPrefabs(world, prefabs, search)
  for _, e in ipairs(world:findAll({ extra = "prefab" })) do
    local named, uid = sources.named(sources.referenceOf(e))
    if named and prefabs[uid or named] == nil then
      local path = assetFiles.resolve(named, uid, search).path
      prefabs[uid or named] = false
      if path and assetFiles.isJson(path) then
        local prefab <close> = document.open(path)
        local content = tables.merged(writing.header(prefab.world), { entities = {} })
        for index, member in ipairs(prefab.world:findAll()) do
          content.entities[index] = native.record(member, true)
        end
        content.generator = nil
        prefabs[uid or named] = { path = path, document = content }
        gatherPrefabs(prefab.world, prefabs, search)
      end
    end
  end
end

---@param shown ExportContents
---@return string json A SceneNote.
return function(shown)
  local world = shown.world
  local header, prefabs = writing.header(world), {}
  header.format, header.version, header.generator = nil, nil, nil
  header.connections = connections.gather(world, function() return true end, error)
  gatherPrefabs(world, prefabs, {})
  for key, prefab in pairs(prefabs) do
    prefabs[key] = prefab or nil
  end
  local note = { document = header, prefabs = tables.unlessEmpty(prefabs) }
  note.hasLights, note.hasCameras = shown.lights.count > 0, shown.cameras.count > 0
  return values.encode(note, true)
end
