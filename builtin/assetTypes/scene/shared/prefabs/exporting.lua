-- Turns a scene's entities and overrides into what a prefab's file holds.
--
-- A reference that leads outside the prefab becomes null there, and stays as an override of the
-- instance. The resources that the values use are copied into the prefab.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local native = require("@native::entity")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local references = require("@builtin::assetTypes.scene.shared.references")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local resources = require("@builtin::assetTypes.scene.shared.resources")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local ROOT_KEY = ownership.ROOT_KEY

local exporting = {}

---@class Export
---@field root Entity What is, or is to become, the instance.
---@field draft table The prefab's document, as plain values.
---@field remaining table<string, table> The overrides that the instance is to have.
---@field warnings string[]
---@field package world World
---@field package ids table<string, string> The prefab's id for each of the scene's that goes into it.
---@field package joinsMembers boolean Whether "rootId/key" is the prefab's own "key".
---@field package cleaner Cleaner
---@field package bringResource fun(name: string): string?
local Export = {}
Export.__index = Export

---@param root Entity
---@param draft table
---@param rootId string? The id of the root of a prefab that is there already.
---@return Export
function exporting.new(root, draft, rootId)
  local world = native.worldOf(root)
  local self = setmetatable({ root = root, draft = draft, remaining = {}, warnings = {}, world = world }, Export)
  self.ids, self.joinsMembers = { [root.id] = rootId or root.id }, rootId ~= nil
  draft.resources = draft.resources or {}
  self.cleaner = edits.cleaner(world)
  self.bringResource = resources.copier(
    draft.resources,
    function(name) return self:resourceToCopy(name) end,
    function(reference) return self:translatedReference(reference) end
  )
  return self
end

---@param id string In the scene.
---@return string? id In the prefab; nil if it is outside.
function Export:idFor(id)
  local first, rest = id:match("^([^/]*)(.*)$")
  if first == self.root.id and rest ~= "" and self.joinsMembers then
    return rest:sub(2)
  end
  return self.ids[first] and self.ids[first] .. rest
end

---Every scene has its own player and camera, so a reference to those can stay.
---@package
---@param id string
---@return boolean
function Export:isOutside(id) return not id:find("^@") and not self:idFor(id) end

---@package
---@param value any
---@return any value With null for each reference that the scene could follow and the prefab cannot.
function Export:confined(value)
  return references.map(value, function(reference)
    local id = reference["$entity"]
    local leadsOut = id and self:isOutside(id) and (self.world:byId(id) or references.isKept(self.world, id))
    return leadsOut and values.null or nil
  end)
end

---@package
---@param name string
---@return any value
---@return string? ownName
function Export:resourceToCopy(name)
  local holder, _, _, ownName = resources.place(self.world, name)
  if not holder then
    return nil
  end
  local value = self.cleaner.builder:clean(resources.stored(self.world, name))
  if not recordDiff.equal(self:confined(value), value) then
    local form = 'the resource "%s" refers to an entity outside the prefab; the copy in the prefab has null there'
    table.insert(self.warnings, form:format(name))
  end
  return value, ownName
end

---@package
---@param reference table
---@return any
function Export:translatedReference(reference)
  local id, name = reference["$entity"], reference["$resource"]
  if id then
    return self:isOutside(id) and values.null or { ["$entity"] = self:idFor(id) or id }
  elseif name then
    local holder = resources.place(self.world, name)
    local inside = holder and holder ~= self.world:root() and self:idFor(name)
    return { ["$resource"] = inside or self.bringResource(name) or name }
  end
  return nil
end

---An override, or a record's content, for the prefab. What leads outside remains with the instance.
---@param key string Of the entity, in the instance.
---@param content table
---@param e Entity? Whose it is.
---@return table
function Export:translated(key, content, e)
  for name in pairs(e and recordDiff.isObject(content.components) and content.components or {}) do
    registries.definitionFor(e --[[@as Entity]], name, true) -- raises for a value whose version is beyond it
  end
  local outside = recordDiff.diff(self:confined(content), content)
  if outside then
    self.remaining[key] = recordDiff.apply(self.remaining[key], outside)
  end
  return references.map(content, function(reference) return self:translatedReference(reference) end)
end

---The entities from `top` down that have records of their own.
---@param top Entity
---@param admits (fun(e: Entity): boolean)? Leaves out, with all below them, those that it refuses.
---@return Entity[]
function exporting.authoredBelow(top, admits)
  local found, left = {}, {}
  for _, e in ipairs(native.worldOf(top):findAll({ root = top })) do
    local isOwn = not ownership.isOwned(e)
    left[e] = e ~= top and (left[e.parent] or e.temporary or isOwn and admits and not admits(e))
    found[#found + 1] = isOwn and not left[e] and e or nil
  end
  return found
end

---@package
---@param e Entity
---@return table
function Export:recordOf(e)
  local record, id = edits.authored(self.cleaner, e), self.ids[e.id]
  local key = e == self.root and ROOT_KEY or id
  local content = { components = record.components, attributes = record.attributes }
  record.id, record.parent = id, e ~= self.root and self:idFor(record.parent) or nil
  if native.flags(e) & native.INSTANCE == 0 then
    return tables.merged(record, self:translated(key, content, e))
  end
  local all = edits.current(e)
  for _, inner in ipairs(tables.sortedKeys(all)) do
    local target = self.world:byId(ownership.idOf(e, inner))
    all[inner] = self:translated(inner == ROOT_KEY and key or id .. "/" .. inner, all[inner], target)
  end
  record.components, record.attributes, record.overrides = nil, nil, tables.unlessEmpty(all)
  return record
end

---Adds the records of entities to the prefab. Each keeps its id, unless the prefab has that.
---@param entities Entity[] Parents first.
function Export:addEntities(entities)
  local taken = {}
  for _, record in ipairs(self.draft.entities) do
    taken[record.id] = true
  end
  for _, e in ipairs(entities) do
    local id = e.id
    while taken[id] do
      id = self.world:mintId(e.parent, e.name)
    end
    self.ids[e.id], taken[id] = id, true
  end
  for _, e in ipairs(entities) do
    table.insert(self.draft.entities, self:recordOf(e))
  end
end

---Moves the scene's connections that have both ends inside into the prefab.
function Export:takeConnections()
  local listed = self.draft.connections or {}
  for _, e in ipairs(self.world:findAll({ root = self.root, note = "connections" })) do
    local from, staying = self:idFor(e.id), {}
    for _, connection in ipairs(connections.of(e, "connections")) do
      local to = from and self:idFor(connection.to["$entity"])
      if to then
        table.insert(listed, tables.merged(connection, { from = { ["$entity"] = from }, to = { ["$entity"] = to } }))
      else
        table.insert(staying, connection)
      end
    end
    native.put(e, tables.unlessEmpty(staying), "notes", "connections")
  end
  self.draft.connections = listed
end

---Gives the exported entities the ids that they have in the instance, and that its overrides.
---@param ids table<string, string>? Further ids that change.
function Export:handOver(ids)
  local root = self.root
  ids = tables.merged(ids)
  for id, inPrefab in pairs(self.ids) do
    ids[id] = id ~= root.id and root.id .. "/" .. inPrefab or nil
  end
  native.put(root, tables.unlessEmpty(self.remaining), "extra", "overrides")
  if next(ids) then
    references.keepRenamed(self.world, ids)
    self.world:rename(ids)
  end
  for _, e in ipairs(ownership.members(root)) do
    if e ~= root then
      native.setFlags(e, native.OWNED, native.INSTANCE)
    end
  end
  edits.record(root, overrides.recorded(root))
end

return exporting
