-- Virtual paths, and where they lead. No path leaves its mount, by ".." or by a symbolic link.

local files = require("@native::files")
local memory = require("@builtin::vfs.memory")
local misuse = require("@builtin::support.misuse")

local mounts = {}

---@class Mount
---@field prefix string Ends with a slash.
---@field folder string? The real folder, resolved.
---@field memory MemoryFolder? Takes every write, and hides the folder's files of the same paths.
---@field resolved table<string, string> Where each path within the folder last led.

---@type table<string, Mount>
local byPrefix = {}

---@param folder string
---@return string
local function resolveFolder(folder)
  if folder == "" or folder:find("\0", 1, true) then
    misuse.fail("the name of a folder cannot %s", folder == "" and "be empty" or "contain a NUL byte")
  end
  local resolved, cause = files.resolve(folder)
  return resolved or misuse.fail("the folder %s %s", folder, cause)
end

---@return string?
local function userFolder()
  local data, home = os.getenv("XDG_DATA_HOME"), os.getenv("HOME")
  return data and data:find("^/") and data .. "/diorama" or home and home .. "/.local/share/diorama"
end

local DEFAULT_FOLDERS = { ["/"] = function() return "." end, ["user://"] = userFolder }

---The absolute form of a path: "/a/b" in the project, "name://a/b" elsewhere.
---@param path string
---@return string
function mounts.normalize(path)
  misuse.expect(path, "string", "a path")
  if path == "" or path:find("\0", 1, true) then
    misuse.fail("a path cannot %s", path == "" and "be empty" or "contain a NUL byte")
  end
  local scheme, rest = path:match("^([%w_.+-]+://)(.*)$")
  local segments = {}
  for segment in (rest or path):gmatch("[^/]+") do
    if segment == ".." and #segments == 0 then
      misuse.fail("%s leaves its mount; use vfs.mount to reach another folder", path)
    elseif segment == ".." then
      segments[#segments] = nil
    elseif segment ~= "." then
      segments[#segments + 1] = segment
    end
  end
  return ((not scheme or scheme == "asset://") and "/" or scheme) .. table.concat(segments, "/")
end

---@param path string Normalized.
---@return string
function mounts.asFolder(path) return path:find("/$") and path or path .. "/" end

---@param prefix string
---@param folder string?
---@param inMemory boolean
local function add(prefix, folder, inMemory)
  prefix = mounts.asFolder(mounts.normalize(prefix))
  byPrefix[prefix] = {
    prefix = prefix,
    folder = folder and resolveFolder(folder),
    memory = inMemory and memory.new() or nil,
    resolved = {},
  }
end

---@param prefix string "name://" or a folder of the project, such as "/mods".
---@param target string A real folder, or "memory".
function mounts.add(prefix, target) add(prefix, target ~= "memory" and target or nil, target == "memory") end

---Mounts a real folder so that it can be read, while all writes stay in memory.
---@param prefix string
---@param folder string? By default, the one that "/" or "user://" has at first.
function mounts.addScratch(prefix, folder)
  add(prefix, folder or DEFAULT_FOLDERS[prefix] and DEFAULT_FOLDERS[prefix](), true)
end

---@return table<string, Mount>
function mounts.all() return byPrefix end

---@param path string Normalized.
---@return Mount mount
---@return string inner The rest of the path.
function mounts.find(path)
  local root = path:match("^[^/]*//?")
  local default = not byPrefix[root] and DEFAULT_FOLDERS[root] and DEFAULT_FOLDERS[root]()
  if default then
    mounts.add(root, default)
  end
  local best
  for prefix, mount in pairs(byPrefix) do
    if (path .. "/"):sub(1, #prefix) == prefix and (not best or #prefix > #best.prefix) then
      best = mount
    end
  end
  if not best then
    misuse.fail("%s: nothing is mounted at %s; use vfs.mount", path, root)
  end
  return best, path:sub(#best.prefix + 1)
end

---The virtual path of a real one, if a mounted folder holds it.
---@param real string Resolved.
---@return string?
function mounts.virtualPath(real)
  local function within(mount)
    local folder = mount.folder and mounts.asFolder(mount.folder)
    return folder and (real .. "/"):sub(1, #folder) == folder and mount.prefix .. real:sub(#folder + 1) or nil
  end
  local found = within((mounts.find("/")))
  for _, mount in pairs(byPrefix) do
    found = found or within(mount)
  end
  return found
end

---The real path, with links followed; nil in a memory mount.
---@param path string Normalized.
---@return string? real
---@return string? cause Why a path on disk has none.
function mounts.realPath(path)
  local mount, inner = mounts.find(path)
  if not mount.folder then
    return nil
  end
  local real, cause = files.resolve(mount.folder .. "/" .. inner)
  if real and not mounts.virtualPath(real) then
    return nil, ("is a link that leaves its mount, to %s; use vfs.mount to allow that folder"):format(real)
  end
  mount.resolved[inner] = real
  return real, cause
end

---A name that all paths to one file share. It goes by where the path led when it was last used.
---@param path string Normalized.
---@return string
function mounts.identity(path)
  local mount, inner = mounts.find(path)
  return mount.resolved[inner] or mounts.realPath(path) or path
end

return mounts
