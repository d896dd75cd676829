-- CommonMark does not know BSX's spreads and literals, and would take indented tags for code. So it
-- is given a text in which a word stands for each token, or an HTML comment for a whole line of them.

local data = require("@tools::import.data")
local syntax = require("@tools::import.beet.syntax")
local tables = require("@builtin::support.tables")

local masking = {}

---At the start of a line, these tags go on with the paragraph above.
local PHRASING = tables.setOf({
  "a",
  "abbr",
  "b",
  "br",
  "code",
  "del",
  "em",
  "i",
  "img",
  "kbd",
  "mark",
  "s",
  "small",
  "span",
  "strong",
  "sub",
  "sup",
  "u",
})

---@class MaskedText
---@field text string
---@field places integer[] The offset in the source of each line.
---@field followsMarkup table<integer, true> The lines that come straight after a line of BSX.
---@field private original string
---@field private word string The source does not have it.
---@field private masks { tokens: MarkdownToken[], original: string }[]
local Masked = {}
Masked.__index = Masked

---@param tokens MarkdownToken[]
---@return string
function Masked:mask(tokens)
  table.insert(
    self.masks,
    { tokens = tokens, original = self.original:sub(tokens[1].place, tokens[#tokens].after - 1) }
  )
  return ("%s%dx"):format(self.word, #self.masks)
end

---Iterates over text that CommonMark gave back: some prose, then the tokens after it, if any.
---@param literal string
---@return fun(): string?, { tokens: MarkdownToken[], original: string }?
function Masked:parts(literal)
  local offset = 1
  return function()
    if offset > #literal then
      return nil
    end
    local from = offset
    local first, last, number = literal:find(self.word .. "(%d+)x", from)
    if not first then
      offset = #literal + 1
      return literal:sub(from)
    elseif first - 4 >= from and literal:sub(first - 4, first - 1) == "<!--" then
      first, last = first - 4, last + 3
    end
    offset = last + 1
    return literal:sub(from, first - 1), self.masks[tonumber(number)]
  end
end

---The source's own text, for where CommonMark found code or a URL.
---@param literal string
---@return string
function Masked:unmasked(literal)
  local texts = {}
  for prose, mask in self:parts(literal) do
    texts[#texts + 1] = prose .. (mask and mask.original or "")
  end
  return table.concat(texts)
end

---@param token MarkdownToken
---@return integer
local function depthChange(token) return not token.partner and 0 or token.kind == "open" and 1 or -1 end

---If a line is BSX from end to end, its tokens with the text between them.
---@param text string
---@param line MarkdownLine
---@param afterProse boolean
---@return MarkdownToken[]?
local function asMarkup(text, line, afterProse)
  local first, all, depth = line.tokens[1], {}, 0
  if not first or first.kind == "expression" or first.kind == "text" or afterProse and PHRASING[first.name] then
    return nil
  elseif text:match("^[%s>]*()", line.place) ~= first.place then
    return nil
  end
  for index, token in ipairs(line.tokens) do
    local following = line.tokens[index + 1]
    local between = text:sub(token.after, (following and following.place or line.after) - 1)
    all[#all + 1], depth = token, depth + depthChange(token)
    if between:find("%S") and (depth <= 0 or not following) then
      return nil
    elseif following and between ~= "" then
      all[#all + 1] = { kind = "text", value = syntax.decoded(between), place = token.after, after = following.place }
    end
  end
  return all
end

---@param line MarkdownLine
---@return string
function Masked:prose(line)
  local parts, offset = {}, line.place
  for _, token in ipairs(line.tokens) do
    parts[#parts + 1], offset = self.original:sub(offset, token.place - 1) .. self:mask({ token }), token.after
  end
  return table.concat(parts) .. self.original:sub(offset, line.after - 1)
end

---Inside an element that has lines to itself, indentation is that of the markup, not of markdown.
---@class Island
---@field margin string What stands before its opening tag.
---@field last integer The offset of its closing tag.
---@field indent string? Of the prose since the last line of BSX.

---@param island Island
---@param content string
---@return string
local function outdented(island, content)
  local indent = content:match("^[ \t]*")
  if #indent == #content then
    return island.indent and island.margin .. content:sub(#island.indent + 1) or content
  elseif not island.indent or #indent < #island.indent then
    island.indent = indent
  end
  return island.margin .. content:sub(#island.indent + 1)
end

---@param margin string
---@param tokens MarkdownToken[] Of a line of BSX.
---@return Island?
local function islandOpenedBy(margin, tokens)
  local last = 0
  for _, token in ipairs(tokens) do
    last = math.max(last, token.partner and token.partner.place or 0)
  end
  return last >= tokens[#tokens].after and not margin:find(">") and { margin = margin, last = last } or nil
end

---@param original string
---@param lines MarkdownLine[]
---@return MaskedText
function masking.of(original, lines)
  local self =
    { original = original, word = "bsx" .. data.hash(original) .. "n", masks = {}, places = {}, followsMarkup = {} }
  setmetatable(self, Masked)
  local texts, island, afterProse = {}, nil, false
  for number, line in ipairs(lines) do
    island = island and line.place <= island.last and island or nil
    local tokens = asMarkup(original, line, afterProse)
    if tokens then
      local margin = island and island.margin or original:sub(line.place, tokens[1].place - 1)
      texts[number] = ("%s<!--%s-->"):format(margin, self:mask(tokens))
      island = island and { margin = margin, last = island.last } or islandOpenedBy(margin, tokens)
      self.followsMarkup[number + 1] = true
    else
      texts[number] = island and outdented(island, self:prose(line)) or self:prose(line)
    end
    self.places[number], afterProse = line.place, not tokens and texts[number]:find("[^%s>]") ~= nil
  end
  self.text = table.concat(texts, "\n")
  return self
end

return masking
