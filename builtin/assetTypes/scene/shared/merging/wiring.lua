-- A document's connections, compared and merged as a set. Only those from one entity have an order.

local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local sequences = require("@builtin::assetTypes.scene.shared.merging.sequences")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local equal = recordDiff.equal

local wiring = {}

---The entity at one end of a connection; the scene for a malformed one.
---@param connection any
---@param which "from"|"to"
---@return string
function wiring.endOf(connection, which) return records.target(records.at(connection, { which })) or records.SCENE end

---@param world World
---@return table<string, any[]> connections By the id they come from.
function wiring.read(world)
  local bySource = {}
  for _, connection in ipairs(native.get(world:root(), "extra", "connections") or {}) do
    local from = wiring.endOf(connection, "from")
    bySource[from] = bySource[from] or {}
    table.insert(bySource[from], connection)
  end
  return bySource
end

---@param world World
---@param bySource table<string, any[]>
function wiring.write(world, bySource)
  local all = {}
  for _, from in ipairs(tables.sortedKeys(bySource)) do
    table.move(bySource[from], 1, #bySource[from], #all + 1, all)
  end
  native.put(world:root(), tables.unlessEmpty(all), "extra", "connections")
end

---@param a World
---@param b World
---@return boolean
function wiring.same(a, b)
  return values.equal(
    native.getFrozen(a:root(), "extra", "connections"),
    native.getFrozen(b:root(), "extra", "connections")
  )
end

---What makes a connection the same one is its signal, its target and its method.
---@param list any[]?
---@return string[] keys
---@return table<string, any> byKey
local function keyed(list)
  local keys, byKey, seen = {}, {}, {}
  for index, connection in ipairs(list or {}) do
    local named = recordDiff.isObject(connection)
      and { signal = connection.signal, to = connection.to, method = connection.method }
    local key = values.encode(named or connection, true)
    seen[key] = (seen[key] or 0) + 1
    keys[index] = key .. seen[key]
    byKey[keys[index]] = connection
  end
  return keys, byKey
end

---The connections of `list` that `other` does not hold as they are.
---@param list any[]?
---@param other any[]?
---@return any[]
function wiring.without(list, other)
  local keys, own = keyed(list)
  local _, others = keyed(other)
  local rest = {}
  for _, key in ipairs(keys) do
    if not equal(own[key], others[key]) then
      rest[#rest + 1] = own[key]
    end
  end
  return rest
end

---Merges the connections of one entity. Where the sides disagree, `lead` stands.
---@param base any[]?
---@param lead any[]?
---@param other any[]?
---@param isSpared fun(connection: any): boolean Whether a removal of it is held back.
---@return any[]
local function mergeList(base, lead, other, isSpared)
  local baseKeys, old = keyed(base)
  local leadKeys, mine = keyed(lead)
  local otherKeys, yours = keyed(other)
  local kept = {}
  for key in pairs(tables.merged(mine, yours)) do
    kept[key] = mine[key]
    if equal(old[key], mine[key]) then
      kept[key] = yours[key]
    end
    if kept[key] == nil and isSpared(mine[key] or yours[key]) then
      kept[key] = mine[key] or yours[key]
    end
  end
  leadKeys, otherKeys = sequences.within(leadKeys, kept), sequences.within(otherKeys, kept)
  if #sequences.crossed(leadKeys, baseKeys) == 0 and #sequences.crossed(otherKeys, baseKeys) > 0 then
    leadKeys, otherKeys = otherKeys, leadKeys
  end
  local merged = setmetatable({}, values.arrayClass)
  for index, key in ipairs(sequences.weave(leadKeys, otherKeys)) do
    merged[index] = kept[key]
  end
  return merged
end

---@param merge Merge
function wiring.merge(merge)
  if wiring.same(merge.ours.world, merge.theirs.world) then
    return
  end
  local base, ours, theirs = wiring.read(merge.base), wiring.read(merge.ours.world), wiring.read(merge.theirs.world)
  local function isSpared(connection)
    local from, to = wiring.endOf(connection, "from"), wiring.endOf(connection, "to")
    return (merge.spared(from) or merge.spared(to)) and not merge.isGone(from) and not merge.isGone(to)
  end
  local merged = {}
  for from in pairs(tables.merged(ours, theirs)) do
    merged[from] = ours[from]
    if not equal(ours[from], theirs[from]) then
      local none = setmetatable({}, values.arrayClass)
      local mine, yours = ours[from] or none, theirs[from] or none
      if not merge.doubts.connections[from] then
        mine, yours = mergeList(base[from], mine, yours, isSpared), mergeList(base[from], yours, mine, isSpared)
      end
      if not equal(mine, yours) then
        merge:conflict("connections", from, { base = base[from], ours = mine, theirs = yours })
      end
      merged[from] = mine
    end
  end
  wiring.write(merge.world, merged)
end

return wiring
