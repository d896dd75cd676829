-- Files that are kept in memory, by their paths within a mount.

---@class MemoryFolder
---@field files table<string, string>
---@field folders table<string, table<string, true>> The names in each; "" is the top.

local memory = {}

---@return MemoryFolder
function memory.new() return { files = {}, folders = { [""] = {} } } end

---@param self MemoryFolder
---@param path string
---@param content string
function memory.put(self, path, content)
  self.files[path] = content
  local folder = ""
  for name, after in path:gmatch("([^/]+)()") do
    self.folders[folder] = self.folders[folder] or {}
    self.folders[folder][name] = true
    folder = path:sub(1, after - 1)
  end
end

---Whether a file stands where the path needs a folder.
---@param self MemoryFolder
---@param path string
---@return boolean
function memory.isBlocked(self, path)
  for slash in path:gmatch("()/") do
    if self.files[path:sub(1, slash - 1)] then
      return true
    end
  end
  return false
end

return memory
