-- Who owns an entity, and what may be done to one that a prefab owns. An owned entity's id is
-- "instanceId/key"; overrides go by that key, and by "." for the instance's root.

local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local prefabs = require("@native::prefabs")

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

---The id of the entity that an override's key stands for.
---@param root Entity
---@param key string
---@return string
function ownership.idOf(root, key) return key == ownership.ROOT_KEY and root.id or root.id .. "/" .. key end

---What the instance's prefab supplies, depth-first. What was added to the instance is not among it.
---@param root Entity
---@param top Entity? Keeps to this entity and those below it.
---@param flags integer? Keeps to those that have one of these.
---@return Entity[]
function ownership.members(root, top, flags)
  local prefix, members = root.id .. "/", {}
  for _, e in ipairs(native.worldOf(root):findAll({ root = top or root, flags = flags })) do
    if e == root or e.id:sub(1, #prefix) == prefix then
      table.insert(members, e)
    end
  end
  return members
end

---Records, on its instance, that an owned entity is about to be destroyed.
---@param e Entity
function ownership.noteRemoval(e)
  local root, key = ownership.instanceOf(e)
  for _, member in ipairs(ownership.members(root, e)) do
    native.put(root, nil, "extra", "overrides", (select(2, ownership.instanceOf(member))))
  end
  native.put(root, { removed = true }, "extra", "overrides", key)
end

---@param e Entity
---@return boolean
function ownership.isUnique(e) return native.get(e, "extra", "unique") == true end

---The root of the innermost instance that supplies the entity of this id; nil for the scene's own.
---A variant and the prefab that it is made from have one root, so some prefixes are no entity's id.
---@param world World
---@param id string
---@return Entity?
function ownership.ownerOf(world, id)
  local prefix = id:match("^(.*)/")
  return prefix and (world:byId(prefix) or ownership.ownerOf(world, prefix))
end

---The entities marked unique that have this name and this owner, the one with the least id first.
---@param world World
---@param name string
---@param owner Entity?
---@return Entity[]
function ownership.uniquelyNamed(world, name, owner)
  local found = {}
  for _, e in ipairs(prefabs.named(world, name, "unique", owner, owner and 0 or native.OWNED)) do
    if ownership.isUnique(e) and ownership.ownerOf(world, e.id) == owner then
      table.insert(found, e)
    end
  end
  table.sort(found, function(a, b) return a.id < b.id end)
  return found
end

---Another of the scene's own entities that holds the name of `e` as its unique one.
---@param e Entity
---@return Entity?
function ownership.rivalOf(e)
  local holders = e.name and ownership.uniquelyNamed(native.worldOf(e), e.name) or {}
  return holders[1] == e and holders[2] or holders[1] ~= e and holders[1] or nil
end

---@param e Entity
---@param unique boolean
function ownership.setUnique(e, unique)
  misuse.expect(unique, "boolean", ("%s: unique"):format(e))
  ownership.refuseIfOwned(e, unique and "marked unique" or "unmarked")
  if native.flags(e) & native.SPAWNED ~= 0 then
    misuse.fail("%s is made by its spawner and cannot be marked unique", e)
  elseif unique and not e.name then
    misuse.fail("%s has no name to mark unique", e)
  elseif unique and ownership.rivalOf(e) then
    misuse.fail('%s: the entity "%s" already has this name as its unique name', e, ownership.rivalOf(e).id)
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
  local found = from and native.has(from, "extra", "prefab") and ownership.uniquelyNamed(world, name, from)[1]
    or ownership.uniquelyNamed(world, name, from and ownership.ownerOf(world, from.id))[1]
  if found and rest ~= "" then
    return world:find(rest, found)
  end
  return found
end

return ownership
