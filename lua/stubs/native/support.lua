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

---Calls `action` with strings ordered by their bytes, and numbers written with a point.
---@param action function
---@param ... any
---@return any ...
function support.inCLocale(action, ...) end

return support
