-- Finds the file that an asset reference means: by its path, or by its uid when it has moved.

local mounts = require("@builtin::vfs.mounts")
local storage = require("@builtin::vfs.storage")

local assetFiles = {}

---@param path string
---@return string?
function assetFiles.uidOf(path)
  local text <close> = path:find("%.json$") and storage.open(path) or nil
  local content = text and text:string()
  if not text or not content or not content:find('"uid"', 1, true) then
    return nil
  end
  local canonical = content:match('^{\n  "format": "%a+",\n  "version": %d+,\n  "uid": "([^"\\]*)"')
  local decoded = not canonical and text:decode(true)
  return canonical or type(decoded) == "table" and type(decoded.uid) == "string" and decoded.uid or nil
end

---The project's files by uid, as they are on disk now.
---@return table<string, string[]>
function assetFiles.index()
  local byUid = {}
  for _, path in ipairs(storage.walk("/")) do
    local uid = assetFiles.uidOf(path)
    if uid then
      byUid[uid] = byUid[uid] or {}
      table.insert(byUid[uid], path)
    end
  end
  return byUid
end

---@class AssetSearch Shared by look-ups that belong together, so the project is walked once.
---@field byUid table<string, string[]>?

---@param path string
---@param uid string?
---@param search AssetSearch
---@return string? path Nil if there is no such file.
---@return string[]? rivals The files that share the uid, if that leaves the choice open.
function assetFiles.resolve(path, uid, search)
  local valid, exists = pcall(function()
    path = mounts.normalize(path)
    return storage.kind(path) == "file"
  end)
  exists = valid and exists
  if not uid or exists and (assetFiles.uidOf(path) or uid) == uid then
    return exists and path or nil
  end
  search.byUid = search.byUid or assetFiles.index()
  local holders = search.byUid[uid] or {}
  if #holders > 1 then
    return nil, holders
  end
  return holders[1] or exists and path or nil
end

return assetFiles
