-- Finds the BSX in markdown: the tags that stand outside code, parse, and pair up. All else is prose.

local syntax = require("@tools::import.beet.syntax")

local scanning = {}

---@class MarkdownToken: BsxToken
---@field partner MarkdownToken? The other of an opening and a closing tag.
---@field element MarkupElement?

---A line of the source, or several if a token runs over them.
---@class MarkdownLine
---@field place integer
---@field after integer Its line break's offset.
---@field tokens MarkdownToken[]

---Tokens that fail may between them read the text this many times over.
local MOST_REREADS = 8

---The offset after the code span that these backticks open, or after them if they open none.
---@param text string
---@param place integer
---@param lastRuns table<integer, integer> Where the line's last run of each length starts.
---@return integer
local function afterBackticks(text, place, lastRuns)
  local after = text:match("^`+()", place)
  local length = after - place
  if (lastRuns[length] or 0) > place then
    repeat
      place, after = text:match("()`+()", after)
    until after - place == length
  end
  return after
end

---@param text string
---@param first integer
---@param last integer
---@return table<integer, integer>
local function lastRunsIn(text, first, last)
  local lastRuns = {}
  for start, after in text:sub(first, last):gmatch("()`+()") do
    lastRuns[after - start] = first + start - 1
  end
  return lastRuns
end

---@class MarkdownScan
---@field source ImportSource
---@field reader BsxReader
---@field allowance integer How much more text failed tokens may read.

---@param scan MarkdownScan
---@param place integer
---@return MarkdownToken?
---@return integer after
local function tokenAt(scan, place)
  local text = scan.reader.text
  local token, fault = scan.reader:token(place)
  if token then
    ---@cast token MarkdownToken
    return token, token.after
  end
  assert(fault)
  local isMeant = text:find("^<%u%l[%w_:]*[%s({]", place) and (place == 1 or text:find("^%s", place - 1))
  if isMeant then
    scan.source:warn(fault.offset, "%s; the tag is kept as text", fault.message)
  elseif text:find("^<!%-%-", place) then -- as markdown, it would take the rest of the file with it
    return { kind = "text", value = "<!--", place = place, after = place + 4 }, place + 4
  end
  scan.allowance = scan.allowance - (fault.offset - place)
  return nil, math.max(place + 1, scan.allowance < 0 and fault.offset or 0)
end

---@param scan MarkdownScan
---@param place integer
---@return MarkdownLine
local function proseLine(scan, place)
  local text, tokens, offset = scan.reader.text, {}, place
  local lineEnd, lastRuns = 0, nil
  while true do
    if offset > lineEnd then
      lineEnd, lastRuns = text:find("\n", offset, true) or #text + 1, nil
    end
    local at, _, mark = text:find("([\n\\`<{])", offset)
    if not at or mark == "\n" then
      return { place = place, after = lineEnd, tokens = tokens }
    elseif mark == "\\" then
      offset = at + (text:find("^%p", at + 1) and 2 or 1)
    elseif mark == "`" then
      lastRuns = lastRuns or lastRunsIn(text, at, lineEnd)
      offset = afterBackticks(text, at, lastRuns)
    elseif text:find(mark == "<" and "^<[%a/!]" or "^{@", at) then
      tokens[#tokens + 1], offset = tokenAt(scan, at)
    else
      offset = at + 1
    end
  end
end

---The fence that a line opens, perhaps inside a quote or a list.
---@param line string
---@return string?
local function fenceOpenedBy(line)
  local fence, after = line:match("^[%s>%d.)*+-]*(```+)()")
  if fence then
    return not line:find("`", after, true) and fence or nil
  end
  return line:match("^[%s>%d.)*+-]*(~~~+)")
end

---@param line string
---@param fence string
---@return boolean
local function closesFence(line, fence)
  local run, after = line:match("^[%s>]*([`~]+)()")
  return run ~= nil and run:sub(1, #fence) == fence and not line:find("%S", after)
end

---Gives tags their partners. A closing tag passes over the unclosed ones within it.
---@param lines MarkdownLine[]
local function pair(lines)
  local stack, counts = {}, {}
  for _, line in ipairs(lines) do
    for _, token in ipairs(line.tokens) do
      if token.kind == "open" and not token.isEmpty then
        stack[#stack + 1], counts[token.name] = token, (counts[token.name] or 0) + 1
      elseif token.kind == "close" and (counts[token.name] or 0) > 0 then
        local open
        repeat
          open = table.remove(stack)
          counts[open.name] = counts[open.name] - 1
        until open.name == token.name
        open.partner, token.partner = token, open
      end
    end
  end
end

---@param source ImportSource
---@param line MarkdownLine
local function dropUnpaired(source, line)
  local kept, indented = {}, source:text():match("^[ \t]*()", line.place)
  for _, token in ipairs(line.tokens) do
    if token.partner or token.isEmpty or not token.name or syntax.isIdle(token) then
      kept[#kept + 1] = token
    elseif token.place == indented and token.name:find("^%u") then
      local form = token.kind == "open" and "<%s> is never closed" or "</%s> closes nothing"
      source:warn(token.place, form .. "; the tag is kept as text", token.name)
    end
  end
  line.tokens = kept
end

---@param source ImportSource
---@param reader BsxReader
---@param start integer
---@return MarkdownLine[]
function scanning.lines(source, reader, start)
  local text, lines, fence = reader.text, {}, nil
  local scan = { source = source, reader = reader, allowance = #text * MOST_REREADS }
  while start <= #text do
    local content = text:match("^[^\n]*", start)
    local line = { place = start, after = start + #content, tokens = {} }
    if fence then
      fence = not closesFence(content, fence) and fence or nil
    else
      fence = fenceOpenedBy(content)
      line = not fence and content:find("[<{]") and proseLine(scan, start) or line
    end
    lines[#lines + 1], start = line, line.after + 1
    source:progress(0.3 * start / #text)
  end
  pair(lines)
  for _, line in ipairs(lines) do
    if line.tokens[1] then
      dropUnpaired(source, line)
    end
  end
  return lines
end

return scanning
