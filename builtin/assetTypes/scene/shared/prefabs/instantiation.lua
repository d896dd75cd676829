-- Makes instances in a live world. A prefab is expanded once, and again when one of its files or a
-- definition has changed. What a call costs does not depend on the size of the world.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local component = require("@builtin::scene.component")
local definitions = require("@builtin::assetTypes.scene.shared.definitions")
local document = require("@builtin::assetTypes.scene.shared.document")
local expansion = require("@builtin::assetTypes.scene.shared.prefabs.expansion")
local files = require("@builtin::assetTypes.scene.shared.prefabs.files")
local grafting = require("@builtin::assetTypes.scene.shared.prefabs.grafting")
local layerStates = require("@builtin::scene.layerStates")
local making = require("@builtin::scene.making")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local rehearse = require("@builtin::assetTypes.scene.shared.prefabs.rehearsal")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local storage = require("@builtin::vfs.storage")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local CALLER = "prefab.instantiate"

---@class ReadyPrefab
---@field use PrefabUse
---@field files table<string, string|false>
---@field revision integer Of the registries.
---@field reference Frozen For an instance's record.
---@field name string? Of the prefab's root.
---@field transform table<string, Frozen> Of the prefab's root.
---@field needsLua boolean
---@field warnings string[]? Until they are passed on.

---@type table<Registry, table<string, ReadyPrefab>>
local cache = setmetatable({}, { __mode = "k" })

---@param path string
---@param place AssetPlace
---@return any never
local function failMissing(path, place)
  local folder, name = path:match("^(.*/)([^/]*)$")
  local hint = folder and not place.rivals and misuse.hint(name, tables.setOf(storage.list(folder) or {})) or ""
  return misuse.fail("%s: the prefab %s %s%s", CALLER, path, assetFiles.absence(place), hint)
end

---@param scene Document
---@return string[]
local function warningsOf(scene)
  local warnings = {}
  for index, problem in ipairs(scene.problems) do
    warnings[index] = document.describe(problem)
  end
  return warnings
end

---@param world World
---@param path string
---@param uid string?
---@return ReadyPrefab
local function prepare(world, path, uid)
  local probe = { id = "instance", name = path, prefab = { ["$asset"] = path, uid = uid } }
  local rehearsal = rehearse(world, { probe }, sources.newContext(CALLER))
  local scene <close>, use = rehearsal.scene, rehearsal.uses[1]
  local file = use.place.path
  if not file then
    return failMissing(path, use.place)
  end
  local ready = { use = use, files = {}, revision = registries.revision, transform = {} }
  ready.reference = values.freeze({ ["$asset"] = file, uid = assetFiles.uidOf(file) })
  ready.needsLua, ready.warnings = rehearsal.needsLua, warningsOf(scene)
  sources.addFiles(ready.files, use.source, use.place)
  local root = use.source and native.firstChild(use.source.template:root())
  if root then
    ready.name = root.name
    for _, part in ipairs({ "position", "rotation", "scale" }) do
      ready.transform[part] = native.getFrozen(root, part)
    end
  end
  return ready
end

---@param ready ReadyPrefab?
---@return boolean
local function isCurrent(ready)
  if not ready or not ready.use.source or ready.revision ~= registries.revision then
    return false
  end
  for path, digest in pairs(ready.files) do
    if (storage.digest(path) or false) ~= digest then
      return false
    end
  end
  return true
end

---@param world World
---@param name string|AssetReference
---@return ReadyPrefab
local function readyPrefab(world, name)
  local path, uid = sources.named(type(name) == "table" and name or nil)
  path = path or paths.prefab(name --[[@as string]])
  local registry, key = registries.of(world), uid and path .. "\0" .. uid or path
  cache[registry] = cache[registry] or {}
  if not isCurrent(cache[registry][key]) then
    cache[registry][key] = prepare(world, path, uid)
  end
  return cache[registry][key]
end

---While a prefab's file is open for editing, nothing that contains it may go in.
---@param e Entity
---@param ready ReadyPrefab
local function refuseCycle(e, ready)
  local world = native.worldOf(e)
  local open = native.get(world:root(), "notes", "source")
  local layer = open and ready.files[open] and layerStates.holding(world)
  if layer and layer.path == open and not layer.authored and not files.isTemporary(e) then
    local cycle = files.cycleAmong(open, { native.get(e, "extra", "prefab") })
    if cycle then
      misuse.fail("%s: this layer is editing %s, and %s; load a scene or clear the layer first", CALLER, open, cycle)
    end
  end
end

---@type ComponentWriter
local function overrideComponent(e, type, value)
  local write = component.has(e, type) and component.set or component.add
  write(e, type, value)
end

---@param e Entity
---@param ready ReadyPrefab
---@param options InstanceOptions?
local function fill(e, ready, options)
  local scene = document.around(native.worldOf(e), CALLER)
  native.put(e, ready.reference, "extra", "prefab")
  refuseCycle(e, ready)
  expansion.noteUse(scene.world, ready.use)
  grafting.graft(scene, e, ready.use.source and ready.use.source.template)
  if scene:isBroken() then
    misuse.fail(document.describe(scene.problems[#scene.problems]))
  elseif ready.needsLua then
    definitions.bringToLife(scene, e)
    definitions.attach(scene.world, e)
  end
  if options then
    making.addContent(e, options, overrideComponent)
  end
  if ready.warnings then
    notices.warn(tables.appended(ready.warnings, table.unpack(warningsOf(scene))))
    ready.warnings = nil
  end
end

---@param name string|AssetReference
---@param options InstanceOptions?
---@return Entity
return function(name, options)
  if options ~= nil then
    misuse.expect(options, "table", CALLER .. ": the options")
  end
  local parent = options and options.parent
  local world = native.exists(parent) and native.worldOf(parent) or layerStates.active.world
  local ready = readyPrefab(world, name)
  local spawnOptions = tables.merged(ready.transform, options)
  spawnOptions.name = nil
  local e, hasContent = world:spawn(options and options.name or ready.name, spawnOptions)
  making.finishOrDestroy(e, fill, e, ready, hasContent and options or nil)
  return e
end
