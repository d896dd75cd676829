-- Looks at a freshly loaded world as a save would. It warns of what a save would leave out, and
-- notes the ids that were unresolved from the start, so that references to them are kept.

local builders = require("@native::builder")
local native = require("@native::entity")
local policy = require("@builtin::assetTypes.scene.shared.saver.policy")
local serialize = require("@builtin::assetTypes.scene.shared.saver.serialize")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local survey = {}

---@param scene Document
function survey.run(scene)
  local world = scene.world
  local builder <close> = builders.new(world, tables.merged(policy.forWorld(world), { itemize = true }))
  local unresolved = native.get(world:root(), "notes", "unresolved") or {}
  local function note(finding)
    local kind, message = finding.kind, text.field(finding.path)
    if kind == "reference" then
      unresolved[finding.detail] = true
      message = ('%s refers to the entity "%s", which does not exist'):format(message, finding.detail)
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
