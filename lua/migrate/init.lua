-- `diorama migrate`. Every file is worked out before any is written, since an override migrates
-- best against its prefab's old values.

local definitionFiles = require("@builtin::assetTypes.scene.shared.definitions.project")
local document = require("@builtin::assetTypes.scene.shared.document")
local notices = require("@builtin::support.notices")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local projectFiles = require("@tools::projectFiles")
local rewrite = require("@tools::rewrite")
local scenes = require("@tools::cli.scenes")
local tables = require("@builtin::support.tables")
local terminal = require("@tools::cli.terminal")
local text = require("@builtin::support.text")
local upgradeOf = require("@tools::migrate.upgrade")

---@param problems Problem[]
---@return boolean anyError
local function tell(problems)
  local anyError = false
  for _, problem in ipairs(problems) do
    local message = document.describe(tables.merged(problem, { file = scenes.shown(problem.file) }))
    if problem.severity == "warning" then
      terminal.warn(message)
    else
      terminal.error(message)
      anyError = true
    end
  end
  return anyError
end

---@return Upgrade[] outdated
---@return boolean anyError
local function workOut()
  local files, outdated, anyError = projectFiles.scenes(), {}, false
  for index, path in ipairs(files) do
    notices.tell("progress", "migrating", (index - 1) / #files)
    local upgrade = upgradeOf(path)
    anyError = tell(upgrade.scene:locatedProblems()) or anyError
    if upgrade.steps[1] then
      table.insert(outdated, upgrade)
    else
      upgrade.scene:close()
    end
  end
  notices.tell("progress", "migrating", 1)
  return outdated, anyError
end

---Writes scenes first and plain prefabs last, so that a run which is cut short leaves the old values
---that the next one needs.
---@param outdated Upgrade[]
local function writeAll(outdated)
  local rounds = { {}, {}, {} }
  for _, upgrade in ipairs(outdated) do
    local scene = upgrade.scene
    local holdsInstances = scene.world:findAll({ extra = "prefab" })[1]
    table.insert(rounds[not paths.isPrefab(scene.path) and 1 or holdsInstances and 2 or 3], scene)
  end
  for _, round in ipairs(rounds) do
    for _, scene in ipairs(round) do
      rewrite(scene)
    end
  end
end

---@param dryRun boolean?
---@return integer status
return function(dryRun)
  local outdated, anyError = {}, tell(definitionFiles.load(true))
  if not anyError then
    outdated, anyError = workOut()
  end
  if anyError then
    terminal.error("no file was changed")
    return 1
  end
  for _, upgrade in ipairs(outdated) do
    print(text.printable(("%s: %s"):format(scenes.shown(upgrade.scene.path), table.concat(upgrade.steps, ", "))))
    for _, line in ipairs(upgrade.changes) do
      io.stdout:write("  ", text.printable(line), "\n")
    end
  end
  if #outdated == 0 then
    print("every file is up to date")
  elseif dryRun then
    print(("would migrate %s"):format(text.count(#outdated, "file")))
  else
    writeAll(outdated)
    print(("migrated %s"):format(text.count(#outdated, "file")))
  end
  return 0
end
