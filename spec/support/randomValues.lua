-- Random values of every kind, from math.random, and a comparison that misses no difference.

local tables = require("@builtin::support.tables")

local randomValues = {}

local function pick(list) return list[math.random(#list)] end
randomValues.pick = pick

local ODD_TEXT = {
  "",
  " ",
  "\0",
  "a\0b",
  '"',
  "\\",
  "\\u0000",
  "/",
  "\r\n",
  "\t",
  "\127",
  "\u{80}",
  "\u{FF}",
  "\u{2028}",
  "\u{FEFF}",
  "\u{FFFF}",
  "\u{10FFFF}",
  "é",
  "e\u{301}",
  "😀",
  "<<<<<<<",
  "//",
  "1",
  "1.0",
  "null",
  "$",
  "$entities",
  "@player",
  ".",
  "id",
  "Name",
  "entities",
  "transform",
  "a_b",
  "%s",
  "%",
}
local CODE_RANGES = { { 0, 0x7F }, { 0x20, 0x7E }, { 0x80, 0x7FF }, { 0x800, 0xD7FF }, { 0xE000, 0x10FFFF } }

function randomValues.text()
  local parts = {}
  for index = 1, pick({ 1, 1, 1, 2, 5, 17, 40 }) do
    parts[index] = math.random(3) == 1 and pick(ODD_TEXT) or utf8.char(math.random(table.unpack(pick(CODE_RANGES))))
  end
  return table.concat(parts)
end

-- Any key that is saved.
function randomValues.key() return (randomValues.text():gsub("^_", "x_")) end

local function fromBits(bits) return (string.unpack("d", string.pack("j", bits))) end

local FLOATS = {
  function() return fromBits(math.random(0)) end,
  function() return fromBits(math.random(0, 1 << 52)) end,
  function() return fromBits((math.random(2046) << 52) + math.random(-1, 1)) end,
  function() return math.random() * 10.0 ^ math.random(-12, 18) end,
  function() return math.random(-9999999, 9999999) / 10 ^ math.random(0, 7) end,
  function() return pick({ 0.0, -0.0, 1.0, 0.1 + 0.2, 5e-324, 1.7976931348623157e308, 2.0 ^ 63, 1e23 }) end,
}

function randomValues.float()
  local number = pick(FLOATS)()
  return math.abs(number) < math.huge and number or randomValues.float()
end

function randomValues.integer()
  local edges = { 0, 1 << 31, 1 << 47, -(1 << 47), 1 << 53, math.mininteger }
  return math.random(2) == 1 and pick(edges) + math.random(-1, 1) or math.random(0) // (1 << math.random(0, 62))
end

function randomValues.number() return pick({ randomValues.float, randomValues.integer })() end

-- A value nested at most `depth` deep. `reference`, if given, makes the references in it.
function randomValues.value(depth, reference)
  local kind = math.random(depth > 0 and 10 or 5)
  if kind <= 2 then
    return randomValues.number()
  elseif kind <= 4 then
    return randomValues.text()
  elseif kind == 5 then
    return pick({ true, false, json.null })
  elseif kind == 6 and reference then
    return reference()
  end
  local isList = kind <= 8
  local container = isList and json.array() or {}
  for index = 1, pick({ 0, 1, 2, 3, 14 }) do
    container[isList and index or randomValues.key()] = randomValues.value(depth - math.random(2), reference)
  end
  return container
end

local function isList(value) return value[1] ~= nil or getmetatable(value) == getmetatable(json.array()) end

-- Where two values first differ, or nil. Numbers compare by type and bits, and [] is not {}.
function randomValues.difference(expected, found, place)
  place = place or "the value"
  if type(expected) == "table" and type(found) == "table" and isList(expected) == isList(found) then
    for key in pairs(tables.merged(expected, found)) do
      local inner = randomValues.difference(expected[key], found[key], ("%s[%q]"):format(place, key))
      if inner then
        return inner
      end
    end
    return nil
  end
  local same = rawequal(expected, found)
  if type(expected) == "number" and type(found) == "number" then
    same = math.type(expected) == math.type(found) and same and string.pack("d", expected) == string.pack("d", found)
  end
  return not same and ("%s is %s, not %s"):format(place, tostring(found), tostring(expected)) or nil
end

return randomValues
