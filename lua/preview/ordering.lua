-- Which shapes are drawn in full, and in what order.

local tables = require("@builtin::support.tables")

local ordering = {}

---More than there are ranks of size.
local RANKS = 1000

---@param list Item[]
---@param most integer
---@return Item[] chosen Those that differ from the old version, then the largest.
---@return Item[] rest
function ordering.largest(list, most)
  if #list <= most then
    return list, {}
  end
  local ranks, counts, chosen, rest, log = {}, {}, {}, {}, math.log
  for index = 1, #list do
    local item = list[index]
    local rank = log(item.rx + item.ry + 1) * 4 // 1 + ((item.status or item.isSpawn) and RANKS or 0)
    ranks[index], counts[rank] = rank, (counts[rank] or 0) + 1
  end
  -- Shapes of one size go together, so that the picture is not part paths and part mosaic.
  local limit, count = 2 * RANKS, 0
  while count + (counts[limit - 1] or 0) <= most do
    limit, count = limit - 1, count + (counts[limit - 1] or 0)
  end
  for index = 1, #list do
    local into = ranks[index] >= limit and chosen or rest
    into[#into + 1] = list[index]
  end
  return chosen, rest
end

---Back to front, roughly: the stage mends what this gets wrong.
---@param list Item[]
---@param frame Frame
function ordering.sortByDepth(list, frame)
  local keys, orders, toward = {}, {}, frame.view.toward
  for index, m in ipairs(list) do
    local reach = 0
    for at = 1, frame.view.isFlat and 0 or 7, 3 do
      reach = reach + math.abs(m[at] * toward[1] + m[at + 1] * toward[2] + m[at + 2] * toward[3]) / 2
    end
    keys[m], orders[m] = m.z - reach * frame.scale, index
  end
  table.sort(list, function(a, b)
    if keys[a] ~= keys[b] then
      return keys[a] < keys[b]
    elseif a.rx * a.ry ~= b.rx * b.ry then
      return a.rx * a.ry > b.rx * b.ry
    end
    return orders[a] < orders[b]
  end)
end

---Gives each flat shape a depth of its own: by its Z, and then in the order of the scene.
---@param shaped Item[]
---@param dots Item[]
function ordering.stack(shaped, dots)
  local byDepth, depth = {}, 0
  for _, item in ipairs(shaped) do
    local level = item[12] * 1e4 // 1
    byDepth[level] = byDepth[level] or {}
    table.insert(byDepth[level], item)
  end
  byDepth[math.huge] = dots
  for _, level in ipairs(tables.sortedKeys(byDepth)) do
    for _, item in ipairs(byDepth[level]) do
      item.z, depth = depth, depth + 1
    end
  end
end

return ordering
