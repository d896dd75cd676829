-- Turns CommonMark's blocks into the elements that HTML has for them, with the BSX among them.

local cmark = require("@native::cmark")
local data = require("@tools::import.data")
local tables = require("@builtin::support.tables")
local trees = require("@tools::import.beet.tree")

local blocks = {}

---@class MarkdownBlock
---@field base integer How many elements were open outside it.
---@field isTight boolean? For a list and its items.

---@class MarkdownWalk
---@field tree MarkupTree
---@field masked MaskedText
---@field place integer Of the current block.
---@field blocks MarkdownBlock[]
---@field ended table<MarkupElement, true> Closed in the source while a block inside them was open.
---@field marks table[] The emphasis and the links around the current text, each with those outside it.
---@field isBare boolean? Whether the innermost link or image has had no text yet.
local Walk = {}
Walk.__index = Walk

function Walk:closeEnded()
  local stack = self.tree.stack
  while self.ended[stack[#stack]] do
    self.tree:close()
  end
end

---@param name string? Of its element. Without one, its content goes to the element around it.
---@param attributes any[]?
---@return MarkdownBlock
function Walk:enter(name, attributes)
  local block = { base = name and #self.tree.stack or math.maxinteger }
  table.insert(self.blocks, block)
  if name then
    self.tree:open(trees.tag(name, self.place, attributes))
  end
  return block
end

---An element of BSX that starts in a block ends with it at the latest.
function Walk:leave()
  local block = table.remove(self.blocks)
  while #self.tree.stack > block.base do
    self.tree:close()
  end
  self:closeEnded()
end

---@param text string
---@param mark string? One more than those around it.
function Walk:text(text, mark)
  local marks = self.marks[#self.marks]
  if mark then
    marks = tables.merged(marks, { [mark] = true })
  end
  self.tree:add(marks and tables.merged(marks, { text = text }) or text, self.place)
  self.isBare = false
end

---@param literal string
function Walk:inline(literal)
  for prose, mask in self.masked:parts(literal) do
    if prose ~= "" then
      self:text(prose)
    end
    for _, token in ipairs(mask and mask.tokens or {}) do
      if token.kind ~= "close" then
        token.element = self.tree:take(token)
      elseif token.partner and token.partner.element then
        self.ended[token.partner.element] = true
        self:closeEnded()
      end
    end
  end
end

---@param entering boolean
---@param marks table
function Walk:mark(entering, marks)
  if entering then
    table.insert(self.marks, tables.merged(self.marks[#self.marks], marks))
    self.isBare = marks.href ~= nil or marks.src ~= nil
  else
    if self.isBare then
      self:text("")
    end
    table.remove(self.marks)
  end
end

---@param literal string
---@return any
function Walk:verbatim(literal) return data.text(self.masked:unmasked(literal)) end

---What to do on entering each kind of block.
---@type table<string, fun(walk: MarkdownWalk, first: any, second: any, line: integer)>
local BLOCKS = {}

function BLOCKS.document(walk) walk:enter() end
function BLOCKS.block_quote(walk) walk:enter("blockquote") end
function BLOCKS.heading(walk, level) walk:enter("h" .. level) end

function BLOCKS.list(walk, start, isTight)
  walk:enter(start and "ol" or "ul", start and start ~= 1 and { "start", start } or nil).isTight = isTight
end

function BLOCKS.item(walk)
  local list = walk.blocks[#walk.blocks]
  walk:enter("li").isTight = list.isTight
end

---As in HTML, a tight list has no paragraphs, and text straight after a tag is that element's own.
function BLOCKS.paragraph(walk, _, _, line)
  local holder = walk.tree.stack[#walk.tree.stack]
  local isInTag = holder and (holder.token --[[@as MarkdownToken]]).partner and walk.masked.followsMarkup[line]
  local isOwn = isInTag or walk.blocks[#walk.blocks].isTight
  if isOwn and holder.hasText then
    walk:text("\n")
  end
  walk:enter(not isOwn and "p" or nil)
end

---What to do at each kind of node that has no children.
---@type table<string, fun(walk: MarkdownWalk, first: any, second: any)>
local LEAVES = {}

function LEAVES.thematic_break(walk)
  walk:enter("hr")
  walk:leave()
end

function LEAVES.code_block(walk, literal, info)
  walk:enter("pre", info ~= "" and { "info", walk:verbatim(info) } or nil)
  walk.tree:add(walk.masked:unmasked(literal), walk.place)
  walk:leave()
end

---A line of BSX, or HTML whose tags do not pair up, which is text.
function LEAVES.html_block(walk, literal)
  literal = literal:match("^%s*(.*%S)") or ""
  local prose = walk.masked:parts(literal)()
  walk:enter(prose ~= "" and "p" or nil)
  walk:inline(literal)
  walk:leave()
end

function LEAVES.code(walk, literal) walk:text(walk.masked:unmasked(literal), "code") end
function LEAVES.softbreak(walk) walk:text("\n") end
function LEAVES.linebreak(walk) walk:text("\n", "br") end
LEAVES.text, LEAVES.html_inline = Walk.inline, Walk.inline

local EMPHASIS = { emph = { em = true }, strong = { strong = true } }
local TARGETS = { link = "href", image = "src" }

---@param tree MarkupTree
---@param masked MaskedText
function blocks.build(tree, masked)
  local walk = setmetatable({ tree = tree, masked = masked, place = 1, blocks = {}, ended = {}, marks = {} }, Walk)
  for kind, entering, line, first, second in cmark.walk(masked.text) do
    walk.place = masked.places[line] or walk.place
    if LEAVES[kind] then
      LEAVES[kind](walk, first, second)
    elseif EMPHASIS[kind] then
      walk:mark(entering, EMPHASIS[kind])
    elseif TARGETS[kind] then
      walk:mark(
        entering,
        { [TARGETS[kind]] = walk:verbatim(first), title = second ~= "" and walk:verbatim(second) or nil }
      )
    elseif entering then
      BLOCKS[kind](walk, first, second, line)
    else
      walk:leave()
    end
  end
  while tree.stack[1] do
    tree:close()
  end
end

return blocks
