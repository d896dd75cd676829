-- The entities of an Eresh scene or prefab as records, with instances still to be linked.

local builder = require("@tools::import.builder")
local content = require("@tools::import.eresh.content")
local data = require("@tools::import.data")
local ron = require("@tools::import.ron")

local file = {}

local VERSION = 5

---@class EreshEntity
---@field record table
---@field place integer
---@field parent any Its parent's `local_id`.
---@field instance any Its `prefab_instance`.
---@field override any Its `prefab_override`.

---@class EreshFile
---@field entities EreshEntity[]
---@field byId table<string, table> The records.
---@field root table? A prefab's.
---@field rest table The file's other fields.

---Takes a field out of a struct. None is the same as no field.
---@param fields table
---@param name string
---@return any
local function take(fields, name)
  local value = fields[name]
  fields[name] = nil
  if value == data.null then
    return nil
  end
  return value
end

---@param source ImportSource
---@param place integer
---@param fields table What is left in it afterwards has no meaning here.
---@param id string
---@return EreshEntity
local function entityOf(source, place, fields, id)
  local record = { id = id, name = take(fields, "name") }
  local transform, payloads = take(fields, "transform"), take(fields, "components") or {}
  if not data.isPlainObject(payloads) then
    source:fail(place, "the components must be a map in which each type stands once")
  elseif transform ~= nil then
    content.setTransform(record, transform)
  end
  record.components = content.components(source, place, payloads)
  return {
    record = record,
    place = place,
    parent = take(fields, "parent"),
    instance = take(fields, "prefab_instance"),
    override = take(fields, "prefab_override"),
  }
end

---@param source ImportSource
---@param items RonEntity[]
---@param mint fun(key: string|integer): string
---@return EreshEntity[]
local function entitiesOf(source, items, mint)
  local entities, byLocalId = {}, {}
  for position, item in ipairs(items) do
    local fields = not item.key and ron.struct(item.value)
    if not fields then
      return source:fail(item.place, "an entity must be a struct in a list, such as [(local_id: 1)]")
    end
    local localId, key = take(fields, "local_id") or position, content.guidKey(fields.guid)
    if math.type(localId) ~= "integer" then
      source:fail(item.place, "its local_id must be a whole number")
    elseif byLocalId[localId] then
      source:fail(item.place, "the local_id %d stands twice", localId)
    end
    local entity = entityOf(source, item.place, fields, mint(key or localId))
    if fields.guid == 0 or entity.record.id == key then
      fields.guid = nil
    end
    if next(fields) then
      data.carry(entity.record, "fields", fields)
    end
    entities[position], byLocalId[localId] = entity, entity.record
    source:progress(0.5 + position / #items * 0.3)
  end
  for _, entity in ipairs(entities) do
    local parent = byLocalId[entity.parent]
    entity.record.parent = parent and parent.id
    if entity.parent ~= nil and not parent then
      source:warn(entity.place, "its parent is not in the file; it is kept as a root")
      data.carry(entity.record, "parent", entity.parent)
    end
  end
  return entities
end

---A prefab has one root here, so it is given one if it has none or several.
---@param source ImportSource
---@param entities EreshEntity[]
---@param mint fun(key: string|integer): string
---@return table root
local function oneRoot(source, entities, mint)
  local roots = {}
  for _, entity in ipairs(entities) do
    roots[#roots + 1] = not entity.record.parent and entity.record or nil
  end
  if #roots == 1 then
    return roots[1]
  end
  local root = { id = mint("root"), name = source.name:match("([^/]*)%.%a+%.%a+$") }
  for _, record in ipairs(roots) do
    record.parent = root.id
  end
  table.insert(entities, 1, { record = root, place = 1 })
  return root
end

---@param source ImportSource
---@return EreshFile
function file.read(source)
  local scene, mint, byId = ron.scene(source), builder.idMinter(), {}
  local isPrefab, version = source.name:lower():find("%.prefab%.ron$"), take(scene.fields, "version")
  if version ~= VERSION and not isPrefab then
    source:warn(scene.places.version or 1, "this file is not of version %d, but is read as if it were", VERSION)
  end
  scene.fields.version = version ~= VERSION and version or nil
  local entities = entitiesOf(source, scene.entities, mint)
  local root = isPrefab and oneRoot(source, entities, mint) or nil
  for _, entity in ipairs(entities) do
    byId[entity.record.id] = entity.record
  end
  return { entities = entities, byId = byId, root = root, rest = scene.fields }
end

return file
