-- The grammar of BSX, one token at a time. Values take the same form as those of RON.

local data = require("@tools::import.data")
local grammar = require("@tools::import.grammar")
local lpeg = require("@native::lpeg")
local tables = require("@builtin::support.tables")

local syntax = {}

local P, R, S, V = lpeg.P, lpeg.R, lpeg.S, lpeg.V
local C, Carg, Cc, Cp, Ct = lpeg.C, lpeg.Carg, lpeg.Cc, lpeg.Cp, lpeg.Ct
local expected, need, sequence = grammar.expected, grammar.need, grammar.sequence

local space, digit = S(" \t\n\r\f"), R("09")
local gap = space ^ 0
local letter = R("az", "AZ", "\128\255") + "_"
local word = (letter + digit) ^ 1
local path = letter * (letter + digit) ^ 0 * ("::" * word) ^ 0
local tagName = letter * (letter + digit + S("-:")) ^ 0
local attributeName = (letter + digit + S("-:.@")) ^ 1

local mantissa = digit ^ 1 * ("." * digit ^ 0) ^ -1 + "." * digit ^ 1
local number = S("+-") ^ -1 * mantissa * (S("eE") * S("+-") ^ -1 * digit ^ 1) ^ -1 / data.numeral
local escape = "\\" * C(S("ntr")) / { n = "\n", r = "\r", t = "\t" } / 1 + "\\" * C(1) / 1

---@param name string
---@param fields any
---@return any
local function named(name, fields)
  if fields ~= nil then
    return data.variant(name, fields)
  elseif name == "true" or name == "false" then
    return name == "true"
  end
  return data.text(name)
end

---@param items any[]
---@return any
local function tuple(items)
  if #items == 1 then
    return items[1]
  end
  return items
end

