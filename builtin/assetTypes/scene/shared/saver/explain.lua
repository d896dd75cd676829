-- Says why an entity, and each of its fields, is or is not saved.

local layerStates = require("@builtin::scene.layerStates")
local native = require("@native::entity")
local policy = require("@builtin::assetTypes.scene.shared.saver.policy")
local provenance = require("@builtin::assetTypes.scene.shared.prefabs.provenance")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local report = require("@builtin::assetTypes.scene.shared.saver.report")
local serialize = require("@builtin::assetTypes.scene.shared.saver.serialize")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local values = require("@native::values")

local Explanation = { __name = "explanation" }

---@param self Explanation
---@return string
function Explanation.__tostring(self)
  local lines = { ("%s is %s: %s"):format(self.entity, self.saved and "saved" or "not saved", self.reason) }
  for _, field in ipairs(self.fields) do
    local reason = field.reason and ": " .. field.reason or ""
    lines[#lines + 1] = ("  %-9s  %s%s"):format(field.saved and "saved" or "not saved", field.field, reason)
  end
  for index, line in ipairs(lines) do
    lines[index] = text.printable(line)
  end
  return table.concat(lines, "\n")
end

---Calls `visit` with the path of each value, down to lists and to what `stops` names.
---@param path string[]
---@param value any
---@param stops table<string, any>
---@param visit fun(path: string[], value: any)
local function eachField(path, value, stops, visit)
  if stops[values.encode(path)] or not recordDiff.isObject(value) or next(value) == nil then
    return visit(path, value)
  end
  for _, key in ipairs(tables.sortedKeys(value)) do
    eachField(tables.appended(path, key), value[key], stops, visit)
  end
end

---What the builder leaves out of the entity's content, or changes, by encoded path.
---@param builder Builder
---@param e Entity
---@param record table
---@return table<string, Finding>
local function findingsByPath(builder, e, record)
  local world, byPath = native.worldOf(e), {}
  for _, part in ipairs({ "components", "attributes" }) do
    builder:clean(record[part], part == "components" and registries.rule(world, "live") or nil, e)
    for _, finding in ipairs(builder:takeFindings()) do
      finding.path, finding.entity = { part, table.unpack(finding.path) }, nil
      byPath[values.encode(finding.path)] = finding
    end
  end
  return byPath
end

---@param e Entity
---@param builder Builder
---@return FieldVerdict[]
local function judgeFields(e, builder)
  local world, record, fields = native.worldOf(e), native.record(e), {}
  local findings = findingsByPath(builder, e, record)
  local sourceOf = provenance.of(e)
  local exported = builder:record(e).components or {}
  local function judge(path, finding)
    local verdict = { field = text.field(path), saved = not finding }
    if finding then
      verdict.reason = policy.FIELD_REASONS[finding.kind] or report.nulledReference(finding, world)
    elseif sourceOf then
      verdict.saved, verdict.reason, verdict.source = sourceOf(path)
    elseif path[1] == "components" and exported[path[2]] == nil then
      verdict.saved, verdict.reason = false, "its definition's beforeExport omits it"
    end
    fields[#fields + 1] = verdict
  end
  for _, part in ipairs({ "name", "transform", "components", "attributes" }) do
    if record[part] then
      eachField({ part }, record[part], findings, function(path)
        local key = values.encode(path)
        judge(path, findings[key])
        findings[key] = nil
      end)
    end
  end
  for _, key in ipairs(tables.sortedKeys(findings)) do -- those inside lists
    judge(findings[key].path, findings[key])
  end
  return fields
end

---@param e Entity
---@return Explanation
return function(e)
  local layer = layerStates.holding(native.worldOf(e))
  local authored = layer and layer.authored and layer.authored:byId(e.id)
  local explanation = setmetatable({ entity = e, saved = false, fields = {} }, Explanation)
  if layer and layer.authored and not authored then
    explanation.reason = "it was spawned during play"
    return explanation
  end
  e = authored or e
  local builder <close> = serialize.builder(native.worldOf(e), e, true)
  local flag, cause = builder:omission(e)
  explanation.saved = not flag
  if not flag then
    explanation.reason = authored and "it is authored, and is saved as it was before play" or "it is authored"
  else
    explanation.reason = cause ~= e and ("it is under the temporary %s"):format(cause) or policy.OMISSIONS[flag].reason
  end
  if not flag or flag == native.OWNED and not e.id:find("^@") then
    explanation.fields = judgeFields(e, builder)
  end
  return explanation
end
