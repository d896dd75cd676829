-- Running a definition's own Lua. A hook sees only values that obey the definition, so one bad
-- value in a file cannot keep a scene from opening or from being saved.

local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local reading = require("@builtin::assetTypes.scene.shared.definitions.reading")
local tables = require("@builtin::support.tables")

local hooks = {}

---@param definition Definition
---@param cause any What its Lua raised.
---@return string
function hooks.failure(definition, cause) return ("the definition of %s failed: %s"):format(definition.name, cause) end

---Runs a definition's own Lua, and names the entity and the type if it raises.
---@param subject Entity|string
---@param definition Definition
---@param action fun(...): ...
---@param ... any
---@return any ...
function hooks.guarded(subject, definition, action, ...)
  local function pass(succeeded, ...)
    if not succeeded then
      misuse.fail("%s: %s", subject, hooks.failure(definition, (...)))
    end
    return ...
  end
  return pass(pcall(action, ...))
end

---What a hook or a migration leaves: what it returned, or else the value that it was given to change.
---A stray `return true` must not take the place of a component's fields.
---@param what string
---@param returned any
---@param given any
---@return any
function hooks.outcome(what, returned, given)
  if returned == nil then
    return given
  elseif type(given) == "table" and type(returned) ~= "table" then
    error(("%s must return a table or nothing, not a %s"):format(what, type(returned)), 0)
  end
  return returned
end

---The first way in which a value breaks a rule. An unknown field breaks none.
---@param rule Rule
---@param value any
---@return Finding?
function hooks.breach(rule, value)
  for _, finding in ipairs(rule:check(value)) do
    if finding.kind == "invalid" then
      return finding
    end
  end
  return nil
end

---@param e Entity
---@param definition Definition
---@return boolean
local function obeys(e, definition)
  local stored = native.getFrozen(e, "components", definition.name)
  return stored ~= nil and not hooks.breach(definition.rule, stored)
end

---What the definition's own `validate` finds wrong with the entity's value.
---@param e Entity
---@param definition Definition
---@return string[]
function hooks.complaints(e, definition)
  if not definition.validate or not obeys(e, definition) then
    return {}
  end
  local verdict, detail = definition.validate(reading.live(e, definition), e)
  if type(verdict) == "table" then
    return verdict
  elseif type(verdict) == "string" then
    return { verdict }
  elseif verdict == false or verdict == nil and detail then
    return { tostring(detail or "its definition's validate refuses it") }
  end
  return {}
end

---Raises for a complaint about a value just written, unless the one before it had that too.
---@param e Entity
---@param definition Definition
---@param before Frozen?
function hooks.validateWrite(e, definition, before)
  local complaints, old = hooks.guarded(e, definition, hooks.complaints, e, definition), {}
  if complaints[1] and before then
    local written = native.getFrozen(e, "components", definition.name)
    native.put(e, before, "components", definition.name)
    local judged, earlier = pcall(hooks.complaints, e, definition)
    old = judged and tables.setOf(earlier) or {}
    native.put(e, written, "components", definition.name)
  end
  for _, complaint in ipairs(complaints) do
    if not old[complaint] then
      misuse.fail("%s: %s: %s", e, definition.name, complaint)
    end
  end
end

---While an entity is being given its components: the hooks that wait for the last of them.
---@type { entity: Entity, definition: Definition }[]?
local waiting

---Runs afterAttach with the entity's layer active, so that the hook finds and spawns there.
---@param e Entity
---@param definition Definition
function hooks.attach(e, definition)
  if waiting then
    return table.insert(waiting, { entity = e, definition = definition })
  elseif not native.exists(e) or not obeys(e, definition) then -- an earlier hook may have removed it
    return
  end
  local label, active = tostring(e), layerStates.active
  layerStates.active = layerStates.holding(native.worldOf(e)) or active
  local succeeded, cause = pcall(definition.afterAttach, e, reading.live(e, definition))
  layerStates.active = active
  if not succeeded then
    misuse.fail("%s: %s", label, hooks.failure(definition, cause))
  end
end

---Runs `action`, and only then the afterAttach hooks of the components that it added.
---@param action function
---@param ... any
function hooks.attachingAfter(action, ...)
  local outer, held = waiting, {}
  waiting = held
  local succeeded, cause = pcall(action, ...)
  waiting = outer
  if not succeeded then
    error(cause, 0)
  end
  for _, found in ipairs(held) do
    hooks.attach(found.entity, found.definition)
  end
end

---Runs `action`, whose hooks may look at the layers but not change them. If they do, that is
---undone and this raises.
---@param action fun()
function hooks.onlyLooking(action)
  local snapshots = {}
  for _, layer in ipairs(layerStates.all()) do
    for _, world in ipairs({ layer.world, layer.baseline, layer.authored }) do
      snapshots[world] = world:snapshot()
    end
  end
  local succeeded, cause = pcall(action)
  local changed = false
  for world, snapshot in pairs(snapshots) do
    if not world:untouched(snapshot) then
      changed = true
      world:restore(snapshot)
    end
    snapshot:close()
  end
  if not succeeded then
    error(cause, 0)
  elseif changed then
    misuse.fail("a definition's hook or converter changed the scene during a save or a load; only afterAttach may")
  end
end

return hooks
