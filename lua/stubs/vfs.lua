---@meta

---The virtual file system. "/" and "asset://" are the project folder; "user://" is the user's own.
---@class VfsModule
vfs = {}

---The bytes of a file.
---@param path string
---@return string
function vfs.read(path) end

---Replaces a file as a whole or not at all, making its folders as needed.
---@param path string
---@param content string
---@return string path
function vfs.write(path, content) end

---The names in a folder, sorted.
---@param folder string?
---@return string[]
function vfs.list(folder) end

---Whether there is a file or a folder at the path.
---@param path string
---@return boolean
function vfs.exists(path) end

---Makes a real folder, or "memory", appear at a prefix such as "mods://" or "/mods".
---@param prefix string
---@param target string
function vfs.mount(prefix, target) end
