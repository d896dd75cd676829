-- Two lists of distinct keys, made one.

local tables = require("@builtin::support.tables")

local sequences = {}

---@param list string[]
---@param set table<string, any>
---@return string[]
function sequences.within(list, set)
  local kept = {}
  for _, key in ipairs(list) do
    kept[#kept + 1] = set[key] ~= nil and key or nil
  end
  return kept
end

---The keys that both lists hold, but at different positions among those.
---@param a string[]
---@param b string[]
---@return string[]
function sequences.crossed(a, b)
  local crossed, ofB = {}, sequences.within(b, tables.setOf(a))
  for index, key in ipairs(sequences.within(a, tables.setOf(b))) do
    crossed[#crossed + 1] = key ~= ofB[index] and key or nil
  end
  return crossed
end

---The keys that only this list has, in runs, by the shared key before each run or else by `false`.
---@param list string[]
---@param shared table<string, true>
---@return table<string|false, string[]>
local function runsOf(list, shared)
  local run = {}
  local runs = { [false] = run } ---@type table<string|false, string[]>
  for _, key in ipairs(list) do
    if shared[key] then
      run = {}
      runs[key] = run
    else
      table.insert(run, key)
    end
  end
  return runs
end

---Every key once. Shared keys keep the order of `lead`, and the others follow what they followed.
---Of two runs in one place, the one with the lesser first key goes first, whichever list leads.
---@param lead string[]
---@param other string[]
---@return string[]
function sequences.weave(lead, other)
  local shared = sequences.within(lead, tables.setOf(other))
  local isShared = tables.setOf(shared)
  local leadRuns, otherRuns, woven = runsOf(lead, isShared), runsOf(other, isShared), {}
  for index = 0, #shared do
    local anchor = shared[index] or false
    local first, second = leadRuns[anchor], otherRuns[anchor]
    if first[1] and second[1] and second[1] < first[1] then
      first, second = second, first
    end
    woven[#woven + 1] = anchor or nil
    table.move(first, 1, #first, #woven + 1, woven)
    table.move(second, 1, #second, #woven + 1, woven)
  end
  return woven
end

return sequences
