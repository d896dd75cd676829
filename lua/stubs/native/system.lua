---@meta @native::system
-- host/cli/system.c

local system = {}

---@type string
system.VERSION = nil

---@param descriptor integer
---@return boolean
function system.isTerminal(descriptor) end

---Seconds on a clock that never goes back.
---@return number
function system.now() end

---@return string
function system.executable() end

return system
