-- Notices when a line changes one of the API's plain copies and does not write it back.

local api = require("@builtin::api")
local layerMembers = require("@builtin::scene.layerMembers")
local tables = require("@builtin::support.tables")

local copies = {}

local MOST_HELD, MOST_REPORTED = 4096, 3

---@class CopySource
---@field get function
---@field advise fun(...: any): string, string Given the arguments of `get`: what it copied, and how to store that.

---@type table<table, { seen: table, source: CopySource, arguments: table }>
local watched = setmetatable({}, { __mode = "k" })

---The copies that this line got, of which it may keep no reference.
---@type table[]
local held = {}

---@param value any
---@param clones table<table, table>
---@return any
local function clone(value, clones)
  if type(value) ~= "table" then
    return value
  elseif not clones[value] then
    clones[value] = {}
    for key, item in next, value do
      clones[value][key] = clone(item, clones)
    end
  end
  return clones[value]
end

---Unlike the core's comparison, this takes anything that a line may have put in a table.
---@param a any
---@param b any
---@param entered table<table, true>
---@return boolean
local function same(a, b, entered)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b or (a ~= a and b ~= b)
  elseif entered[a] then
    return true
  end
  entered[a] = true
  for key, item in next, a do
    if not same(item, rawget(b, key), entered) then
      return false
    end
  end
  for key in next, b do
    if rawget(a, key) == nil then
      return false
    end
  end
  return true
end

---@param copy table
---@return boolean
local function isUnwritten(copy)
  local watch = watched[copy]
  if not watch or same(watch.seen, copy, {}) then
    return false
  end
  local exists, current = pcall(watch.source.get, table.unpack(watch.arguments))
  return exists and not same(current, copy, {})
end

---Keeps a loop over a whole scene from holding all its copies.
local function release()
  local kept = {}
  for _, copy in ipairs(held) do
    if #kept <= MOST_REPORTED and isUnwritten(copy) then
      kept[#kept + 1] = copy
    else
      watched[copy] = nil
    end
  end
  held = kept
end

---Takes a copy that is handed to the API, alone or inside another table, as used.
---@param value any
---@param levels integer
local function settle(value, levels)
  if type(value) == "table" and levels > 0 then
    if watched[value] then
      watched[value].seen = clone(value, {})
    end
    for _, item in next, value do
      settle(item, levels - 1)
    end
  end
end

---Whether the function that asks was called from a typed line. A tail call leaves no trace, so it counts.
---@return boolean
local function isTyped()
  local caller = debug.getinfo(3, "S")
  return debug.getinfo(2, "t").istailcall or caller ~= nil and caller.source:find("^=%l") ~= nil
end

---@param owner table
---@param name string
---@param advise fun(...: any): string, string
local function watchGetter(owner, name, advise)
  local source = { get = owner[name], advise = advise }
  owner[name] = function(...)
    local copy = source.get(...)
    if type(copy) == "table" and (owner == layerMembers.getters or isTyped()) then
      if #held >= MOST_HELD then
        release()
      end
      watched[copy], held[#held + 1] = { seen = clone(copy, {}), source = source, arguments = { ... } }, copy
    end
    return copy
  end
end

---@param owner table
---@param name string
local function watchSetter(owner, name)
  local original = owner[name]
  owner[name] = function(...)
    if next(watched) then
      settle({ ... }, 4)
    end
    return original(...)
  end
end

---Wraps the functions that give copies, and those that take them.
function copies.watch()
  for name, module in pairs({ component = component, attribute = attribute }) do
    local subject, advice = "the " .. name .. ' "%s" of %s', name .. '.set(e, "%s", copy)'
    watchGetter(module, "get", function(e, key) return subject:format(key, e), advice:format(key) end)
    watchSetter(module, "set")
  end
  watchSetter(component, "add")
  watchSetter(entity, "spawn")
  if package.preload[api.sources.resource] then
    watchGetter(
      resource,
      "get",
      function(name) return ('the resource "%s"'):format(name), ('resource.set("%s", copy)'):format(name) end
    )
    watchSetter(resource, "set")
  end
  watchGetter(lights, "snapshot", function() return "the lighting", "lights.setup or component.set" end)
  require(api.sources.layers)
  for _, name in ipairs({ "player_config", "camera_config" }) do
    watchGetter(layerMembers.getters, name, function() return name, ("layer.%s = copy"):format(name) end)
    watchSetter(layerMembers.setters, name)
  end
end

---What to say about the copies that were changed, and not stored, since the last call.
---@return string[]
function copies.takeWarnings()
  local warnings = {}
  for copy, watch in pairs(watched) do
    if #warnings < MOST_REPORTED and isUnwritten(copy) then
      local form = "this changed only a copy of %s; write it back with %s"
      warnings[#warnings + 1] = form:format(watch.source.advise(table.unpack(watch.arguments)))
    end
    if not same(watch.seen, copy, {}) then
      watch.seen = clone(copy, {})
    end
  end
  held = {}
  return tables.sortedKeys(tables.setOf(warnings))
end

return copies
