-- Finds every problem of some scene files: what a load would report, and what the rules add.

local document = require("@builtin::assetTypes.scene.shared.document")
local loader = require("@builtin::assetTypes.scene.shared.loader")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local rules = require("@tools::check.rules")
local tables = require("@builtin::support.tables")

local check = {}

---One pass over the files. Rules may use it as the key to what they gather during the pass.
---@class CheckRun
---@field files string[] The files asked for, then the prefabs that they use.
---@field everything boolean Whether the whole project is being checked.
---@field package queued table<string, true>
---@field package problems Problem[]
---@field package deferred table<string, Problem[]> By file; not yet located.
local Run = {}
Run.__index = Run

---Has a further scene file checked, unless it is among the files already.
---@param path string
function Run:include(path)
  if not self.queued[path] then
    self.queued[path] = true
    table.insert(self.files, path)
  end
end

---Reports a problem in a file that is not at hand as a document.
---@param severity "error"|"warning"
---@param kind string
---@param file string
---@param path (string|integer)[]? From the top of the file, which must then be JSON.
---@param message string
function Run:report(severity, kind, file, path, message)
  self.deferred[file] = self.deferred[file] or {}
  table.insert(self.deferred[file], { severity = severity, kind = kind, file = file, path = path, message = message })
end

---Reports a problem that has its place already.
---@param problem Problem
function Run:add(problem) table.insert(self.problems, problem) end

---Moves the document's problems into the run.
---@package
---@param scene Document
function Run:collect(scene)
  local problems = scene:locatedProblems()
  table.move(problems, 1, #problems, #self.problems + 1, self.problems)
  scene.problems = {}
end

local CONFINED_KINDS = tables.setOf({ "duplicate", "parent", "record" })

---Whether each fatal problem keeps to one record, so that the rest of the file can be judged.
---@param scene Document
---@return boolean
local function canBePrepared(scene)
  for _, problem in ipairs(scene.problems) do
    local confined = CONFINED_KINDS[problem.kind] and problem.path and problem.path[1] == "entities"
    if problem.severity == "fatal" and not confined then
      return false
    end
  end
  return true
end

---@package
---@param path string
function Run:checkFile(path)
  local scene <close> = document.inspect(path)
  rules.call("read", scene, self)
  local preparable = canBePrepared(scene)
  self:collect(scene)
  if not preparable then
    return
  end
  local prepared, cause = pcall(loader.prepare, scene)
  if not prepared then
    scene:report("fatal", "hook", {}, tostring(cause))
  elseif not scene:isBroken() then
    rules.call("prepared", scene, self)
  end
  for _, prefab in ipairs(native.keys(scene.world:root(), "notes", "prefabs")) do
    self:include(prefab)
  end
  self:collect(scene)
end

---@package
function Run:collectDeferred()
  for file, problems in pairs(self.deferred) do
    local scene <close> = document.inspect(file)
    scene.problems = problems
    self:collect(scene)
  end
end

---@param problem Problem
---@return string
local function placeOf(problem) return ("%s:%s:%s"):format(problem.file, problem.line, problem.column) end

---A prefab's problems come again with each file that uses it, and a warning at the very place of a
---fatal problem only follows from that.
---@param problems Problem[]
---@return Problem[]
local function distinct(problems)
  local kept, seen, fatalAt = {}, {}, {}
  for _, problem in ipairs(problems) do
    local place = placeOf(problem)
    local identity = place .. problem.message
    local follows = fatalAt[place] and problem.severity == "warning"
    if not (seen[identity] or follows or problem.inherited and problem.severity ~= "fatal") then
      table.insert(kept, problem)
      seen[identity] = true
    end
    fatalAt[place] = fatalAt[place] or problem.severity == "fatal"
  end
  return kept
end

---@param a Problem
---@param b Problem
---@return boolean
local function precedes(a, b)
  if a.file ~= b.file then
    return a.file < b.file
  elseif a.line ~= b.line then
    return (a.line or 0) < (b.line or 0)
  elseif a.column ~= b.column then
    return a.column < b.column
  end
  return a.message < b.message
end

---@param files string[] Normalized paths.
---@param everything boolean Whether they are all that the project has.
---@return Problem[] problems Each once, in the order of the files and lines.
---@return string[] checked
function check.run(files, everything)
  local run = setmetatable({ files = {}, everything = everything, queued = {}, problems = {}, deferred = {} }, Run)
  for _, path in ipairs(files) do
    run:include(path)
  end
  for index, path in ipairs(run.files) do -- the list grows on the way
    notices.tell("progress", "checking", (index - 1) / #run.files)
    run:checkFile(path)
  end
  notices.tell("progress", "checking", 1)
  rules.call("project", run)
  run:collectDeferred()
  local problems = distinct(run.problems)
  table.sort(problems, precedes)
  return problems, run.files
end

return check
