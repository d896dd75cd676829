-- What Tab does.

local context = require("@tools::console.completion.context")
local names = require("@tools::console.names")
local reference = require("@tools::console.reference")
local scope = require("@tools::console.scope")
local strings = require("@tools::console.completion.strings")
local syntax = require("@tools::console.syntax")
local tables = require("@builtin::support.tables")

local completion = {}

local MOST_LISTED = 100

---What follows each candidate once it is the only one.
---@alias Candidates table<string, string>

---@param name any
---@return table<string, any>?
local function componentFields(name)
  local definition = type(name) == "string" and layers.active.registry.definitions[name]
  return definition and definition.fields or nil
end

---The keys that the table being typed may have, if the API says.
---@param bracket Bracket
---@return table<string, any>?
local function keysFor(bracket)
  local outer = assert(bracket.outer)
  if outer.key == "components" then
    return tables.setOf(strings.componentTypes())
  elseif outer.outer and outer.outer.key == "components" then
    return componentFields(outer.key)
  elseif outer.callee == "component.set" or outer.callee == "component.add" then
    local e, name = table.unpack(outer.arguments, 1, 2)
    local current = entity.exists(e) and type(name) == "string" and component.get(e, name)
    return tables.unlessEmpty(tables.merged(componentFields(name), type(current) == "table" and current or nil))
  end
  local parameter = strings.parameterAt(outer)
  local described = outer.callee == "tree" and "TreeOptions" or parameter and parameter.type or ""
  local class, keys = reference.tableClass(described), {}
  for _, field in ipairs(class and reference.fieldsOf(class) or {}) do
    keys[field.name] = true
  end
  for key in described:gmatch("[{,] ([%w_]+)%??:") do
    keys[key] = true
  end
  return tables.unlessEmpty(keys)
end

---@param at Cursor
---@return Candidates
local function nameCandidates(at)
  local keys = at.fresh and at.bracket.symbol == "{" and keysFor(at.bracket)
  local module = type(at.value) == "table" and names.of(at.value) -- what its stub leaves out is internal
  local found = {}
  for name in pairs(keys or at.access and context.memberNames(at.value) or scope.visible()) do
    if syntax.isName(name) and (not module or reference.describes(module, name)) then
      found[name] = keys and " = " or ""
    end
  end
  return found
end

---Leaves out the members that do not go with the "." or ":" before them, and marks the functions.
---@param at Cursor
---@param candidates Candidates
local function refineNames(at, candidates)
  local isHandle = names.classOf(at.value) ~= nil
  for name, ending in pairs(candidates) do
    local value = ending == ""
      and (at.access and context.member(at.value, name) or not at.access and scope.lookUp(name))
    local isFunction = type(value) == "function"
    if at.access == ":" and not isFunction or at.access == "." and isHandle and isFunction then
      candidates[name] = nil
    elseif isFunction then
      candidates[name] = "("
    end
  end
end

---@param at Cursor
---@param token Token An open string.
---@return Candidates
local function stringCandidates(at, token)
  local quote, found = token.text:sub(1, 1), {}
  local bracket = at.operand and context.open(at, "(", true).bracket or at.bracket
  for _, raw in ipairs(strings.candidates(bracket, token.text:sub(2))) do
    found[syntax.escaped(raw, quote)] = raw:sub(-1) == "/" and "" or quote
  end
  return found
end

---@param candidates table<string, any>
---@param typed string
---@return Candidates
local function startingWith(candidates, typed)
  local found = {}
  for candidate, ending in pairs(candidates) do
    found[candidate] = candidate:sub(1, #typed) == typed and ending or nil
  end
  return found
end

---@param before string
---@return Candidates
---@return string typed How each of them starts.
local function candidatesAt(before)
  local tokens = syntax.tokens(before)
  local last, typed = tokens[#tokens], ""
  if last.open and last.text:find("^[\"']") then
    table.remove(tokens)
    typed = last.text:sub(2)
    return startingWith(stringCandidates(context.after(tokens), last), typed), typed
  elseif (last.kind == "name" or last.kind == "keyword") and not before:find("%s$") then
    typed = table.remove(tokens).text
  end
  local at = context.after(tokens)
  if last.open or typed == "" and at.operand then
    return {}, typed
  end
  local found = startingWith(nameCandidates(at), typed)
  refineNames(at, found)
  if typed ~= "" and not at.access and not next(found) then
    for keyword in pairs(startingWith(syntax.KEYWORDS, typed)) do
      found[keyword] = ""
    end
  end
  return found, typed
end

---@param sorted string[]
---@param columns integer
---@return string
local function listing(sorted, columns)
  local count, width, lines = math.min(#sorted, MOST_LISTED), 0, {}
  for index = 1, count do
    width = math.max(width, utf8.len(sorted[index]) + 2)
  end
  local rows = math.ceil(count / math.max(columns // width, 1))
  for index = 1, count do
    local row = (index - 1) % rows + 1
    local padding = index + rows <= count and width - utf8.len(sorted[index]) or 0
    lines[row] = (lines[row] or "") .. sorted[index] .. (" "):rep(padding)
  end
  lines[rows + 1] = #sorted > count and ("... %d more"):format(#sorted - count) or nil
  return table.concat(lines, "\n")
end

---A `Completer`. At the start of a line Tab indents, so that pasted code stays as it is.
---@param before string From the start of the entry.
---@param after string
---@param columns integer
---@return string? insertion
---@return string? listing
function completion.complete(before, after, columns)
  if ("\n" .. before):find("\n[ \t]*$") then
    return "  "
  end
  local candidates, typed = candidatesAt(before)
  local sorted = tables.sortedKeys(candidates)
  local first, last = sorted[1], sorted[#sorted]
  if #sorted == 0 then
    return nil
  elseif #sorted == 1 then
    local ending = candidates[first]
    return first:sub(#typed + 1) .. (after:sub(1, #ending) == ending and "" or ending)
  end
  local shared = #typed
  while first:byte(shared + 1) == last:byte(shared + 1) do
    shared = shared + 1
  end
  local insertion = syntax.wholeCharacters(first, shared):sub(#typed + 1)
  if insertion ~= "" then
    return insertion
  end
  return nil, listing(sorted, columns)
end

return completion
