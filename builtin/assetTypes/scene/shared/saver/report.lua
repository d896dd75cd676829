-- What a save wrote and left out.

local native = require("@native::entity")
local policy = require("@builtin::assetTypes.scene.shared.saver.policy")
local text = require("@builtin::support.text")

local SaveReport = { __name = "save report" }

---@param self SaveReport
---@return string
function SaveReport.__tostring(self)
  local omitted, parts = self.omitted, {}
  local function add(count, ...) parts[#parts + 1] = count > 0 and text.count(count, ...) or nil end
  add(omitted.temporary, "temporary entity", "temporary entities")
  add(omitted.spawned, "spawner-made entity", "spawner-made entities")
  add(omitted.prefabOwned, "prefab-owned entity", "prefab-owned entities")
  add(omitted.runtimeFields, "runtime field")
  local leftOut = #parts > 0 and "; left out " .. table.concat(parts, ", ") or ""
  return text.count(self.entities, "entity", "entities") .. leftOut
end

local report = {}

---@param value any
---@return boolean
function report.isReport(value) return getmetatable(value) == SaveReport end

---@param finding Finding
---@param world World
---@return string
function report.nulledReference(finding, world)
  local target = world:byId(finding.detail)
  local reason = target and ("%s is temporary"):format(target)
    or ('the entity "%s" does not exist'):format(finding.detail)
  local subject = finding.entity and ("%s: "):format(finding.entity) or ""
  return ("%s%s is saved as null, because %s"):format(subject, text.field(finding.path), reason)
end

---@class Reporter Collects a report while a save is under way.
---@field warn fun(message: string)
---@field note fun(finding: Finding)
---@field finish fun(builder: Builder, changed: boolean): SaveReport

---@param layer LayerState
---@param world World
---@param held fun(id: string): boolean Whether the file held this entity before.
---@return Reporter
function report.begin(layer, world, held)
  local warnings = {}
  local self = {}

  function self.warn(message) warnings[#warnings + 1] = message end

  function self.note(finding)
    if finding.kind == "reference" then
      self.warn(report.nulledReference(finding, world))
    elseif finding.kind == "omitted" and held(finding.entity.id) then
      local how = finding.entity.temporary and "temporary" or "under a temporary entity"
      self.warn(("%s was in the file, but is now %s and is no longer saved"):format(finding.entity, how))
    end
  end

  function self.finish(builder, changed)
    for _, finding in ipairs(builder:takeFindings()) do
      self.note(finding)
    end
    if layer.authored then
      self.warn("saved during play: the file holds the authored state, not what play has changed")
    end
    local tallies = builder:tallies()
    local omitted = { runtimeFields = tallies.private + tallies.runtime }
    for flag, omission in pairs(policy.OMISSIONS) do
      omitted[omission.name] = tallies[flag]
    end
    local fields = { entities = tallies.saved, omitted = omitted, warnings = warnings, changed = changed }
    fields.duringPlay = layer.authored ~= nil
    return setmetatable(fields, SaveReport)
  end

  return self
end

---Tells whether an entity was among those that the layer last loaded or saved.
---@param layer LayerState
---@return fun(id: string): boolean
function report.heldByBaseline(layer)
  return function(id)
    local e = layer.baseline:byId(id)
    local held = e ~= nil and native.flags(e) & native.OWNED == 0
    while held and e do
      held, e = not e.temporary, e.parent
    end
    return held
  end
end

return report
