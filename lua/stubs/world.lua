---@meta

---What concerns all layers at once.
world = {}

---Writes every layer with all its runtime state. The file is a snapshot, not a scene.
---@param path string
---@return string path
function world.debugSaveToDisk(path) end

---Puts every layer back as such a snapshot has it.
---@param path string
function world.debugLoadFromDisk(path) end
