-- Finishes a merge whose sides wrote one type at different versions. A merge runs no definition; here
-- each side's values are migrated, and then merged like any others.

local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local document = require("@builtin::assetTypes.scene.shared.document")
local drafts = require("@builtin::assetTypes.scene.shared.merging.drafts")
local merging = require("@builtin::assetTypes.scene.shared.merging")
local migration = require("@builtin::assetTypes.scene.shared.prefabs.migration")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")

---Whether a definition reaches all the conflict's versions, and the file still has ours.
---@param world World
---@param conflict Conflict
---@return boolean
local function canReconcile(world, conflict)
  local name = conflict.path[2]
  local definition = registries.of(world):all()[name]
  return definition ~= nil
    and definition.version >= math.max(conflict.base.version, conflict.ours.version, conflict.theirs.version)
    and conflict.ours.version == (versions.recorded(world)[name] or 1)
end

---The scene with another side's values in place of ours, migrated.
---@param scene Document Shares its problems with the result.
---@param disputes Conflict[]
---@param side "base"|"theirs"
---@return Document
local function migratedAs(scene, disputes, side)
  local variant = document.around(scene.world:snapshot(), scene.path)
  variant.problems = scene.problems
  local edits = drafts.of(variant.world)
  for _, conflict in ipairs(disputes) do
    edits:set(nil, assert(conflict.path), conflict[side].version)
    for _, held in ipairs(conflict[side].values) do
      edits:set(held.entity, held.path, held.value)
    end
  end
  edits:commit()
  migration.upgradeDocument(variant)
  return variant
end

---Migrates the scene. Fields that both sides changed stay in it as conflicts.
---@param scene Document
---@return string[] types Those whose version conflict is gone.
return function(scene)
  local disputes, others, types = {}, {}, {}
  for _, conflict in ipairs(conflicts.of(scene.world)) do
    local isDispute = conflicts.isSound(conflict) and conflict.kind == "version"
    if isDispute and select(2, pcall(canReconcile, scene.world, conflict)) == true then -- it may be edited by hand
      table.insert(disputes, conflict)
      table.insert(types, conflict.path[2])
    else
      table.insert(others, conflict)
    end
  end
  if not disputes[1] then
    migration.upgradeDocument(scene)
    return types
  end
  conflicts.store(scene.world, others)
  local base <close> = migratedAs(scene, disputes, "base")
  local theirs <close> = migratedAs(scene, disputes, "theirs")
  migration.upgradeDocument(scene)
  if not scene:isBroken() then
    local merged <close> = merging.merge(base.world, scene.world, theirs.world)
    scene.world:restore(merged)
  end
  return types
end
