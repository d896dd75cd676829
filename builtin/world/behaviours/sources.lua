-- The Lua text that a Script's `source` stands for.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local storage = require("@builtin::vfs.storage")

local sources = {}

local MOST_BYTES = 1 << 20

---@class ScriptSource
---@field text string? Nil if it cannot run.
---@field file string?
---@field problem string?
---@field path string? The file that was read, or looked for.
---@field digest string? Of that file.

---@param path string
---@return ScriptSource
local function read(path)
  if not path:find("^/.*%.lua$") then
    return { problem = ('%s is not a file of the project named "*.lua"'):format(path) }
  end
  local content <close>, cause = storage.open(path)
  if not content then
    return { path = path, problem = ("%s %s"):format(path, cause) }
  end
  return { file = path, path = path, digest = content:digest(), text = (content:string():gsub("^\u{FEFF}", "")) }
end

---@param source any
---@param cache { search: AssetSearch, files: table<string, ScriptSource> }
---@return ScriptSource
local function find(source, cache)
  if type(source) == "string" then
    local isPath = #source < 300 and source:find("^[%w_/.-]+%.lua$")
    return isPath and { problem = ('its source is Lua text; for a file, use asset.ref("%s")'):format(source) }
      or { text = source }
  elseif type(source) ~= "table" or type(source["$asset"]) ~= "string" then
    return { problem = "its source must be Lua text or an asset reference" }
  end
  local place = assetFiles.resolve(source["$asset"], type(source.uid) == "string" and source.uid or nil, cache.search)
  if not place.path then
    return { path = place.named, problem = ("%s %s"):format(source["$asset"], assetFiles.absence(place)) }
  end
  cache.files[place.path] = cache.files[place.path] or read(place.path)
  return cache.files[place.path]
end

---A look-up that reads each file once.
---@return fun(source: any): ScriptSource
function sources.reader()
  local cache = { search = {}, files = {} }
  return function(source)
    local found = find(source, cache)
    if found.text and #found.text > MOST_BYTES then
      found.text, found.problem = nil, "its source is longer than 1 MiB"
    end
    return found
  end
end

return sources
