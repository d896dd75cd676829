---@meta @native::processes
-- host/cli/processes.c

local processes = {}

---Calls `action` in a copy of this process, which ends with it, at Ctrl-C, or with this process.
---@param action fun()
---@return integer? child
---@return string cause
function processes.start(action) end

---Does not wait. Once it has given an outcome, the id means nothing.
---@param child integer
---@return "exit"|"signal"|nil how Nil while it runs.
---@return integer code
function processes.outcome(child) end

---Kills a child that has given no outcome, and waits for it.
---@param child integer
function processes.stop(child) end

return processes
