-- Makes the calls of the scene API that take memory, or more than a moment, pay for it.

local native = require("@native::entity")
local snapshots = require("@native::snapshots")

local weigh = snapshots.weigh

local metering = {}

---The script whose request is being served.
---@type Behaviour
metering.script = nil

local BYTES_PER_FUEL, ENTITY_FUEL = 16, 100

---@param script Behaviour
---@param bytes integer
local function claim(script, bytes)
  if not script.ledger:admits(script.account, bytes) then
    script.box:condemn("it put too much into the scene")
    script.box:spend(0)
  end
end

---@param script Behaviour
---@param before integer
---@param e Entity
---@param field EntityField
---@param key any
---@param ... any The results of the write.
---@return any ...
local function settle(script, before, e, field, key, ...)
  if e == script.root or native.exists(e) then
    local after = weigh(e, field, key)
    if after ~= before then
      script.ledger:note(script.account, e, after - before)
    end
    script.box:spend((before + after) // BYTES_PER_FUEL)
  end
  return ...
end

---@param write function
---@param field EntityField
---@param key string? Of the only part of the field that it changes.
---@param e Entity
---@param ... any
---@return any ...
local function store(write, field, key, e, ...)
  local script = metering.script
  claim(script, script.box:sent())
  return settle(script, weigh(e, field, key), e, field, key, write(...))
end

---@param write fun(e: Entity, ...: any): ...
---@param field EntityField
---@param key string?
---@return function
function metering.writing(write, field, key)
  return function(e, ...) return store(write, field, key, e, e, ...) end
end

---For a write of the part of the field that its second argument names.
---@param write fun(e: Entity, key: string, ...: any): ...
---@param field "components"|"attributes"
---@return function
function metering.writingPart(write, field)
  return function(e, key, ...) return store(write, field, key, e, e, key, ...) end
end

---For a write of the scene's own keys.
---@param write function
---@param key string
---@return function
function metering.writingSetting(write, key)
  return function(...) return store(write, "extra", key, metering.script.root, ...) end
end

---@param make fun(...: any): Entity
---@param fuel integer? Beyond that for each entity.
---@return function
function metering.spawning(make, fuel)
  return function(...)
    local script = metering.script
    script.box:spend(fuel or 0)
    claim(script, script.box:sent())
    local e = make(...)
    local members, bytes = native.firstChild(e) and native.worldOf(e):findAll({ root = e }) or { e }, 0
    for _, member in ipairs(members) do
      bytes = bytes + script.ledger:adopt(script.account, member)
    end
    if not script.ledger:admits(script.account, 0) then
      native.destroy(e)
      script.box:condemn("it put too much into the scene")
    end
    script.box:spend(#members * ENTITY_FUEL + bytes // BYTES_PER_FUEL)
    return e
  end
end

---For a call that looks at every entity.
---@param search function
---@return function
function metering.searching(search)
  return function(...)
    metering.script.box:spend(native.worldOf(metering.script.root):count() // 2)
    return search(...)
  end
end

---For a call whose work grows with its arguments.
---@param convert function
---@return function
function metering.converting(convert)
  return function(...)
    metering.script.box:spend(metering.script.box:sent())
    return convert(...)
  end
end

return metering
