-- Works out what migration makes of one file, and writes nothing.

local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local document = require("@builtin::assetTypes.scene.shared.document")
local native = require("@native::entity")
local progress = require("@builtin::assetTypes.scene.shared.definitions.progress")
local reconcile = require("@tools::migrate.reconcile")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local values = require("@native::values")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")

---@class Upgrade
---@field scene Document Migrated, with its problems.
---@field steps string[] Such as "Health from version 1 to 2". None if the file is up to date.
---@field changes string[] A line for each value that goes or comes.

---@param lines string[]
---@param subject Entity|string
---@param before table
---@param after table
local function addChanges(lines, subject, before, after)
  local function add(sign, path, value)
    if recordDiff.isObject(value) and next(value) then
      for _, key in ipairs(tables.sortedKeys(value)) do
        add(sign, tables.appended(path, key), value[key])
      end
    elseif value ~= nil then
      local field = text.field(path)
      if path[1] == "overrides" and #path > 2 then
        local inner = text.field({ table.unpack(path, 3) })
        field = path[2] == "." and "override " .. inner or ("override of %s: %s"):format(path[2], inner)
      end
      table.insert(lines, ("%s %s: %s = %s"):format(sign, subject, field, values.encode(value, true)))
    end
  end
  local changes = recordDiff.changes(before, after)
  for _, change in ipairs(changes) do
    add("-", change.path, change.before)
  end
  for _, change in ipairs(changes) do
    add("+", change.path, change.after)
  end
end

---@param old World
---@param new World
---@return string[]
local function changesBetween(old, new)
  local lines = {}
  for _, role in ipairs({ "player", "camera" }) do
    addChanges(lines, role, native.get(old:root(), "extra", role), native.get(new:root(), "extra", role))
  end
  for _, e in progress.over("listing changes", new:findAll()) do
    local was = assert(old:at(native.slot(e)))
    if not values.equal(native.record(was, true), native.record(e, true)) then
      addChanges(lines, e, native.record(was), native.record(e))
    end
  end
  return lines
end

---Warns of what the steps have left at odds with the definition.
---@param scene Document
---@param migrated table<string, any>
local function warnOfLeftovers(scene, migrated)
  for _, finding in ipairs(registries.rule(scene.world, "saved"):checkComponents(scene.world)) do
    local e = assert(finding.entity)
    if migrated[finding.path[2]] and not native.has(e, "extra", "prefab") then
      local message = ("once migrated, %s %s"):format(text.field(finding.path), finding.detail)
      scene:reportOn("warning", finding.kind, e, finding.path, message)
    end
  end
end

---@param path string
---@return Upgrade
return function(path)
  local scene = document.inspect(path)
  local upgrade = { scene = scene, steps = {}, changes = {} }
  if scene:isBroken() then
    return upgrade
  end
  local old <close> = scene.world:snapshot()
  local reconciled = reconcile(scene)
  local was, now, migrated = versions.recorded(old), versions.recorded(scene.world), {}
  for _, name in ipairs(tables.sortedKeys(now)) do
    if now[name] > (was[name] or 1) then
      migrated[name] = true
      table.insert(upgrade.steps, ("%s from version %d to %d"):format(name, was[name] or 1, now[name]))
    end
  end
  for _, name in ipairs(reconciled) do
    migrated[name] = true
    table.insert(upgrade.steps, ("both sides' values of %s merged"):format(name))
  end
  conflicts.report(scene, "warning")
  if next(migrated) and not scene:isBroken() then
    upgrade.changes = changesBetween(old, scene.world)
    warnOfLeftovers(scene, migrated)
  end
  return upgrade
end
