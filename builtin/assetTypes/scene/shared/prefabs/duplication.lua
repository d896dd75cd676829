-- Duplicates entities where prefabs have a say. A copy of what a prefab owns is the scene's own.

local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local layerStates = require("@builtin::scene.layerStates")
local native = require("@native::entity")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local references = require("@builtin::assetTypes.scene.shared.references")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local tables = require("@builtin::support.tables")
local unpacking = require("@builtin::assetTypes.scene.shared.prefabs.unpacking")
local values = require("@native::values")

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
  local isMember, effective = tables.setOf(ownership.members(root, e)), nil
  local copy, originals, copies = copyOf(e)
  native.move(copy, e.parent)
  local ids, released = {}, {}
  for _, member in ipairs(copies) do
    ids[originals[member].id] = member.id
    released[#released + 1] = isMember[originals[member]] and member or nil
  end
  for _, member in ipairs(released) do
    if sources.referenceOf(member) ~= nil then
      effective = effective or overrides.effectiveUnder(edits.current(root))
      local all = effective(originals[member])
      native.put(member, all and values.renameReferences(all, ids), "extra", "overrides")
    end
    native.put(member, nil, "parent")
  end
  unpacking.release(world, released, "entity.duplicate")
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
return function(e)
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
