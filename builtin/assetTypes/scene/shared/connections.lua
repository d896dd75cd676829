-- Signal connections. A file lists them at its top; a world keeps each in the notes of the entity
-- it comes from, so that it is copied, instantiated and destroyed with that entity. The scene's
-- own are under "connections" there, those that a prefab supplies under "inherited", and
-- functions under "listeners".

local native = require("@native::entity")
local noteLists = require("@native::note_lists")
local references = require("@builtin::assetTypes.scene.shared.references")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local idOf = references.entityId

local connections = {}

---Calls a method of the target's Script. Play mode sets it, and it returns false outside play.
---@type (fun(target: Entity, method: string, ...: any): boolean)?
connections.deliver = nil

---@alias ConnectionNote "connections"|"inherited"|"listeners"

---@class Connection
---@field from table? An entity reference; only in a file.
---@field signal string
---@field to table An entity reference.
---@field method string
---@field token string? Stands for a function, in place of `to` and `method`; never in a file.

---@param e Entity
---@param note ConnectionNote
---@return Connection[]
function connections.of(e, note) return native.get(e, "notes", note) or {} end

---@param e Entity
---@param note ConnectionNote
---@param more Connection[]
function connections.append(e, note, more) noteLists.splice(e, note, nil, more) end

---@param connection any
---@return boolean
local function isWellFormed(connection)
  return type(connection) == "table"
    and idOf(connection.from) ~= nil
    and idOf(connection.to) ~= nil
    and type(connection.signal) == "string"
    and type(connection.method) == "string"
end

local MALFORMED = 'a connection needs "from" and "to" as {"$entity": id}, and "signal" and "method" as strings'

---Hands the document's connections to their entities. Those that have none stay with the document.
---@param document Document
function connections.distribute(document)
  local world = document.world
  local listed = native.get(world:root(), "extra", "connections")
  if not listed then
    return
  end
  local bySource, homeless, absentTargets = {}, {}, {}
  for index, connection in ipairs(listed) do
    local source
    if isWellFormed(connection) then
      for _, side in ipairs({ "from", "to" }) do
        local id = connection[side]["$entity"]
        if not world:byId(id) then
          local message = ('this connection names the entity "%s", which does not exist'):format(id)
          document:report("warning", "reference", { "connections", index, side }, message)
          table.insert(absentTargets, id)
        end
      end
      source = world:byId(connection.from["$entity"])
    else
      document:report("error", "connection", { "connections", index }, MALFORMED)
    end
    if source then
      connection.from = nil
      bySource[source] = bySource[source] or {}
    end
    table.insert(bySource[source] or homeless, connection)
  end
  for source, own in pairs(bySource) do
    connections.append(source, "connections", own)
  end
  native.put(world:root(), tables.unlessEmpty(homeless), "extra", "connections")
  references.keepUnresolved(world, absentTargets)
end

---The scene's own connections from an entity, as a file lists them.
---@param e Entity
---@return Connection[]
function connections.listed(e)
  local own = connections.of(e, "connections")
  for _, connection in ipairs(own) do
    connection.from = { ["$entity"] = e.id }
  end
  return own
end

---Hands the scene's own connections back to the document, from entities that are about to go and
---may return. `distribute` brings them home then.
---@param world World
---@param entities Entity[]
function connections.park(world, entities)
  local parked = native.get(world:root(), "extra", "connections") or {}
  for _, e in ipairs(entities) do
    local own = connections.listed(e)
    table.move(own, 1, #own, #parked + 1, parked)
  end
  native.put(world:root(), tables.unlessEmpty(parked), "extra", "connections")
end

---The connections in a file's order: by the id they come from, and otherwise as given.
---@param list Connection[]
---@return Connection[]? sorted Nil for none.
function connections.sorted(list)
  local bySource, sorted = {}, {}
  for _, connection in ipairs(list) do
    local from = type(connection) == "table" and idOf(connection.from) or ""
    bySource[from] = bySource[from] or {}
    table.insert(bySource[from], connection)
  end
  for _, from in ipairs(tables.sortedKeys(bySource)) do
    table.move(bySource[from], 1, #bySource[from], #sorted + 1, sorted)
  end
  return tables.unlessEmpty(setmetatable(sorted, values.arrayClass))
end

---The connections to save. One with an end that is not saved is left out.
---@param world World
---@param isSaved fun(e: Entity): boolean
---@param warn fun(message: string)
---@return Connection[]?
function connections.gather(world, isSaved, warn)
  local all = native.get(world:root(), "extra", "connections") or {}
  for _, source in ipairs(world:findAll({ note = "connections" })) do
    for _, connection in ipairs(isSaved(source) and connections.listed(source) or {}) do
      local id = connection.to["$entity"]
      local target = world:byId(id)
      if target and isSaved(target) or not target and references.isKept(world, id) then
        table.insert(all, connection)
      else
        local reason = target and ("%s is temporary"):format(target) or "its target no longer exists"
        warn(('%s: its connection of "%s" is not saved, because %s'):format(source, connection.signal, reason))
      end
    end
  end
  return connections.sorted(all)
end

return connections
