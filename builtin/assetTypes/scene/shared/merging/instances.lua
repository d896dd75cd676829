-- What a merge must know about prefab instances. Prefab files are read, as they are on disk, only
-- where both sides changed one instance; a missing one just tells nothing.

local document = require("@builtin::assetTypes.scene.shared.document")
local expansion = require("@builtin::assetTypes.scene.shared.prefabs.expansion")
local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local values = require("@native::values")
local worlds = require("@native::world")

local instances = {}

---The keys of a record whose meaning depends on which prefab it names.
instances.CONTENT = { "prefab", "overrides", "components", "attributes" }

---@param world World
---@param id string
---@return boolean
function instances.isInstance(world, id)
  local e = world:byId(id)
  if e then
    return native.has(e, "extra", "prefab")
  end
  return id:find("^@") ~= nil and records.at(records.get(world, id), { "prefab" }) ~= nil
end

---Whether two records name the same prefab, wherever its file has moved, or both none.
---@param a table
---@param b table
---@return boolean
function instances.samePrefab(a, b)
  local pathOfA, uidOfA = sources.named(a.prefab)
  local pathOfB, uidOfB = sources.named(b.prefab)
  return pathOfA == pathOfB or uidOfA ~= nil and uidOfA == uidOfB
end

---@param record table
---@return table
function instances.contentOf(record)
  local content = {}
  for _, key in ipairs(instances.CONTENT) do
    content[key] = record[key]
  end
  return content
end

---One untouched instance of each prefab that was asked about.
---@class Samples
---@field scene Document
---@field byReference table<string, Entity>
local Samples = {}
Samples.__index = Samples

function Samples:__close() self.scene:close() end

---@return Samples
function instances.samples()
  return setmetatable({ scene = document.around(worlds.new(), "a merge"), byReference = {} }, Samples)
end

---@param reference any A record's "prefab".
---@param key string
---@return Entity? supplied
function Samples:child(reference, key)
  if reference == nil then
    return nil
  end
  local name, world = values.encode(reference, true), self.scene.world
  local root = self.byReference[name]
  if not root then
    root = world:spawn()
    native.put(root, reference, "extra", "prefab")
    self.scene.problems = {}
    expansion.expand(self.scene, { root })
    self.byReference[name] = root
  end
  if key == ownership.ROOT_KEY then
    return native.firstChild(root) and root or native.has(root, "components") and root or nil
  end
  return world:byId(root.id .. "/" .. key)
end

---The key of the child above this one in the prefab; nil below the root.
---@param reference any
---@param key string
---@return string?
function Samples:parentKey(reference, key)
  local child = self:child(reference, key)
  if child then
    return child.parent and (select(2, records.split(child.parent.id)))
  end
  return key:match("^(.*)/")
end

---Whether the object at a path like overrides.KEY.components.TYPE is known not to be the prefab's.
---@param reference any
---@param path string[]
---@return boolean
function Samples:isAddition(reference, path)
  local child = self:child(reference, path[2])
  return child ~= nil and not recordDiff.isObject(records.at(native.record(child), { table.unpack(path, 3) }))
end

return instances
