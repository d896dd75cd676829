-- Makes the calls of the scene API that take memory, or more than a moment, pay for it.

local native = require("@native::entity")
local snapshots = require("@native::snapshots")

local weigh = snapshots.weigh

local metering = {}

---The script whose request is being served.
---@type Behaviour
metering.script = nil

local BYTES_PER_FUEL, ENTITY_FUEL = 16, 100
local TOO_MUCH = "it put too much into the scene"

---@param script Behaviour
---@param bytes integer
local function claim(script, bytes)
  if not script.ledger:admits(script.account, bytes) then
    script.box:condemn(TOO_MUCH)
    script.box:spend(0)
  end
end

---For a write, which returns one value at most.
---@param write function
---@param place fun(...: any): Entity, EntityField, any?, any? From its arguments, the only part that it changes.
---@return function
function metering.writing(write, place)
  return function(...)
    local script = metering.script
    claim(script, script.box:sent())
    local e, field, key, inner = place(...)
    local before = weigh(e, field, key, inner)
    local result = write(...)
    if e == script.root or native.exists(e) then
      local after = weigh(e, field, key, inner)
      if after ~= before then
        script.ledger:note(script.account, e, after - before)
      end
      script.box:spend((before + after) // BYTES_PER_FUEL)
    end
    return result
  end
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
      script.box:condemn(TOO_MUCH)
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
