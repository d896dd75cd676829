-- What definitions do to entities that arrive in their saved form: check, convert and attach.

local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local forms = require("@builtin::assetTypes.scene.shared.definitions.forms")
local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local progress = require("@builtin::assetTypes.scene.shared.definitions.progress")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

local definitions = {}

---The components whose definitions pass a test.
---@param world World
---@param members Entity[]? Keeps to these.
---@param test fun(definition: Definition): any
---@return { entity: Entity, definition: Definition }[]
local function componentsWith(world, members, test)
  local found = {}
  for _, definition in ipairs(members and registries.passing(world, test) or conversion.inUse(world, test)) do
    local name = definition.name
    for _, e in ipairs(members or world:findAll({ component = name })) do
      if native.has(e, "components", name) and registries.definitionFor(e, name) then
        table.insert(found, { entity = e, definition = definition })
      end
    end
  end
  return found
end

---@param world World
---@param members Entity[]?
---@return Finding[]
local function savedBreaches(world, members)
  local rule = registries.rule(world, "saved")
  if not members then
    return rule:checkComponents(world)
  end
  local findings = {}
  for _, e in ipairs(members) do
    for _, finding in ipairs(rule:check(native.getFrozen(e, "components") or {})) do
      finding.entity, finding.path = e, { "components", table.unpack(finding.path) }
      table.insert(findings, finding)
    end
  end
  return findings
end

---@alias ComponentReport fun(severity: string, kind: string, e: Entity, path: (string|integer)[], message: string)

---@param report ComponentReport
---@param e Entity
---@param definition Definition
local function convert(report, e, definition)
  local name = definition.name
  local saved = native.get(e, "components", name)
  local succeeded, live, carried, faults = pcall(forms.toLive, definition, saved, native.worldOf(e))
  if not succeeded then
    return report("fatal", "hook", e, { "components", name }, hooks.failure(definition, live))
  end
  conversion.store(e, name, live, carried)
  for _, key in ipairs(tables.sortedKeys(faults)) do
    local message = ("%s.%s cannot be converted: %s"):format(name, key, faults[key])
    report("error", "invalid", e, { "components", name, key }, message)
  end
  local builtAnew = (definition.afterCopyToLive or definition.whole) and not next(faults)
  local breach = builtAnew and hooks.breach(definition.rule, live)
  if breach and not hooks.breach(definition.savedRule, saved) then
    local field = text.path({ name, table.unpack(breach.path) })
    report("error", "invalid", e, { "components", name }, ("%s %s"):format(field, breach.detail))
  end
end

---@param report ComponentReport
---@param e Entity
---@param definition Definition
local function validate(report, e, definition)
  local path = { "components", definition.name }
  local succeeded, complaints = pcall(hooks.complaints, e, definition)
  if not succeeded then
    return report("fatal", "hook", e, path, hooks.failure(definition, complaints))
  end
  for _, complaint in ipairs(complaints) do
    report("error", "invalid", e, path, ("%s: %s"):format(definition.name, complaint))
  end
end

---@param definition Definition
local function validates(definition) return definition.validate end

---@param definition Definition
local function attaches(definition) return definition.afterAttach end

---Reports the saved values that break their definitions, and converts all to live ones. A hook
---that raises is a fatal problem; with a `root`, this raises too.
---@param scene Document
---@param root Entity? Keeps to this entity and those that its prefab supplies.
function definitions.bringToLife(scene, root)
  local world, members = scene.world, root and ownership.members(root)
  local reporter
  local function report(severity, kind, e, path, message)
    if root and severity == "fatal" then
      misuse.fail("%s: %s: %s", scene.path, e, message)
    end
    reporter = reporter or require("@builtin::assetTypes.scene.shared.definitions.reporting")(scene)
    reporter:report(severity, kind, e, path, message)
  end
  for _, finding in progress.over("noting problems", savedBreaches(world, members)) do
    local e, path = assert(finding.entity), finding.path
    if registries.definitionFor(e, tostring(path[2])) then
      local severity = finding.kind == "invalid" and "error" or "warning"
      report(severity, finding.kind, e, path, ("%s %s"):format(text.field(path), finding.detail))
    end
  end
  local converting = componentsWith(world, members, conversion.converts)
  local validating = componentsWith(world, members, validates)
  local function runDefinitions()
    for _, found in progress.over("converting components", converting) do
      convert(report, found.entity, found.definition)
    end
    for _, found in progress.over("validating components", validating) do
      validate(report, found.entity, found.definition)
    end
  end
  if (converting[1] or validating[1]) and not layerStates.holding(world) then
    hooks.onlyLooking(runDefinitions)
  else
    runDefinitions()
  end
  local _ <close> = reporter
end

---Raises for the first problem that a write through the API would have been refused for.
---@param scene Document
function definitions.refuseErrors(scene)
  for _, problem in ipairs(scene.problems) do
    local ownMistake = not problem.inherited and (problem.severity == "error" or problem.kind == "unknown")
    if problem.severity == "fatal" or ownMistake then
      misuse.fail("%s: %s", problem.file, problem.message)
    end
  end
end

---Runs the afterAttach hooks of these entities, or of all in the world.
---@param world World
---@param entities Entity[]?
function definitions.attachAll(world, entities)
  for _, found in ipairs(componentsWith(world, entities, attaches)) do
    hooks.attach(found.entity, found.definition)
  end
end

---Runs the afterAttach hooks, once all entities are in place.
---@param world World
---@param root Entity? Keeps to this entity and those that its prefab supplies.
function definitions.attach(world, root)
  if registries.passing(world, attaches)[1] then
    definitions.attachAll(world, root and ownership.members(root))
  end
end

---@param layer LayerState
---@param registry Registry?
function definitions.useRegistry(layer, registry)
  if registry ~= nil and not registries.isRegistry(registry) then
    misuse.fail("a layer's registry comes from component.registry()")
  end
  local previous = registries.of(layer.world)
  require("@builtin::assetTypes.scene.shared.definitions.rebinding").around(
    function() registries.assign(layer.world, registry) end,
    function() registries.assign(layer.world, previous) end
  )
end

return definitions
