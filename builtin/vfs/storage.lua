-- Reading, listing and safely replacing files, the same way on disk and in memory.
-- All paths are normalized virtual ones.

local files = require("@native::files")
local lfs = require("@native::folders")
local memory = require("@builtin::vfs.memory")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local notices = require("@builtin::support.notices")
local tables = require("@builtin::support.tables")

local storage = {}

---@param path string
---@return Text? text
---@return string? cause Such as "does not exist".
---@return boolean? missing
local function open(path)
  local mount, inner = mounts.find(path)
  if mount.memory and mount.memory.files[inner] then
    return files.text(mount.memory.files[inner])
  elseif mount.memory and mount.memory.folders[inner] then
    return nil, "is a folder"
  end
  local real, cause = mounts.realPath(path)
  local text, missing = nil, not mount.folder
  if real then
    text, cause, missing = files.read(real)
  end
  return text, missing and "does not exist" or cause, missing
end

---@param path string
---@return Text? text
---@return string? cause Such as "does not exist".
---@return boolean? missing
function storage.open(path)
  notices.tell("read", path)
  return open(path)
end

---@param path string
---@return string? digest Nil if the file cannot be read.
function storage.digest(path)
  local text <close> = storage.open(path)
  return text and text:digest()
end

---The names that memory and other mounts put into a folder.
---@param path string
---@return table<string, true>? names Nil if they do not make it a folder.
local function virtualNames(path)
  local mount, inner = mounts.find(path)
  local held = mount.memory and mount.memory.folders[inner]
  local names, folder = held and tables.merged(held), mounts.asFolder(path)
  for prefix in pairs(mounts.all()) do
    if prefix:sub(1, #folder) == folder then
      names = names or {}
      if prefix ~= folder then
        names[prefix:match("^[^/]+", #folder + 1)] = true
      end
    end
  end
  return names
end

---The names in a folder, sorted.
---@param path string
---@return string[]? names Nil if there is no such folder.
function storage.list(path)
  local names, real = virtualNames(path), mounts.realPath(path)
  if real and lfs.attributes(real, "mode") == "directory" then
    names = names or {}
    local opened, nextName, folder = pcall(lfs.dir, real)
    if not opened then
      misuse.fail("%s cannot be listed: %s", path, tostring(nextName):match("[^:]*$"):sub(2))
    end
    for name in nextName, folder do
      names[name] = name ~= "." and name ~= ".." or nil
    end
  end
  return names and tables.sortedKeys(names)
end

---@param path string
---@return "file"|"folder"|nil
function storage.kind(path)
  local mount, inner = mounts.find(path)
  if mount.memory and mount.memory.files[inner] then
    return "file"
  elseif mount.memory and mount.memory.folders[inner] or virtualNames(path) then
    return "folder"
  end
  local real = mounts.realPath(path)
  local mode = real and lfs.attributes(real, "mode")
  return mode and (mode == "directory" and "folder" or "file") or nil
end

---Every file below a folder, sorted, but for hidden ones and node_modules. One that can be reached
---in several ways is listed once, without a link on the way if it can be.
---@param top string
---@param skipClosed boolean? Passes over a folder that cannot be listed, in place of raising.
---@param onFolder fun(path: string)? Told of each folder.
---@return string[]
function storage.walk(top, skipClosed, onFolder)
  local function namesIn(folder)
    local listed, names = pcall(storage.list, folder)
    if not listed and not skipClosed then
      error(names, 0)
    end
    return listed and names
  end
  local found, seen, links = {}, {}, { top }
  ---@param path string
  ---@param real string?
  ---@param kind string?
  local function visit(path, real, kind)
    if seen[real or path] then
      return
    end
    seen[real or path] = true
    found[#found + 1] = kind == "file" and path or nil
    if onFolder and kind == "folder" then
      onFolder(path)
    end
    for _, name in ipairs(kind == "folder" and namesIn(path) or {}) do
      if not name:find("^%.") and name ~= "node_modules" then
        local child, inside = mounts.asFolder(path) .. name, real and mounts.asFolder(real) .. name
        local mode = inside and lfs.symlinkattributes(inside, "mode")
        if mode == "link" then
          links[#links + 1] = child
        elseif mode == "file" then -- the common case needs no second look at the disk
          visit(child, inside, "file")
        else
          visit(child, mounts.realPath(child), storage.kind(child))
        end
      end
    end
  end
  for _, path in ipairs(links) do
    visit(path, mounts.realPath(path), storage.kind(path))
  end
  table.sort(found)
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

---@param path string
---@param result any
---@param cause string?
---@return any result Unless it is nil.
local function check(path, result, cause)
  if result == nil then
    misuse.fail("%s was not saved: %s", path, cause)
  end
  return result
end

---Where the new bytes of a file go, on disk or in memory.
---@class Destination
---@field output Output
---@field existing fun(): string|false The digest of what is there now.
---@field onlyHides boolean? What is there now stays on disk beneath a scratch mount, so cannot be lost.
---@field commit fun(): string? Returns the trouble if the new file is in place, but not durable.

---@param path string
---@return Destination
local function onDisk(path)
  local real, unresolved = mounts.realPath(path)
  real = check(path, real, unresolved and "the path " .. unresolved)
  local output, cause, missing = files.toFile(real)
  if missing then
    check(path, makeParentFolder(real))
    output, cause = files.toFile(real)
  end
  local opened = check(path, output, cause)
  return {
    output = opened,
    existing = function()
      local digest, failure = opened:inspect()
      return check(path, digest, digest == nil and "the path " .. failure or nil)
    end,
    commit = function()
      local renamed, trouble = opened:commit()
      check(path, renamed or nil, trouble)
      return trouble
    end,
  }
end

---@param path string
---@param folder MemoryFolder
---@param inner string
---@return Destination
local function inMemory(path, folder, inner)
  check(path, not memory.isBlocked(folder, inner) or nil, "a file stands where it needs a folder")
  local output = files.toMemory()
  return {
    output = output,
    onlyHides = folder.files[inner] == nil,
    existing = function()
      local text <close>, cause, missing = open(path)
      check(path, text or missing or nil, cause and "the path " .. cause)
      return text and text:digest() or false
    end,
    commit = function() memory.put(folder, inner, output:string()) end,
  }
end

---Replaces a file as a whole or not at all, and leaves one with identical bytes alone.
---@param path string
---@param replacement Replacement
---@return boolean changed
function storage.replace(path, replacement)
  local mount, inner = mounts.find(path)
  check(path, inner ~= "" or nil, "the path is a folder")
  notices.tell("writing", path)
  local destination = mount.memory and inMemory(path, mount.memory, inner) or onDisk(path)
  local output <close> = destination.output
  check(path, replacement.write(output))
  local digest, existing = check(path, output:finish()), destination.existing()
  local trouble
  if existing ~= digest then
    local refusal = existing and not destination.onlyHides and replacement.refusal and replacement.refusal(existing)
    check(path, not refusal or nil, refusal or nil)
    trouble = destination.commit()
  end
  if replacement.done then
    replacement.done(digest)
  end
  if trouble then
    misuse.fail("%s was written, but may not survive a power cut: %s", path, trouble)
  end
  return existing ~= digest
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
