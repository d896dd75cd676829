-- The variables that typed lines see: earlier lines' locals, the globals, and the console's commands.

local api = require("@builtin::api")
local commands = require("@tools::console.commands")
local misuse = require("@builtin::support.misuse")
local syntax = require("@tools::console.syntax")
local tables = require("@builtin::support.tables")

local scope = {}

local KEEP = "keep_these_locals_"
local SHORTEST_GUESSED = 3

---Each local lives on as an upvalue, which later lines and the closures of its own line share.
---@type table<string, { holder: function, index: integer }>
local locals = {}

---The globals that were read while they were nil, and the standard ones that were assigned to,
---since the last call of `takeRemarks`.
---@type table<any, true>, table<string, true>
local undefined, hidden = {}, {}

---The project's code runs on these, so `table = entity.spawn("Table")` must change them for typed lines only.
local STANDARD = tables.merged(_G, api.sources)

---@param name any
---@return any
local function global(name)
  local value = _G[name]
  if value == nil then
    return commands[name]
  end
  return value
end

local environment = setmetatable({}, {
  __newindex = function(own, name, value)
    if STANDARD[name] ~= nil then
      rawset(own, name, value)
      hidden[name] = value ~= nil or nil
    else
      _G[name] = value
    end
  end,
  __index = function(_, name)
    local value = global(name)
    undefined[name] = value == nil or nil
    return value
  end,
})

---@param closure function
---@return table<string, integer> indices By name.
local function upvaluesOf(closure)
  local indices = {}
  for index = 1, debug.getinfo(closure, "u").nups do
    indices[debug.getupvalue(closure, index)] = index
  end
  indices._ENV, indices[KEEP] = nil, nil
  return indices
end

---@param holder function
local function keep(holder)
  for name, index in pairs(upvaluesOf(holder)) do
    locals[name] = { holder = holder, index = index }
  end
end

---@param source string
---@return string[] used The earlier locals that it may use.
---@return string keeper A statement to follow it. The closure in that names all that may be a new
---local, and Lua makes upvalues of those that are.
local function localsIn(source)
  local used, declared, constants, declaring = {}, {}, "", false
  local tokens = syntax.tokens(source)
  for index, token in ipairs(tokens) do
    local name = token.kind == "name" and token.text
    if name then
      used[name], declared[name] = locals[name], declared[name] or declaring or nil
    elseif token.kind == "keyword" or not token.text:find("^[,<>]$") then
      declaring = token.text == "local" or declaring and token.text == "function"
    end
    local constant = declaring and name == "const" and tokens[index - 1].text == "<" and tokens[index - 2].text
    if constant then -- Lua may compile a constant away, and then it is no upvalue
      constants = ("%slocal %s = %s;"):format(constants, constant, constant)
    end
  end
  declared.const, declared.close = nil, nil
  local list = table.concat(tables.sortedKeys(declared), ",")
  return tables.sortedKeys(used), (";%s%s(function() return {%s} end)"):format(constants, KEEP, list)
end

---Compiles a chunk that is known to be valid, so that it shares locals with the other lines.
---@param source string Ends with a line break.
---@param chunkName string
---@return function
function scope.compile(source, chunkName)
  local used, keeper = localsIn(source)
  local function wrap(ending)
    local form = "local %s = ...; return function(...) %s%s end"
    return load(
      form:format(table.concat({ KEEP, table.unpack(used) }, ","), source, ending),
      chunkName,
      "t",
      environment
    )
  end
  local maker = wrap(keeper) or assert(wrap("")) -- nothing may follow a return
  local line = maker(keep)
  for name, index in pairs(upvaluesOf(line)) do
    debug.upvaluejoin(line, index, locals[name].holder, locals[name].index)
  end
  return line
end

---@param name string
---@return any
function scope.lookUp(name)
  if locals[name] then
    return (select(2, debug.getupvalue(locals[name].holder, locals[name].index)))
  end
  return rawget(environment, name) or global(name)
end

---@return table<any, any> visible By name.
function scope.visible() return tables.merged(_G, commands, locals, api.sources) end

---On the globals that lines have hidden, or have read in vain and that look like slips for another name.
---@return table<string, string> remarks By name.
function scope.takeRemarks()
  local remarks = {}
  for name in pairs(undefined) do
    if syntax.isName(name) and #name >= SHORTEST_GUESSED and not locals[name] and global(name) == nil then
      local hint = misuse.hint(name, tables.merged(scope.visible(), tables.setOf({ "true", "false", "nil" })))
      if entity.find(name) then
        hint = ('; for the entity, write entity.find("%s")'):format(name)
      end
      remarks[name] = hint ~= "" and ('"%s" is not defined%s'):format(name, hint) or nil
    end
  end
  for name in pairs(hidden) do
    remarks[name] = ('this hides the built-in "%s" from later lines; %s = nil brings it back'):format(name, name)
  end
  undefined, hidden = {}, {}
  return remarks
end

return scope
