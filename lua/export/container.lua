-- The file of an export, as text or binary. Its first line holds a hash of the rest of the JSON, which
-- tells an untouched export from someone's work.

local files = require("@native::files")
local gltf = require("@native::gltf")
local misuse = require("@builtin::support.misuse")
local storage = require("@builtin::vfs.storage")

local container = {}

local FIRST_LINE = '{"asset": {"version": "2.0", "generator": "Diorama", "extras": {"hash": "%s"}},\n'
local FILE_HEADER, CHUNK_HEADER = "<c4I4I4", "<I4c4"

---@param path string
---@return "gltf"|"glb"|nil
function container.kindOf(path)
  local suffix = path:lower():match("%.(gl%a+)$")
  return (suffix == "gltf" or suffix == "glb") and suffix or nil
end

---Whether this is the JSON of an export, as it was written.
---@param json string
---@return boolean
function container.isUntouched(json)
  local hash, start = json:sub(1, 2 * #FIRST_LINE):match('^[^\n]*"hash": "(%x+)"}},\n()')
  if not hash then
    return false
  end
  local last = #json
  while json:byte(last) == 32 do -- a binary file's padding
    last = last - 1
  end
  local rest <close> = files.text(json:sub(start, last))
  return rest:digest() == hash
end

---@param path string
---@return boolean
local function isReplaceable(path)
  local existing <close>, cause = storage.open(path)
  local json = existing and existing:string() or misuse.fail("%s %s", path, cause)
  if json == "" then
    return true
  elseif json:find("^glTF") and #json >= FILE_HEADER:packsize() + CHUNK_HEADER:packsize() then
    local length, _, start = CHUNK_HEADER:unpack(json, FILE_HEADER:packsize() + 1)
    json = json:sub(start, start + length - 1)
  elseif json:find("\r\n", 1, true) then -- as git may have checked it out
    json = json:gsub("\r\n", "\n")
  end
  return container.isUntouched(json)
end

---Replaces only an untouched export or an empty file, unless told to overwrite.
---@param path string Normalized.
---@param writeJson fun(output: Output) Writes all after the "asset", the same each time.
---@param binary string? For a binary file, its buffer: a multiple of 4 bytes.
---@param overwrite boolean?
---@return boolean changed
function container.write(path, writeJson, binary, overwrite)
  local trial <close> = files.toNowhere()
  writeJson(trial)
  local firstLine = FIRST_LINE:format(assert(trial:finish()))
  local length = #firstLine + gltf.size(trial)
  local function write(output)
    local padding = (" "):rep(binary and -length % 4 or 0)
    local lastChunk = binary and binary ~= "" and CHUNK_HEADER:pack(#binary, "BIN") .. binary or ""
    local total = FILE_HEADER:packsize() + CHUNK_HEADER:packsize() + length + #padding + #lastChunk
    if total > 1 << 31 then
      return nil, "the file would be larger than the limit of 2 GiB"
    elseif binary then
      output:write(FILE_HEADER:pack("glTF", 2, total) .. CHUNK_HEADER:pack(length + #padding, "JSON"))
    end
    output:write(firstLine)
    writeJson(output)
    output:write(padding .. lastChunk)
    return true
  end
  local function refusal()
    if overwrite or isReplaceable(path) then
      return nil
    end
    return "it holds work that an export did not write; choose another name, or replace it with --overwrite"
  end
  return storage.replace(path, { write = write, refusal = refusal })
end

return container
