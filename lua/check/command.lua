-- What `diorama check` looks at, and how it tells what it found.

local check = require("@tools::check")
local definitionFiles = require("@builtin::assetTypes.scene.shared.definitions.project")
local document = require("@builtin::assetTypes.scene.shared.document")
local fixing = require("@tools::check.fixing")
local json = require("@builtin::json")
local projectFiles = require("@tools::projectFiles")
local scenes = require("@tools::cli.scenes")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

---@param problem Problem
---@param label string
local function printProblem(problem, label)
  local shown = tables.merged(problem, { file = scenes.shown(problem.file), message = label .. problem.message })
  print(text.printable(document.describe(shown)))
end

---@param problems Problem[]
---@return table[]
local function asJson(problems)
  local list = json.array()
  for index, problem in ipairs(problems) do
    list[index] = {
      file = text.printable(scenes.shown(problem.file)),
      line = problem.line,
      column = problem.column,
      severity = problem.severity == "warning" and "warning" or "error",
      kind = problem.kind,
      message = text.printable(problem.message),
    }
  end
  return list
end

---@param args { scenes: string[], json: boolean?, strict: boolean?, fix: boolean? }
---@return integer status
return function(args)
  local problems = definitionFiles.load(true)
  local found, checked, mended = (args.fix and fixing or check).run(projectFiles.named(args.scenes), #args.scenes == 0)
  table.move(found, 1, #found, #problems + 1, problems)
  local warnings = 0
  for _, problem in ipairs(problems) do
    warnings = warnings + (problem.severity == "warning" and 1 or 0)
  end
  local errors = #problems - warnings

  if args.json then
    local outcome = { files = #checked, errors = errors, warnings = warnings, problems = asJson(problems) }
    outcome.fixed = mended and asJson(mended)
    print((json.encode(outcome):gsub("\n$", "")))
  else
    for _, problem in ipairs(mended or {}) do
      printProblem(problem, "fixed: ")
    end
    for _, problem in ipairs(problems) do
      printProblem(problem, problem.severity == "warning" and "warning: " or "")
    end
    local tally = ("%s, %s"):format(text.count(errors, "error"), text.count(warnings, "warning"))
    print(("checked %s: %s"):format(text.count(#checked, "file"), #problems > 0 and tally or "no problems"))
  end
  return (errors > 0 or args.strict and warnings > 0) and 1 or 0
end
