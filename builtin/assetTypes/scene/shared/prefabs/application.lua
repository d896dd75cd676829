-- Moves an instance's overrides into its prefab.

local document = require("@builtin::assetTypes.scene.shared.document")
local drafts = require("@builtin::assetTypes.scene.shared.prefabs.drafts")
local expansion = require("@builtin::assetTypes.scene.shared.prefabs.expansion")
local exporting = require("@builtin::assetTypes.scene.shared.prefabs.exporting")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local publish = require("@builtin::assetTypes.scene.shared.prefabs.publishing")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local rehearse = require("@builtin::assetTypes.scene.shared.prefabs.rehearsal")
local selections = require("@builtin::assetTypes.scene.shared.prefabs.selections")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local tables = require("@builtin::support.tables")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")
local worlds = require("@native::world")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local CALLER = "prefab.apply"

---A level script goes on vouching for a file that holds nothing but its own work.
---@param prefab Document
---@return table?
local function generatorOf(prefab)
  local header = writing.header(prefab.world)
  local claim = header.generator
  if not worlds.script() or type(claim) ~= "table" or claim.script ~= worlds.script() then
    return claim -- the writer drops it once its hash no longer holds
  end
  local builder <close> = writing.verbatim(prefab.world)
  return claim.hash == writing.bodyDigest(builder, header) and { script = claim.script } or claim
end

---The prefab's document as plain values, at the component versions of `world`.
---@param prefab Document
---@param world World
---@return table
local function draftOf(prefab, world)
  local generator = generatorOf(prefab)
  registries.assign(prefab.world, registries.of(world))
  expansion.migrate(prefab)
  local draft, used = writing.header(prefab.world), prefab.world:componentTypes()
  draft.generator, draft.entities, draft.componentVersions = generator, {}, versions.recorded(prefab.world)
  for name, version in pairs(versions.recorded(world)) do
    draft.componentVersions[name] = draft.componentVersions[name] or not used[name] and version or nil
  end
  for index, e in ipairs(prefab.world:findAll()) do
    draft.entities[index] = native.record(e)
  end
  return draft
end

---@param root Entity
---@param source PrefabSource
local function refuseIfChanged(root, source)
  local path, digest = source.document.path, source.document.digest
  if digest ~= native.get(root, "notes", "prefab", "digest") and digest ~= writing.knownDigest(path) then
    local advice = "call world.reload() first, or apply on top of it with { overwrite = true }"
    misuse.fail("%s was not saved: it has changed on disk since %s was made from it; %s", path, root, advice)
  end
end

---Puts the chosen overrides into the draft. One whose target the prefab lacks stays on the instance.
---@param export Export
---@param chosen table<string, table>
---@param expanded World Holds the prefab as it is on disk, under the instance's id.
local function applyOverrides(export, chosen, expanded)
  local records, gone = drafts.recordsOf(export.draft), {}
  for _, key in ipairs(tables.sortedKeys(chosen)) do
    local target = expanded:byId(ownership.idOf(export.root, key))
    if not target then
      export.remaining[key] = chosen[key]
    elseif chosen[key].removed == true and key ~= ownership.ROOT_KEY then
      for _, e in ipairs(expanded:findAll({ root = target })) do
        local _, goneKey = ownership.instanceOf(e)
        gone[goneKey] = e == target and gone[goneKey] ~= "below" and "top" or "below"
      end
    else
      local live = native.worldOf(export.root):byId(target.id)
      drafts.change(records, key, export:translated(key, chosen[key], live))
    end
  end
  if next(gone) then
    drafts.remove(export.draft, gone)
  end
end

---What was added to the instance, but for what hangs on a child that the prefab no longer has.
---@param root Entity
---@param expanded World
---@return Entity[]
local function addedTo(root, expanded)
  local function hasPlace(e)
    local parentId = native.get(e, "parent") or e.parent.id
    return parentId:match("^[^/]*") ~= root.id or expanded:byId(parentId) ~= nil
  end
  local added = exporting.authoredBelow(root, hasPlace)
  table.remove(added, 1) -- the root itself
  return added
end

---@param selection Selection
---@param overwrite boolean?
---@return string path
return function(selection, overwrite)
  local root, world = selection.root, native.worldOf(selection.root)
  local probe = { id = root.id, name = root.name, prefab = sources.referenceOf(root) }
  local rehearsal = rehearse(world, { probe }, sources.newContext(CALLER))
  local expanded <close>, source = rehearsal.scene, rehearsal.uses[1] and rehearsal.uses[1].source
  if not source then
    local named = sources.named(probe.prefab) or "its prefab"
    return misuse.fail("%s: nothing can be applied, because %s is missing or is not a prefab", root, named)
  elseif not overwrite then
    refuseIfChanged(root, source)
  end
  local path = source.document.path
  local prefab <close> = document.open(path)
  publish(path, CALLER, { expected = source.document.digest, advice = "apply again" }, function()
    local draft = draftOf(prefab, world)
    local export = exporting.new(root, draft, draft.entities[1].id)
    local chosen, rest = selections.split(selection)
    export.remaining = rest
    if selection.whole then
      export:addEntities(addedTo(root, expanded.world))
      export:takeConnections()
    end
    applyOverrides(export, chosen, expanded.world)
    export:handOver()
    return export
  end)
  return path
end
