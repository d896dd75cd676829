-- From typed lines to an entry: an expression or statements, on as many lines as they take.

local syntax = require("@tools::console.syntax")

local entries = {}

---@class ConsoleEntry
---@field typed string Without the last line break.
---@field source string? Lua that returns the values of an expression, if the entry compiles.
---@field cause string? Why it does not.
---@field chunkName string "=console", or in piped input "=line N" for its first line.

---Beyond this, an entry is compiled only when all its brackets and blocks are closed.
local MOST_LINES_RECOMPILED = 100

-- stylua: ignore
local NESTING = {
  ["("] = 1, ["["] = 1, ["{"] = 1, ["do"] = 1, ["function"] = 1, ["if"] = 1, ["repeat"] = 1,
  [")"] = -1, ["]"] = -1, ["}"] = -1, ["end"] = -1, ["until"] = -1,
}

---@param cause string
---@return boolean
local function wantsMore(cause) return cause:find("near <eof>$") ~= nil end

---@param typed string
---@param chunkName string
---@return string? source
---@return string? cause
---@return boolean? unfinished More lines may mend it.
local function parse(typed, chunkName)
  local _, asExpression = load("return " .. typed, chunkName, "t")
  if not asExpression then
    return "return " .. typed
  end
  local _, asStatements = load(typed, chunkName, "t")
  if not asStatements then
    return typed
  end
  local word, rest = typed:match("^%s*(%l+) +([%w_.]+)%s*$")
  if word == "help" or word == "tree" then
    return nil, ('write it as a call: %s("%s")'):format(word, rest)
  end
  local isExpression = typed:find("^%s*[%d\"'{#]") or asStatements:find("syntax error near")
  return nil, isExpression and asExpression or asStatements, wantsMore(asExpression) or wantsMore(asStatements)
end

---Takes lines until they are whole Lua, or beyond mending, or there are no more.
---@param nextLine fun(earlier: string[]): string? Gives a line with its line break.
---@param chunkName string
---@return ConsoleEntry? entry Nil if there was no line.
function entries.read(nextLine, chunkName)
  local lines, depth, opener = {}, 0, "" -- of a long string or comment that is not yet closed
  while true do
    local line = nextLine(lines)
    if not line and #lines == 0 then
      return nil
    end
    lines[#lines + 1] = line
    local tokens = syntax.tokens(opener .. (line or ""))
    opener = ""
    for _, token in ipairs(tokens) do
      depth = depth + (NESTING[token.text] or 0)
      opener = token.open and token.text:match("^%-*%[=*%[") or ""
    end
    if not line or #lines <= MOST_LINES_RECOMPILED or (depth <= 0 and opener == "") then
      local typed = table.concat(lines)
      local source, cause, unfinished = parse(typed, chunkName)
      if not line or not unfinished then
        return { typed = typed:sub(1, -2), source = source, cause = cause, chunkName = chunkName }
      end
    end
  end
end

return entries
