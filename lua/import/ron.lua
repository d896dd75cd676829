-- The grammar of RON. Values take the form that serde gives them in JSON: a struct is an object, a
-- tuple a list, `Some(x)` is x, `None` is null, `A` is "A" and `A(x)` is { A = x }.

local data = require("@tools::import.data")
local grammar = require("@tools::import.grammar")
local lpeg = require("@native::lpeg")

local ron = {}

local P, R, S, V = lpeg.P, lpeg.R, lpeg.S, lpeg.V
local C, Cc, Cp, Cs, Ct = lpeg.C, lpeg.Cc, lpeg.Cp, lpeg.Cs, lpeg.Ct
local expected, need, sequence = grammar.expected, grammar.need, grammar.sequence

local NEXT_MARK = (1 - (P("/*") + "*/")) ^ 0 * C(2) * Cp()

---Block comments nest.
---@param subject string
---@param offset integer Just inside the comment.
---@return integer after
local function skipComment(subject, offset)
  local depth, after = 1, offset
  while depth > 0 do
    local mark
    mark, after = NEXT_MARK:match(subject, after)
    if not mark then
      grammar.raise(offset - 2, "this comment is never closed")
    end
    depth = depth + (mark == "/*" and 1 or -1)
  end
  return after
end

local space = R("\t\r") + " " + "\u{85}" + "\u{200E}" + "\u{200F}" + "\u{2028}" + "\u{2029}"
local gap = (S(" \t\n") ^ 1 + space + "//" * (1 - P("\n")) ^ 0 + "/*" * P(skipComment)) ^ 0
local digit, hex = R("09"), R("09", "af", "AF")
local letter = R("az", "AZ") + "_" + (R("\128\255") - space)
local wordCharacter = letter + digit
local spelling = "r#" * (wordCharacter + S(".+-")) ^ 1 + letter * wordCharacter ^ 0
local identifier = "r#" * C((wordCharacter + S(".+-")) ^ 1) + C(letter * wordCharacter ^ 0)

---@param word Pattern
---@param value any
---@return Pattern
local function keyword(word, value) return word * -wordCharacter * Cc(value) end

local BASES = { ["0b"] = 2, ["0o"] = 8, ["0x"] = 16 }

---@param sign string
---@param prefix string
---@param digits string
---@return integer|table
local function inBase(sign, prefix, digits)
  local base, total = BASES[prefix], 0
  for character in digits:gmatch("%x") do
    local value = tonumber(character, 16)
    if total > (math.maxinteger - value) // base then
      return data.tagged("number", sign .. prefix .. digits)
    end
    total = total * base + value
  end
  return sign == "-" and -total or total
end

---@param numeral string
---@param suffix string
---@return number|table
local function decimal(numeral, suffix)
  numeral = numeral:gsub("_", "")
  return data.numeral(suffix:find("^f") and not numeral:find("[.eE]") and numeral .. ".0" or numeral)
end

local sign, digits = S("+-") ^ -1, digit * (digit + "_") ^ 0
local integerSuffix, floatSuffix = S("iu") * (P("8") + "16" + "32" + "64" + "128"), P("f32") + "f64"
local point = "." * -P(".") -- two make a range
local mantissa = digits * (point * digits ^ -1) ^ -1 + "." * digits
local exponent = S("eE") * sign * P("_") ^ 0 * digits
local based = C("0x") * C(hex * (hex + "_") ^ 0)
  + C("0o") * C(R("07") * (R("07") + "_") ^ 0)
  + C("0b") * C(S("01") * S("01_") ^ 0)
local number = P("-") ^ -1 * digit * digit ^ -14 * ("." * digit ^ 1) ^ -1 * #S(",) \n") / tonumber -- cannot overflow
  + C(sign) * based * integerSuffix ^ -1 / inBase
  + C(sign * mantissa * exponent ^ -1) * C((integerSuffix + floatSuffix) ^ -1) / decimal
  + keyword("-inf" * floatSuffix ^ -1, data.number(-math.huge))
  + keyword(P("+") ^ -1 * "inf" * floatSuffix ^ -1, data.number(math.huge))
  + keyword(sign * "NaN" * floatSuffix ^ -1, data.number(0 / 0))

---@param start any
---@param dots string
---@param finish any
---@return table
local function range(start, dots, finish) return { ["$range"] = dots, from = start or nil, to = finish or nil } end

local dots = C(".." * P("=") ^ -1)

