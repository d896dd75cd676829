-- Notices when a line changes one of the API's plain copies and does not write it back.

local api = require("@builtin::api")
local layerMembers = require("@builtin::scene.layerMembers")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local copies = {}

local MOST_HELD, MOST_REPORTED = 4096, 3

---@class CopySource
---@field get function
---@field advise fun(...: any): string, string Given the arguments of `get`: what it copied, and how to store that.

---@type table<table, { seen: Frozen?, source: CopySource, arguments: table }>
local watched = setmetatable({}, { __mode = "k" })

---The copies that this line got, of which it may keep no reference.
---@type table[]
local held = {}

---@param copy table
---@return Frozen? state Nil if the copy holds what no scene can, so that it could not be written back.
local function stateOf(copy)
  local storable, frozen = pcall(values.freeze, copy)
  return storable and frozen or nil
end

---Whether the copy has changed since it was last seen, into something that its source does not hold.
---@param copy table
---@return boolean
local function isUnwritten(copy)
  local watch = watched[copy]
  local state = watch and stateOf(copy)
  if not state or values.equal(state, watch.seen) then
    return false
  end
  local readable, stored = pcall(
    function() return values.equal(state, watch.source.get(table.unpack(watch.arguments))) end
  )
  return readable and not stored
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
      watched[value].seen = stateOf(value)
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
      watched[copy], held[#held + 1] = { seen = stateOf(copy), source = source, arguments = { ... } }, copy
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
  watchGetter(resource, "get", function(name)
    name = type(name) == "table" and name["$resource"] or name
    return ('the resource "%s"'):format(name), ('resource.set("%s", copy)'):format(name)
  end)
  watchSetter(resource, "set")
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
    watch.seen = stateOf(copy)
  end
  held = {}
  return tables.sortedKeys(tables.setOf(warnings))
end

return copies
