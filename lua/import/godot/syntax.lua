-- The grammar of Godot's text files: sections, each a [heading] and its properties.

local data = require("@tools::import.data")
local grammar = require("@tools::import.grammar")
local lpeg = require("@native::lpeg")

local syntax = {}

local P, R, S, V = lpeg.P, lpeg.R, lpeg.S, lpeg.V
local C, Carg, Cc, Cp, Ct = lpeg.C, lpeg.Carg, lpeg.Cc, lpeg.Cp, lpeg.Ct
local expected, need, sequence = grammar.expected, grammar.need, grammar.sequence

local gap = (R("\1 ") ^ 1 + ";" * (1 - P("\n")) ^ 0) ^ 0
local digit, hex = R("09"), R("09", "af", "AF")
local wordCharacter = R("az", "AZ", "09") + "_"
local word = (R("az", "AZ") + "_") * wordCharacter ^ 0

---@param spelling Pattern
---@param value any
---@return Pattern
local function keyword(spelling, value) return spelling * -wordCharacter * Cc(value) end

---Older engines wrote infinity and NaN as their C library spelled them, and some added ".0".
---@param spelling Pattern
---@param value number
---@return Pattern
local function notFinite(spelling, value) return keyword(spelling * digit ^ 0 * P(".0") ^ -1, data.number(value)) end

local sign, fraction, exponent = P("-") ^ -1, ("." * digit ^ 0) ^ -1, S("eE") * S("+-") ^ -1 * digit ^ 1
local infinity = P("inf") + "1.#INF"
local number = sign * digit * digit ^ -14 * fraction * -(digit + exponent + "#") / tonumber -- cannot overflow
  + notFinite("-" * infinity + "inf_neg", -math.huge)
  + notFinite(infinity, math.huge)
  + notFinite(sign * ("nan" * ("(" * word * ")") ^ -1 + "1.#" * R("AZ") ^ 1), 0 / 0)
  + sign * digit ^ 1 * fraction * exponent ^ -1 / data.numeral

local hex2 = hex * hex
local escape = grammar.utf16Escape
  + "\\U" * C(hex2 * hex2 * hex2) / function(code) return utf8.char(tonumber(code, 16)) end
  + "\\" * S("uU") * expected("hexadecimal digits")
  + "\\" * C(S("btnfr")) / { b = "\b", t = "\t", n = "\n", f = "\f", r = "\r" } / 1
  + "\\" * C(1) / 1
local bytes = grammar.quoted(escape)

