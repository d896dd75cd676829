---@meta @native::support
-- host/bind/support.c

local support = {}

---@type Listener
support.listener = {}

---Raises, with the place of the nearest caller that is not part of Diorama.
---@param message string
---@return any never
function support.fail(message) end

---@param typed string
---@param known table<string, any>
---@return string
function support.hint(typed, known) end

return support
