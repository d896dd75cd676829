---@meta @native::stamps
-- host/cli/stamps.c

local stamps = {}

---Bytes that stay the same for as long as nothing touches the file or folder, or it stays absent.
---@param path string A real one.
---@return string? stamp Nil if it was touched too recently to tell.
function stamps.of(path) end

---A signal cuts it short.
---@param milliseconds integer
function stamps.sleep(milliseconds) end

return stamps
