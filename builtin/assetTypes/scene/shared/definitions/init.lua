-- What definitions do to entities that arrive in their saved form: convert, check and attach.

local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local reading = require("@builtin::assetTypes.scene.shared.definitions.reading")
local rebinding = require("@builtin::assetTypes.scene.shared.definitions.rebinding")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

local definitions = {}

---Calls `visit` for each component of a definition that passes `test`.
---@param world World
---@param root Entity? Keeps to this entity and those that its prefab supplies.
---@param test fun(definition: Definition): any
---@param visit fun(e: Entity, definition: Definition)
local function eachComponent(world, root, test, visit)
  if not root then
    for _, definition in ipairs(conversion.inUse(world, test)) do
      for _, e in ipairs(world:findAll({ component = definition.name })) do
        visit(e, definition)
      end
    end
    return
  end
  local prefix = root.id .. "/"
  for _, e in ipairs(world:findAll({ root = root })) do
    for _, name in ipairs((e == root or e.id:sub(1, #prefix) == prefix) and native.keys(e, "components") or {}) do
      local definition = registries.definitionFor(e, name)
      if definition and test(definition) then
        visit(e, definition)
      end
    end
  end
end

---A path into a live component as it stands in the file.
---@param e Entity
---@param path (string|integer)[] From "components" on.
---@return (string|integer)[]
local function savedPath(e, path)
  local definition = registries.definitionFor(e, tostring(path[2]))
  path = tables.appended(path)
  if definition and definition.whole then
    table.insert(path, 3, definition.whole)
  elseif definition and definition.byLiveName[path[3]] then
    path[3] = definition.byLiveName[path[3]].saved
  end
  return path
end

---@param scene Document
---@param root Entity?
local function validate(scene, root)
  local reported, broken = {}, {}
  local function report(finding)
    local e, path = finding.entity, savedPath(finding.entity, finding.path)
    local message = ("%s %s"):format(text.field(path), finding.detail)
    local inPrefab = e.id:match("/.*") -- a prefab's fault shows in each instance, and is told once
    broken[e.id .. "\0" .. path[2]] = finding.kind == "invalid" or broken[e.id .. "\0" .. path[2]]
    if not (inPrefab and reported[inPrefab .. message]) then
      scene:reportOn(finding.kind == "invalid" and "error" or "warning", finding.kind, e, path, message)
    end
    reported[inPrefab and inPrefab .. message or ""] = true
  end
  if root then
    eachComponent(scene.world, root, function() return true end, function(e, definition)
      for _, finding in ipairs(definition.rule:check(native.getFrozen(e, "components", definition.name))) do
        finding.entity, finding.path = e, { "components", definition.name, table.unpack(finding.path) }
        report(finding)
      end
    end)
  else
    for _, finding in ipairs(registries.rule(scene.world, "live"):checkComponents(scene.world)) do
      report(finding)
    end
  end
  eachComponent(scene.world, root, function(definition) return definition.validate end, function(e, definition)
    local name = definition.name
    for _, complaint in
      ipairs(
        broken[e.id .. "\0" .. name] and {} or conversion.guarded(e, definition, reading.complaints, e, definition)
      )
    do
      scene:reportOn("error", "invalid", e, { "components", name }, ("%s: %s"):format(name, complaint))
    end
  end)
end

---Converts saved values to live ones, and reports those that break their definition.
---@param scene Document
---@param root Entity? Keeps to this entity and those that its prefab supplies.
function definitions.bringToLife(scene, root)
  local world = scene.world
  eachComponent(world, root, conversion.converts, function(e, definition)
    local name = definition.name
    local subject = ("%s: %s"):format(scene.path, e)
    local live, carried =
      conversion.guarded(subject, definition, conversion.toLive, definition, native.get(e, "components", name), world)
    conversion.store(e, name, live, carried)
    for _, key in ipairs(tables.sortedKeys(carried and carried.fields)) do
      if not definition.bySavedName[key] and not key:find("^%p") then
        scene:reportOn(
          "warning",
          "unknown",
          e,
          { "components", name, key },
          ("%s.%s is not in the definition"):format(name, key)
        )
      end
    end
  end)
  validate(scene, root)
end

---Raises for the first problem that a write through the API would have been refused for.
---@param scene Document
function definitions.refuseErrors(scene)
  for _, problem in ipairs(scene.problems) do
    if problem.severity ~= "warning" or problem.kind == "unknown" then
      misuse.fail("%s: %s", problem.file, problem.message)
    end
  end
end

---Runs the afterAttach hooks, once all entities are in place.
---@param world World
---@param root Entity? Keeps to this entity and those that its prefab supplies.
function definitions.attach(world, root)
  eachComponent(world, root, function(definition) return definition.afterAttach end, function(e, definition)
    if native.exists(e) and native.has(e, "components", definition.name) then -- an earlier hook may have removed it
      conversion.guarded(e, definition, definition.afterAttach, e, reading.live(e, definition))
    end
  end)
end

---@param layer LayerState
---@param registry Registry?
function definitions.useRegistry(layer, registry)
  if registry ~= nil and not registries.isRegistry(registry) then
    misuse.fail("a layer's registry comes from component.registry()")
  end
  local previous = registries.of(layer.world)
  rebinding.around(
    function() registries.assign(layer.world, registry) end,
    function() registries.assign(layer.world, previous) end
  )
end

return definitions
