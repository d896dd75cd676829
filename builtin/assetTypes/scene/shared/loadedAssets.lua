-- The files that `asset` has loaded or saved, and the value of each that all its users share.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local dataFiles = require("@builtin::assetTypes.scene.shared.dataFiles")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local storage = require("@builtin::vfs.storage")
local values = require("@native::values")

local loadedAssets = {}

---@class LoadedAsset
---@field path string? Set once it is shared.
---@field value any What all users share.
---@field pristine Frozen? The value as the file has it; none for bytes.
---@field envelope table? The other keys of a data file.
---@field digest string? Of the file, as last loaded or saved.
---@field fromDisk boolean? It was loaded, so a level script that saves it has not made all of it.

---@type table<string, LoadedAsset>
local byIdentity = {}

function loadedAssets.forget() byIdentity = {} end

---@return table<string, LoadedAsset> all Do not write to it.
function loadedAssets.all() return byIdentity end

---@param path string
---@return LoadedAsset?
function loadedAssets.known(path) return byIdentity[mounts.identity(path)] end

---Makes `fresh` the file's state. A table that users hold takes on the new content.
---@param path string
---@param fresh LoadedAsset
function loadedAssets.share(path, fresh)
  local known = loadedAssets.known(path)
  local held = known and known.value
  if type(held) == "table" and type(fresh.value) == "table" and held ~= fresh.value then
    for key in pairs(held) do
      held[key] = nil
    end
    for key, inner in pairs(fresh.value) do
      held[key] = inner
    end
    fresh.value = setmetatable(held, getmetatable(fresh.value))
  end
  byIdentity[mounts.identity(path)], fresh.path = fresh, path
end

---@param path string
---@param text Text
---@return LoadedAsset
local function parse(path, text)
  if not assetFiles.isJson(path) then
    return { value = text:string() }
  end
  local value, cause, line, column = text:decode(true)
  if value == nil then
    misuse.fail("%s:%d:%d: %s", path, line, column, cause)
  elseif not dataFiles.isDataFile(value) then
    return { value = value, pristine = values.freeze(value) }
  elseif dataFiles.problem(value) then
    misuse.fail("%s: %s", path, dataFiles.problem(value))
  end
  local loaded = { value = value.value, pristine = values.freeze(value.value), envelope = value }
  loaded.envelope.value = nil
  return loaded
end

---@param known LoadedAsset
---@return boolean
local function hasUnsavedChanges(known)
  return known.pristine ~= nil and select(2, pcall(values.equal, known.value, known.pristine)) ~= true
end

loadedAssets.parse, loadedAssets.hasUnsavedChanges = parse, hasUnsavedChanges

---The shared value. It follows a change on disk, unless it has changes of its own.
---@param path string
---@return any
function loadedAssets.load(path)
  local text <close>, cause = storage.open(path)
  if not text then
    return misuse.fail("%s %s", path, cause)
  end
  local known, digest = loadedAssets.known(path), text:digest()
  if not known or known.digest ~= digest and not hasUnsavedChanges(known) then
    known = parse(path, text)
    known.digest, known.fromDisk = digest, true
    loadedAssets.share(path, known)
  end
  return known.value
end

return loadedAssets
