-- `layers`: named worlds, each with its own scene.

local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local tables = require("@builtin::support.tables")
local worlds = require("@native::world")

require("@builtin::scene.entity") -- gives handles their methods

---@param name string
---@return any
local function shared(name) return (require("@builtin::assetTypes.scene.shared." .. name)) end

---@type table<Layer, LayerState>
local stateOf = setmetatable({}, { __mode = "k" })

local members = require("@builtin::scene.layerMembers")
local methods, getters, setters = members.methods, members.getters, members.setters

function methods.save(layer, name, options)
  options = misuse.options(options, { overwrite = "boolean" }, "layer:save")
  return shared("saver").save(name, { layer = layer.name, overwrite = options.overwrite })
end

function methods.load(layer, name) return shared("loader").load(name, { layer = layer.name }) end

function methods.clear(layer)
  layerStates.refuseDuringPlay(layer, "clear a layer")
  local empty <close> = worlds.new()
  layerStates.renew(layer)
  layer.world:swap(empty)
end

function getters.name(layer) return layer.name end
function getters.scene(layer) return layer.scene end
function getters.unsaved(layer) return shared("saver.changes").pending(layer) end
function getters.registry(layer) return shared("definitions.registries").of(layer.world) end
function setters.registry(layer, registry) shared("definitions").useRegistry(layer, registry) end

for _, role in ipairs({ "player", "camera" }) do
  getters[role] = function(layer) return layer.world:byId("@" .. role) end
  getters[role .. "_config"] = function(layer) return shared(role .. "_spawner").config(layer.world) end
  setters[role .. "_config"] = function(layer, config) shared(role .. "_spawner").configure(layer.world, config) end
end

local Layer = { __name = "layer" }

---@type table<string, function>
local publicMethods = {}

function Layer.__index(public, key)
  if getters[key] then
    return getters[key](stateOf[public])
  elseif type(key) ~= "string" then
    return nil
  elseif not methods[key] then
    misuse.unknownField("a layer", key, tables.merged(methods, getters))
  end
  if not publicMethods[key] then
    publicMethods[key] = function(self, ...)
      return methods[key](stateOf[self] or misuse.fail("call it with a colon: layer:%s(...)", key), ...)
    end
  end
  return publicMethods[key]
end

function Layer.__newindex(public, key, value)
  if setters[key] then
    setters[key](stateOf[public], value)
  elseif setters[tostring(key) .. "_config"] then
    misuse.fail("a layer's %s is made by its spawner; set %s_config", key, key)
  elseif getters[key] or methods[key] then
    misuse.fail("a layer's %s is read-only", key)
  else
    misuse.unknownField("a layer", key, setters)
  end
end

function Layer.__tostring(public) return ('layer "%s"'):format(stateOf[public].name) end

---@param layer LayerState
---@return Layer
local function publicOf(layer)
  if not layer.facade then
    layer.facade = setmetatable({ [Layer] = layer.name }, Layer) -- so that no two compare as the same
    stateOf[layer.facade] = layer
  end
  return layer.facade
end

local layers = {}

---@param name string
---@return Layer
function layers.create(name)
  misuse.expect(name, "string", "layers.create: the name")
  if layerStates.byName[name] then
    misuse.fail('there is already a layer "%s"', name)
  end
  return publicOf(layerStates.create(name))
end

---@param name string
---@return Layer?
function layers.get(name)
  misuse.expect(name, "string", "layers.get: the name")
  return layerStates.byName[name] and publicOf(layerStates.byName[name])
end

---@param name string|Layer
---@return Layer
function layers.activate(name)
  if name == nil then
    misuse.fail("layers.activate needs a layer or its name")
  end
  layerStates.active = layerStates.chosen(name)
  return publicOf(layerStates.active)
end

---@return string[]
function layers.list() return tables.sortedKeys(layerStates.byName) end

return setmetatable(layers, {
  __name = "layers",
  __index = function(_, key)
    if key == "active" then
      return publicOf(layerStates.active)
    elseif type(key) == "string" then
      misuse.unknownField("layers", key, tables.merged(layers, { active = true }))
    end
  end,
  __newindex = function() misuse.fail("layers cannot be assigned to; use layers.activate(name)") end,
})
