-- Works out where the cursor stands in unfinished Lua. It runs none of the user's code, and of the
-- API only what changes nothing.

local names = require("@tools::console.names")
local scope = require("@tools::console.scope")
local tables = require("@builtin::support.tables")

local context = {}

-- stylua: ignore
local HARMLESS = tables.setOf({
  "entity.find", "entity.byId", "entity.findAll", "Entity:find", "Entity:children", "layers.get",
  "component.get", "attribute.get", "resource.get", "lights.snapshot", "vec3", "quat",
})

local LONGEST_INHERITANCE = 16

---What is inside one open bracket.
---@class Bracket
---@field symbol string "(", "[" or "{"; "" outside all.
---@field outer Bracket?
---@field subject any What is called or indexed.
---@field callee string? The API's name for what is called.
---@field arguments any[] Those before the cursor, as far as they are known. A method's start with its object.
---@field count integer
---@field key string? The field of a table that is being given.
---@field implied boolean? Stands for the parentheses that `f{}` and `f""` do without.

---The value and the tables that it inherits from.
---@param value any
---@return table[]
local function tablesOf(value)
  local found = {}
  while value ~= nil and #found < LONGEST_INHERITANCE do
    found[#found + 1] = type(value) == "table" and value or {}
    value = names.metafield(value, "__index")
  end
  return found
end

---@param value any
---@param key any
---@return any
function context.member(value, key)
  local computed = names.computedMembers(value)
  if computed and computed[key] then
    local succeeded, member = pcall(function() return value[key] end)
    return succeeded and member or nil
  end
  for _, owner in ipairs(key ~= nil and tablesOf(value) or {}) do
    if rawget(owner, key) ~= nil then
      return rawget(owner, key)
    end
  end
  return nil
end

---@param value any
---@return table<any, true>
function context.memberNames(value)
  local found = {}
  for _, owner in ipairs(tables.appended(tablesOf(value), names.computedMembers(value))) do
    for key in next, owner do
      found[key] = true
    end
  end
  return found
end

---@class Cursor
---@field bracket Bracket
---@field value any Of the expression just read, if it is known.
---@field object any Whose member that is.
---@field operand boolean? Whether an expression was just read.
---@field access string? The "." or ":" just read.
---@field method boolean? Whether `value` was reached with a colon.
---@field name string? The name just read.
---@field fresh boolean? Whether nothing stands since the last bracket or comma.

---@param at Cursor
---@param symbol string
---@param implied boolean?
---@return Cursor
function context.open(at, symbol, implied)
  if symbol == "{" and at.operand then
    at = context.open(at, "(", true)
  end
  local bracket = { symbol = symbol, outer = at.bracket, arguments = {}, count = 0, implied = implied }
  if at.operand then
    bracket.subject, bracket.callee = at.value, symbol == "(" and (names.of(at.value) or "") or nil
  end
  if at.method and symbol == "(" then
    bracket.arguments[1], bracket.count = at.object, 1
  end
  return { bracket = bracket, fresh = true }
end

---@param at Cursor
local function endItem(at)
  local bracket = at.bracket
  if bracket.key then
    bracket.arguments[bracket.key], bracket.key = at.value, nil
  elseif not at.fresh then
    bracket.count = bracket.count + 1
    bracket.arguments[bracket.count] = at.value
  end
end

---@param at Cursor
---@return Cursor
local function close(at)
  endItem(at)
  local bracket, value = at.bracket, at.value
  if bracket.symbol == "{" then
    value = bracket.arguments
  elseif bracket.symbol == "[" then
    value = context.member(bracket.subject, value)
  elseif bracket.callee then
    local succeeded, result = false, nil
    if HARMLESS[bracket.callee] then
      succeeded, result = pcall(bracket.subject, table.unpack(bracket.arguments, 1, bracket.count))
    end
    value = succeeded and result or nil
  end
  local after = { bracket = bracket.outer or bracket, value = value, operand = true }
  return after.bracket.implied and close(after) or after
end

---@param at Cursor
---@param token Token
---@return Cursor
local function advance(at, token)
  local bracket, spelling = at.bracket, token.text
  if token.kind == "name" and at.access then
    local value = context.member(at.value, spelling)
    return { bracket = bracket, value = value, object = at.value, method = at.access == ":", operand = true }
  elseif token.kind == "name" then
    return { bracket = bracket, value = scope.lookUp(spelling), name = spelling, operand = true }
  elseif token.kind == "string" or token.kind == "number" then
    local literal, called = load("return " .. spelling), at.operand and token.kind == "string"
    bracket = called and context.open(at, "(", true).bracket or bracket
    local after = { bracket = bracket, value = literal and literal(), operand = true }
    return called and close(after) or after
  elseif spelling == "." or spelling == ":" then
    return { bracket = bracket, value = at.value, access = spelling }
  elseif spelling:find("^[({[]$") then
    return context.open(at, spelling)
  elseif spelling:find("^[])}]$") then
    return close(at)
  elseif spelling == "," or spelling == ";" then
    endItem(at)
    return { bracket = bracket, fresh = true }
  elseif spelling == "=" and bracket.symbol == "{" then
    bracket.key = at.name or ""
  end
  return { bracket = bracket }
end

---@param tokens Token[] Those before the word or string being typed.
---@return Cursor
function context.after(tokens)
  local at = { bracket = { symbol = "", arguments = {}, count = 0 } }
  for _, token in ipairs(tokens) do
    at = advance(at, token)
  end
  return at
end

return context
