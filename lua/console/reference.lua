-- The API's documentation, read from the LuaLS stubs in lua/stubs/.

local tables = require("@builtin::support.tables")

---A field, a parameter or a result.
---@class StubDetail
---@field name string
---@field type string
---@field text string

---@class StubEntry
---@field name string Such as "entity", "entity.spawn", "Entity:find" or "SpawnOptions".
---@field kind "module"|"function"|"class"|"alias"|"value"
---@field text string
---@field parameters StubDetail[]
---@field results StubDetail[]
---@field fields StubDetail[]
---@field members StubEntry[]
---@field parameterList string? As the stub spells it.
---@field type string? Of a value, or what an alias stands for.
---@field class string?
---@field parent string? The class that this one extends.

local reference = {}

---A module that is also a class stands under both names.
---@type table<string, StubEntry>
reference.entries = {}

---Splits a type from the words after it. A type has spaces only in brackets and after punctuation.
---@param words string
---@return string type
---@return string rest
local function splitType(words)
  local depth = 0
  for at, character in words:gmatch("()(.)") do
    if character:find("[({<]") then
      depth = depth + 1
    elseif character:find("[)}>]") then
      depth = depth - 1
    elseif character == " " and depth == 0 and not words:find("^[:,|]", at - 1) then
      return words:sub(1, at - 1), words:sub(at + 1)
    end
  end
  return words, ""
end

---@param words string
---@return StubDetail
local function namedDetail(words)
  local name, rest = words:match("^(%S+) *(.*)$")
  local type, text = splitType(rest)
  return { name = name, type = type, text = text }
end

---@type table<string, fun(entry: StubEntry, words: string)>
local TAGS = {
  param = function(entry, words) table.insert(entry.parameters, namedDetail(words)) end,
  field = function(entry, words) table.insert(entry.fields, namedDetail(words)) end,
  type = function(entry, words) entry.type = words end,
  class = function(entry, words)
    entry.class, entry.parent = words:match("^[%w_]+"), words:match(": *([%w_]+)")
    entry.kind, entry.name = "class", entry.class
  end,
  alias = function(entry, words)
    local detail = namedDetail(words)
    entry.kind, entry.name, entry.type, entry.text = "alias", detail.name, detail.type, entry.text .. detail.text
  end,
  ["return"] = function(entry, words)
    local type, rest = splitType(words)
    local name, text = rest:match("^([%l.][%w_.]*) *(.*)$")
    if text and text:find("^,") then -- several results on one line
      type, name, text = words, "", ""
    end
    table.insert(entry.results, { name = name or "", type = type, text = text or rest })
  end,
}

---@param entry StubEntry
---@param comment string Without its "---".
local function addComment(entry, comment)
  local tag, words = comment:match("^@(%a+) *(.*)$")
  local detail = entry.results[#entry.results] or entry.parameters[#entry.parameters]
  if TAGS[tag] then
    TAGS[tag](entry, words)
  elseif comment:find("^|") then
    entry.type = (entry.type .. comment:match("^| *(%S*)"):gsub("^", "|")):gsub("^|", "")
  elseif not tag and detail then
    detail.text = detail.text .. " " .. comment
  elseif not tag then
    entry.text = entry.text .. comment .. " "
  end
end

---@param entry StubEntry Of the comments above the line.
---@param code string
---@return StubEntry? entry If they declare anything.
local function declare(entry, code)
  local functionName, parameterList = code:match("^function ([%w_.:]+)%((.-)%)")
  local assigned, value = code:match("^([%w_.]+) = (.*)$")
  if functionName then
    entry.kind, entry.name, entry.parameterList = "function", functionName, parameterList
  elseif assigned then
    entry.kind, entry.name = value == "{}" and "module" or "value", assigned
  end
  if entry.name then
    reference.entries[entry.name], reference.entries[entry.class or entry.name] = entry, entry
  end
  return entry.name and entry
end

local declared = {}
for _, module in ipairs(tables.sortedKeys(package.preload)) do
  if module:find("^@text::stubs/[^/]*$") then
    local entry
    for line in (require(module) .. "\n"):gmatch("(.-)\n") do
      entry = entry or { text = "", parameters = {}, results = {}, fields = {}, members = {} }
      if line:find("^%-%-%-") then
        addComment(entry, line:sub(4))
      else
        declared[#declared + 1], entry = declare(entry, line), nil
      end
    end
  end
end
for _, entry in ipairs(declared) do
  local owner = reference.entries[entry.name:match("^(.*)[.:]")]
  if owner then
    table.insert(owner.members, entry)
  end
end

---A class's fields, then those that it inherits.
---@param class StubEntry
---@return StubDetail[]
function reference.fieldsOf(class)
  local parent = reference.entries[class.parent]
  return tables.appended(class.fields, table.unpack(parent and reference.fieldsOf(parent) or {}))
end

---@param module string
---@param member string
---@return boolean
function reference.describes(module, member)
  local entry = reference.entries[module]
  for _, field in ipairs(entry and entry.fields or {}) do
    if field.name == member then
      return true
    end
  end
  return reference.entries[module .. "." .. member] ~= nil
end

---The class that describes a table of this type, such as SpawnOptions. Handles are no such tables.
---@param type string
---@return StubEntry?
function reference.tableClass(type)
  local entry = reference.entries[type:match("^([%w_]+)%??$")]
  local parent = entry and reference.entries[entry.parent]
  return entry and entry.kind == "class" and #entry.members == 0 and not (parent and parent.kind == "module") and entry
    or nil
end

return reference
