-- Makes what a prefab supplied the scene's own, one level deep: the instances that were nested in it
-- become instances of the scene, with the overrides that had effect on them.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local files = require("@native::files")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local prefabs = require("@native::prefabs")
local references = require("@builtin::assetTypes.scene.shared.references")
local refresh = require("@builtin::assetTypes.scene.shared.prefabs.refresh")
local resources = require("@builtin::assetTypes.scene.shared.resources")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local tables = require("@builtin::support.tables")
local template = require("@builtin::assetTypes.scene.shared.prefabs.template")
local values = require("@native::values")

local unpacking = {}

local ID_LENGTH = 16

---The connections that an entity had inherited, and no longer does, become the scene's own.
---@param e Entity
---@param inherited Connection[]
local function adoptConnections(e, inherited)
  local still, own = {}, {}
  for _, connection in ipairs(connections.of(e, "inherited")) do
    still[values.encode(connection, true)] = true
  end
  for _, connection in ipairs(inherited) do
    if not still[values.encode(connection, true)] and native.worldOf(e):byId(connection.to["$entity"]) then
      table.insert(own, connection)
    end
  end
  local earlier = connections.of(e, "connections")
  native.put(e, nil, "notes", "connections")
  connections.append(e, "connections", table.move(earlier, 1, #earlier, #own + 1, own))
end

---Cuts entities loose from the instance that owned them. They have their new ids, and those that
---are nested instances their effective overrides. What these still own is among them.
---@param world World
---@param entities Entity[]
---@param label string
function unpacking.release(world, entities, label)
  local inherited, instances = {}, {}
  for _, e in ipairs(entities) do
    inherited[e] = native.get(e, "notes", "inherited")
    if not e.id:find("/", 1, true) then
      local isInstance = sources.referenceOf(e) ~= nil
      native.setFlags(e, isInstance and native.INSTANCE or 0, native.OWNED | native.INSTANCE | native.EDITED)
      for note in pairs(template.NOTES) do
        native.put(e, nil, "notes", note)
      end
      instances[#instances + 1] = isInstance and e or nil
    end
  end
  for _, instance in ipairs(instances) do
    edits.record(instance, overrides.recorded(instance))
  end
  if instances[1] then
    refresh.instances(world, instances, { label = label })
  end
  for e, list in pairs(inherited) do
    if native.exists(e) then
      adoptConnections(e, list)
    end
  end
end

---Gives the scene the prefabs' own resources, and points the references at them.
---@param world World
---@param roots Entity[]
local function adoptResources(world, roots)
  local own, renamed = {}, {}
  for _, root in ipairs(roots) do
    for _, name in ipairs(native.get(root, "notes", "prefab", "resources") or {}) do
      own[root.id .. "/" .. name] = name
    end
  end
  if not next(own) then
    return
  end
  local scene = native.get(world:root(), "extra", "resources") or {}
  local bring
  local function source(name) return resources.stored(world, name), own[name] end
  local function translate(reference)
    local name = reference["$resource"]
    return own[name] and { ["$resource"] = bring(name) } or nil
  end
  bring = resources.copier(scene, source, translate)
  for _, name in ipairs(tables.sortedKeys(own)) do
    renamed[name] = bring(name)
  end
  native.put(world:root(), scene, "extra", "resources")
  prefabs.renameResources(world, renamed)
end

---It follows from the old id, or two branches that unpack one instance would merge into doubles.
---@param world World
---@param id string
---@return string
local function idOnceUnpacked(world, id)
  repeat
    local hashed <close> = files.text(id)
    id = hashed:digest():sub(1, ID_LENGTH)
  until not world:byId(id)
  return id
end

---Gives the root and each nested instance the record that it is to have, and finds the new ids.
---@param root Entity
---@param members Entity[]
---@param ids table<string, string> Gets the new ones.
---@param warn fun(message: string)
local function prepareRecords(root, members, ids, warn)
  local world, all = native.worldOf(root), overrides.recorded(root)
  local variant = native.get(root, "notes", "prefab", "variantOf")
  local goesOn, effective = { [ownership.ROOT_KEY] = true }, overrides.effectiveUnder(all)
  for _, e in ipairs(members) do
    local _, key = ownership.instanceOf(e)
    if e ~= root and not key:find("/", 1, true) then
      ids[e.id], goesOn[key] = idOnceUnpacked(world, e.id), true
      if sources.referenceOf(e) ~= nil then
        native.put(e, effective(e), "extra", "overrides")
        goesOn[key .. "/"] = true
      end
    end
  end
  native.put(root, variant and variant.prefab, "extra", "prefab")
  native.put(root, nil, "extra", "overrides")
  if variant then
    ids[root.id .. "/" .. variant.id], goesOn[variant.id .. "/"] = root.id, true
    local layered = overrides.layered(variant.overrides, all[ownership.ROOT_KEY], overrides.byNesting(all)[variant.id])
    native.put(root, layered, "extra", "overrides")
  end
  for _, key in ipairs(tables.sortedKeys(all)) do
    if not goesOn[key:match("^[^/]*/?")] and all[key].removed ~= true then
      warn(('%s: its override of "%s", which the prefab no longer has, is dropped'):format(root, key))
    end
  end
end

---What waited for a child of the prefab will wait in vain, unless a nested instance may supply it.
---@param root Entity
local function settleWaiting(root)
  local world, isInstance = native.worldOf(root), native.flags(root) & native.INSTANCE ~= 0
  for _, e in ipairs(world:findAll({ root = root, awaitingParent = true })) do
    local instance = world:byId(native.get(e, "parent"):match("^[^/]*"))
    if e ~= root and instance == root and not isInstance then
      native.put(e, nil, "parent")
    elseif e ~= root and instance and instance ~= e.parent and not ownership.isOwned(e) then
      local awaited = native.get(e, "parent")
      native.move(e, instance)
      native.put(e, awaited, "parent")
    end
  end
end

---Of those that now share a unique name in the scene, the scene's own keeps it, or else the first.
---@param world World
---@param released Entity[]
---@param roots table<Entity, true>
---@param warn fun(message: string)
local function unmarkRivals(world, released, roots, warn)
  local marked, isTaken = {}, {}
  for _, e in ipairs(released) do
    if native.exists(e) and not roots[e] and not ownership.isOwned(e) and ownership.isUnique(e) and e.name then
      native.put(e, nil, "extra", "unique")
      table.insert(marked, e)
    end
  end
  for _, e in ipairs(marked) do
    if isTaken[e.name] or ownership.uniquelyNamed(world, e.name)[1] then
      warn(("%s is no longer marked unique: another entity of the scene has that name"):format(e))
    else
      native.put(e, true, "extra", "unique")
    end
    isTaken[e.name] = true
  end
end

---References to the entities may be anywhere, so this reads the whole world: once, for any number
---of instances.
---@param world World
---@param roots Entity[] Instances that the scene itself holds, each once.
function unpacking.unpack(world, roots)
  local warnings, released, ids = {}, {}, {}
  local function warn(message) table.insert(warnings, message) end
  layerStates.atomically(world, function()
    for _, root in ipairs(roots) do
      if not native.has(root, "notes", "prefab") then
        local path = sources.named(sources.referenceOf(root)) or "its prefab"
        misuse.fail("%s cannot be unpacked: %s is missing, or is not a prefab", root, path)
      end
      edits.settle(root)
    end
    adoptResources(world, roots)
    for _, root in ipairs(roots) do
      local members = ownership.members(root)
      prepareRecords(root, members, ids, warn)
      table.move(members, 1, #members, #released + 1, released)
    end
    references.keepRenamed(world, ids)
    world:rename(ids)
    unpacking.release(world, released, "prefab.unpack")
    for _, root in ipairs(roots) do
      settleWaiting(root)
    end
    unmarkRivals(world, released, tables.setOf(roots), warn)
  end)
  notices.warn(warnings)
end

return unpacking
