-- Expands prefab instances in a world whose components are in their saved form.
--
-- A template is a prefab with its own instances expanded. Each of its entities notes its record as
-- "base", and as "sources" the files that had a say in it; instances share both.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local migration = require("@builtin::assetTypes.scene.shared.prefabs.migration")
local native = require("@native::entity")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local tables = require("@builtin::support.tables")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")

local ROOT_KEY = ownership.ROOT_KEY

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

---@param prefab Document
local function noteBases(prefab)
  for _, e in ipairs(prefab.world:findAll()) do
    local nested = native.flags(e) & (native.OWNED | native.INSTANCE) ~= 0
    local root, key = ownership.instanceOf(e)
    local override = nested and native.get(root, "extra", "overrides", key) or nil
    local notes = native.get(e, "notes") or {}
    notes.sources = notes.sources or {}
    notes.sources[#notes.sources + 1] = (override or not nested) and { file = prefab.path, override = override } or nil
    notes.inherited = tables.unlessEmpty(tables.appended(notes.inherited or {}, table.unpack(notes.connections or {})))
    notes.base, notes.connections = native.record(e), nil
    notes.base = {
      name = e.name,
      transform = notes.base.transform,
      components = notes.base.components,
      attributes = notes.base.attributes,
    }
    native.put(e, notes, "notes")
  end
end

---@param source PrefabSource
---@param scene Document The first to use it, which gets its problems.
---@return World?
local function templateOf(source, scene)
  local prefab = source.document
  if not source.original then
    source.original = prefab.world:snapshot()
    expansion.contextOf(prefab, expansion.contextOf(scene))
    registries.assign(prefab.world, registries.of(scene.world))
    expansion.migrate(prefab)
    expansion.expand(prefab, prefab.world:findAll({ extra = "prefab" }))
    expansion.attachWaiting(prefab)
    connections.distribute(prefab)
    noteBases(prefab)
    source.template = not prefab:isBroken() and prefab.world or nil
    local problems = prefab:locatedProblems()
    table.move(problems, 1, #problems, #scene.problems + 1, scene.problems)
  end
  return source.template
end

---Values that no definition could migrate keep their version, in the scene too.
---@param scene Document
---@param e Entity
---@param template World
local function adoptVersions(scene, e, template)
  local world, ours, used = scene.world, versions.recorded(scene.world), nil
  local definitions = registries.of(world).definitions
  for name, version in pairs(versions.recorded(template)) do
    if version ~= ours[name] and version > (definitions[name] and definitions[name].version or 1) then
      used = used or world:componentTypes()
      if used[name] then
        local form =
          "its prefab holds %s at version %d, and this scene at version %d; no definition here can reconcile them"
        scene:reportOn("warning", "definition", e, { "prefab" }, form:format(name, version, ours[name] or 1))
      else
        versions.record(world, name, version)
      end
    end
  end
end

---@param scene Document
---@param root Entity
---@param all any
---@param expanded boolean
local function applyOverrides(scene, root, all, expanded)
  if not recordDiff.isObject(all) then
    return scene:reportOn("fatal", "override", root, { "overrides" }, '"overrides" must be an object')
  end
  local world, removals = scene.world, {}
  for _, key in ipairs(tables.sortedKeys(all)) do
    local override, isRoot = all[key], key == ROOT_KEY
    local target = isRoot and root or world:byId(root.id .. "/" .. key)
    if not recordDiff.isObject(override) then
      scene:reportOn("fatal", "override", root, { "overrides", key }, "an override must be an object")
    elseif not target then
      local message = ('its prefab has no entity "%s"; the override is kept in case it returns'):format(key)
      if expanded then
        scene:reportOn("warning", "orphan", root, { "overrides", key }, message)
      end
    elseif override.removed == true and not isRoot then
      removals[#removals + 1] = target
    else
      local applied, cause = pcall(overrides.apply, target, override, isRoot)
      native.setFlags(target, 0, native.EDITED)
      if not applied then
        scene:reportOn("fatal", "override", root, { "overrides", key }, (tostring(cause):gsub("^.-:%d+: ", "")))
      end
    end
  end
  for _, target in ipairs(removals) do
    if native.exists(target) then
      native.destroy(target)
    end
  end
end

---@param scene Document
---@param e Entity
---@param template World?
local function expandOne(scene, e, template)
  if native.has(e, "components") or native.has(e, "attributes") then
    local record = native.record(e)
    overrides.absorbContent(record)
    native.put(e, record.overrides, "extra", "overrides")
    native.put(e, nil, "components")
    native.put(e, nil, "attributes")
  end
  if template then
    native.graft(e, template)
  end
  native.setFlags(e, native.INSTANCE, native.EDITED)
  local all = native.get(e, "extra", "overrides")
  if all ~= nil then
    applyOverrides(scene, e, all, template ~= nil)
  end
end

---Gives each entity that names a prefab that prefab's content, with its overrides applied. If a
---prefab cannot be used at all, nothing is expanded and the scene has a fatal problem.
---@param scene Document
---@param entities Entity[]
function expansion.expand(scene, entities)
  local context, world = expansion.contextOf(scene), scene.world
  local found, total = {}, world:count()
  for index, e in ipairs(entities) do
    local reference = native.get(e, "extra", "prefab")
    found[index] = reference ~= nil and (sources.find(context, scene, e, reference) or true)
    total = total + (type(found[index]) == "table" and found[index].count - 1 or 0)
    if total > sources.MOST_ENTITIES then
      return scene:reportOn(
        "fatal",
        "limit",
        e,
        { "prefab" },
        "with prefabs expanded, there would be more than 10 million entities"
      )
    end
  end
  local seen = {}
  for index, e in ipairs(scene:isBroken() and {} or entities) do
    local source = found[index]
    local template = type(source) == "table" and templateOf(source, scene) or nil
    if template and not seen[template] then
      seen[template] = true
      adoptVersions(scene, e, template)
      native.put(world:root(), true, "notes", "prefabs", source.document.path)
    end
    if source then
      expandOne(scene, e, template)
    end
  end
end

---Puts entities under the parents that have come to exist: the player, the camera, or a prefab's child.
---@param scene Document
function expansion.attachWaiting(scene)
  for _, e in ipairs(scene.world:findAll({ awaitingParent = true })) do
    local id = native.get(e, "parent")
    local parent = scene.world:byId(id)
    if parent then
      native.move(e, parent)
    elseif not ownership.isOwned(e) then
      local message = ('its parent "%s" does not exist; it is kept, and goes back there if that returns'):format(id)
      scene:reportOn("warning", "orphan", e, { "parent" }, message)
    end
  end
end

return expansion