---@param references table[] Gets the reference, to be resolved once every name is known.
---@param name string
---@return table
local function reference(references, name)
  references[#references + 1] = data.tagged("ref", data.name(name))
  return references[#references]
end

---@param field string
---@param initial any
---@return table
local function binding(field, initial) return { ["$binding"] = data.name(field), initial = initial } end

---A space may stand before the brace of a struct only where it cannot be taken for a spread.
local structStart = #("{" * gap * word * gap * ":" * -P(":"))
local structAhead = #P("{") + gap * structStart

---@param start string
---@return Pattern
local function rules(start)
  return P({
    start,
    value = V("literal") + expected("a value"),
    literal = number
      + grammar.quoted(escape) / data.text
      + sequence(gap, "[", V("value"), "]") / data.list
      + V("fields")
      + Carg(1) * "$" * C(word) / reference
      + C(S("@#") * word * (S(":.") ^ 1 * word) ^ 0) * ("=" * V("value")) ^ -1 / binding
      + C(path) * V("fields") ^ -1 / named,
    fields = sequence(gap, "(", V("value"), ")") / tuple + structAhead * sequence(gap, "{", V("field"), "}") / data.map,
    field = (word / data.text + expected("the name of a field")) * need(gap, ":") * gap * V("value"),
  })
end

local value, literal, fields = rules("value"), rules("literal"), rules("fields")

---@class BsxComponent
---@field type string? Nil for a binding.
---@field value any
---@field isVariant boolean?

---`Log::Message("hi")` is the variant Message of the type Log, and `widgets::Card` is a type.
---@param name string
---@param content any
---@return BsxComponent
local function component(name, content)
  local last = ("::" .. name):match("::%u[^:]*()::")
  if not last then
    return { type = data.name(name), value = content == nil and {} or content }
  end
  return { type = data.name(name:sub(1, last - 3)), value = named(name:sub(last), content), isVariant = true }
end

---@param quote string
---@return Pattern
local function between(quote)
  return quote * C((1 - P(quote)) ^ 0) * quote / data.text + quote * grammar.blame(1, "this string is never closed")
end

local braced = "{" * gap * value * need(gap, "}")
local valueEnd = space + ">" + "/>" + -1
local attributeValue = between('"')
  + between("'")
  + structStart * literal
  + braced
  + literal * #valueEnd
  + (1 - valueEnd) ^ 1 / data.text
  + expected("a value")
local attribute = attributeName / data.text * (gap * "=" * gap * attributeValue + Cc(true))

local spreadItem = C(path) * (gap * fields) ^ -1 / component
  + #P("@") * value / function(bound) return { value = bound } end
  + expected("a component")
local spread = "{" * gap * (sequence(gap, "(", spreadItem, ")") + Ct(spreadItem)) * need(gap, "}")

---@class BsxToken
---@field kind "open"|"close"|"expression"|"note"|"text" A note is a comment or a doctype.
---@field place integer
---@field after integer
---@field name string? Of a tag.
---@field component BsxComponent? The one that an opening tag stands for.
---@field attributes any[]? Names and values in turn.
---@field spreads BsxComponent[]?
---@field isEmpty boolean? Whether the element ends with this token.
---@field value any Of an expression, a note or text; or the text of a script or a style.

local VOID = tables.setOf({
  "area",
  "base",
  "br",
  "col",
  "embed",
  "hr",
  "img",
  "input",
  "link",
  "meta",
  "param",
  "source",
  "track",
  "wbr",
})
local RAW_TEXT = { script = true, style = true }

---@param name string
---@param content any[] What its parentheses or braces hold, if it has any.
---@param listed any[] Attributes' names and values, and a false before each spread.
---@param slash string
---@return BsxToken
local function opening(name, content, listed, slash)
  local token = { kind = "open", component = component(name, content[1]), attributes = {}, spreads = {} }
  token.name = token.component.type
  token.isEmpty = slash == "/" or VOID[name] == true
  for index = 1, #listed, 2 do
    if listed[index] then
      table.move(listed, index, index + 1, #token.attributes + 1, token.attributes)
    else
      table.move(listed[index + 1], 1, #listed[index + 1], #token.spreads + 1, token.spreads)
    end
  end
  return token
end

---@param name string
---@return BsxToken
local function closing(name) return { kind = "close", name = component(name).type } end

local tagEnd = gap * (C(P("/") ^ -1) * ">" + expected('an attribute, ">" or "/>"'))
local tagStart = #R("AZ") * C(tagName) * Ct((#S("({") * fields) ^ -1) + C(tagName) * Ct(true)
local tagContent = Ct((gap * (Cc(false) * spread + attribute)) ^ 0)
local markup = (
  #P("<<<<<<< ") * expected("a tag")
  + "</" * gap * (C(tagName) + expected("the name of a tag")) * need(gap, ">") / closing
  + "<" * (tagStart + expected("the name of a tag")) * tagContent * tagEnd / opening
  + braced / function(content) return { kind = "expression", value = content } end
) * Cp()

local ENTITIES = { amp = "&", apos = "'", gt = ">", lt = "<", nbsp = "\u{A0}", quot = '"' }

---Text with its character references replaced. An unknown one stays as it is.
---@param text string
---@return string
function syntax.decoded(text)
  return (
    text:gsub("&(#?%w+);", function(name)
      local code = tonumber(name:match("^#[xX](%x%x?%x?%x?%x?%x?)$") or "", 16)
        or tonumber(name:match("^#(%d+)$") or "")
      local isCharacter = code and code <= 0x10FFFF and (code < 0xD800 or code > 0xDFFF)
      return isCharacter and utf8.char(code) or ENTITIES[name]
    end)
  )
end

---@class BsxReader
---@field text string
---@field references table[] Each `$name` that was read, as `{ ["$ref"] = name }`.
---@field private absent table<string, true> What the rest of the text is known to lack.
local Reader = {}
Reader.__index = Reader

---@param text string
---@return BsxReader
function syntax.reader(text) return setmetatable({ text = text, references = {}, absent = {} }, Reader) end

---@param mark string
---@param start integer
---@return integer? first
---@return integer? last
function Reader:find(mark, start)
  local first, last
  if not self.absent[mark] then
    first, last = self.text:find(mark, start, true)
    self.absent[mark] = not first or nil
  end
  return first, last
end

---@param place integer
---@return BsxToken?
---@return GrammarFault?
function Reader:note(place)
  local isComment = self.text:find("^<!%-%-", place)
  local _, last = self:find(isComment and "-->" or ">", place + 2)
  if not last then
    return nil, { offset = place, message = "this comment is never closed" }
  end
  return { kind = "note", place = place, after = last + 1, value = self.text:sub(place, last) }
end

---A script or a style is one token, with its text.
---@param token BsxToken
---@return BsxToken?
---@return GrammarFault?
function Reader:withRawText(token)
  local first = self:find("</" .. token.name, token.after)
  local last = first and self:find(">", first)
  if not last then
    return nil, { offset = token.place, message = ("<%s> is never closed"):format(token.name) }
  end
  token.value, token.after, token.isEmpty = self.text:sub(token.after, first - 1), last + 1, true
  return token
end

---The token that starts with the "<" or the "{" at this offset. Offsets must not go backwards.
---@param place integer
---@return BsxToken?
---@return GrammarFault?
function Reader:token(place)
  if self.text:find("^<[!?]", place) then
    return self:note(place)
  end
  local matched, token, after = grammar.try(markup, self.text, place, self.references)
  if not matched then
    return nil, token
  end
  token.place, token.after = place, after
  if token.kind == "open" and RAW_TEXT[token.name] and not token.isEmpty then
    return self:withRawText(token)
  end
  return token
end

---Whether this is a closing tag that ends nothing, such as `</input>`.
---@param token BsxToken
---@return boolean
function syntax.isIdle(token) return token.kind == "close" and VOID[token.name] == true end

return syntax
