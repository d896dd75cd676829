-- An export holds the prefabs that it uses. Those that the project lacks are imported with it.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local builder = require("@tools::import.builder")
local data = require("@tools::import.data")
local document = require("@builtin::assetTypes.scene.shared.document")
local mounts = require("@builtin::vfs.mounts")
local native = require("@native::entity")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local storage = require("@builtin::vfs.storage")
local tables = require("@builtin::support.tables")

local prefabs = {}

---@param path string
---@param source ImportSource
---@return boolean
local function cameFrom(path, source)
  local existing <close> = document.inspect(path)
  return native.get(existing.world:root(), "extra", "generator", "source") == data.name(source.name)
end

---Whatever path the file gives, the prefab goes below "prefabs" in the output folder.
---@param path string
---@param source ImportSource
---@return string
local function destinationOf(path, source)
  local isValid, inner = pcall(mounts.normalize, "/" .. path:gsub("^%w+://", ""):gsub("^/prefabs/", ""))
  if not isValid or not assetFiles.isJson(inner) then
    source:fail(nil, 'it holds a prefab whose path, "%s", cannot be used', path)
  end
  return source.run.folder .. "prefabs" .. inner
end

---A function that sees to it that the prefab of a record is there, and points the record at it.
---@param source ImportSource
---@param held table<string, { path: string, document: table }>
---@param search AssetSearch
---@return fun(record: table)
function prefabs.supplier(source, held, search)
  local places = {}
  local supply

  ---@param content table
  ---@param path string
  local function write(content, path)
    local prefab = builder.scene(setmetatable({ output = path }, { __index = source }))
    prefab:restoreHeader(content)
    for _, record in ipairs(content.entities or {}) do
      supply(record)
      prefab:restore(record)
    end
    source.run.summary:add(prefab, prefab:write())
  end

  function supply(record)
    local named, uid = sources.named(record.prefab)
    local prefab = named and held[uid or named]
    if not named or not prefab then
      return
    elseif places[prefab] == nil then
      local destination = destinationOf(prefab.path, source)
      local found = assetFiles.resolve(named, uid, search).path or storage.kind(destination) and destination
      places[prefab] = (not found or found == destination) and destination
      if not found or found == destination and cameFrom(destination, source) then
        write(prefab.document, destination)
      end
    end
    if places[prefab] and places[prefab] ~= named then
      local others = type(record.prefab) == "table" and record.prefab or nil
      record.prefab = tables.merged(others, data.asset(places[prefab]))
    end
  end
  return supply
end

return prefabs
