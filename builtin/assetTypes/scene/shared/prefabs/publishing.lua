-- Writes a prefab's file and refreshes its instances in every layer, all or nothing.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local document = require("@builtin::assetTypes.scene.shared.document")
local files = require("@builtin::assetTypes.scene.shared.prefabs.files")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local refresh = require("@builtin::assetTypes.scene.shared.prefabs.refresh")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local tables = require("@builtin::support.tables")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")
local worlds = require("@native::world")
local writing = require("@builtin::assetTypes.scene.shared.writing")

---@param path string
---@param export Export
---@return World file
local function fileOf(path, export)
  local draft, file = export.draft, worlds.new()
  draft.resources, draft.connections = tables.unlessEmpty(draft.resources), connections.sorted(draft.connections or {})
  local fault = file:adopt(draft)[1]
  if fault then
    misuse.fail("%s was not saved: %s: %s (%s)", path, fault.entity, fault.kind, fault.detail)
  end
  local used = {}
  for _, e in ipairs(file:findAll({ extra = "prefab" })) do
    used[#used + 1] = sources.referenceOf(e)
  end
  local cycle = files.cycleAmong(path, used)
  if cycle then
    misuse.fail("%s was not saved: %s", path, cycle)
  end
  registries.assign(file, registries.of(native.worldOf(export.root)))
  local builder <close> = writing.verbatim(file)
  native.put(file:root(), versions.inUse(file, draft, builder), "extra", "componentVersions")
  return file
end

---@param layers LayerState[]
---@param change fun()
---@param first integer?
local function atomicallyIn(layers, change, first)
  first = first or 1
  if layers[first] then
    layerStates.atomically(layers[first].world, function() atomicallyIn(layers, change, first + 1) end)
  else
    change()
  end
end

---@param path string
---@param root Entity
---@param options RefreshOptions
---@param warnings string[]
local function refreshEverywhere(path, root, options, warnings)
  for _, layer in ipairs(layerStates.all()) do
    local roots = refresh.dependents(layer.world, { [path] = true })
    if layer.world == native.worldOf(root) and not tables.setOf(roots)[root] then
      table.insert(roots, root)
    end
    for _, problem in ipairs(roots[1] and refresh.instances(layer.world, roots, options) or {}) do
      table.insert(warnings, document.describe(problem))
    end
  end
end

---@param path string
---@param label string What messages start with.
---@param options WriteOptions
---@param prepare fun(): Export Fills the draft, and hands the entities over to the instance.
return function(path, label, options, prepare)
  layerStates.refuseDuringPlay(layerStates.active, "write a prefab")
  local export
  atomicallyIn(layerStates.all(), function()
    export = prepare()
    local file <close> = fileOf(path, export)
    refreshEverywhere(path, export.root, { label = label, pending = { [path] = writing.text(file) } }, export.warnings)
    local builder <close> = writing.verbatim(file)
    writing.write(path, builder, writing.header(file), options)
  end)
  notices.warn(export.warnings)
end
