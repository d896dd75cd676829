-- Names for the things that matter most, each where it covers no other.

local hover = require("@tools::preview.hover")
local meshes = require("@tools::preview.meshes")
local palette = require("@tools::preview.palette")
local svg = require("@tools::preview.svg")

local labels = {}

local MOST, MOST_TRIED, LONGEST, HEIGHT = 34, 150, 28, 18
---With no more candidates than this, parts and namesakes get labels of their own.
local FEW = 20
local DISTANCES = { 11, 26, 46, 72 }
---A pixel farther from its anchor is as bad for a label as hiding so many pixels of small shapes.
local DISTANCE_COST, SMALL, MOST_SMALL = 14, 50, 300
local DIRECTIONS =
  { { 0, -1 }, { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0.8, -0.8 }, { -0.8, -0.8 }, { 0.8, 0.8 }, { -0.8, 0.8 } }
local SIGNS = { added = "+ ", removed = "− ", moved = "→ ", changed = "~ " }

---@class Candidate
---@field item Item
---@field name string
---@field merit number
---@field isPart boolean
---@field isKey boolean
---@field order integer
---@field count integer Of the namesakes that it stands for.

---@param item Item
---@return boolean
local function isNews(item)
  local parent = item.parent
  return SIGNS[item.status] ~= nil
    and (item.status == "changed" or item.hasMoved or not parent or parent.status ~= item.status)
end

---@param item Item
---@return Spot
local function anchorOf(item) return item.thing and item.thing.anchor or { x = item.x, y = item.y, area = 0 } end

---@param things Item[]
---@param linked table<Item, true>
---@return Candidate[]
local function candidatesOf(things, linked)
  local candidates = {}
  for order, item in ipairs(things) do
    local thing = item.thing or {}
    local isKey = isNews(item) or item.isSpawn or item.Camera ~= nil
    local isShown = thing.anchor and not thing.isHidden and item.entity.name
    if item.status ~= "was" and not item.isPiece and (isKey or isShown) then
      local merit = (isNews(item) and 1000 or 0)
        + (isKey and 200 or 0)
        + (linked[item] and 60 or 0)
        + (item.isOutside and 40 or 0)
        + ((item.hasMore or item.Light) and 15 or 0)
        + math.min(40, math.sqrt(thing.area) / 4)
      local isPart = thing.isPart and not isKey and not (linked[item] and not item.Light)
      candidates[#candidates + 1] = {
        item = item,
        name = hover.name(item),
        merit = merit,
        isPart = isPart,
        order = order,
        count = 1,
        isKey = isKey,
      }
    end
  end
  table.sort(candidates, function(a, b)
    if a.isPart ~= b.isPart then
      return b.isPart
    end
    return a.merit > b.merit or a.merit == b.merit and a.order < b.order
  end)
  return candidates
end

