-- Expands prefab instances in a world whose components are in their saved form.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local grafting = require("@builtin::assetTypes.scene.shared.prefabs.grafting")
local migration = require("@builtin::assetTypes.scene.shared.prefabs.migration")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local template = require("@builtin::assetTypes.scene.shared.prefabs.template")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")

local ROOT_KEY = ownership.ROOT_KEY
local PROGRESS_STEP = 8192

local expansion = {}

---@type table<Document, PrefabContext>
local contexts = setmetatable({}, { __mode = "k" })

---@param scene Document
---@param context PrefabContext? One to share, in place of a new one.
---@return PrefabContext
function expansion.contextOf(scene, context)
  contexts[scene] = context or contexts[scene] or sources.newContext(scene.path)
  return contexts[scene]
end

---@param source PrefabSource?
---@param key string
---@param name string
---@param version integer
---@return Bases
local function basesIn(source, key, name, version)
  local original = source and (source.original or source.document.world)
  local e = original and (key == ROOT_KEY and native.firstChild(original:root()) or original:byId(key))
  if not original or not e or native.has(e, "extra", "prefab") then
    return {}
  end
  local bases = migration.basesFrom(native.get(e, "components"), name)
  return (bases.absent or (versions.recorded(original)[name] or 1) == version) and bases or {}
end

---Brings a document that is not yet expanded up to the versions of its world's definitions.
---@param scene Document
function expansion.migrate(scene)
  local world, outdated = scene.world, versions.upgrade(scene)
  local function upgrade(record, subject)
    overrides.absorbContent(record)
    local source = record.overrides and sources.find(expansion.contextOf(scene), scene, nil, record.prefab)
    for definition, from in pairs(outdated) do
      migration.upgradeOverrides(
        record.overrides,
        definition,
        from,
        ("%s: %s"):format(scene.path, subject),
        function(key) return basesIn(source, key, definition.name, from) end
      )
    end
    return record
  end
  for _, e in ipairs(next(outdated) and world:findAll({ extra = "prefab" }) or {}) do
    native.put(e, upgrade(native.record(e), e).overrides, "extra", "overrides")
    native.put(e, nil, "components")
    native.put(e, nil, "attributes")
  end
  for _, role in ipairs(next(outdated) and { "player", "camera" } or {}) do
    if native.has(world:root(), "extra", role, "prefab") then
      native.put(world:root(), upgrade(native.get(world:root(), "extra", role), role), "extra", role)
    end
  end
end

---The expanded prefab; nil if it cannot be expanded.
---@param source PrefabSource
---@param scene Document The first to use it, which gets its problems.
---@return World?
local function templateOf(source, scene)
  local prefab = source.document
  if source.original then
    return source.template
  end
  source.original = prefab.world:snapshot()
  expansion.contextOf(prefab, expansion.contextOf(scene))
  registries.assign(prefab.world, registries.of(scene.world))
  expansion.migrate(prefab)
  expansion.expand(prefab, prefab.world:findAll({ extra = "prefab" }))
  if not prefab:isBroken() then
    expansion.attachWaiting(prefab)
    connections.distribute(prefab)
    template.annotate(source)
    source.template = prefab.world
  end
  local problems = prefab:locatedProblems()
  table.move(problems, 1, #problems, #scene.problems + 1, scene.problems)
  return source.template
end

local IRRECONCILABLE =
  "its prefab holds %s at version %d, and this scene at version %d; no definition here can reconcile them"

---Values that no definition could migrate keep their version, in the scene too.
---@param scene Document
---@param e Entity
---@param prefabWorld World
local function adoptVersions(scene, e, prefabWorld)
  local world, used = scene.world, nil
  local ours, definitions = versions.recorded(world), registries.of(world).definitions
  for name, version in pairs(versions.recorded(prefabWorld)) do
    if version ~= ours[name] and version > (definitions[name] and definitions[name].version or 1) then
      used = used or world:componentTypes()
      if used[name] then
        scene:reportOn("warning", "definition", e, { "prefab" }, IRRECONCILABLE:format(name, version, ours[name] or 1))
      else
        versions.record(world, name, version)
      end
    end
  end
end

---@class PrefabUse A file that some entities name as their prefab.
---@field first Entity
---@field place AssetPlace
---@field source PrefabSource?

---Readies a scene for instances of a prefab. Its notes list the files that it has used.
---@param scene Document
---@param e Entity The first instance.
---@param use PrefabUse
function expansion.admit(scene, e, use)
  local root, source = scene.world:root(), use.source
  if source and source.template then
    adoptVersions(scene, e, source.template)
    native.put(root, true, "notes", "prefabs", source.document.path)
  elseif use.place.named and not use.place.path then
    native.put(root, true, "notes", "missingPrefabs", use.place.named)
  end
end

local TOO_MANY = "with prefabs expanded, there would be more than 10 million entities"

---Finds each entity's prefab, and counts what they would all come to.
---@param scene Document
---@param entities Entity[]
---@return table<Entity, PrefabSource|false> found False for an instance with nothing to expand.
---@return PrefabUse[] uses
local function measure(scene, entities)
  local context, total = expansion.contextOf(scene), scene.world:count()
  local found, uses, seen = {}, {}, {}
  for _, e in ipairs(entities) do
    local reference = sources.referenceOf(e)
    if reference ~= nil then
      local source, place = sources.find(context, scene, e, reference)
      found[e], total = source or false, total + (source and source.count - 1 or 0)
      if place and not seen[place] then
        seen[place] = true
        table.insert(uses, { first = e, place = place, source = source })
      end
    end
    if total > sources.MOST_ENTITIES then
      scene:reportOn("fatal", "limit", e, { "prefab" }, TOO_MANY)
      break
    end
  end
  return found, uses
end

---Gives each entity that names a prefab that prefab's content, with its overrides applied. If a
---prefab cannot be used at all, nothing is expanded and the scene has a fatal problem.
---@param scene Document
---@param entities Entity[]
---@return PrefabUse[]
function expansion.expand(scene, entities)
  local found, uses = measure(scene, entities)
  if scene:isBroken() then
    return uses
  end
  for _, use in ipairs(uses) do
    if use.source and not templateOf(use.source, scene) then
      return uses
    end
    expansion.admit(scene, use.first, use)
  end
  for index, e in ipairs(entities) do
    local source = found[e]
    if source ~= nil then
      grafting.graft(scene, e, source and source.template or nil)
    end
    if index % PROGRESS_STEP == 0 then
      notices.tell("progress", "expanding prefabs", index / #entities)
    end
  end
  return uses
end

local PARENTLESS = 'its parent "%s" does not exist; it is kept, and goes back there if that returns'

---Whether it is an instance of a model, or of a missing prefab: one whose children are not known.
---@param e Entity?
---@return boolean
local function isUnexpanded(e)
  return e ~= nil and native.flags(e) & native.INSTANCE ~= 0 and not native.has(e, "notes", "prefab")
end

---Puts entities under the parents that have come to exist: the player, the camera, or a prefab's child.
---@param scene Document
---@param root Entity? Keeps to those below this one.
function expansion.attachWaiting(scene, root)
  for _, e in ipairs(scene.world:findAll({ root = root, awaitingParent = true })) do
    local id = native.get(e, "parent")
    local parent = scene.world:byId(id)
    if parent then
      native.move(e, parent)
    elseif e ~= root and not ownership.isOwned(e) and not isUnexpanded(e.parent) then
      scene:reportOn("warning", "orphan", e, { "parent" }, PARENTLESS:format(id))
    end
  end
end

return expansion
