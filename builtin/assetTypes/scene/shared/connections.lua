-- Signal connections. A file lists them at its top; a world keeps each in the notes of the entity
-- it comes from, so that it is copied, instantiated and destroyed with that entity.

local native = require("@native::entity")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local connections = {}

---@class Connection
---@field from table? An entity reference; only in a file.
---@field signal string
---@field to table An entity reference.
---@field method string

---@param reference any
---@return string?
local function idOf(reference)
  return type(reference) == "table" and type(reference["$entity"]) == "string" and reference["$entity"] or nil
end

---Hands the file's connections to their entities. Those that have none stay with the document.
---@param document Document
function connections.distribute(document)
  local root = document.world:root()
  local listed = native.get(root, "extra", "connections")
  if not listed then
    return
  end
  local bySource, homeless = {}, {}
  for index, connection in ipairs(listed) do
    local fields = type(connection) == "table" and connection or {}
    local from, to = idOf(fields.from), idOf(fields.to)
    local source = from and document.world:byId(from)
    if not (from and to and type(fields.signal) == "string" and type(fields.method) == "string") then
      local message = 'a connection needs "from" and "to" as {"$entity": id}, and "signal" and "method" as strings'
      document:report("error", "connection", { "connections", index }, message)
      table.insert(homeless, connection)
    elseif not source or not document.world:byId(to) then
      local message = ('this connection names the entity "%s", which does not exist'):format(source and to or from)
      document:report("warning", "reference", { "connections", index }, message)
      table.insert(homeless, connection)
    else
      connection.from = nil
      bySource[source] = bySource[source] or {}
      table.insert(bySource[source], connection)
    end
  end
  for source, own in pairs(bySource) do
    native.put(source, own, "notes", "connections")
  end
  native.put(root, tables.unlessEmpty(homeless), "extra", "connections")
end

---The connections to save, ordered by the id they come from. One with an end that is not saved is
---left out.
---@param world World
---@param isSaved fun(e: Entity): boolean
---@param warn fun(message: string)
---@return Connection[]?
function connections.gather(world, isSaved, warn)
  local all = native.get(world:root(), "extra", "connections") or {}
  for _, source in ipairs(world:findAll({ note = "connections" })) do
    for _, connection in ipairs(isSaved(source) and native.get(source, "notes", "connections") or {}) do
      local target = world:byId(connection.to["$entity"])
      if target and isSaved(target) then
        all[#all + 1] = tables.merged(connection, { from = { ["$entity"] = source.id } })
      else
        warn(
          ('%s: its connection of "%s" is left out, because the target is not saved'):format(source, connection.signal)
        )
      end
    end
  end
  local keys = {}
  for index, connection in ipairs(all) do
    local from = type(connection) == "table" and idOf(connection.from) or ""
    keys[index] = { from = from, index = index, connection = connection }
  end
  table.sort(keys, function(a, b) return a.from < b.from or a.from == b.from and a.index < b.index end)
  for index, key in ipairs(keys) do
    all[index] = key.connection
  end
  return tables.unlessEmpty(setmetatable(all, values.arrayClass))
end

return connections
