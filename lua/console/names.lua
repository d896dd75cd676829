-- What the values of the API are called, and which members they have.

local api = require("@builtin::api")
local layerMembers = require("@builtin::scene.layerMembers")
local native = require("@native::entity")
local tables = require("@builtin::support.tables")

local names = {}

---The class in the stubs, by the `__name` of a value's metatable.
local CLASSES = { entity = "Entity", layer = "Layer", vec3 = "Vec3", quat = "Quat" }

---A field of the value's metatable, read without running any code.
---@param value any
---@param field string
---@return any
function names.metafield(value, field)
  local metatable = debug.getmetatable(value)
  return metatable and rawget(metatable, field)
end

---@param value any
---@return "Entity"|"Layer"|"Vec3"|"Quat"|nil
function names.classOf(value)
  local class = CLASSES[names.metafield(value, "__name")]
  return (type(value) == "userdata" or class == "Layer") and class or nil -- vec3 is also a module's name
end

---The members that the API works out on request, and that `pairs` therefore does not show.
---@param value any
---@return table<string, any>?
function names.computedMembers(value)
  local class = names.classOf(value)
  if class == "Entity" then
    return native.members
  elseif class == "Layer" then
    return tables.merged(layerMembers.methods, layerMembers.getters)
  elseif class then
    return tables.merged(require(api.sources[class:lower()]), { x = 1, y = 2, z = 3, w = class == "Quat" and 4 or nil })
  elseif names.metafield(value, "__name") == "layers" then
    return { active = true }
  end
  return nil
end

---@param wanted any
---@param module table
---@param prefix string
---@param levels integer
---@return string?
local function search(wanted, module, prefix, levels)
  for key, value in pairs(module) do
    local found = rawequal(value, wanted) and prefix .. key
      or levels > 1 and type(value) == "table" and search(wanted, value, prefix .. key .. ".", levels - 1)
    if found then
      return found
    end
  end
  return nil
end

---The name of a module, function or method of the API, such as "entity.spawn" or "Layer:save".
---@param value any
---@return string?
function names.of(value)
  if type(value) ~= "function" and type(value) ~= "table" then
    return nil
  end
  local modules, layerMethods = {}, {}
  for name, source in pairs(api.sources) do
    modules[name] = package.loaded[source]
  end
  for name in pairs(layerMembers.methods) do
    layerMethods[name] = layers.active[name]
  end
  return search(value, modules, "", 3)
    or search(value, native.members, "Entity:", 1)
    or search(value, layerMethods, "Layer:", 1)
    or search(value, require("@tools::console.commands"), "", 1)
end

return names
