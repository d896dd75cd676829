-- `diorama check --fix`: applies the rules' fixes to the files as they stand.

local check = require("@tools::check")
local dataFiles = require("@builtin::assetTypes.scene.shared.dataFiles")
local document = require("@builtin::assetTypes.scene.shared.document")
local native = require("@native::entity")
local rewrite = require("@tools::rewrite")
local rules = require("@tools::check.rules")
local tables = require("@builtin::support.tables")

local fixing = {}

---The reader drops what it cannot use, so a document with a fatal problem that no fix mends must
---not be written.
---@param scene Document
---@return boolean
local function isWhole(scene)
  if dataFiles.isDataFile(native.get(scene.world:root(), "extra")) then
    return scene.records == 0 -- its only fatal problem is that it is no scene
  end
  for _, problem in ipairs(scene.problems) do
    if problem.severity == "fatal" and not rules.fixFor(problem) then
      return false
    end
  end
  return true
end

---@param file string
---@param problems Problem[] Those of the file that have a fix.
---@return Problem[] mended Each with what was done for its message.
local function mendFile(file, problems)
  local scene <close> = document.inspect(file)
  if not isWhole(scene) then
    return {}
  end
  local mended = {}
  for _, problem in ipairs(problems) do
    local done = assert(rules.fixFor(problem))(scene, problem)
    if done then
      table.insert(mended, tables.merged(problem, { message = done }))
    elseif problem.severity == "fatal" and scene:isBroken() then
      return {}
    end
  end
  return #mended > 0 and rewrite(scene) and mended or {}
end

---@param problems Problem[]
---@return table<string, Problem[]>
local function fixableByFile(problems)
  local byFile = {}
  for _, problem in ipairs(problems) do
    if rules.fixFor(problem) then
      byFile[problem.file] = byFile[problem.file] or {}
      table.insert(byFile[problem.file], problem)
    end
  end
  return byFile
end

---Checks and mends until there is nothing more to mend: one fix can bring another to light.
---@param files string[]
---@param everything boolean
---@return Problem[] remaining
---@return string[] checked
---@return Problem[] mended
function fixing.run(files, everything)
  local mended = {}
  while true do
    local problems, checked = check.run(files, everything)
    local byFile, before = fixableByFile(problems), #mended
    for _, file in ipairs(tables.sortedKeys(byFile)) do
      local more = mendFile(file, byFile[file])
      table.move(more, 1, #more, #mended + 1, mended)
    end
    if #mended == before then
      return problems, checked, mended
    end
  end
end

return fixing