local ESCAPES = { ["0"] = "\0", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local escape = "\\" * C(S("0bfnrt")) / ESCAPES / 1
  + "\\" * C(S("\"'\\/")) / 1
  + "\\x" * C(hex * hex) / function(code) return string.char(tonumber(code, 16)) end
  + "\\u{" * C(hex * hex ^ -5) * "}" / function(code) return utf8.char(tonumber(code, 16)) end
  + grammar.utf16Escape
  + "\\" * #P(1) * grammar.blame(1, "RON has no such escape; a backslash itself is written twice")

---@param subject string
---@param offset integer Just inside the string.
---@param hashes string
---@return integer after
---@return string
local function rawString(subject, offset, hashes)
  local first, last = subject:find('"' .. hashes, offset, true)
  if not first then
    grammar.raise(offset - #hashes - 2, "this string is never closed")
  end
  return last + 1, subject:sub(offset, first - 1)
end

local bytes = grammar.quoted(escape) + lpeg.Cmt("r" * C(P("#") ^ 0) * '"', rawString)
local character = "'" * Cs(escape + (1 - S("'\\")) * R("\128\191") ^ 0) * ("'" + expected("the end of the character"))

---@param name string
---@param fields table?
---@return any
local function named(name, fields)
  if not fields then
    return name == "None" and data.null or data.text(name)
  elseif fields[1] == nil or fields[2] ~= nil then
    return data.variant(name, fields)
  elseif name == "Some" and fields[1] ~= data.null then
    return fields[1]
  end
  return data.variant(name, fields[1])
end

---@param first any
---@param ... any
---@return any
local function numberOrRange(first, ...) return ... and range(first, ...) or first end

local value = P({
  "value",
  value = number * (gap * dots * gap * number ^ -1) ^ -1 / numberOrRange
    + P("b") ^ -1 * bytes / data.text
    + V("fields")
    + sequence(gap, "[", V("value"), "]") / data.list
    + sequence(gap, "{", V("value") * need(gap, ":") * gap * V("value"), "}") / data.map
    + keyword("true", true)
    + keyword("false", false)
    + character / data.text
    + "b" * character / function(text) return text:byte() end
    + identifier * (gap * V("fields")) ^ -1 / named
    + Cc(false) * dots * gap * number ^ -1 / range
    + expected("a value"),
  field = (identifier / data.text + expected("the name of a field")) * need(gap, ":") * gap * V("value"),
  fields = #("(" * gap * spelling * gap * ":") * sequence(gap, "(", V("field"), ")") / data.map
    + sequence(gap, "(", V("value"), ")"), -- with no item, it is the empty object of a unit struct
})

local attribute = "#" * gap * "!" * need(gap, "[") * (bytes / 0 + 1 - P("]")) ^ 0 * need(gap, "]")
local attributes = gap * Ct((C(attribute) / data.text * gap) ^ 0)
local ending = gap * (P(-1) + expected("the end of the text"))
local document = attributes / 0 * value * ending

---Reads RON that stands in a string of the source.
---@param text string
---@return any value Nil if the text is not RON.
---@return string? cause
function ron.inner(text)
  local matched, result = grammar.try(document, text, 1)
  if matched then
    return result
  end
  return nil, result.message
end

---@param closing string
---@return Pattern
local function separator(closing) return gap * ("," + #P(closing) + expected(('"," or "%s"'):format(closing))) end

---One step through a list or a map: the place of an item, its key, its value, and the next offset.
---At the closing mark, the place is false.
---@param key Pattern
---@param closing string
---@return Pattern
local function step(key, closing)
  return gap * (closing * Cc(false, false, false) + Cp() * key * value * separator(closing)) * Cp()
end

local STEPS = { ["["] = step(Cc(false), "]"), ["{"] = step(value * need(gap, ":") * gap, "}") }

local opening = attributes * ((identifier / 0 * gap) ^ -1 * C("(") + C("[") + expected('"(", to start a scene')) * Cp()
local fieldName = gap
  * Cp()
  * (")" * Cc(false) + (identifier + expected('a field or ")"')) * need(gap, ":") * gap)
  * Cp()
local collection = C(S("[{")) * Cp() + expected('"[" or "{"')
local fieldValue, fieldEnd = value * Cp(), separator(")") * Cp()

---@class RonEntity
---@field place integer
---@field key any False in a list.
---@field value any

---@class RonScene
---@field entities RonEntity[] In the order of the text.
---@field fields table<string, any> The others, by escaped name. Lines such as `#![enable(...)]` are "$attributes".
---@field places table<string, integer> Of all fields.

---@param source ImportSource
---@param entities RonEntity[]
---@param mark string The one that opened the list or the map.
---@param offset integer
---@return integer after
local function readEntities(source, entities, mark, offset)
  local length = #source:text()
  while true do
    local place, key, entity, after = grammar.match(source, STEPS[mark], offset)
    if not place then
      return after
    end
    entities[#entities + 1], offset = { place = place, key = key, value = entity }, after
    source:progress(offset / length * 0.5)
  end
end

---@param source ImportSource
---@param scene RonScene
---@param offset integer
---@return integer after
local function readFields(source, scene, offset)
  while true do
    local place, name, after = grammar.match(source, fieldName, offset)
    if not name then
      return after
    end
    name = data.key(data.name(name))
    if scene.places[name] then
      source:fail(place, "the field %s stands twice", name)
    elseif name == "entities" then
      after = readEntities(source, scene.entities, grammar.match(source, collection, after))
    else
      scene.fields[name], after = grammar.match(source, fieldValue, after)
    end
    scene.places[name], offset = place, grammar.match(source, fieldEnd, after)
  end
end

---Reads a struct with `entities` among its fields, or a bare list of entities.
---@param source ImportSource
---@return RonScene
function ron.scene(source)
  local scene = { entities = {}, fields = {}, places = {} }
  local leading, mark, offset = grammar.match(source, opening, 1)
  scene.fields["$attributes"] = leading[1] and leading
  offset = mark == "[" and readEntities(source, scene.entities, mark, offset) or readFields(source, scene, offset)
  grammar.match(source, ending, offset)
  if mark ~= "[" and not scene.places.entities and not scene.places.resources then
    source:fail(1, 'this is not a scene: it has no field "entities"')
  end
  return scene
end

---The fields of a struct, whether or not its name stands before it.
---@param struct any
---@return table? fields Nil for any other value.
function ron.struct(struct)
  local name, fields = data.variantOf(struct)
  if name and name:find("^%u") and data.isObject(fields) then
    struct = fields
  end
  return data.isPlainObject(struct) and struct or nil
end

return ron
