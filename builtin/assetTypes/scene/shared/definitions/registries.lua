-- Which definitions hold in which world. The project's registry has the built-in ones and those of
-- `component.define`; a scoped one lays its own over the project's.

local compile = require("@builtin::assetTypes.scene.shared.definitions.compile")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local rules = require("@native::rules")
local standard = require("@builtin::assetTypes.scene.shared.definitions.standard")
local tables = require("@builtin::support.tables")

---`revision` rises with every change to any registry.
local registries = { revision = 0 }

---@class Registry
---@field definitions table<string, Definition>
---@field compiled table<string, Rule> Rules for all components together, as of `compiledAt`.
---@field compiledAt integer
local Registry = { __name = "registry" }
Registry.__index = Registry

local project = setmetatable({ definitions = {}, compiled = {}, compiledAt = 0 }, Registry)
for name, source in pairs(standard) do
  project.definitions[name] = compile(name, source)
end
registries.project = project

---@type table<World, Registry>
local assigned = setmetatable({}, { __mode = "k" })
local anyScoped = false

---@return Registry
function registries.scoped()
  local definitions = setmetatable({}, { __index = project.definitions })
  return setmetatable({ definitions = definitions, compiled = {}, compiledAt = 0 }, Registry)
end

---@param value any
---@return boolean
function registries.isRegistry(value) return getmetatable(value) == Registry end

---@param world World
---@param registry Registry? Nil for the project's.
function registries.assign(world, registry)
  assigned[world] = registry ~= project and registry or nil
  anyScoped = anyScoped or assigned[world] ~= nil
end

---@param world World
---@return Registry
function registries.of(world)
  local layer = anyScoped and layerStates.holding(world)
  return assigned[layer and layer.world or world] or project
end

---@return table<string, Definition>
function Registry:all() return tables.merged(project.definitions, self.definitions) end

---Defines a type, or defines it anew. Values that layers hold already are brought in line.
---@param name string
---@param source DefinitionSource
---@return Registry self
function Registry:define(name, source)
  if not registries.isRegistry(self) then
    misuse.fail("call it with a colon: registry:define(...)")
  end
  local definition, previous = compile(name, source), rawget(self.definitions, name)
  require("@builtin::assetTypes.scene.shared.definitions.rebinding").around(
    function() self.definitions[name] = definition end,
    function() self.definitions[name] = previous end
  )
  return self
end

---The types that some world has held at a version above 1. Only those can be newer than a definition.
---@type table<string, true>
local everVersioned = {}

---Call when a world gets "componentVersions" from outside.
---@param world World
function registries.noteVersions(world)
  for name, version in pairs(native.get(world:root(), "extra", "componentVersions") or {}) do
    everVersioned[name] = version ~= 1 or everVersioned[name]
  end
end

---The version of the world's values of this type, if it is beyond the definition.
---@param world World
---@param definition Definition
---@return integer?
local function newerVersion(world, definition)
  local version = everVersioned[definition.name]
    and native.get(world:root(), "extra", "componentVersions", definition.name)
  return version and version > definition.version and version or nil
end

---The definition that governs a component. One that is older than the values governs nothing, and
---may not write.
---@param e Entity
---@param name string
---@param forWriting boolean?
---@return Definition?
function registries.definitionFor(e, name, forWriting)
  local definition = (anyScoped and registries.of(native.worldOf(e)) or project).definitions[name]
  local newer = definition and everVersioned[name] and newerVersion(native.worldOf(e), definition)
  if newer and forWriting then
    local form =
      "%s: this scene holds %s at version %d, and the definition is version %d; update the definition to change it"
    misuse.fail(form, e, name, newer, definition.version)
  end
  return not newer and definition or nil
end

---@param world World
---@return table<string, Definition>
function registries.governing(world)
  local definitions = registries.of(world):all()
  for name, definition in pairs(definitions) do
    definitions[name] = not newerVersion(world, definition) and definition or nil
  end
  return definitions
end

---One rule for all of an entity's components.
---@param world World
---@param form "live"|"saved"
---@return Rule
function registries.rule(world, form)
  local registry, governing = registries.of(world), registries.governing(world)
  if registry.compiledAt ~= registries.revision then
    registry.compiled, registry.compiledAt = {}, registries.revision
  end
  local key = form .. table.concat(tables.sortedKeys(governing), "\0")
  if not registry.compiled[key] then
    local byType = {}
    for name, definition in pairs(governing) do
      byType[name] = definition[form]
    end
    registry.compiled[key] = rules.compile({ type = "object", open = true, fields = byType })
  end
  return registry.compiled[key]
end

return registries
