-- Each other module in this folder is a rule of `diorama check`.

local tables = require("@builtin::support.tables")

---Mends one problem in the document of its file, in which nothing is expanded or converted.
---Returns what it did, or nil, with nothing changed, if that would not be safe.
---@alias CheckFix fun(scene: Document, problem: Problem): string?

---Every part is optional. The first two report through the document, the third through the run.
---@class CheckRule
---@field read fun(scene: Document, run: CheckRun)? Sees each file as it stands, also a broken one.
---@field prepared fun(scene: Document, run: CheckRun)? Sees each file as it would be loaded.
---@field project fun(run: CheckRun)? Runs once, after all files.
---@field fixes table<string, CheckFix>? By the kind of problem, whoever reported it.

local rules = {}

---@type CheckRule[]
local all = {}
for _, name in ipairs(tables.sortedKeys(package.preload)) do
  if name:find("^@tools::check%.rules%.") then
    table.insert(all, (require(name)))
  end
end

---@param stage "read"|"prepared"|"project"
---@param ... any
function rules.call(stage, ...)
  for _, rule in ipairs(all) do
    if rule[stage] then
      rule[stage](...)
    end
  end
end

---@param problem Problem
---@return CheckFix?
function rules.fixFor(problem)
  for _, rule in ipairs(all) do
    if rule.fixes and rule.fixes[problem.kind] then
      return rule.fixes[problem.kind]
    end
  end
  return nil
end

return rules
