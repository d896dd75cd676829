-- What files hold now, at the cost of one stat each for as long as nothing touches them. A file
-- goes by its path, so it may be replaced, deleted or not there yet.

local files = require("@native::files")
local lfs = require("@native::folders")
local mounts = require("@builtin::vfs.mounts")
local stamps = require("@native::stamps")
local tables = require("@builtin::support.tables")

local contents = {}

---One state of a file. The same table comes back until the file is touched.
---@class Sighting
---@field content string|false A digest, or a folder's names; false if it cannot be read.
---@field package stamp string
---@field package settled boolean? Whether any further write would change the stamp.

---@type table<string, Sighting>
local onDisk = {}

---@type table<MemoryFolder, table<string, Sighting>>
local inMemory = setmetatable({}, { __mode = "k" })

---@param file string
---@return string|false
local function read(file)
  local mode = lfs.attributes(file, "mode")
  if mode ~= "directory" then
    return mode == "file" and files.digest(file) or false
  end
  local names, opened, nextName, folder = {}, pcall(lfs.dir, file)
  if not opened then
    return false
  end
  for name in nextName, folder do
    names[name] = not name:find("^%.") or nil
  end
  return table.concat(tables.sortedKeys(names), "/")
end

---@param file string A real path.
---@return Sighting
function contents.ofFile(file)
  local last, stamp, settled = onDisk[file], stamps.of(file)
  if last and last.stamp == stamp and last.settled then
    return last
  end
  local content = read(file)
  if not last or last.stamp ~= stamp or last.content ~= content then
    last = { stamp = stamp, content = content }
  end
  onDisk[file], last.settled = last, settled
  return last
end

---@param folder MemoryFolder
---@param inner string
---@param stamp string A file's bytes, or a folder's names.
---@return Sighting
local function ofMemory(folder, inner, stamp)
  inMemory[folder] = inMemory[folder] or {}
  local known = inMemory[folder]
  if not known[inner] or known[inner].stamp ~= stamp then
    local text <close> = files.text(stamp)
    known[inner] = { stamp = stamp, content = text:digest() }
  end
  return known[inner]
end

local ABSENT = { stamp = "", content = false }

---@param path string Normalized.
---@return Sighting
function contents.of(path)
  local mount, inner = mounts.find(path)
  local memory = mount.memory
  if memory and memory.files[inner] then
    return ofMemory(memory, inner, memory.files[inner])
  end
  local real = mount.folder and contents.ofFile(mounts.asFolder(mount.folder) .. inner) or ABSENT
  if memory and memory.folders[inner] then
    return ofMemory(memory, inner, table.concat(tables.sortedKeys(memory.folders[inner]), "/") .. "//" .. real.stamp)
  end
  return real
end

return contents
