-- A scene file, read as it stands, and the problems found in it. No prefab is expanded, nothing
-- is spawned and no project code runs.

local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local storage = require("@builtin::vfs.storage")
local structure = require("@builtin::assetTypes.scene.shared.structure")
local tables = require("@builtin::support.tables")
local worlds = require("@native::world")

---@class Document
---@field path string
---@field world World The root's "extra" holds the keys other than "entities".
---@field records integer How many the file holds. Record N is in slot N.
---@field digest string?
---@field text Text?
---@field problems Problem[]
local Document = {}
Document.__index = Document

local document = {}

---Frees the text and the world.
function Document:close()
  if self.text then
    self.text:close()
  end
  self.world:close()
end

Document.__close = Document.close

---Where in the file the values of an entity come from.
---@param e Entity
---@return (string|integer)[]
function Document:pathOf(e)
  if native.slot(e) <= self.records then
    local place = { "entities", native.slot(e) }
    return native.flags(e) & native.INSTANCE ~= 0 and tables.appended(place, "overrides", ".") or place
  end
  local owner, inner = e.id:match("^([^/]*)/?(.*)$")
  local place = owner:find("^@") and { owner:sub(2) } or { "entities", native.slot(self.world:byId(owner)) }
  return inner ~= "" and tables.appended(place, "overrides", inner) or place
end

---@param severity "fatal"|"error"|"warning"
---@param kind string
---@param path (string|integer)[] From the top of the file.
---@param message string
function Document:report(severity, kind, path, message)
  table.insert(self.problems, { severity = severity, kind = kind, file = self.path, path = path, message = message })
end

---@param severity "fatal"|"error"|"warning"
---@param kind string
---@param e Entity
---@param path (string|integer)[] Within the entity's record.
---@param message string
function Document:reportOn(severity, kind, e, path, message)
  local place = self:pathOf(e)
  if place[3] == "overrides" and place[4] == "." and path[1] ~= "components" and path[1] ~= "attributes" then
    place = { place[1], place[2] }
  end
  self:report(severity, kind, tables.appended(place, table.unpack(path)), ("%s: %s"):format(e, message))
end

---The problems, each with its line and column, in the order of the files.
---@return Problem[]
function Document:locatedProblems()
  local unplaced, paths, order = {}, {}, {}
  for index, problem in ipairs(self.problems) do
    order[problem] = index
    if self.text and problem.path and not problem.line then
      unplaced[#unplaced + 1], paths[#paths + 1] = problem, problem.path
    end
  end
  if #paths > 0 then
    local lines, columns = self.text:locate(paths)
    for index, problem in ipairs(unplaced) do
      problem.line, problem.column = lines[index], columns[index]
    end
  end
  table.sort(self.problems, function(a, b)
    if a.file ~= b.file then
      return a.file < b.file
    elseif a.line ~= b.line then
      return (a.line or 0) < (b.line or 0)
    end
    return order[a] < order[b]
  end)
  return self.problems
end

---`file:line:column: message`
---@param problem Problem
---@return string
function document.describe(problem)
  local place = problem.line and (":%d:%d"):format(problem.line, problem.column) or ""
  return ("%s%s: %s"):format(problem.file, place, problem.message)
end

---@return boolean
function Document:isBroken()
  for _, problem in ipairs(self.problems) do
    if problem.severity == "fatal" then
      return true
    end
  end
  return false
end

local MOST_NAMED = 10

---Closes the document and raises, if a problem is fatal.
function Document:assertSound()
  if not self:isBroken() then
    return
  end
  local lines = {}
  for _, problem in ipairs(self:locatedProblems()) do
    lines[#lines + 1] = problem.severity == "fatal" and document.describe(problem) or nil
  end
  self:close()
  local more = #lines > MOST_NAMED and ("\nand %d more"):format(#lines - MOST_NAMED) or ""
  misuse.fail(table.concat(lines, "\n", 1, math.min(#lines, MOST_NAMED)) .. more)
end

---A document around a world that no file holds, to collect problems in.
---@param world World
---@param name string
---@return Document
function document.around(world, name)
  return setmetatable({ path = name, world = world, records = 0, problems = {} }, Document)
end

---Never raises: whatever is wrong is among the document's problems.
---@param text Text The document takes it over.
---@param path string
---@return Document
function document.parse(text, path)
  local self = document.around(worlds.new(), path)
  self.text, self.digest = text, text:digest()
  local findings, cause, line, column = self.world:read(text)
  if findings then
    self.records = self.world:count()
    structure.check(self, findings)
  else
    self.world = worlds.new()
    self.problems[1] =
      { severity = "fatal", kind = "syntax", file = path, message = cause, line = line, column = column }
  end
  return self
end

---Never raises for the file's sake, as `parse`.
---@param path string Normalized.
---@return Document
function document.inspect(path)
  local text, cause, missing = storage.open(path)
  if text then
    return document.parse(text, path)
  end
  local self = document.around(worlds.new(), path)
  self:report("fatal", missing and "missing" or "unreadable", {}, "the file " .. cause)
  return self
end

---Raises unless the file is a sound scene.
---@param path string Normalized.
---@return Document
function document.open(path)
  local self = document.inspect(path)
  self:assertSound()
  return self
end

return document
