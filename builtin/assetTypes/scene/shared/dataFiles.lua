-- Data files: { "format": "asset", "version": 1, "uid": ..., "value": ... }.

local files = require("@native::files")
local storage = require("@builtin::vfs.storage")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local dataFiles = { FORMAT = "asset", VERSION = 1 }

local OPENING = { "format", "version", "uid", "value" }

---@param content any Decoded JSON.
---@return boolean
function dataFiles.isDataFile(content) return type(content) == "table" and content.format == dataFiles.FORMAT end

---What keeps a data file from loading, if anything does.
---@param content table
---@return string?
function dataFiles.problem(content)
  if content.version ~= dataFiles.VERSION then
    local found = content.version == nil and "missing" or values.encode(content.version, true)
    return ("the version is %s, and this Diorama reads data files of version %d"):format(found, dataFiles.VERSION)
  elseif content.value == nil then
    return 'a data file needs a "value"'
  end
  return nil
end

---The digest of all but "generator". Layout plays no part.
---@param content table
---@return string
local function bodyDigest(content)
  local body = tables.merged(content)
  body.generator = nil
  local text <close> = files.text(values.encode(body, true))
  return text:digest()
end

---The canonical text. With a generator, the file says who wrote it and gets a hash of the rest.
---@param content table The file's keys. "format" and "version" are filled in.
---@param generator { script: string?, source: string? }?
---@return string
function dataFiles.text(content, generator)
  content = tables.merged(content, { format = dataFiles.FORMAT, version = dataFiles.VERSION })
  local digest = bodyDigest(content)
  local claim = generator and tables.merged(generator, { hash = digest }) or content.generator
  local members = {}
  local function add(key, value)
    members[#members + 1] = value ~= nil and values.encode({ [key] = value }):match("^{\n(.*)\n}%s*$") or nil
    content[key] = nil
  end
  content.generator = nil
  for _, key in ipairs(OPENING) do
    add(key, content[key])
  end
  for _, key in ipairs(tables.sortedKeys(content)) do
    add(key, content[key])
  end
  add("generator", type(claim) == "table" and claim.hash == digest and claim or nil)
  return "{\n" .. table.concat(members, ",\n") .. "\n}\n"
end

---Whether the file is still what this generator wrote.
---@param path string
---@param generator { script: string?, source: string? }
---@return boolean
function dataFiles.isWorkOf(path, generator)
  local text <close> = storage.open(path)
  local content = text and text:decode(true)
  local claim = dataFiles.isDataFile(content) and content.generator
  return type(claim) == "table"
    and claim.script == generator.script
    and claim.source == generator.source
    and claim.hash == bodyDigest(content)
end

return dataFiles
