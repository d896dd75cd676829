-- References inside plain values, and the ids that a world keeps although nothing has them.

local native = require("@native::entity")
local values = require("@native::values")

local references = {}

---@param value any
---@return string? id Nil unless the value is an entity reference.
function references.entityId(value)
  local id = type(value) == "table" and value["$entity"]
  return type(id) == "string" and values.isReference(value) and id or nil
end

---A copy of a plain value in which `replace` has had its say on each reference.
---@param value any
---@param replace fun(reference: table): any Returns nil to keep it.
---@return any
function references.map(value, replace)
  if type(value) ~= "table" then
    return value
  elseif (value["$entity"] or value["$resource"] or value["$asset"]) and values.isReference(value) then
    return replace(value) or value
  end
  local copy = {}
  for key, inner in pairs(value) do
    copy[key] = references.map(inner, replace)
  end
  return setmetatable(copy, getmetatable(value))
end

---Makes saves keep the references to these ids, in case their entities return.
---@param world World
---@param ids string[]
function references.keepUnresolved(world, ids)
  if ids[1] then
    local kept = native.get(world:root(), "notes", "unresolved") or {}
    for _, id in ipairs(ids) do
      kept[id] = true
    end
    native.put(world:root(), kept, "notes", "unresolved")
  end
end

---@param world World
---@param id string
---@return boolean
function references.isKept(world, id) return native.has(world:root(), "notes", "unresolved", id) end

---Keeps, under their new ids too, the unresolved ids that `ids` changes.
---@param world World
---@param ids table<string, string> As for `world:rename`.
function references.keepRenamed(world, ids)
  local kept = {}
  for index, id in ipairs(native.keys(world:root(), "notes", "unresolved")) do
    kept[index] = { ["$entity"] = id }
  end
  for index, reference in ipairs(values.renameReferences(kept, ids)) do
    kept[index] = reference["$entity"]
  end
  references.keepUnresolved(world, kept)
end

return references
