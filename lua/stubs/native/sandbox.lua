---@meta @native::sandbox
-- host/bind/sandbox*.c

---"absent": there is no such function. "refused": the arguments cannot pass. "nested": too many
---calls are under way, and nothing else is returned. After "failed", the box can only be closed.
---@alias BoxOutcome "done"|"absent"|"failed"|"refused"|"nested"

---A Lua state for one script.
---@class Box
local Box = {}

---Runs the script's source, with a full tank of fuel.
---@param source string
---@return BoxOutcome outcome
---@return integer fuel That it spent.
---@return integer memory That the box now uses.
---@return string cause
---@return integer line 0 if it is not known.
function Box:run(source) end

---Calls a global function likewise.
---@param name string
---@param ... any
---@return BoxOutcome outcome
---@return integer fuel
---@return integer memory
---@return string cause
---@return integer line
function Box:call(name, ...) end

---Removes a global, so that the next read asks the host for it again.
---@param name string
function Box:forget(name) end

---Takes fuel from the call under way. Raises if that ends it.
---@param fuel integer
function Box:spend(fuel) end

---About how many bytes the arguments of its latest request held.
---@return integer
function Box:sent() end

---Ends the call under way at its next instruction, whatever it catches.
---@param cause string
function Box:condemn(cause) end

---The same, and frees the state as soon as no call is under way.
function Box:close() end

local sandbox = {}

---The host's functions that scripts may hold: each by its name, and each name by its function.
---"global" is asked for every global that is missing, and "__add" and the like for operators.
---@type table<string|function, function|string>
sandbox.exports = {}

---@param world World The only one whose entities may pass.
---@param fuel integer For each call.
---@param bytes integer
---@param seed integer For math.random.
---@return Box
function sandbox.new(world, fuel, bytes, seed) end

---Whether a call into any box is under way.
---@return boolean
function sandbox.busy() end

return sandbox
