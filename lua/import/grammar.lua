-- What the LPeg grammars of the formats share: errors with a place, and a bound on nesting.

local lpeg = require("@native::lpeg")

local grammar = {}

local DEEPEST = 128

lpeg.setmaxstack(DEEPEST * 100)

local Fault = {}
local depth = 0

---Ends the match with an error. Call it from a capture's function.
---@param offset integer
---@param message string
---@return any never
function grammar.raise(offset, message) error(setmetatable({ offset = offset, message = message }, Fault)) end

---A pattern that ends the match with "expected WHAT, not ...". Put it last among alternatives.
---@param what string
---@return Pattern
function grammar.expected(what)
  return lpeg.P(function(subject, offset)
    if subject:find("^<<<<<<< ", offset) then
      grammar.raise(offset, "an unresolved merge conflict")
    end
    local found = subject:sub(offset, offset + 23):match("^[%w_]+")
      or subject:match("^.[\128-\191]?[\128-\191]?", offset)
    found = not found and "the end of the text" or found == "\n" and "the end of the line" or ('"%s"'):format(found)
    grammar.raise(offset, ("expected %s, not %s"):format(what, found))
  end)
end

local deeper = lpeg.P(function(_, offset)
  depth = depth + 1
  return depth <= DEEPEST or grammar.raise(offset - 1, ("this is nested more than %d deep"):format(DEEPEST))
end)

local shallower = lpeg.P(function()
  depth = depth - 1
  return true
end)

---`opening`, then `rest` one level deeper.
---@param opening Pattern
---@param rest Pattern It must match or raise.
---@return Pattern
function grammar.nested(opening, rest) return opening * deeper * rest * shallower end

---`mark`, or an error.
---@param gap Pattern What may stand between tokens.
---@param mark string
---@return Pattern
function grammar.need(gap, mark) return gap * (mark + grammar.expected(('"%s"'):format(mark))) end

---Items with commas between them, and perhaps after, up to a closing mark. It captures their table.
---@param gap Pattern
---@param opening Pattern
---@param item Pattern
---@param closing string
---@return Pattern
function grammar.sequence(gap, opening, item, closing)
  local nextItem = -lpeg.P(closing) * item * gap
  local items = (nextItem * ("," * gap * nextItem) ^ 0 * ("," * gap) ^ -1) ^ -1
  local finish = closing + grammar.expected(('"," or "%s"'):format(closing))
  return grammar.nested(lpeg.P(opening), gap * lpeg.Ct(items) * finish)
end

---A pattern that ends the match with an error about the text just before it.
---@param length integer Of that text.
---@param message string
---@return Pattern
function grammar.blame(length, message)
  return lpeg.P(function(_, offset) return grammar.raise(offset - length, message) end)
end

---A string in double quotes. It captures the bytes that it stands for.
---@param escape Pattern It starts at the backslash, and captures what that stands for.
---@return Pattern
function grammar.quoted(escape)
  local plain = 1 - lpeg.S('"\\')
  return '"' * lpeg.C(plain ^ 0) * '"'
    + '"' * lpeg.Cs((plain ^ 1 + escape) ^ 0) * '"'
    + '"' * grammar.blame(1, "this string is never closed")
end

---@param high string
---@param low string?
---@return string
local function character(high, low)
  local code = tonumber(high, 16)
  return utf8.char(low and 0x10000 + (code - 0xD800 << 10) + tonumber(low, 16) - 0xDC00 or code)
end

local hex = lpeg.R("09", "af", "AF")
local highHalf = "\\u" * lpeg.C(lpeg.S("dD") * lpeg.S("89abAB") * hex * hex)
local lowHalf = "\\u" * lpeg.C(lpeg.S("dD") * lpeg.S("cdefCDEF") * hex * hex)

---`\u00e9`, or a surrogate pair of such escapes.
grammar.utf16Escape = (highHalf * lowHalf + "\\u" * lpeg.C(hex * hex * hex * hex)) / character

---@class GrammarFault
---@field offset integer
---@field message string

---@param start integer
---@param matched boolean
---@param ... any
---@return boolean matched
---@return any ...
local function outcome(start, matched, ...)
  local cause = ...
  if matched or getmetatable(cause) == Fault then
    return matched, ...
  elseif type(cause) == "string" and cause:find("too deep", 1, true) then -- LPeg's own bound on captures
    return false, { offset = start, message = "this is nested too deep" }
  end
  error(cause, 0)
end

---@param pattern Pattern
---@param subject string
---@param start integer
---@param ... any For `lpeg.Carg`.
---@return boolean matched False if the pattern raised.
---@return any ... The captures, or a GrammarFault.
function grammar.try(pattern, subject, start, ...)
  depth = 0
  return outcome(start, pcall(lpeg.match, pattern, subject, start, ...))
end

---@param source ImportSource
---@param matched boolean
---@param ... any
---@return any ...
local function orFail(source, matched, ...)
  if not matched then
    source:fail((...).offset, (...).message)
  end
  return ...
end

---Matches the source's text, and fails the source where the pattern raises.
---@param source ImportSource
---@param pattern Pattern
---@param start integer
---@param ... any For `lpeg.Carg`.
---@return any ... The captures.
function grammar.match(source, pattern, start, ...)
  return orFail(source, grammar.try(pattern, source:text(), start, ...))
end

return grammar
