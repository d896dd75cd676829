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

---The project's files that failed to load, by the types that they seem to define, in lower case.
---@type table<string, string>
registries.failed = {}

---What is worked out from a registry's definitions, and holds until any registry changes.
---@class RegistryView
---@field revision integer
---@field all table<string, Definition>
---@field passing table<function, Definition[]>
---@field rules table<string, Rule>

---@class (partial) Registry
---@field definitions table<string, Definition>
---@field package cached RegistryView?
local Registry = { __name = "registry" }
Registry.__index = Registry

local project = setmetatable({ definitions = {} }, Registry)
for name, source in pairs(standard) do
  project.definitions[name] = compile(name, source)
end
registries.project = project

---@type table<World, Registry>
local assigned = setmetatable({}, { __mode = "k" })
local anyScoped = false

---@return Registry
function registries.scoped()
  return setmetatable({ definitions = setmetatable({}, { __index = project.definitions }) }, Registry)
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

---@param registry Registry
---@return RegistryView
local function viewOf(registry)
  if not registry.cached or registry.cached.revision ~= registries.revision then
    local all = tables.merged(project.definitions, registry.definitions)
    registry.cached = { revision = registries.revision, all = all, passing = {}, rules = {} }
  end
  return registry.cached
end

---@return table<string, Definition> all Do not write to it.
function Registry:all() return viewOf(self).all end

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

---The highest version at which any world has held each type. Where the definition reaches it, no
---read or write needs to look at the world's versions.
---@type table<string, integer>
local highestHeld = {}

---@param held table<string, number>?
function registries.noteHeld(held)
  for name, version in pairs(held or {}) do
    highestHeld[name] = math.max(highestHeld[name] or 1, math.tointeger(version) or 1)
  end
end

---Call when a world comes from a dump.
---@param world World
function registries.noteVersions(world)
  registries.noteHeld(native.get(world:root(), "extra", "componentVersions"))
  for _, e in ipairs(world:findAll({ note = "foreign" })) do
    registries.noteHeld(native.get(e, "notes", "foreign"))
  end
end

---Whether any world may hold values that no definition in this one reaches.
---@param world World
---@return boolean
function registries.mayLag(world)
  local definitions = registries.of(world).definitions
  for name, highest in pairs(highestHeld) do
    if highest > (definitions[name] and definitions[name].version or 1) then
      return true
    end
  end
  return false
end

---@param world World
---@param name string
---@return number
local function sceneVersion(world, name) return native.get(world:root(), "extra", "componentVersions", name) or 1 end

---The definition that governs a component. One that is older than the value governs nothing, and
---may not write.
---@param e Entity
---@param name string
---@param forWriting boolean?
---@return Definition?
function registries.definitionFor(e, name, forWriting)
  local definition = (anyScoped and registries.of(native.worldOf(e)) or project).definitions[name]
  local highest = highestHeld[name]
  if not highest or highest <= (definition and definition.version or 1) then
    return definition
  end
  local inScene, own = sceneVersion(native.worldOf(e), name), native.get(e, "notes", "foreign", name)
  local held = math.max(inScene, own or 1)
  if definition and held <= definition.version then
    return definition
  elseif forWriting and definition then
    local form =
      "%s: its %s is saved at version %d, and the definition is version %d; update the definition to change it"
    misuse.fail(form, e, name, held, definition.version)
  elseif forWriting and own and own ~= inScene then
    require("@builtin::assetTypes.scene.shared.definitions.versions").adopt(e, name, own)
  end
  return nil
end

---The definitions that are not older than the world's values.
---@param world World
---@return table<string, Definition> governing Do not write to it.
function registries.governing(world)
  local all = registries.of(world):all()
  if not registries.mayLag(world) then
    return all
  end
  local governing = {}
  for name, definition in pairs(all) do
    governing[name] = sceneVersion(world, name) <= definition.version and definition or nil
  end
  return governing
end

---The governing definitions that pass a test, in the order of their names.
---@param world World
---@param test fun(definition: Definition): any A lasting function, since the answer is kept under it.
---@return Definition[] passing Do not write to it.
function registries.passing(world, test)
  local view, governing = viewOf(registries.of(world)), registries.governing(world)
  local kept = governing == view.all and view.passing or {}
  if not kept[test] then
    kept[test] = {}
    for _, name in ipairs(tables.sortedKeys(governing)) do
      if test(governing[name]) then
        table.insert(kept[test], governing[name])
      end
    end
  end
  return kept[test]
end

---One rule for all of an entity's components. It lasts until a registry changes.
---@param world World
---@param form "live"|"saved"
---@return Rule
function registries.rule(world, form)
  local view, governing = viewOf(registries.of(world)), registries.governing(world)
  local key = governing == view.all and form or form .. "\0" .. table.concat(tables.sortedKeys(governing), "\0")
  if not view.rules[key] then
    local byType = {}
    for name, definition in pairs(governing) do
      byType[name] = form == "live" and definition.rule or definition.savedRule
    end
    view.rules[key] = rules.combine(byType)
  end
  return view.rules[key]
end

return registries
