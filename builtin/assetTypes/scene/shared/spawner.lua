-- Makes an entity from a declarative block of the scene. The block is what is saved; the entity
-- is runtime state.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local definitions = require("@builtin::assetTypes.scene.shared.definitions")
local document = require("@builtin::assetTypes.scene.shared.document")
local expansion = require("@builtin::assetTypes.scene.shared.prefabs.expansion")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local references = require("@builtin::assetTypes.scene.shared.references")
local structure = require("@builtin::assetTypes.scene.shared.structure")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local spawner = {}

local BLOCK_KEYS = tables.setOf({ "name", "prefab", "transform", "components", "attributes", "overrides" })
local TRANSFORM_KEYS = tables.setOf({ "position", "rotation", "scale" })

---@param value any
---@return any
local function unlessNull(value) return value ~= values.null and value or nil end

---Refuses keys that are new and unknown. Those that came from a file are carried.
---@param role string
---@param given table
---@param known table<string, true>
---@param previous any
local function checkKeys(role, given, known, previous)
  for key in pairs(given) do
    if not known[key] and (type(previous) ~= "table" or previous[key] == nil) then
      local hint = TRANSFORM_KEYS[key] and ("; write { transform = { %s = ... } }"):format(key)
        or misuse.hint(tostring(key), known)
      misuse.fail('%s_config: unknown key "%s"%s', role, key, hint)
    end
  end
end

---@param role string
---@param config table
---@param previous table?
---@return table block
local function checkedBlock(role, config, previous)
  misuse.expect(config, "table", role .. "_config")
  checkKeys(role, config, BLOCK_KEYS, previous)
  local block = values.copy(config)
  local problem = structure.blockProblems(block)[1]
  if problem then
    misuse.fail("%s_config: %s", role, problem.message)
  end
  checkKeys(role, unlessNull(block.transform) or {}, TRANSFORM_KEYS, previous and previous.transform)
  return block
end

---Destroys what the spawner made. What the author hung on it, connected to it or pointed at it
---waits for the next one.
---@param e Entity
local function despawn(e)
  local world, members, ids = native.worldOf(e), ownership.members(e), {}
  for index, member in ipairs(members) do
    ids[index] = member.id
    for _, child in ipairs(native.children(member)) do
      if not ownership.isOwned(child) then
        local parentId = native.get(child, "parent") or member.id
        native.move(child, nil)
        native.put(child, parentId, "parent")
      end
    end
  end
  connections.park(world, members)
  references.keepUnresolved(world, ids)
  native.destroy(e)
end

---@class Spawner
---@field id string
---@field spawn fun(world: World): Entity? Makes the entity, if the world has the block.
---@field config fun(world: World): table?
---@field configure fun(world: World, config: table?) Authors the block and respawns.

---@param role "player"|"camera"
---@param defaults { name: string, components: table? }
---@return Spawner
function spawner.new(role, defaults)
  local self = { id = "@" .. role }

  function self.spawn(world)
    local block = native.get(world:root(), "extra", role)
    if not block then
      return nil
    end
    local transform = unlessNull(block.transform) or {}
    local options = { position = transform.position, rotation = transform.rotation, scale = transform.scale }
    local e = world:spawn(unlessNull(block.name) or defaults.name, options, self.id)
    local isInstance = unlessNull(block.prefab) ~= nil
    native.setFlags(e, native.SPAWNED)
    native.put(
      e,
      tables.merged(not isInstance and defaults.components or nil, unlessNull(block.components)),
      "components"
    )
    native.put(e, unlessNull(block.attributes), "attributes")
    native.put(e, isInstance and { prefab = block.prefab, overrides = block.overrides } or nil, "extra")
    return e
  end

  function self.config(world) return native.getLive(world:root(), "extra", role) end

  function self.configure(world, config)
    local block = config ~= nil and checkedBlock(role, config, native.get(world:root(), "extra", role)) or nil
    layerStates.atomically(world, function()
      local old = world:byId(self.id)
      if old then
        despawn(old)
      end
      native.put(world:root(), block, "extra", role)
      local e = self.spawn(world)
      if e then
        local problems = document.around(world, role .. "_config")
        expansion.expand(problems, { e })
        expansion.attachWaiting(problems)
        connections.distribute(document.around(world, role)) -- what it finds wrong is not new
        definitions.bringToLife(problems, e)
        definitions.refuseErrors(problems)
        definitions.attach(world, e)
      end
    end)
  end

  return self
end

return spawner