---Parts only while there is little else, and in a crowd one candidate for each name.
---@param candidates Candidate[]
---@param things Item[]
---@return Candidate[]
local function thinned(candidates, things)
  local kept, byStem, wholes, namesakes = {}, {}, 0, {}
  local function keyOf(item) return (item.status or "") .. " " .. meshes.stem(hover.name(item)) end
  for _, item in ipairs(things) do
    local key = keyOf(item)
    namesakes[key] = (namesakes[key] or 0) + (item.isPiece and 0 or 1)
  end
  for _, candidate in ipairs(candidates) do
    wholes = wholes + (candidate.isPart and 0 or 1)
  end
  for _, candidate in ipairs(candidates) do
    local key = keyOf(candidate.item)
    local standsAlone = not candidate.isPart and (wholes <= FEW or candidate.isKey and #kept < FEW)
    if byStem[key] and not standsAlone then
      if byStem[key].isPart or wholes > FEW then
        byStem[key].count, byStem[key].name = namesakes[key], meshes.stem(candidate.name)
      end
    elseif not candidate.isPart or #kept < FEW // 4 then
      byStem[key], kept[#kept + 1] = candidate, candidate
    end
  end
  return kept
end

---@param a number[]
---@param b number[]
---@return number area
local function overlap(a, b)
  local width = math.min(a[3], b[3]) - math.max(a[1], b[1]) + 1
  return width > 0 and width * math.max(0, math.min(a[4], b[4]) - math.max(a[2], b[2]) + 1) or 0
end

---@param box number[]
---@param others number[][]
---@return number area
local function covered(box, others)
  local area = 0
  for _, other in ipairs(others) do
    area = area + (other[1] <= box[3] and box[1] <= other[3] and overlap(box, other) or 0)
  end
  return area
end

---The free place that is near the anchor and hides the least.
---@param sheet Sheet
---@param anchor Spot
---@param width number
---@param small number[][] The boxes of small shapes.
---@return number[]? box
local function freeBox(sheet, anchor, width, small)
  local best, least = nil, math.huge
  for _, distance in ipairs(DISTANCES) do
    for _, direction in ipairs(distance * DISTANCE_COST < least and DIRECTIONS or {}) do
      local x = anchor.x + direction[1] * (distance + width / 2)
      local y = anchor.y + direction[2] * (distance + HEIGHT / 2)
      local box = { x - width / 2, y - HEIGHT / 2, x + width / 2, y + HEIGHT / 2 }
      local fits = sheet.frame:holds(box[1] - 2, box[2] - 2) and sheet.frame:holds(box[3] + 2, box[4] + 2)
      local cost = fits and covered(box, sheet.taken) == 0 and distance * DISTANCE_COST + covered(box, small)
      if cost and cost < least then
        best, least = box, cost
      end
    end
  end
  return best
end

---@param sheet Sheet
---@param candidate Candidate
---@param small number[][]
---@return boolean placed
local function place(sheet, candidate, small)
  local item = candidate.item
  local anchor, status = anchorOf(item), isNews(item) and item.status
  local words = (SIGNS[status] or "") .. svg.shown(candidate.name, LONGEST)
  words = words .. (candidate.count > 1 and not sheet.isSimplified and (" ×%d"):format(candidate.count) or "")
  local width = svg.width(words) + 10
  local box = freeBox(sheet, anchor, width, small)
  if not box then
    return false
  end
  table.insert(sheet.taken, box)
  local color = status and svg.color(svg.mix(palette.STATUS[status], 0xffffff, 0.25)) or svg.INK
  local x, y = math.max(box[1] + 4, math.min(box[3] - 4, anchor.x)), math.max(box[2], math.min(box[4], anchor.y))
  local dot = anchor.area > 0 and svg.fill('<circle cx="$" cy="$" r="2"/>', anchor.x, anchor.y) or ""
  local start = anchor.area > 0 and 0 or 6 / math.sqrt((x - anchor.x) ^ 2 + (y - anchor.y) ^ 2)
  local line = svg.fill("M$ $L$ $", anchor.x + (x - anchor.x) * start, anchor.y + (y - anchor.y) * start, x, y)
  local leader = svg.fill('<path class="halo" d="$"/><path class="leader" d="$"/>', line, line)
  local plate = svg.fill('<rect x="$" y="$" width="$" height="$" rx="4"/>', box[1], box[2], width, HEIGHT)
  local form = '<g>$$$$<text x="$" y="$" fill="$">$</text></g>'
  sheet:add(
    "labels",
    form,
    hover.title({ item }),
    leader,
    dot,
    plate,
    box[1] + width / 2,
    box[2] + 13,
    color,
    svg.text(words)
  )
  return true
end

---@param sheet Sheet
---@param things Item[]
---@param linked table<Item, true>
function labels.draw(sheet, things, linked)
  local candidates, small, named, count = thinned(candidatesOf(things, linked), things), {}, {}, 0
  for _, m in ipairs(things) do
    if m.shape and m.spot and m.spot.area > 0 and math.max(m.rx, m.ry) < SMALL and #small < MOST_SMALL then
      small[#small + 1] = { m.x - m.rx * 0.8, m.y - m.ry * 0.8, m.x + m.rx * 0.8, m.y + m.ry * 0.8 }
    end
  end
  local signs = table.move(sheet.taken, 1, #sheet.taken, 1, {})
  for index = 1, math.min(#candidates, MOST) do -- no label covers what another one points at
    local anchor = anchorOf(candidates[index].item)
    table.insert(sheet.taken, { anchor.x - 4, anchor.y - 4, anchor.x + 4, anchor.y + 4 })
  end
  for index = 1, math.min(#candidates, MOST_TRIED) do
    local candidate = candidates[index]
    local anchor = anchorOf(candidate.item)
    local point = { anchor.x - 3, anchor.y - 3, anchor.x + 3, anchor.y + 3 }
    local isCrowded = covered(point, named) > (candidate.isPart and 0 or 60)
    local misleads = anchor.area > SMALL ^ 2 * 4 and covered(point, signs) > 0 -- a floor, pointed at through a lamp
    if count < MOST and (candidate.isKey or not isCrowded and not misleads) and place(sheet, candidate, small) then
      named[#named + 1], count = point, count + 1
    end
  end
end

return labels
