-- Which part of the world the picture shows, and at what scale.

local items = require("@tools::preview.items")
local lenses = require("@tools::preview.lenses")
local views = require("@tools::preview.views")

local frames = {}

local abs, huge = math.abs, math.huge

local WIDTH, LOWEST, HIGHEST, MARGIN = 1200, 420, 860, 48
local FARTHEST = 1e15

---Outliers lie beyond a gap: each pair is the ratio of distances across it, and the share of all items
---that may lie beyond.
local OUTLIER_GAPS = { { 5, 0.1 }, { 50, 0.34 } }
---Distances below this make no outlier, in metres and in the pixels of a 2D scene.
local NEAR, NEAR_WHEN_FLAT = 5, 300
---A floor may be so many times larger than what stands on it before the frame crops it.
local BACKDROP = 2

---@class Frame
---@field view View
---@field width integer
---@field height integer
---@field scale number Pixels to a unit.
---@field centre number[] In the view.
---@field low number[] The corners, in the world, of the box around what is framed.
---@field high number[]
---@field ground number? In the isometric view: the height of the grid.
local Frame = {}
Frame.__index = Frame

---Where a point of the world is in the picture.
---@param x number
---@param y number
---@param z number
---@return number x
---@return number y
function Frame:point(x, y, z)
  local right, down = views.turn(self.view, x, y, z)
  return (right - self.centre[1]) * self.scale + self.width / 2, (down - self.centre[2]) * self.scale + self.height / 2
end

---@param x number
---@param y number
---@return boolean
function Frame:holds(x, y) return x >= 0 and y >= 0 and x <= self.width and y <= self.height end

---The part of a line that is in the picture, if any.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param inset number? Keeps this far from the edges.
---@return number? x1, number y1, number x2, number y2
function Frame:crop(x1, y1, x2, y2, inset)
  local from, to, dx, dy = 0, 1, x2 - x1, y2 - y1
  inset = inset or 0
  for _, axis in ipairs({ { x1, dx, self.width }, { y1, dy, self.height } }) do
    local start, change, length = axis[1], axis[2], axis[3]
    if change ~= 0 then
      local first, second = (inset - start) / change, (length - inset - start) / change
      from, to = math.max(from, math.min(first, second)), math.min(to, math.max(first, second))
    elseif start < inset or start > length - inset then
      to = -1
    end
  end
  local isReal = abs(x1) + abs(y1) + abs(x2) + abs(y2) < FARTHEST
  return isReal and from <= to and x1 + dx * from or nil, y1 + dy * from, x1 + dx * to, y1 + dy * to
end

