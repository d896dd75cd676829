-- Who owns an entity, and what may be done to one that a prefab owns. An owned entity's id is
-- "instanceId/key"; overrides go by that key, and by "." for the instance's root.

local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")

local ownership = { ROOT_KEY = "." }

---@param e Entity
---@return boolean
function ownership.isOwned(e) return native.flags(e) & native.OWNED ~= 0 end

---The instance whose overrides cover `e`, and its key there.
---@param e Entity An owned entity, or an instance's root.
---@return Entity root
---@return string key
function ownership.instanceOf(e)
  local rootId, key = e.id:match("^([^/]*)/(.*)$")
  return rootId and native.worldOf(e):byId(rootId) or e, key or ownership.ROOT_KEY
end

---@param e Entity
---@param action string
function ownership.refuseIfOwned(e, action)
  if ownership.isOwned(e) then
    local form = "%s belongs to a prefab and cannot be %s; edit the prefab, or prefab.unpack the instance, %s"
    misuse.fail(form, e, action, (ownership.instanceOf(e)))
  end
end

---@param e Entity
---@param before Entity? The sibling that it would go before.
function ownership.checkMove(e, before)
  ownership.refuseIfOwned(e, "reparented")
  if before and ownership.isOwned(before) then
    misuse.fail("%s cannot go before %s: a prefab's own children come first; prefab.unpack lifts that", e, before)
  end
end

---Records, on its instance, that an owned entity is about to be destroyed.
---@param e Entity
function ownership.noteRemoval(e)
  local root, key = ownership.instanceOf(e)
  for _, member in ipairs(native.worldOf(e):findAll({ root = e, flags = native.OWNED })) do
    local owner, memberKey = ownership.instanceOf(member)
    if owner == root then
      native.put(root, nil, "extra", "overrides", memberKey)
    end
  end
  native.put(root, { removed = true }, "extra", "overrides", key)
end

---The copy of an owned entity is the scene's own, and goes after the prefab's children.
---@param e Entity
---@return Entity
function ownership.duplicate(e)
  local world = native.worldOf(e)
  local copy = native.duplicate(e)
  native.move(copy, e.parent)
  local ids = {}
  for _, member in ipairs(world:findAll({ root = copy })) do
    local owner = ownership.isOwned(member) and ownership.instanceOf(member)
    local inAddedInstance = native.flags(owner or member) & native.INSTANCE ~= 0
    if not inAddedInstance then
      ids[member.id] = owner and world:mintId(member.parent, member.name) or nil
      native.setFlags(member, 0, native.OWNED | native.EDITED)
      for _, key in ipairs({ "base", "sources" }) do
        native.put(member, nil, "notes", key)
      end
      native.put(member, nil, "extra", "prefab")
      native.put(member, nil, "extra", "overrides")
    end
  end
  if next(ids) then
    world:rename(ids)
  end
  return copy
end

---@param e Entity
---@return boolean
function ownership.isUnique(e) return native.get(e, "extra", "unique") == true end

---The id of the innermost prefab instance that supplies `e`; "" for the scene's own entities.
---@param e Entity
---@return string
local function scopeOf(e) return e.id:match("^(.*)/") or "" end

---@param world World
---@param name string
---@param scope string
---@return Entity?
local function uniqueIn(world, name, scope)
  for _, e in ipairs(world:findAll({ name = name, extra = "unique", root = world:byId(scope) })) do
    if scopeOf(e) == scope and ownership.isUnique(e) then
      return e
    end
  end
  return nil
end

---@param e Entity
---@param unique boolean
function ownership.setUnique(e, unique)
  misuse.expect(unique, "boolean", ("%s: unique"):format(e))
  ownership.refuseIfOwned(e, "marked unique")
  local rival = unique and uniqueIn(native.worldOf(e), e.name or misuse.fail("%s has no name to mark unique", e), "")
  if rival and rival ~= e then
    misuse.fail("%s: another entity already has this name as its unique name", e)
  end
  native.put(e, unique or nil, "extra", "unique")
end

---Looks first among what `from` owns, if it is an instance, and then among what its owner does.
---@param world World
---@param path string A unique name, perhaps followed by a path below it.
---@param from Entity?
---@return Entity?
function ownership.findUnique(world, path, from)
  local name, rest = path:match("^([^/]*)(.*)$")
  local found = from and native.has(from, "extra", "prefab") and uniqueIn(world, name, from.id)
    or uniqueIn(world, name, from and scopeOf(from) or "")
  return found and rest ~= "" and world:find(rest, found) or rest == "" and found or nil
end

return ownership
