-- Expands prefab instances in a world whose components are in their saved form.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local grafting = require("@builtin::assetTypes.scene.shared.prefabs.grafting")
local migration = require("@builtin::assetTypes.scene.shared.prefabs.migration")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local template = require("@builtin::assetTypes.scene.shared.prefabs.template")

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

expansion.migrate = migration.upgradeDocument

---The expanded prefab; nil if it cannot be expanded.
---@param source PrefabSource
---@param scene Document The first to use it, which gets its problems.
---@return World?
local function templateOf(source, scene)
  local prefab = source.document
  if source.expanded then
    return source.template
  end
  source.expanded = true
  expansion.contextOf(prefab, expansion.contextOf(scene))
  registries.assign(prefab.world, registries.of(scene.world))
  if native.has(prefab.world:root(), "extra", "conflicts") then
    require("@builtin::assetTypes.scene.shared.merging.conflicts").report(prefab)
  end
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

---@class PrefabUse A file that some entities name as their prefab.
---@field place AssetPlace
---@field source PrefabSource?

---Notes, on the scene, a file that it uses as a prefab, and those that have a say in that.
---@param world World
---@param use PrefabUse
function expansion.noteUse(world, use)
  if use.source then
    native.put(world:root(), use.source.files, "notes", "prefabs", use.source.document.path)
  elseif use.place.named and not use.place.path then
    native.put(world:root(), true, "notes", "missingPrefabs", use.place.named)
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
        table.insert(uses, { place = place, source = source })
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
    expansion.noteUse(scene.world, use)
  end
  for index, e in ipairs(entities) do
    local source = found[e]
    if source ~= nil then
      grafting.graft(scene, e, source and source.template or nil)
    end
    if index % PROGRESS_STEP == 0 or index > PROGRESS_STEP and index == #entities then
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
  return e ~= nil and native.has(e, "extra", "prefab") and not native.has(e, "notes", "prefab")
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
    elseif e ~= root and not ownership.isOwned(e) and not isUnexpanded(ownership.ownerOf(scene.world, id)) then
      scene:reportOn("warning", "orphan", e, { "parent" }, PARENTLESS:format(id))
    end
  end
end

return expansion