---Gives each item its place and extent in the view.
---@param all Item[]
---@param view View
---@return Item[] placed Those with coordinates that can be worked with.
local function project(all, view)
  local placed, a, b, c = {}, table.unpack(view.right)
  local d, e, f = table.unpack(view.down)
  local g, h, i = table.unpack(view.toward)
  for index = 1, #all do
    local m = all[index]
    local x, y, z, rx, ry, bulk = m[10], m[11], m[12], 0, 0, 0
    for at = 1, m.shape and 7 or 0, 3 do
      local p, q, r = m[at], m[at + 1], m[at + 2]
      local right, down = p * a + q * b + r * c, p * d + q * e + r * f
      rx, ry = rx + (right < 0 and -right or right) / 2, ry + (down < 0 and -down or down) / 2
      bulk = bulk + p * p + q * q + r * r
    end
    if m.Camera and view.isFlat and not m.shape then
      rx, ry = lenses.flatReach(m.Camera)
    end
    if x * x + y * y + z * z + bulk + rx * rx < FARTHEST * FARTHEST then
      m.x, m.y, m.z, m.rx, m.ry = x * a + y * b + z * c, x * d + y * e + z * f, x * g + y * h + z * i, rx, ry
      placed[#placed + 1] = m
    end
  end
  return placed
end

---@param list Item[]
---@param field string
---@return number
local function medianOf(list, field)
  local sample = {}
  for index = 1, #list, #list // 1000 + 1 do
    sample[#sample + 1] = list[index][field]
  end
  table.sort(sample)
  return sample[(#sample + 1) // 2] or 0
end

---The items without the few that are far from all the others, or far larger than all together.
---@param list Item[]
---@param near number
---@return Item[]
local function withoutOutliers(list, near)
  local steps, middleX, middleY = 4, medianOf(list, "x"), medianOf(list, "y") -- steps to a doubling
  local ranks, counts, highest, log, max = {}, {}, -huge, math.log, math.max
  for index = 1, #list do
    local item = list[index]
    local x, y = abs(item.x - middleX), abs(item.y - middleY)
    local reach = max(x - item.rx, y - item.ry, (x + item.rx) / BACKDROP, (y + item.ry) / BACKDROP, near)
    local rank = log(reach, 2) * steps // 1
    ranks[index], counts[rank], highest = rank, (counts[rank] or 0) + 1, rank > highest and rank or highest
  end
  local beyond, limit, nearest = 0, highest, highest
  for rank = highest, 0, -1 do
    if counts[rank] then
      for _, gap in ipairs(OUTLIER_GAPS) do
        local isFew = beyond <= max(1, #list * gap[2]) and #list - beyond >= 2
        limit = isFew and nearest - rank > log(gap[1], 2) * steps and rank or limit
      end
      beyond, nearest = beyond + counts[rank], rank
    end
  end
  local kept = {}
  for index = 1, #list do
    kept[#kept + 1] = ranks[index] <= limit and list[index] or nil
  end
  return limit < highest and kept or list
end

---@param list Item[]
---@return number left, number top, number right, number bottom
local function boundsOf(list)
  local left, top, right, bottom = huge, huge, -huge, -huge
  for index = 1, #list do
    local item = list[index]
    local x, y, rx, ry = item.x, item.y, item.rx, item.ry
    left, right = x - rx < left and x - rx or left, x + rx > right and x + rx or right
    top, bottom = y - ry < top and y - ry or top, y + ry > bottom and y + ry or bottom
  end
  if not list[1] then
    return 0, 0, 0, 0
  end
  return left, top, right, bottom
end

---@param frame Frame
---@param list Item[]
local function encloseInWorld(frame, list)
  for axis = 1, 3 do
    local low, high = list[1] and huge or 0, list[1] and -huge or 0
    for index = 1, #list, #list // 20000 + 1 do
      local m = list[index]
      local reach = m.shape and (abs(m[axis]) + abs(m[axis + 3]) + abs(m[axis + 6])) / 2 or 0
      low, high = math.min(low, m[axis + 9] - reach), math.max(high, m[axis + 9] + reach)
    end
    frame.low[axis], frame.high[axis] = low, high
  end
end

---Frames the items, and turns their places and extents into pixels.
---@param all Item[]
---@param view View
---@return Frame
---@return Item[] placed Without those whose coordinates are out of all range.
function frames.fit(all, view)
  local placed, subjects = project(all, view), {}
  for index = 1, #placed do
    subjects[#subjects + 1] = not items.isGroup(placed[index]) and placed[index] or nil
  end
  local near, count = view.isFlat and NEAR_WHEN_FLAT or NEAR, #subjects
  subjects = withoutOutliers(subjects, near)
  local left, top, right, bottom = boundsOf(subjects)
  local extent = math.max(right - left, bottom - top)
  local least = #subjects < count and extent < near and 2 * near or extent > 1e-6 and extent / 100 or 10
  local across, down = math.max(right - left, least), math.max(bottom - top, least)
  local scale = math.min((WIDTH - 4 * MARGIN) / across, (HIGHEST - 2 * MARGIN) / down)
  if #subjects <= 3 then -- a lone thing need not fill the page
    scale = scale * 0.6
  end
  local height = math.max(LOWEST, math.ceil(down * scale) + 2 * MARGIN)
  local x, y, z = (left + right) / 2, (top + bottom) / 2, medianOf(subjects, "z")
  local frame = { view = view, width = WIDTH, height = height, scale = scale, centre = { x, y }, low = {}, high = {} }
  encloseInWorld(frame, subjects)
  if view == views.named.iso then
    local nearest = math.max(frame.low[2], math.min(frame.high[2], 0))
    frame.ground = abs(nearest) * scale < 3 * MARGIN and 0 or frame.low[2]
  end
  for index = 1, #placed do
    local m = placed[index]
    local px, py, rx, ry = (m.x - x) * scale, (m.y - y) * scale, m.rx * scale, m.ry * scale
    m.x, m.y, m.z, m.rx, m.ry = px + WIDTH / 2, py + height / 2, (m.z - z) * scale, rx, ry
    if abs(px) - rx > WIDTH / 2 or abs(py) - ry > height / 2 then
      m.isOutside = true
    end
  end
  return setmetatable(frame, Frame), placed
end

return frames
