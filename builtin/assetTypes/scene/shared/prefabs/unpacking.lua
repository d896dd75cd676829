-- Makes what a prefab supplied the scene's own, one level deep: the instances that were nested in it
-- become instances of the scene, with the overrides that had effect on them.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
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
local function release(world, entities, label)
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

---Gives the scene the prefab's own resources, and points the references at them.
---@param root Entity
---@param names string[]
local function adoptResources(root, names)
  local world, own, renamed = native.worldOf(root), {}, {}
  for _, name in ipairs(names) do
    own[root.id .. "/" .. name] = name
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

---Gives the root and each nested instance the record that it is to have, and mints the new ids.
---@param root Entity
---@param members Entity[]
---@param about PrefabNote
---@param warn fun(message: string)
---@return table<string, string> ids
local function prepareRecords(root, members, about, warn)
  local world, all, variant = native.worldOf(root), edits.current(root), about.variantOf
  local ids, goesOn = {}, { [ownership.ROOT_KEY] = true }
  for _, e in ipairs(members) do
    local _, key = ownership.instanceOf(e)
    if e ~= root and not key:find("/", 1, true) then
      ids[e.id], goesOn[key] = world:mintId(e.parent, e.name), true
      if sources.referenceOf(e) ~= nil then
        native.put(e, overrides.effective(e, all), "extra", "overrides")
        goesOn[key .. "/"] = true
      end
    end
  end
  native.put(root, variant and variant.prefab, "extra", "prefab")
  native.put(root, nil, "extra", "overrides")
  if variant then
    ids[root.id .. "/" .. variant.id], goesOn[variant.id .. "/"] = root.id, true
    native.put(
      root,
      overrides.layered(variant.overrides, all, ownership.ROOT_KEY, variant.id .. "/"),
      "extra",
      "overrides"
    )
  end
  for _, key in ipairs(tables.sortedKeys(all)) do
    if not goesOn[key:match("^[^/]*/?")] and all[key].removed ~= true then
      warn(('%s: its override of "%s", which the prefab no longer has, is dropped'):format(root, key))
    end
  end
  return ids
end

---What waited for a child of the prefab will wait in vain, unless a nested instance may supply it.
---@param root Entity
---@param isInstance boolean Whether the root still is one.
local function settleWaiting(root, isInstance)
  local world = native.worldOf(root)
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

---@param root Entity An instance that the scene itself holds.
function unpacking.unpack(root)
  local world, warnings = native.worldOf(root), {}
  local function warn(message) table.insert(warnings, message) end
  if not native.has(root, "notes", "prefab") then
    local path = sources.named(sources.referenceOf(root)) or "its prefab"
    misuse.fail("%s cannot be unpacked: %s is missing, or is not a prefab", root, path)
  end
  layerStates.atomically(world, function()
    local members, names = ownership.members(root), native.get(root, "notes", "prefab", "resources")
    if names then
      edits.settle(root)
      adoptResources(root, names)
    end
    local about = native.get(root, "notes", "prefab")
    local ids = prepareRecords(root, members, about, warn)
    references.keepRenamed(world, ids)
    world:rename(ids)
    release(world, members, "prefab.unpack")
    settleWaiting(root, about.variantOf ~= nil)
    for _, e in ipairs(members) do
      if native.exists(e) and not ownership.isOwned(e) and ownership.isUnique(e) and ownership.rivalOf(e) then
        native.put(e, nil, "extra", "unique")
        warn(("%s is no longer marked unique: another entity of the scene has that name"):format(e))
      end
    end
  end)
  notices.warn(warnings)
end

---@param e Entity
---@return Entity copy
---@return table<Entity, Entity> originals By copy.
---@return Entity[] copies Depth-first.
local function copyOf(e)
  local world, copy = native.worldOf(e), native.duplicate(e)
  local copies, originals = world:findAll({ root = copy }), {}
  for index, original in ipairs(world:findAll({ root = e })) do
    originals[copies[index]] = original
  end
  return copy, originals, copies
end

---The copy of an owned entity goes after the prefab's children.
---@param e Entity
---@return Entity
local function duplicateOwned(e)
  local world, root = native.worldOf(e), ownership.instanceOf(e)
  local all, isMember = edits.current(root), tables.setOf(ownership.members(root, e))
  local copy, originals, copies = copyOf(e)
  native.move(copy, e.parent)
  local ids, released = {}, {}
  for _, member in ipairs(copies) do
    ids[originals[member].id] = member.id
    released[#released + 1] = isMember[originals[member]] and member or nil
  end
  for _, member in ipairs(released) do
    local effective = sources.referenceOf(member) ~= nil and overrides.effective(originals[member], all)
    native.put(member, effective and values.renameReferences(effective, ids) or nil, "extra", "overrides")
    native.put(member, nil, "parent")
  end
  release(world, released, "entity.duplicate")
  return copy
end

---References that are kept for an absent child of an instance are kept for that of its copy too.
---@param e Entity
---@return Entity
local function duplicateOwn(e)
  local world = native.worldOf(e)
  if not native.has(world:root(), "notes", "unresolved") then
    return native.duplicate(e)
  end
  local copy, originals = copyOf(e)
  local ids = {}
  for member, original in pairs(originals) do
    ids[original.id] = native.flags(member) & native.INSTANCE ~= 0 and member.id or nil
  end
  if next(ids) then
    references.keepRenamed(world, ids)
  end
  return copy
end

---Copies an entity with all below it. No name of the copy is unique in the scene.
---@param e Entity
---@return Entity
function unpacking.duplicate(e)
  local world = native.worldOf(e)
  local copy = ownership.isOwned(e) and layerStates.atomically(world, function() return duplicateOwned(e) end)
    or duplicateOwn(e)
  for _, member in ipairs(world:findAll({ root = copy, extra = "unique" })) do
    if not ownership.isOwned(member) then
      native.put(member, nil, "extra", "unique")
    end
  end
  return copy
end

return unpacking
