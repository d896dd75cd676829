-- Where resources are kept. The scene's own are among the document's keys. Those of a prefab are
-- in the notes of each instance, and go by "instanceId/name".

local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local references = require("@builtin::assetTypes.scene.shared.references")
local values = require("@native::values")

local resources = {}

---Where a resource is, as arguments for `native.get`. Nothing if there is none of that name.
---@param world World
---@param name string
---@return Entity? holder
---@return EntityField field
---@return string key
---@return string name
function resources.place(world, name)
  if native.has(world:root(), "extra", "resources", name) then
    return world:root(), "extra", "resources", name
  end
  local id, inner = name:match("^([^/]*)/(.*)$")
  local instance = id and world:byId(id)
  local holds = instance and native.has(instance, "notes", "resources", inner)
  return holds and instance or nil, "notes", "resources", inner
end

---A plain copy of a resource, with its references as tables.
---@param world World
---@param name string
---@return any
function resources.stored(world, name)
  local holder, field, key, inner = resources.place(world, name)
  if holder then
    return native.get(holder, field, key, inner)
  end
  return nil
end

---@param destination table<string, any>
---@param wanted string
---@param value any Nil asks for a name that is free.
---@return string name One that is free, or that has this value already.
local function nameIn(destination, wanted, value)
  local name, count = wanted, 1
  while destination[name] ~= nil and not recordDiff.equal(destination[name], value) do
    count = count + 1
    name = ("%s-%d"):format(wanted, count)
  end
  return name
end

---Copies resources from one file's into another's, each with those that it refers to. None that is
---there is changed: where a name is taken, the copy gets another.
---@param destination table<string, any>
---@param source fun(name: string): any, string? Gives a value and the name to try first, or nothing.
---@param translate fun(reference: table): any As for `references.map`; it must bring what it meets.
---@return fun(name: string): string? bring Gives the name of the copy.
function resources.copier(destination, source, translate)
  local names, underWay = {}, {}
  return function(name)
    if underWay[name] and not names[name] then -- it leads back to itself, and needs its name now
      names[name] = nameIn(destination, underWay[name], nil)
      destination[names[name]] = values.null
    elseif not names[name] then
      local value, wanted = source(name)
      if wanted then
        underWay[name] = wanted
        value = references.map(value, translate)
        names[name] = names[name] or nameIn(destination, wanted, value)
        destination[names[name]] = value
      end
    end
    return names[name]
  end
end

return resources
