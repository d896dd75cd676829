---@meta

---@class SignalConnection
---@field signal string
---@field to Entity|function
---@field method string? None for a function.

---An entity announces something, and those connected to it act.
---@class SignalModule
signal = {}

---Connects a signal to a method of an entity: "destroy", or one of its Script's. That is saved.
---In place of both, `to` may be a function, which never is. Tells whether the connection is new.
---@param from Entity
---@param name string
---@param to Entity|function
---@param method string?
---@return boolean
function signal.connect(from, name, to, method) end

---Removes a connection, and tells whether it was there.
---@param from Entity
---@param name string
---@param to Entity|function
---@param method string?
---@return boolean
function signal.disconnect(from, name, to, method) end

---Calls all that is connected, with the further arguments: first what the entity's prefab
---connects, then what the scene does, then functions. Scripts run only in play.
---@param from Entity
---@param name string
---@param ... any
function signal.emit(from, name, ...) end

---The connections from an entity, in the order of `emit`.
---@param from Entity
---@param name string? Keeps to this signal.
---@return SignalConnection[]
function signal.list(from, name) end
