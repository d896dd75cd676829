-- Looks at a freshly loaded world as a save would. It warns of what a save would leave out, and
-- notes the ids that were unresolved from the start, so that references to them are kept.

local builders = require("@native::builder")
local native = require("@native::entity")
local policy = require("@builtin::assetTypes.scene.shared.saver.policy")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local serialize = require("@builtin::assetTypes.scene.shared.saver.serialize")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local survey = {}

---True for a field that the file does not hold, because a definition's hook has added it.
---@param finding Finding
---@param stored World
---@return boolean
local function addedByHook(finding, stored)
  local e, bag, type, field = finding.entity, finding.path[1], tostring(finding.path[2]), finding.path[3]
  local definition = e and bag == "components" and registries.definitionFor(e, type)
  if not (e and field and definition and definition.afterCopyToLive) then
    return false
  end
  local saved = native.get(assert(stored:at(native.slot(e))), "components", type)
  saved = definition.whole and saved[definition.whole] or saved
  return recordDiff.isObject(saved) and saved[field] == nil
end

---@param scene Document
---@param stored World The scene's world while its components had their saved form.
function survey.run(scene, stored)
  local world = scene.world
  local builder <close> = builders.new(world, tables.merged(policy.forWorld(world), { itemize = true }))
  local unresolved = native.get(world:root(), "notes", "unresolved") or {}
  local function note(finding)
    local kind, message = finding.kind, text.field(finding.path)
    if kind == "reference" then
      unresolved[finding.detail] = true
      message = ('%s refers to the entity "%s", which does not exist'):format(message, finding.detail)
    elseif addedByHook(finding, stored) then
      return
    else
      message = ("%s will not be saved: %s"):format(message, policy.FIELD_REASONS[kind])
    end
    if finding.entity then
      scene:reportOn("warning", kind, finding.entity, finding.path, message)
    else
      scene:report("warning", kind, finding.path, message)
    end
  end
  serialize.cleanSettings(builder, world, writing.header(world), note)
  builder:scan()
  for _, finding in ipairs(builder:takeFindings()) do
    note(finding)
  end
  native.put(world:root(), tables.unlessEmpty(unresolved), "notes", "unresolved")
end

return survey
