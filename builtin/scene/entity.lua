-- `entity`, and the methods of its handles.

local children = require("@native::children")
local component = require("@builtin::scene.component")
local layerStates = require("@builtin::scene.layerStates")
local making = require("@builtin::scene.making")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local reading = require("@builtin::assetTypes.scene.shared.definitions.reading")
local tables = require("@builtin::support.tables")

require("@builtin::math.quat") -- gives a transform's vectors their methods

local flags, OWNED, SPAWNED, TEMPORARY = native.flags, native.OWNED, native.SPAWNED, native.TEMPORARY

local entity = { exists = native.exists }

---@param name string?
---@param options SpawnOptions?
---@return Entity
function entity.spawn(name, options)
  if options == nil and type(name) == "table" then
    name, options = nil, name
  end
  local e, hasContent = layerStates.active.world:spawn(name, options)
  if hasContent then
    making.finishOrDestroy(e, making.addContent, e, options, component.add)
  end
  return e
end

---@param world World
---@param path string
---@param root Entity?
---@return Entity?
local function find(world, path, root)
  return world:find(path, root) or path:find("^%%") and ownership.findUnique(world, path:sub(2), root) or nil
end

---@param nameOrPath string
---@return Entity?
function entity.find(nameOrPath) return find(layerStates.active.world, nameOrPath) end

---@param id string
---@return Entity?
function entity.byId(id) return layerStates.active.world:byId(id) end

local FILTER = { name = "string", component = "string", attribute = "string", tag = "string", layer = "any" }

---@param filter EntityFilter?
---@return Entity[]
function entity.findAll(filter)
  filter = misuse.options(filter, FILTER, "entity.findAll")
  local world = layerStates.chosen(filter.layer).world
  if not filter.tag then
    return world:findAll(filter)
  end
  local tagged = {}
  for _, e in ipairs(world:findAll(tables.merged({ component = "Tags" }, filter))) do
    tagged[#tagged + 1] = tables.setOf(reading.tags(e))[filter.tag] and e or nil
  end
  return tagged
end

---@param e Entity
---@param action string
local function refuseIfSpawned(e, action)
  if flags(e) & SPAWNED ~= 0 then
    misuse.fail("%s is made by its spawner and cannot be %s; set the layer's %s_config", e, action, e.id:sub(2))
  end
end

---@param e Entity
function entity.destroy(e)
  refuseIfSpawned(e, "destroyed")
  if flags(e) & OWNED ~= 0 then
    ownership.noteRemoval(e)
  end
  native.destroy(e)
end

---@param e Entity
---@return Entity
function entity.duplicate(e)
  refuseIfSpawned(e, "duplicated")
  local copy = require("@builtin::assetTypes.scene.shared.prefabs.duplication")(e)
  local definitions, world = require("@builtin::assetTypes.scene.shared.definitions"), native.worldOf(e)
  making.finishOrDestroy(copy, definitions.attachAll, world, world:findAll({ root = copy }))
  return copy
end

local members, setters = native.members, native.setters

members.children, members.lookAt = native.children, native.lookAt

---@param e Entity
---@param path string
---@return Entity?
function members.find(e, path) return find(native.worldOf(e), path, e) end

---The child that `e` goes before, to have that place among the children of `parent`.
---@param e Entity
---@param parent Entity
---@param index number
---@return Entity?
local function childAt(e, parent, index)
  local exists, child = children.at(parent, index, e)
  if not exists then
    misuse.fail("%s: index must be a whole number from 1 to the number of siblings plus one, not %s", e, index)
  end
  return child
end

---@param e Entity
---@param parent Entity?
---@param options { index: integer?, keepWorld: boolean? }?
function members.setParent(e, parent, options)
  options = misuse.options(options, { index = "number", keepWorld = "boolean" }, "setParent")
  if flags(e) & SPAWNED ~= 0 and parent then
    refuseIfSpawned(e, "given a parent")
  end
  local before = options.index and childAt(e, parent or native.worldOf(e):root(), options.index)
  ownership.checkMove(e, before)
  native.move(e, parent, before, options.keepWorld)
end

function setters.parent(e, parent)
  if e.parent ~= parent or native.has(e, "parent") then
    members.setParent(e, parent)
  end
end

function setters.temporary(e, temporary)
  misuse.expect(temporary, "boolean", ("%s: temporary"):format(e))
  if temporary then
    refuseIfSpawned(e, "made temporary")
    ownership.refuseIfOwned(e, "made temporary")
  end
  native.setFlags(e, temporary and TEMPORARY or 0, TEMPORARY)
end

members.unique, setters.unique = { get = ownership.isUnique }, ownership.setUnique

return misuse.strict("entity", entity)
