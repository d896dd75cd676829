-- Lua's own spelling, for reading what is typed and for writing what can be typed back.

local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

local syntax = {}

-- stylua: ignore
syntax.KEYWORDS = tables.setOf({
  "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
  "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
})

syntax.NAME = "[%a_][%w_]*"

---@param value any
---@return boolean
function syntax.isName(value)
  return type(value) == "string" and value:find("^" .. syntax.NAME .. "$") ~= nil and not syntax.KEYWORDS[value]
end

local ESCAPES = { ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t", ["\r"] = "\\r", ['"'] = '\\"', ["'"] = "\\'" }

---What stands between two of these quotes to mean `raw`. It is safe to print.
---@param raw string
---@param quote string
---@return string
function syntax.escaped(raw, quote) return text.printable((raw:gsub("[\\\n\t\r" .. quote .. "]", ESCAPES))) end

---The first `length` bytes, less any part of a character.
---@param raw string
---@param length integer
---@return string
function syntax.wholeCharacters(raw, length)
  while length > 0 and raw:find("^[\128-\191]", length + 1) do
    length = length - 1
  end
  return raw:sub(1, length)
end

---@class Token
---@field kind "name"|"keyword"|"number"|"string"|"symbol"|"comment"
---@field text string
---@field open boolean? A string or comment that the source ends in.

---@param source string
---@param at integer
---@return integer? last Nil if the string is not closed.
local function endOfString(source, at)
  local stops = "[\\" .. source:sub(at, at) .. "]"
  local found = source:find(stops, at + 1)
  while found and source:sub(found, found) == "\\" do
    found = source:find(stops, found + 2)
  end
  return found
end

---@param source string
---@param at integer
---@return string kind
---@return integer? last
local function scan(source, at)
  local function through(pattern) return (select(2, source:find(pattern, at))) end
  local comment = source:find("^%-%-", at)
  local level = source:match("^%[(=*)%[", comment and at + 2 or at)
  if level then
    return comment and "comment" or "string", through("%]" .. level .. "%]")
  elseif comment then
    return "comment", through("\n")
  elseif source:find("^[\"']", at) then
    return "string", endOfString(source, at)
  elseif source:find("^%d", at) then
    return "number", through("^[%w.]+")
  elseif source:find("^[%a_]", at) then
    return "name", through(syntax.NAME)
  end
  return "symbol", through("^[=~<>]=") or through("^%.+") or at
end

---Takes any text, however unfinished.
---@param source string
---@return Token[]
function syntax.tokens(source)
  local tokens, at = {}, source:find("%S")
  while at do
    local kind, last = scan(source, at)
    local spelling = source:sub(at, last)
    if kind ~= "comment" or not last then
      tokens[#tokens + 1] = { kind = syntax.KEYWORDS[spelling] and "keyword" or kind, text = spelling, open = not last }
    end
    at = last and source:find("%S", last + 1)
  end
  return tokens
end

return syntax
