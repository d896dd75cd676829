-- An unexpanded world as records by id. The player's and camera's blocks are records too, and so
-- are the scene's own settings. A record here has no "id" and no "parent".

local native = require("@native::entity")
local prefabs = require("@native::prefabs")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local isObject = recordDiff.isObject

local records = {}

---The id of the scene's settings, and the parent of top-level entities. No entity has it.
local SCENE = ""
local RESOURCE = "@resource:"
local ROLES = { ["@player"] = "player", ["@camera"] = "camera" }
local APART = tables.setOf({ "format", "version", "generator", "player", "camera", "connections", "conflicts" })
local PARTS, BAGS = { "position", "rotation", "scale" }, { "components", "attributes" }
local CONTENT = { "name", "position", "rotation", "scale", "components", "attributes", "extra" }

records.SCENE = SCENE

---The ids of the records that are no entities.
records.HEADER = { SCENE, "@player", "@camera" }

---@param world World
---@param id string
---@return boolean
function records.exists(world, id)
  return id == SCENE or world:byId(id) ~= nil or ROLES[id] ~= nil and native.has(world:root(), "extra", ROLES[id])
end

---@param world World
---@param id string
---@return table?
function records.get(world, id)
  if id == SCENE then
    local settings = {}
    for _, key in ipairs(native.keys(world:root(), "extra")) do
      if not APART[key] then
        settings[key] = native.get(world:root(), "extra", key)
      end
    end
    return settings
  elseif ROLES[id] then
    return native.get(world:root(), "extra", ROLES[id])
  end
  local e = world:byId(id)
  local record = e and native.record(e)
  if record then
    record.id, record.parent = nil, nil
  end
  return record
end

---@param e Entity
---@param record table
local function putEntity(e, record)
  local extra = tables.merged(record)
  extra.name, extra.transform = nil, tables.merged(record.transform)
  native.put(e, record.name, "name")
  for _, part in ipairs(PARTS) do
    native.put(e, extra.transform[part], part)
    extra.transform[part] = nil
  end
  for _, bag in ipairs(BAGS) do
    native.put(e, extra[bag], bag)
    extra[bag] = nil
  end
  extra.transform = tables.unlessEmpty(extra.transform)
  native.put(e, tables.unlessEmpty(extra), "extra")
end

---An entity must exist already. Only a block can be removed, with nil.
---@param world World
---@param id string
---@param record table?
function records.put(world, id, record)
  if id == SCENE then
    for key in pairs(tables.merged(records.get(world, SCENE), record)) do
      native.put(world:root(), assert(record)[key], "extra", key)
    end
  elseif ROLES[id] then
    native.put(world:root(), record, "extra", ROLES[id])
  else
    putEntity(assert(world:byId(id)), assert(record))
  end
end

---@param from Entity
---@param to Entity
---@param field EntityField
---@param ... string
local function copyPart(from, to, field, ...)
  native.put(to, field == "name" and from.name or native.getFrozen(from, field, ...), field, ...)
end

---Gives an entity the record of another, sharing its values.
---@param from Entity
---@param to Entity
function records.copy(from, to)
  for _, field in ipairs(CONTENT) do
    copyPart(from, to, field)
  end
end

---The components, or the attributes, that differ between two entities.
---@param a Entity
---@param b Entity
---@param bag EntityField
---@return table<string, true>
local function differingKeys(a, b, bag)
  local keys = tables.merged(tables.setOf(native.keys(a, bag)), tables.setOf(native.keys(b, bag)))
  for key in pairs(keys) do
    keys[key] = not values.equal(native.getFrozen(a, bag, key), native.getFrozen(b, bag, key)) or nil
  end
  return keys
end

---Gives `e` what changed from `old` to `new`, sharing the values. It goes no deeper than a whole
---component or attribute, and so is much quicker than a merge of plain records.
---@param old Entity
---@param new Entity
---@param e Entity
---@return boolean done False if `e` has changed one of the same parts; it may have got others by then.
function records.copyChanges(old, new, e)
  local changed, own = prefabs.differences(old, new), prefabs.differences(old, e)
  for _, field in ipairs(CONTENT) do
    if changed[field] and not own[field] then
      copyPart(new, e, field)
    elseif changed[field] then
      if field ~= "components" and field ~= "attributes" then
        return false
      end
      for key in pairs(differingKeys(old, new, field)) do
        if not values.equal(native.getFrozen(old, field, key), native.getFrozen(e, field, key)) then
          return false
        end
        copyPart(new, e, field, key)
      end
    end
  end
  return true
end

---The parent that an entity's record names.
---@param world World
---@param id string
---@return string? parent Nil if there is no such entity.
function records.parent(world, id)
  local e = world:byId(id)
  return e and (native.get(e, "parent") or e.parent and e.parent.id or SCENE)
end

---The record that an id belongs to, and which of its prefab's children it means, if any.
---@param id string
---@return string owner
---@return string? key
function records.split(id)
  if id:sub(1, #RESOURCE) == RESOURCE then
    return id
  end
  local owner, key = id:match("^([^/]*)/(.*)$")
  return owner or id, key
end

---Where the children of `parent` are kept: a prefab's child is not there, nor is the player.
---@param parent string
---@return string
function records.holder(parent) return parent:find("^@") and SCENE or (records.split(parent)) end

---Puts an entity under the parent, after a sibling or else first.
---@param e Entity
---@param parent string
---@param after Entity?
function records.place(e, parent, after)
  local world, holderId = native.worldOf(e), records.holder(parent)
  local holder = holderId == SCENE and world:root() or assert(world:byId(holderId))
  if after then
    native.move(e, holder, (select(2, native.neighbours(after))))
  else
    native.move(e, holder, native.firstChild(holder))
  end
  if parent ~= holderId then
    native.put(e, parent, "parent")
  end
end

---@param value any
---@param path string[]
---@return any
function records.at(value, path)
  for _, key in ipairs(path) do
    if not isObject(value) then
      return nil
    end
    value = value[key]
  end
  return value
end

---Empty where a record holds none, or something that is no object.
---@param record table?
---@return table<string, any>
function records.overrides(record) return record and isObject(record.overrides) and record.overrides or {} end

---A resource as a target, apart from all entity ids.
---@param name string
---@return string
function records.resource(name) return RESOURCE .. name end

---@param target string
---@return string? name
function records.resourceName(target) return target:match("^" .. RESOURCE .. "(.*)$") end

---The entity id or the resource that a value refers to.
---@param value any
---@return string?
function records.target(value)
  if type(value) ~= "table" or not (value["$entity"] or value["$resource"]) or not values.isReference(value) then
    return nil
  end
  return value["$entity"] or records.resource(value["$resource"])
end

---Calls `visit` for each reference inside a table, which it may replace there.
---@param container table
---@param visit fun(target: string, owner: table, key: any)
function records.eachReference(container, visit)
  for key, value in pairs(container) do
    if type(value) == "table" then
      local target = records.target(value)
      if target then
        visit(target, container, key)
      else
        records.eachReference(value, visit)
      end
    end
  end
end

---A copy of a value, with null for each reference to something that is gone.
---@param value any
---@param isGone fun(target: string): boolean
---@return any
function records.cleared(value, isGone)
  local box = { values.copy(value) }
  records.eachReference(box, function(target, owner, key)
    if isGone(target) then
      owner[key] = values.null
    end
  end)
  return box[1]
end

return records
