-- `vfs`: the virtual file system.

local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local storage = require("@builtin::vfs.storage")

local vfs = {}

---@param path string
---@return string
function vfs.read(path)
  path = mounts.normalize(path)
  local text <close>, cause = storage.open(path)
  return text and text:string() or misuse.fail("%s %s", path, cause)
end

---@param path string
---@param content string
---@return string path
function vfs.write(path, content)
  path = mounts.normalize(path)
  misuse.expect(content, "string", "vfs.write: the content")
  storage.write(path, content)
  return path
end

---@param folder string?
---@return string[]
function vfs.list(folder)
  folder = mounts.normalize(folder or "/")
  return storage.list(folder) or misuse.fail("%s is not a folder", folder)
end

---@param path string
---@return boolean
function vfs.exists(path) return storage.kind(mounts.normalize(path)) ~= nil end

---@param prefix string
---@param target string
function vfs.mount(prefix, target)
  misuse.expect(prefix, "string", "vfs.mount: the prefix")
  misuse.expect(target, "string", 'vfs.mount: the folder or "memory"')
  if not prefix:find("^/") and not prefix:find("^[%w_.+-]+://") then
    misuse.fail('vfs.mount: a prefix looks like "%s://" or "/%s"', prefix, prefix)
  end
  mounts.add(prefix, target)
end

return misuse.strict("vfs", vfs)
