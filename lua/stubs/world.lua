---@meta

---What concerns all layers at once.
world = {}

---Runs `action` as one step for undo, and returns its results. If it raises, all layers are put
---back as they were. One inside another is part of the outer step, and rolls back on its own.
---@param action function
---@param ... any Passed to `action`.
---@return any ...
function world.transaction(action, ...) end

---Takes back the last step: a console line, a transaction, or all that changed between two such.
---Files that were written stay written. During play it goes back no further than world.play().
---@return boolean undone False if there is no step.
---@return string? line The console line that made the step.
function world.undo() end

---Brings back the step that was last undone, unless something has changed since.
---@return boolean redone False if there is no step.
---@return string? line The console line that made the step.
function world.redo() end

---Writes every layer with all its runtime state. The file is a snapshot, not a scene.
---@param path string
---@return string path
function world.debugSaveToDisk(path) end

---Puts every layer back as such a snapshot has it.
---@param path string
function world.debugLoadFromDisk(path) end
