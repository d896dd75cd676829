---@meta @native::stamps
-- host/bind/stamps.c

local stamps = {}

---Bytes that stay the same for as long as nothing touches the file or folder, or it stays absent.
---@param path string A real one.
---@return string stamp
---@return boolean settled False if it was touched so recently that a write could leave the stamp as it is.
function stamps.of(path) end

---A signal cuts it short.
---@param milliseconds integer
function stamps.sleep(milliseconds) end

return stamps
