---@meta @native::world
-- host/bind/world.c, spawn.c and query.c

---@class WorldFilter
---@field root Entity? Keeps to this entity and its subtree.
---@field name string?
---@field component string?
---@field attribute string?
---@field extra string? A key among the record's other keys.
---@field note string?
---@field flags integer? Has one of these.
---@field awaitingParent boolean? Names a parent that is not there.

---@class Finding
---@field kind string
---@field entity Entity?
---@field path (string|integer)[]
---@field detail any

---A tree of entities. Closing one frees it at once and makes its handles stale.
---@class World
local World = {}

---Another world with the same content, sharing all of it. Its handles are its own.
---@return World
function World:snapshot() end

---Takes on the content of `source`. Handles of entities that are in both, or come back, are valid.
---@param source World
function World:restore(source) end

---@param other World
function World:swap(other) end

---True if neither was written since one was a snapshot of the other.
---@param other World
---@return boolean
function World:untouched(other) end

function World:close() end

---@return integer
function World:count() end

---The handle of the scene itself, for the get, put and children of "@native::entity".
---@return Entity
function World:root() end

---@param slot integer
---@return Entity?
function World:at(slot) end

---@param id string
---@return Entity?
function World:byId(id) end

---@param path string
---@param root Entity?
---@return Entity?
function World:find(path, root) end

---Depth-first.
---@param filter WorldFilter|table|nil
---@return Entity[]
function World:findAll(filter) end

---@param skippedFlags integer?
---@return table<string, true>
function World:componentTypes(skippedFlags) end

---The keys that any entity has in its "extra".
---@return table<string, true>
function World:extraKeys() end

---Leaves the options' components and attributes to the caller.
---@param name string?
---@param options SpawnOptions?
---@param reservedId string? An id that may hold "/" or "@".
---@return Entity entity
---@return boolean hasContent
function World:spawn(name, options, reservedId) end

---@param parent Entity?
---@param name string?
---@return string
function World:mintId(parent, name) end

---Changes ids, and all references to them. "a/b" follows "a" unless it is listed itself.
---@param ids table<string, string>
function World:rename(ids) end

---Fills a new world from a scene's text. Bad JSON closes the world.
---@param text Text
---@return Finding[]? problems
---@return string cause
---@return integer line
---@return integer column
function World:read(text) end

---Fills a new world from a scene document, or from a dump.
---@param document table|Frozen
---@param dumped boolean?
---@return Finding[] problems
function World:adopt(document, dumped) end

---Everything, with flags and notes.
---@return Frozen
function World:dump() end

local worlds = {}

---@return World
function worlds.new() end

---While a script is set, new ids are repeatable.
---@param path string?
function worlds.setScript(path) end

---@return string?
function worlds.script() end

---@param path string
---@return string
function worlds.mintUid(path) end

return worlds
