-- `resource`: the scene's singletons, which components share by reference.

local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local prefabs = require("@native::prefabs")
local resources = require("@builtin::assetTypes.scene.shared.resources")

require("@builtin::scene.entity") -- gives handles their methods

local resource = {}

---@param nameOrReference string|table
---@param caller string
---@return string
local function nameOf(nameOrReference, caller)
  local name = type(nameOrReference) == "table" and nameOrReference["$resource"] or nameOrReference
  if type(name) ~= "string" then
    return misuse.fail('%s: expected a name or { ["$resource"] = name }, got %s', caller, type(name))
  end
  return name
end

---@param world World
---@param name string
local function refuseIfOwned(world, name)
  local holder = resources.place(world, name)
  if holder and holder ~= world:root() then
    misuse.fail(
      'the resource "%s" belongs to a prefab; edit the prefab, or prefab.unpack the instance, %s',
      name,
      holder
    )
  end
end

---@param name string
---@return ResourceReference
function resource.ref(name) return { ["$resource"] = nameOf(name, "resource.ref") } end

---@param name string|ResourceReference
---@param value any
---@return ResourceReference
function resource.set(name, value)
  name = nameOf(name, "resource.set")
  local world = layerStates.active.world
  refuseIfOwned(world, name)
  local previous = native.getFrozen(world:root(), "extra", "resources", name)
  local frozen = prefabs.convert(world, value, "resources." .. name, previous)
  native.put(world:root(), frozen, "extra", "resources", name)
  return resource.ref(name)
end

---@param name string|ResourceReference
---@return any
function resource.get(name)
  local holder, field, key, inner = resources.place(layerStates.active.world, nameOf(name, "resource.get"))
  if holder then
    return native.getLive(holder, field, key, inner)
  end
  return nil
end

---@param name string|ResourceReference
---@return boolean existed
function resource.remove(name)
  name = nameOf(name, "resource.remove")
  local world = layerStates.active.world
  refuseIfOwned(world, name)
  local existed = resources.place(world, name) ~= nil
  if existed then
    native.put(world:root(), nil, "extra", "resources", name)
  end
  return existed
end

---@return string[]
function resource.list() return native.keys(layerStates.active.world:root(), "extra", "resources") end

return misuse.strict("resource", resource)
