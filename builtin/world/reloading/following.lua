-- Makes a live world follow the changes between two unexpanded ones: what it would save now, and
-- what it is to save afterwards. Only the records that differ cost anything.

local arrangements = require("@builtin::world.reloading.arrangement")
local cameraSpawner = require("@builtin::assetTypes.scene.shared.camera_spawner")
local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local compare = require("@native::compare")
local document = require("@builtin::assetTypes.scene.shared.document")
local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local expansion = require("@builtin::assetTypes.scene.shared.prefabs.expansion")
local grafting = require("@builtin::assetTypes.scene.shared.prefabs.grafting")
local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local instances = require("@builtin::world.reloading.instances")
local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local playerSpawner = require("@builtin::assetTypes.scene.shared.player_spawner")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local references = require("@builtin::assetTypes.scene.shared.references")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local replays = require("@builtin::world.reloading.replay")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")
local wiring = require("@builtin::assetTypes.scene.shared.merging.wiring")

---@param model Entity?
---@return boolean
local function isInstance(model) return model ~= nil and sources.referenceOf(model) ~= nil end

---Makes the player's and the camera's blocks entities, so that they are followed like any other.
---@param unexpanded World
local function spawnBlocks(unexpanded)
  for _, spawner in ipairs({ playerSpawner, cameraSpawner }) do
    local e = spawner.spawn(unexpanded)
    if e and isInstance(e) then
      grafting.graft(document.around(unexpanded, spawner.id), e, nil) -- its content becomes an override
    end
  end
end

---Takes all that its prefab gave from an entity that is no instance any more.
---@param e Entity
---@param arrangement Arrangement
local function dissolve(e, arrangement)
  for _, child in ipairs(native.children(e)) do
    if ownership.isOwned(child) then
      arrangement:discard(child)
    end
  end
  native.put(e, nil, "components")
  native.put(e, nil, "attributes")
  native.put(e, { connections = native.get(e, "notes", "connections") }, "notes")
  native.setFlags(e, 0, native.INSTANCE | native.EDITED)
end

---@param replay Replay
---@param arrangement Arrangement
---@return Entity[] roots The instances that are to be refreshed.
local function followOutlines(replay, arrangement)
  local roots = {}
  replay:each(function(e, old, new)
    local hasNewKeys = replays.changedKeys(old, new, "extra")[1]
    if isInstance(old) and not isInstance(new) then
      dissolve(e, arrangement)
      native.put(e, native.getFrozen(assert(old), "extra"), "extra")
    elseif isInstance(old) and hasNewKeys then
      edits.settle(e)
    end
    replays.outline(e, old, new)
    if isInstance(new) and hasNewKeys then
      native.setFlags(e, native.INSTANCE)
      table.insert(roots, e)
    end
  end)
  return roots
end

---@param world World
---@param name string
---@return integer? version At which the world holds the type, if no definition reaches that.
local function foreignVersion(world, name, held)
  local definition = registries.of(world).definitions[name]
  return held[name] and held[name] > (definition and definition.version or 1) and held[name] or nil
end

---@param replay Replay
---@param e Entity
---@param name string
---@param old any In its saved form, as is `new`.
---@param new any
local function followComponent(replay, e, name, old, new)
  local isNew, definition, carried = not native.has(e, "components", name), registries.definitionFor(e, name), nil
  if definition and definition.converts and new ~= nil then
    new, carried = hooks.guarded(e, definition, conversion.toLive, definition, new, replay.world)
    -- The old value may refer to what is gone by now. If a hook minds that, all fields count as new.
    local converted, live = pcall(conversion.toLive, definition, old, replay.world)
    old, new = values.copy(converted and live or nil), values.copy(new)
  end
  conversion.store(e, name, replay:component(e, name, old, new), carried)
  if isNew and definition and definition.afterAttach then
    hooks.attach(e, definition)
  end
end

---@param replay Replay
local function followContent(replay)
  local world, before, after = replay.world, versions.recorded(replay.before), versions.recorded(replay.after)
  ---A type that has passed out of its definition's reach, or into it, changes its form everywhere.
  local recast = {}
  for name in pairs(tables.merged(before, after)) do
    recast[name] = foreignVersion(world, name, before) ~= foreignVersion(world, name, after) or nil
  end
  local function followOne(e, old, new, name)
    local value = native.get(new, "components", name)
    versions.markForeign(e, name, value ~= nil and foreignVersion(world, name, after) or nil)
    followComponent(replay, e, name, old and native.get(old, "components", name), value)
  end

  replay:each(function(e, old, new)
    if not isInstance(new) then
      old = not isInstance(old) and old or nil
      replays.attributes(e, old, new)
      for _, name in ipairs(replays.changedKeys(old, new, "components")) do
        followOne(e, old, new, name)
      end
    end
  end)
  for _, name in ipairs(tables.sortedKeys(recast)) do
    for _, new in ipairs(replay.after:findAll({ component = name })) do
      local e = assert(world:byId(new.id))
      if not isInstance(new) then
        native.put(e, nil, "components", name)
        followOne(e, nil, new, name)
      end
    end
  end
end

---@param list Connection[]?
---@return Connection[]? list As an entity keeps it.
local function withoutSource(list)
  for _, connection in ipairs(list or {}) do
    connection.from = nil
  end
  return list
end

---@param replay Replay
local function followConnections(replay)
  local old, new, homeless = wiring.read(replay.before), wiring.read(replay.after), {}
  for from in pairs(tables.merged(old, new)) do
    local source = replay.world:byId(from)
    if not source then
      homeless[from] = new[from]
    elseif not (recordDiff.equal(old[from], new[from]) and native.has(source, "notes", "connections")) then
      replays.connections(source, withoutSource(old[from]), withoutSource(new[from]))
    end
  end
  wiring.write(replay.world, homeless)
end

---If it raises, restore the world.
---@param world World
---@param incoming Incoming Its unexpanded worlds are used up.
---@return Refreshed
return function(world, incoming)
  local before, after, file = incoming.ours, incoming.merged, incoming.file
  spawnBlocks(before)
  spawnBlocks(after)
  local replay = replays.new(before, after, world, compare.worlds(before, after))
  local arrangement = arrangements.begin(after, world, replay.lists)
  replay:settings("connections")
  local refreshed = instances.refresh(world, file.path, followOutlines(replay, arrangement))
  arrangement:finish()
  expansion.attachWaiting(document.around(world, file.path))
  followContent(replay)
  followConnections(replay)
  references.keepUnresolved(world, native.keys(file.world:root(), "notes", "unresolved"))
  native.put(world:root(), file.path, "notes", "source") -- no script can claim all of it now
  return refreshed
end