---@param digits string
---@return number[]
local function htmlColor(digits)
  local color = { 0, 0, 0, 1 }
  local index = 0
  for pair in (#digits <= 4 and digits:gsub(".", "%0%0") or digits):gmatch("..") do
    index = index + 1
    color[index] = tonumber(pair, 16) / 255
  end
  return color
end

---These have Diorama's own form, a list of so many numbers.
local PLAIN_LISTS = { Vector2 = 2, Vector3 = 3, Color = 4 }
---With one string for an argument, these keep it without a list.
local OF_ONE_STRING = { NodePath = true, PackedByteArray = true }

---@param name string
---@param arguments any[]
---@return any
local function construct(name, arguments)
  if PLAIN_LISTS[name] == #arguments then
    return arguments
  elseif #arguments == 1 and type(arguments[1]) == "string" and (OF_ONE_STRING[name] or name == "StringName") then
    return name == "StringName" and arguments[1] or data.tagged(name, arguments[1])
  end
  return data.tagged(name, data.list(arguments))
end

---@alias GodotLinker fun(kind: string, arguments: any[], place: integer): any

---@param linker GodotLinker
---@param place integer
---@param kind string
---@param arguments any[]
---@return any
local function link(linker, place, kind, arguments) return linker(kind, arguments, place) end

---@param name string
---@param types any[]
---@param content any
---@return table
local function typed(name, types, content) return { ["$" .. name] = content, of = types } end

---@param class string
---@param entries any[]
---@return table
local function object(class, entries) return { ["$Object"] = class, properties = data.map(entries) } end

local value = P({
  "value",
  value = number
    + S("&@") ^ -1 * bytes / data.text
    + keyword("true", true)
    + keyword("false", false)
    + keyword("null", data.null)
    + keyword("nil", data.null)
    + sequence(gap, "[", V("value"), "]") / data.list
    + sequence(gap, "{", V("entry"), "}") / data.map
    + "#" * C(hex2 * hex2 * hex2 * hex2 ^ -1 + hex2 * hex * hex ^ -1) / htmlColor
    + V("link")
    + "Object" * gap * "(" * gap * C(word) * gap * sequence(gap, P(",") ^ -1, V("entry"), ")") / object
    + C(P("Array") + "Dictionary") * gap * sequence(gap, "[", V("link") + C(word), "]") * V("content") / typed
    + C(R("AZ") * wordCharacter ^ 0) * gap * V("arguments") / construct
    + expected("a value"),
  entry = V("value") * need(gap, ":") * gap * V("value"),
  link = Carg(1) * Cp() * C((P("Ext") + "Sub") ^ -1 * "Resource") * gap * V("arguments") / link,
  content = need(gap, "(") * gap * #(S("[{") + expected('"[" or "{"')) * V("value") * need(gap, ")"),
  arguments = "(" * Ct(gap * number * (gap * "," * gap * number) ^ 0) * gap * ")" + sequence(gap, "(", V("value"), ")"),
})

local attribute = C(word) * need(gap, "=") * gap * (bytes + value)
local heading = (Cp() * "[" + expected('a heading, such as "[gd_scene]"'))
  * gap
  * (C(word) + expected("the name of a section"))
  * Ct((gap * attribute) ^ 0)
  * gap
  * ("]" + expected('an attribute or "]"'))

local conflict = #P("<<<<<<< ") * expected("a property")
local name = bytes + C((1 - R("\0 ") - S('[=;"')) * (1 - R("\0 ") - S('=;"')) ^ 0)
local property = conflict ^ -1 * Cp() * name * S(" \t") ^ 0 * ("=" + expected('"="')) * gap * value
local section = gap * heading * Ct((gap * property) ^ 0) * gap * Cp()
local firstHeading = gap * heading

---@class GodotSection
---@field place integer
---@field tag string
---@field attributes table<string, any> Strings among them are as they stand, and may not be UTF-8.
---@field properties table<string, any> By name, not yet escaped.

---@param entries any[]
---@return table<string, any>
local function attributesOf(entries)
  local attributes = {}
  for index = 1, #entries, 2 do
    attributes[entries[index]] = entries[index + 1]
  end
  return attributes
end

---The first heading alone.
---@param source ImportSource
---@return GodotSection
function syntax.header(source)
  local place, tag, entries = grammar.match(source, firstHeading, 1, function() return false end)
  return { place = place, tag = tag, attributes = attributesOf(entries), properties = {} }
end

---Iterates over the sections. Each is read only when its turn comes, so that `linker`, which gives
---the value of `ExtResource(...)` and the like, can know the earlier ones.
---@param source ImportSource
---@param linker GodotLinker
---@return fun(): GodotSection?
function syntax.sections(source, linker)
  local text, offset = source:text(), 1
  return function()
    if offset > #text then
      return nil
    end
    local place, tag, entries, listed
    place, tag, entries, listed, offset = grammar.match(source, section, offset, linker)
    local properties = {}
    for index = 1, #listed, 3 do
      local key = listed[index + 1]
      if properties[key] ~= nil then
        source:warn(listed[index], "%s is set twice; as in the engine, this later value counts", key)
      end
      properties[key] = listed[index + 2]
    end
    return { place = place, tag = tag, attributes = attributesOf(entries), properties = properties }
  end
end

return syntax
