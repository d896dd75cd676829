-- Reading, listing and safely replacing files, the same way on disk and in memory.
-- All paths are normalized virtual ones.

local files = require("@native::files")
local lfs = require("@native::folders")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local notices = require("@builtin::support.notices")
local tables = require("@builtin::support.tables")

local storage = {}

---@param path string
---@return Text? text
---@return string? cause Such as "does not exist".
---@return boolean? missing
function storage.open(path)
  notices.tell("read", path)
  local mount, inner = mounts.find(path)
  local text, cause, missing
  if mount.memory then
    text = mount.memory[inner] and files.text(mount.memory[inner])
    missing = not text
  else
    local real
    real, cause = mounts.realPath(path)
    if real then
      text, cause, missing = files.read(real)
    end
  end
  return text, missing and "does not exist" or cause, missing
end

---@param path string
---@return string? digest Nil if the file cannot be read.
function storage.digest(path)
  local text <close> = storage.open(path)
  return text and text:digest()
end

---The names in a folder, sorted.
---@param path string
---@return string[]? names Nil if there is no such folder.
function storage.list(path)
  local mount, inner = mounts.find(path)
  local names, found = {}, inner == ""
  local function addFirstName(descendant, folder)
    local name = descendant:sub(1, #folder) == folder and descendant:match("^[^/]+", #folder + 1)
    if name then
      names[name], found = true, true
    end
  end
  for file in pairs(mount.memory or {}) do
    addFirstName(mount.prefix .. file, mounts.asFolder(path))
  end
  for prefix in pairs(mounts.all()) do
    addFirstName(prefix, mounts.asFolder(path))
  end
  local real = mounts.realPath(path)
  if real and lfs.attributes(real, "mode") == "directory" then
    found = true
    for name in lfs.dir(real) do
      names[name] = name ~= "." and name ~= ".." or nil
    end
  end
  return found and tables.sortedKeys(names) or nil
end

---@param path string
---@return "file"|"folder"|nil
function storage.kind(path)
  local mount, inner = mounts.find(path)
  if mount.memory then
    return mount.memory[inner] and "file" or storage.list(path) and "folder" or nil
  end
  local real = mounts.realPath(path)
  local mode = real and lfs.attributes(real, "mode")
  return mode and (mode == "directory" and "folder" or "file") or nil
end

---Every file below a folder, in order, but for hidden ones and node_modules. A file or folder
---that links lead to more than once is listed once.
---@param folder string
---@return string[]
function storage.walk(folder)
  local found, seen = {}, {}
  local function visit(path)
    local identity = mounts.realPath(path) or path
    local kind = not seen[identity] and storage.kind(path)
    seen[identity] = true
    if kind == "file" then
      found[#found + 1] = path
    end
    for _, name in ipairs(kind == "folder" and storage.list(path) or {}) do
      if not name:find("^%.") and name ~= "node_modules" then
        visit(mounts.asFolder(path) .. name)
      end
    end
  end
  visit(folder)
  return found
end

---@param real string
---@return boolean? made
---@return string? cause
local function makeParentFolder(real)
  local folder = real:match("^(.+)/[^/]*$")
  if not folder or lfs.attributes(folder, "mode") then
    return true
  end
  local made, cause = makeParentFolder(folder)
  if made then
    made, cause = lfs.mkdir(folder)
  end
  if made or lfs.attributes(folder, "mode") then -- another process may have made it just now
    return files.syncParent(folder)
  end
  return nil, "making its folder failed: " .. cause
end

---@class Replacement
---@field write fun(output: Output): any, string? Returns nil and the cause if it fails.
---@field refusal (fun(existing: string): string?)? Why content of this digest must not be replaced.
---@field done fun(digest: string)? Called once the file has the new content.

---Replaces a file as a whole or not at all, and leaves one with identical bytes alone.
---@param path string
---@param replacement Replacement
---@return boolean changed
function storage.replace(path, replacement)
  local function check(result, cause)
    if result == nil then
      misuse.fail("%s was not saved: %s", path, cause)
    end
    return result
  end
  local mount, inner = mounts.find(path)
  check(storage.kind(path) ~= "folder" and inner ~= "" or nil, "it is a folder")
  local real = not mount.memory and check(mounts.realPath(path))
  if real then
    check(makeParentFolder(real))
  end
  local output <close> = real and check(files.toFile(real)) or files.toMemory()
  check(replacement.write(output))
  local digest = check(output:finish())
  local existing = real and check(output:inspect()) or not real and storage.digest(path)
  local changed, trouble = existing ~= digest, nil
  if changed then
    local refusal = existing and replacement.refusal and replacement.refusal(existing)
    check(not refusal or nil, refusal)
    if real then
      local renamed
      renamed, trouble = output:commit()
      check(renamed or nil, trouble)
    else
      mount.memory[inner] = output:string()
    end
  end
  if replacement.done then
    replacement.done(digest)
  end
  if trouble then
    misuse.fail("%s was written, but may not survive a power cut: %s", path, trouble)
  end
  return changed
end

---@param path string
---@param content string
---@return boolean changed
function storage.write(path, content)
  return storage.replace(path, {
    write = function(output)
      output:write(content)
      return true
    end,
  })
end

return storage
