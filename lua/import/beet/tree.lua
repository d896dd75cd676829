-- Builds a scene from markup as it is read: elements open and close, and text goes to the innermost.

local builder = require("@tools::import.builder")
local data = require("@tools::import.data")
local element = require("@tools::import.beet.element")

local trees = {}

local DEEPEST = 4096

---@class MarkupElement
---@field token BsxToken
---@field record table
---@field pieces any[] Its text, expressions and children, in order.
---@field hasText boolean? Other than white space.
---@field isMixed boolean? Whether there is more among its pieces than plain text.

---@class MarkupTree
---@field scene ImportedScene
---@field stack MarkupElement[] The open elements.
---@field private named table<string, string> Ids by `bx:ref`.
---@field private notes any[] Comments that wait for an element.
local Tree = {}
Tree.__index = Tree

---@param source ImportSource
---@return MarkupTree
function trees.new(source)
  return setmetatable({ scene = builder.scene(source), stack = {}, named = {}, notes = {} }, Tree)
end

---A token for an element that no tag of the source stands for.
---@param name string
---@param place integer
---@param attributes any[]? Names and values in turn.
---@return BsxToken
function trees.tag(name, place, attributes)
  local component = { type = name, value = {} }
  return {
    kind = "open",
    name = name,
    place = place,
    after = place,
    component = component,
    attributes = attributes or {},
    spreads = {},
  }
end

---@param record table
function Tree:placeNotes(record)
  if self.notes[1] then
    local earlier = record.attributes and record.attributes["$carried"] and record.attributes["$carried"].comments or {}
    data.carry(record, "comments", table.move(self.notes, 1, #self.notes, #earlier + 1, earlier))
    self.notes = {}
  end
end

---@param token BsxToken
---@return MarkupElement
function Tree:open(token)
  local source, parent = self.scene.source, self.stack[#self.stack]
  if #self.stack == DEEPEST then
    source:fail(token.place, "the hierarchy is more than %d deep", DEEPEST)
  end
  local record = element.record(token, source)
  local ref = record.attributes and record.attributes["bx:ref"]
  record.parent = parent and parent.record.id
  record.id = self.scene:newId(type(ref) == "string" and ref or (record.parent or "") .. "/" .. record.name)
  if type(ref) == "string" then
    self.named[ref] = self.named[ref] or record.id
  end
  if parent then
    parent.pieces[#parent.pieces + 1], parent.isMixed = data.tagged("entity", record.id), true
  end
  self:placeNotes(self.scene:add(record, token.place))
  source:progress(math.max(0.4, 0.8 * token.place / #source:text()))
  table.insert(self.stack, { token = token, record = record, pieces = {} })
  return self.stack[#self.stack]
end

---@param pieces any[]
---@return any[] content With neighbouring strings joined.
---@return string text All of it that is text.
local function joined(pieces)
  local content, texts, first = {}, {}, 1
  for index, piece in ipairs(pieces) do
    if type(piece) ~= "string" then
      content[#content + 1], first = piece, index + 1
      if piece.text then
        texts[#texts + 1] = piece.text
        piece.text = data.text(texts[#texts])
      end
    elseif type(pieces[index + 1]) ~= "string" then
      texts[#texts + 1] = table.concat(pieces, "", first, index)
      content[#content + 1] = data.text(texts[#texts])
    end
  end
  return content, table.concat(texts)
end

---Ends the innermost element.
function Tree:close()
  local closed = table.remove(self.stack)
  local record = closed.record
  if closed.hasText then
    local content, text = joined(closed.pieces)
    record.attributes = record.attributes or {}
    record.attributes.text, record.attributes.content = data.text(text), closed.isMixed and content or nil
  end
  self:placeNotes(record)
end

---Adds to the innermost element. Outside all elements, it becomes one of its own.
---@param piece string|table Plain text, or an object, whose `text` if it has one is raw bytes.
---@param place integer
function Tree:add(piece, place)
  local isBlank = type(piece) == "string" and not piece:find("%S")
  if not self.stack[1] and not isBlank then
    self:open(trees.tag("text", place))
    self:add(piece, place)
    self:close()
  elseif self.stack[1] then
    local holder = self.stack[#self.stack]
    holder.pieces[#holder.pieces + 1] = piece
    holder.hasText, holder.isMixed = holder.hasText or not isBlank, holder.isMixed or type(piece) ~= "string"
  end
end

---Takes any token but a closing tag.
---@param token BsxToken
---@return MarkupElement? opened If it is still open.
function Tree:take(token)
  if token.kind == "note" then
    table.insert(self.notes, data.text(token.value))
  elseif token.kind == "expression" then
    self:add({ value = token.value }, token.place)
  elseif token.kind == "text" then
    self:add(token.value, token.place)
  elseif not token.isEmpty then
    return self:open(token)
  else
    self:open(token)
    self:add(token.value or "", token.place)
    self:close()
  end
  return nil
end

---@param reader BsxReader
---@param rest table<string, any> What else the file holds.
---@return ImportedScene
function Tree:finish(reader, rest)
  for _, reference in ipairs(reader.references) do
    local id = self.named[reference["$ref"]]
    if id then
      reference["$ref"], reference["$entity"] = nil, id
    end
  end
  rest.comments = self.notes[1] and self.notes
  self.scene:carry("beet", rest)
  return self.scene
end

return trees
