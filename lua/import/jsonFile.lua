-- A source that is JSON: its value, and the places in it.

local data = require("@tools::import.data")
local files = require("@native::files")
local lpeg = require("@native::lpeg")
local tables = require("@builtin::support.tables")

local P, R, S = lpeg.P, lpeg.R, lpeg.S

local jsonFile = {}

---@alias JsonPath (string|integer)[] Lists count from 1.

---@class JsonFile
---@field source ImportSource
---@field text string
---@field value any As decoded: its keys are not escaped.
---@field private wide table[] The integers that 64 bits cannot hold.
local File = {}
File.__index = File

local STAND_IN = "\0"

local quoted = '"' * ((1 - S('"\\')) ^ 1 + "\\" * P(1)) ^ 0 * P('"') ^ -1
local numeric = R("09") + S("+-.eE")
local long = P("-") ^ -1 * R("19") * R("09") ^ 18 * -numeric

---Other programs write unsigned 64-bit numbers, which the JSON reader refuses. Each becomes an
---object of the same length that says which it was, so every place in the text stays true.
---@param text string
---@param wide table[] Gets the numbers.
---@return string
local function withStandIns(text, wide)
  local function replace(numeral)
    local number = data.numeral(numeral)
    if type(number) == "table" then
      wide[#wide + 1] = number
      local standIn = ('{"\\u0000":%d}'):format(#wide)
      return standIn .. (" "):rep(#numeral - #standIn)
    end
    return numeral
  end
  return lpeg.Cs((quoted + long / replace + numeric ^ 1 + 1) ^ 0):match(text)
end

---@param text string
---@return any value
---@return string cause
---@return ImportPlace
local function decode(text)
  local content <close> = files.text(text)
  local value, cause, line, column = content:decode(true)
  return value, cause, { line = line, column = column }
end

---Fails the source unless the text is JSON.
---@param source ImportSource
---@param text string
---@return JsonFile
function jsonFile.read(source, text)
  local value, cause, place = decode(text)
  local wide = {}
  if value == nil and cause:find("64 bits", 1, true) then
    text = withStandIns(text, wide)
    value, cause, place = decode(text)
  end
  if value == nil then
    source:fail(place, cause)
  end
  return setmetatable({ source = source, text = text, value = value, wide = wide }, File)
end

---@param value any
---@param wide table[]
---@return any
local function restored(value, wide)
  if type(value) ~= "table" then
    return value
  end
  for key, inner in pairs(value) do
    value[key] = restored(inner, wide)
  end
  return wide[value[STAND_IN]] or value
end

---A copy of a part of the value, in the form that a scene can hold.
---@param value any
---@return any
function File:data(value)
  value = data.fromJson(value)
  return self.wide[1] and restored(value, self.wide) or value
end

---@param paths JsonPath[]
---@return integer[] lines
---@return integer[] columns
function File:locate(paths)
  local content <close> = files.text(self.text)
  return content:locate(paths)
end

local LazyPlace = {}

function LazyPlace:__index(field)
  local lines, columns = self.file:locate({ self.path })
  self.line, self.column = lines[1], columns[1]
  return rawget(self, field)
end

---The place of a path. The text is searched only if a message needs it.
---@param ... string|integer
---@return ImportPlace
function File:place(...) return setmetatable({ file = self, path = { ... } }, LazyPlace) end

---The keys of a top-level object, in the order of the text.
---@param name string
---@return string[]
function File:keysInOrder(name)
  local paths, byRank, keys = {}, {}, {}
  for key in pairs(self.value[name]) do
    paths[#paths + 1] = { name, key }
  end
  local lines, columns = self:locate(paths)
  for index, path in ipairs(paths) do
    byRank[lines[index] << 32 | columns[index]] = path[2]
  end
  for index, rank in ipairs(tables.sortedKeys(byRank)) do
    keys[index] = byRank[rank]
  end
  return keys
end

return jsonFile
