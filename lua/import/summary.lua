-- What an import mapped to things that Diorama knows, and what it only carried as data.

local builtins = require("@tools::import.builtins")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

local summaries = {}

local WIDTH = 100

---@class ImportSummary
---@field scenes integer
---@field dataFiles integer
---@field unchanged integer
---@field failed integer
---@field mapped table<string, integer>
---@field carried table<string, integer>
---@field passedOver table<string, integer> By suffix.
---@field leftBehind table<string, true> Files that references lead to, and that only the source has.
local Summary = {}
Summary.__index = Summary

---@return ImportSummary
function summaries.new()
  local counts = { scenes = 0, dataFiles = 0, unchanged = 0, failed = 0 }
  return setmetatable(tables.merged(counts, { mapped = {}, carried = {}, passedOver = {}, leftBehind = {} }), Summary)
end

---@param tally table<string, integer>
---@param what string
---@param amount integer?
local function count(tally, what, amount) tally[what] = (tally[what] or 0) + (amount or 1) end

local NOTHING = {}

---@param content table A record or an override.
function Summary:addContent(content)
  for name in pairs(content.components or NOTHING) do
    count(builtins.defines(name) and self.mapped or self.carried, name)
  end
  for what in pairs(content.attributes and content.attributes["$carried"] or NOTHING) do
    count(self.carried, "$carried." .. what)
  end
end

---@param result ImportedScene|ImportedData
---@param changed boolean
function Summary:add(result, changed)
  self.unchanged = self.unchanged + (changed and 0 or 1)
  if not result.records then
    self.dataFiles = self.dataFiles + 1
    return
  end
  self.scenes = self.scenes + 1
  count(self.mapped, "entities", #result.records)
  count(self.mapped, "connections", #result.connections)
  count(self.mapped, "resources", #tables.sortedKeys(result.resources))
  for _, record in ipairs(result.records) do
    count(self.mapped, "prefab instances", record.prefab and 1 or 0)
    self:addContent(record)
    for _, override in pairs(record.overrides or NOTHING) do
      count(self.mapped, "overrides")
      self:addContent(override)
    end
  end
  for what, amount in pairs(result.carried) do
    count(self.carried, what, amount)
  end
end

---@param name string Of a file that no format takes.
function Summary:passOver(name) count(self.passedOver, name:match("%.[^./]+$") or "no suffix") end

---Adds `heading: a 3, b 1`, the most frequent first, in as many lines as it takes.
---@param lines string[]
---@param heading string
---@param tally table<string, integer>
local function list(lines, heading, tally)
  local names = {}
  for name, amount in pairs(tally) do
    names[#names + 1] = amount > 0 and name or nil
  end
  table.sort(names, function(a, b) return tally[a] > tally[b] or tally[a] == tally[b] and a < b end)
  lines[#lines + 1] = names[1] and heading .. ":"
  for index, name in ipairs(names) do
    local item = (" %s %d%s"):format(text.printable(name), tally[name], index < #names and "," or "")
    if #lines[#lines] + #item > WIDTH then
      lines[#lines + 1] = " "
    end
    lines[#lines] = lines[#lines] .. item
  end
end

---Rust's type names, without their modules and their parameters.
---@param tally table<string, integer>
---@return table<string, integer>
local function shortened(tally)
  local short = {}
  for name, amount in pairs(tally) do
    count(short, name:match("^[%w_:]*::([%w_]+)") or name, amount)
  end
  return short
end

---@param folder string
---@return string
function Summary:describe(folder)
  local lines = {
    ("imported %s and %s into %s%s%s"):format(
      text.count(self.scenes, "scene"),
      text.count(self.dataFiles, "data file"),
      folder,
      self.unchanged > 0 and (" (%d unchanged)"):format(self.unchanged) or "",
      self.failed > 0 and ("; %s failed"):format(text.count(self.failed, "file")) or ""
    ),
  }
  list(lines, "mapped", self.mapped)
  list(lines, "carried as data", shortened(self.carried))
  list(lines, "not imported", self.passedOver)
  local leftBehind = tables.sortedKeys(self.leftBehind)
  if leftBehind[1] then
    local form = "referred to but not copied: %s, such as %s; references expect them at those paths in %s"
    lines[#lines + 1] = form:format(text.count(#leftBehind, "file"), text.printable(leftBehind[1]), folder)
  end
  return table.concat(lines, "\n")
end

return summaries
