---@meta @native::interrupts
-- host/cli/interrupts.c

local interrupts = {}

---From now on, Ctrl-C stops the guarded call, and does nothing outside one.
function interrupts.catch() end

---From now on, SIGTERM and SIGHUP stop the guarded call and any wait for input, and leave the
---process a minute to call `finishEnding`.
function interrupts.catchEnding() end

---Whether one of those has come.
---@return boolean
function interrupts.ending() end

---Ends the process by that signal. Without one it is SIGHUP, which may lag behind a closed terminal.
function interrupts.finishEnding() end

---Does what Ctrl-C does.
function interrupts.request() end

---@return boolean
function interrupts.requested() end

---@param handler fun(cause: any): any As for xpcall.
---@param action function
---@param ... any
---@return "done"|"failed"|"stopped" outcome
---@return any result The first one, or the error.
function interrupts.guard(handler, action, ...) end

---Calls `action`, which runs `thread`, so that a request to stop reaches that thread.
---@param thread thread
---@param action function
---@param ... any
---@return any ...
function interrupts.within(thread, action, ...) end

return interrupts
