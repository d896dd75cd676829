-- Bevy's scenes. Since 0.9 they are a struct with a map of entities. Before that they were a list,
-- in which every value was wrapped with the name of its type.

local data = require("@tools::import.data")
local ron = require("@tools::import.ron")
local tables = require("@builtin::support.tables")
local world = require("@tools::import.bevy.world")

local WRAPPERS = { "struct", "tuple_struct", "tuple", "list", "array", "seq", "map" }

---`{ "type": "f32", "value": 1.0 }` is 1.0, and so on at every depth.
---@param value any
---@return any
local function bare(value)
  if not data.isObject(value) or type(value.type) ~= "string" or #tables.sortedKeys(value) ~= 2 then
    return value
  elseif value.value ~= nil then
    return value.value
  end
  for _, wrapper in ipairs(WRAPPERS) do
    local content = value[wrapper]
    if type(content) == "table" and not data.isTagged(content) then
      for key, inner in pairs(content) do
        content[key] = bare(inner)
      end
      return content
    end
  end
  return value
end

---@param source ImportSource
---@param place integer
---@param value any A map by type, or a list of wrapped values or of such maps.
---@param what string
---@return table<string, any>
local function byType(source, place, value, what)
  local entries = {}
  for _, item in ipairs(data.isList(value) and value or {}) do
    if not data.isPlainObject(item) then
      source:fail(place, "each of the %s must be a map with its type", what)
    end
    for name, content in pairs(type(item.type) == "string" and { [item.type] = bare(item) } or item) do
      table.move({ name, content }, 1, 2, #entries + 1, entries)
    end
  end
  value = data.isList(value) and data.map(entries) or value or {}
  if not data.isPlainObject(value) then
    source:fail(place, "the %s must be a map in which each type stands once", what)
  end
  return value
end

---@param source ImportSource
---@param item RonEntity
---@return BevyEntity
local function entityOf(source, item)
  local fields = ron.struct(item.value)
  if not fields then
    return source:fail(item.place, "an entity must be a struct, such as (components: {})")
  end
  local key = world.keyOf(item.key or fields.entity)
  if not key then
    source:fail(item.place, "this entity has no number")
  end
  local components = byType(source, item.place, fields.components, "components")
  fields.components, fields.entity = nil, item.key and fields.entity or nil
  return { key = key, place = item.place, components = components, rest = tables.unlessEmpty(fields) }
end

---Godot's binary scenes have the suffix ".scn" too.
---@param source ImportSource
---@return boolean
local function recognizes(source)
  local isGodots = source.name:lower():find("%.scn$") and source:bytes():find("^RS[RC]C")
  return not isGodots
end

---@param source ImportSource
---@return ImportedScene
local function read(source)
  if not recognizes(source) then
    source:fail(nil, "this is a binary Godot scene; save it as .tscn in the engine")
  end
  local file, entities = ron.scene(source), {}
  for position, item in ipairs(file.entities) do
    entities[position] = entityOf(source, item)
  end
  local resources = byType(source, file.places.resources, file.fields.resources, "resources")
  file.fields.resources = nil
  return world.scene(source, "bevy", entities, resources, file.fields)
end

---@type ImportFormat
return { suffixes = { ".scn.ron", ".scn" }, recognizes = recognizes, read = read }
