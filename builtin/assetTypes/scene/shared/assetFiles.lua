-- Finds the file that an asset reference means: by its path, or by its uid when it has moved.

local mounts = require("@builtin::vfs.mounts")
local storage = require("@builtin::vfs.storage")

local assetFiles = {}

local FORMATS_WITH_UID = { scene = true, asset = true }

---@param path string
---@return boolean
function assetFiles.isJson(path) return path:lower():find("%.json$") ~= nil end

---The uid of a scene, a prefab or a data file. Other JSON has none, whatever its keys are called.
---@param path string
---@return string?
function assetFiles.uidOf(path)
  local text <close> = assetFiles.isJson(path) and storage.open(path) or nil
  local content = text and text:string() or ""
  local format, uid = content:match('^{\n  "format": "(%a+)",\n  "version": %d+,\n  "uid": "([^"\\]*)"')
  if text and not uid and content:find('"uid"', 1, true) then
    local decoded = text:decode(true)
    if type(decoded) == "table" then
      format, uid = decoded.format, decoded.uid
    end
  end
  return FORMATS_WITH_UID[format] and type(uid) == "string" and uid or nil
end

---@class AssetSearch Shared by look-ups that belong together, so that each file is read once.
---@field byUid table<string, string[]>?
---@field places table<string, AssetPlace>?

---The project's files by uid.
---@param search AssetSearch
---@return table<string, string[]>
function assetFiles.index(search)
  if not search.byUid then
    local byUid = {}
    for _, path in ipairs(storage.walk("/", true)) do
      local uid = assetFiles.uidOf(path)
      if uid then
        byUid[uid] = byUid[uid] or {}
        table.insert(byUid[uid], path)
      end
    end
    search.byUid = byUid
  end
  return search.byUid
end

---@class AssetPlace
---@field named string? The reference's own path, normalized; nil if it is no valid path.
---@field path string? The file that it means; nil if there is none.
---@field rivals string[]? The files that share its uid, if that leaves the choice open.

---@param path string
---@return string? normalized
---@return boolean exists
local function lookAt(path)
  local valid, normalized = pcall(mounts.normalize, path)
  if not valid then
    return nil, false
  end
  return normalized, select(2, pcall(storage.kind, normalized)) == "file"
end

---The uid decides, unless no file has it.
---@param path string
---@param uid string?
---@param search AssetSearch
---@return AssetPlace
local function locate(path, uid, search)
  local named, exists = lookAt(path)
  local place = { named = named, path = exists and named or nil }
  if not uid or place.path and assetFiles.uidOf(place.path) == uid then
    return place
  end
  local holders = assetFiles.index(search)[uid] or {}
  if #holders > 1 then
    return { named = named, rivals = holders }
  end
  place.path = holders[1] or place.path
  return place
end

---@param path string
---@param uid string?
---@param search AssetSearch
---@return AssetPlace
function assetFiles.resolve(path, uid, search)
  local key = uid and path .. "\0" .. uid or path
  search.places = search.places or {}
  search.places[key] = search.places[key] or locate(path, uid, search)
  return search.places[key]
end

---Why a reference leads to no file, to follow its path in a message.
---@param place AssetPlace
---@return string
function assetFiles.absence(place)
  return place.rivals and ("has moved, and %s share its uid"):format(table.concat(place.rivals, " and "))
    or "does not exist"
end

return assetFiles
