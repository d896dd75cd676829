-- Keeping what play did to the hierarchy: entities spawned, moved and destroyed.

local entity = require("@builtin::scene.entity")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local snapshots = require("@native::snapshots")
local tables = require("@builtin::support.tables")

local structure = {}

local PREFAB_FLAGS = native.OWNED | native.INSTANCE

---Why nothing of an entity can be kept.
---@param request KeepRequest
---@return string? obstacle
---@return boolean? isEdit It could be authored, but not by keeping.
function structure.obstacle(request)
  local live, authored, layer = request.live, request.authored, request.layer
  local e = live or authored
  if not e then
    return nil
  end
  -- Unpacking changes ids, so the entity's other self is found by its handle.
  local other = live and authored or snapshots.counterpart(e, live and assert(layer.authored) or layer.world)
  if e.id:find("^@") then
    return ("its spawner makes it; after play, set the layer's %s_config"):format(e.id:match("%a+"))
  elseif other and (other.id ~= e.id or (native.flags(e) ~ native.flags(other)) & PREFAB_FLAGS ~= 0) then
    return "it was unpacked in play; do that again after play", true
  elseif not authored and ownership.isOwned(e) and assert(layer.authored):byId(e.id:match("^[^/]*")) then
    return "prefab.revert brought it back in play; do that again after play", true
  elseif not authored and e.temporary then
    return "it is temporary"
  end
  return nil
end

---@param a Entity?
---@param b Entity?
---@return boolean
local function sameId(a, b) return (a and a.id) == (b and b.id) end

---Whether play moved this entity, rather than only those around it.
---@param e Entity
---@param authored Entity
---@return boolean
function structure.wasMoved(e, authored)
  local previous, following = native.neighbours(e)
  local oldPrevious, oldFollowing = native.neighbours(authored)
  return not sameId(e.parent, authored.parent) or not (sameId(previous, oldPrevious) or sameId(following, oldFollowing))
end

---Places `first`, and the pending siblings after it, before the next one that is in its place.
---@param world World
---@param first Entity
---@param pending table<Entity, Entity>
local function placeRun(world, first, pending)
  local parent = first.parent and world:byId(first.parent.id)
  if first.parent and not parent then
    misuse.fail("world.keep: %s is under %s, which was spawned in play; keep that too", first, first.parent)
  end
  local run, anchor = {}, nil
  ---@type Entity?
  local sibling = first
  while sibling and not anchor do
    local authored = world:byId(sibling.id)
    if pending[sibling] then
      run[#run + 1], pending[sibling] = authored, nil
    elseif authored and authored.parent == parent then
      anchor = authored
    end
    sibling = select(2, native.neighbours(sibling))
  end
  for _, authored in ipairs(run) do
    native.move(authored, parent, anchor)
  end
end

---Gives the authored selves of these entities the parents and the places that they have in play.
---@param world World The authored one.
---@param entities Entity[]
function structure.arrange(world, entities)
  local pending = {}
  for _, e in ipairs(entities) do
    local authored = assert(world:byId(e.id))
    if not ownership.isOwned(authored) then
      pending[e] = authored
      if not sameId(e.parent, authored.parent) then
        native.move(authored, nil) -- so that two which trade places form no cycle on the way
      end
    end
  end
  for _, e in ipairs(entities) do
    if pending[e] then
      placeRun(world, e, pending)
    end
  end
end

---Copies what play spawned in a subtree, under the ids that it has now.
---@param transfer Transfer
---@param top Entity
---@param copies table<Entity, Entity> Gets each copy by its original.
---@param order Entity[] Gets the originals.
local function copySubtree(transfer, top, copies, order)
  local authored = transfer.authored
  for _, e in ipairs(transfer.live:findAll({ root = top })) do
    local parent = copies[e.parent]
    if (e == top or parent) and not e.temporary and not authored:byId(e.id) then
      local copy = authored:spawn(e.name, { parent = parent }, e.id)
      for _, field in ipairs({ "position", "rotation", "scale", "extra", "notes" }) do
        native.put(copy, native.getFrozen(e, field), field)
      end
      native.put(copy, nil, "notes", "listeners")
      transfer:fill(copy, e)
      native.setFlags(copy, native.flags(e))
      copies[e], order[#order + 1] = copy, e
    end
  end
end

---What the scene noted about the prefabs and the versions that play first brought in.
---@param transfer Transfer
local function copyBookkeeping(transfer)
  local from, to = transfer.live:root(), transfer.authored:root()
  for field, key in pairs({ notes = "prefabs", extra = "componentVersions" }) do
    local merged = tables.merged(native.get(from, field, key), native.get(to, field, key))
    native.put(to, tables.unlessEmpty(merged), field, key)
  end
end

---Makes entities that were spawned in play authored, with their subtrees. They wait at the top.
---@param transfer Transfer
---@param tops Entity[]
---@return Entity[] originals Of all that was copied.
function structure.copy(transfer, tops)
  local copies, originals = {}, {}
  for _, top in ipairs(tops) do
    if not ownership.isOwned(top) then
      copySubtree(transfer, top, copies, originals)
    end
  end
  for _, top in ipairs(tops) do
    if not copies[top] then
      misuse.fail(
        "world.keep: %s belongs to %s, which was spawned in play; keep that",
        top,
        (ownership.instanceOf(top))
      )
    end
  end
  if originals[1] then
    copyBookkeeping(transfer)
  end
  return originals
end

---In both worlds, the provisional ids of what was copied give way to real ones.
---@param transfer Transfer
---@param originals Entity[]
function structure.christen(transfer, originals)
  local authored, ids = transfer.authored, {}
  for _, e in ipairs(originals) do
    local copy = assert(authored:byId(e.id))
    transfer:checkReferences(e, { native.record(copy), native.get(copy, "notes", "connections") })
    ids[e.id] = e.id:find("^play%-%d+$") and authored:mintId(copy.parent, e.name) or nil
  end
  if next(ids) then
    authored:rename(ids)
    transfer.live:rename(ids)
  end
end

---@param layer LayerState
---@param doomed Entity[] Of the authored world.
function structure.destroy(layer, doomed)
  for _, e in ipairs(doomed) do
    for _, member in ipairs(native.exists(e) and native.worldOf(e):findAll({ root = e }) or {}) do
      if layer.world:byId(member.id) then
        local form = "world.keep: %s would take %s with it, which play moved elsewhere; keep that one's parent too"
        misuse.fail(form, e, member)
      end
    end
    if native.exists(e) then
      entity.destroy(e)
    end
  end
end

return structure
