-- Turns one entity into an instance: it gets a template's content, with its overrides applied.

local native = require("@native::entity")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local grafting = {}

local ORPHANED = 'its prefab has no entity "%s"; the override is kept in case it returns'

---@param cause any What the core raised.
---@return string
local function withoutPlace(cause) return (tostring(cause):gsub("^.-:%d+: ", "", 1)) end

---@param scene Document
---@param root Entity
---@param all table<string, any>
---@param expanded boolean False if the prefab is not there, so that no target can be.
local function applyOverrides(scene, root, all, expanded)
  local removals = {}
  for _, key in ipairs(tables.sortedKeys(all)) do
    local override, target = all[key], scene.world:byId(ownership.idOf(root, key))
    local fault, where = overrides.fault(override)
    if fault then
      scene:reportOn("fatal", "override", root, { "overrides", key, where }, fault)
    elseif not target then
      if expanded then
        scene:reportOn("warning", "orphan", root, { "overrides", key }, ORPHANED:format(key))
      end
    elseif override.removed == true and target ~= root then
      table.insert(removals, target)
    else
      local applied, cause = pcall(overrides.apply, target, override, target == root)
      native.setFlags(target, 0, native.EDITED)
      if not applied then
        scene:reportOn("fatal", "override", root, { "overrides", key }, withoutPlace(cause))
      end
    end
  end
  for _, target in ipairs(removals) do -- last, so that an override below one is not taken for an orphan
    if native.exists(target) then
      native.destroy(target)
    end
  end
end

---Components and attributes that were typed on an instance's own record are its root's override.
---@param e Entity
local function absorbContent(e)
  local record = native.record(e)
  overrides.absorbContent(record)
  native.put(e, record.overrides, "extra", "overrides")
  native.put(e, nil, "components")
  native.put(e, nil, "attributes")
end

---@param scene Document Gets the problems.
---@param e Entity
---@param template World? Nil if the prefab is missing, or has nothing to expand.
function grafting.graft(scene, e, template)
  if native.has(e, "components") or native.has(e, "attributes") then
    absorbContent(e)
  end
  if template then
    local grafted, cause = pcall(native.graft, e, template)
    if not grafted then
      return scene:report("fatal", "limit", scene:pathOf(e), withoutPlace(cause))
    end
  end
  native.setFlags(e, native.INSTANCE, native.EDITED)
  local all = native.get(e, "extra", "overrides")
  if recordDiff.isObject(all) then
    applyOverrides(scene, e, all, template ~= nil)
  elseif all ~= nil and all ~= values.null then
    scene:reportOn("fatal", "override", e, { "overrides" }, '"overrides" must be an object')
  end
end

return grafting
