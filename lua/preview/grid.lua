-- The grid, its coordinates, and the directions of the axes.

local palette = require("@tools::preview.palette")
local svg = require("@tools::preview.svg")
local views = require("@tools::preview.views")

local grid = {}

local CLOSEST, MOST_LINES = 44, 80
local AXIS_NAMES = { "X", "Y", "Z" }

---The distance between grid lines: 1, 2 or 5 times a power of ten.
---@param frame Frame
---@return number step
---@return number pixels Along an axis.
function grid.step(frame)
  local x, y = views.turn(frame.view, 1, 0, 0)
  local scale = frame.scale * math.sqrt(x * x + y * y)
  local power = 10.0 ^ math.floor(math.log(CLOSEST / scale, 10))
  for _, factor in ipairs({ 1, 2, 5 }) do
    if factor * power * scale >= CLOSEST then
      return factor * power, factor * power * scale
    end
  end
  return 10 * power, 10 * power * scale
end

---@param value number
---@return string
function grid.number(value)
  local digits = ("%.10g"):format(value == 0 and 0 or value):gsub(",", ".")
  return (digits:gsub("^-", "−"))
end

---The first and last grid line along an axis, in steps.
---@param frame Frame
---@param axis integer
---@param step number
---@return number first
---@return number last
local function spanOf(frame, axis, step)
  local view, low, high = frame.view, frame.low[axis], frame.high[axis]
  if not frame.ground then
    local middle = view.right[axis] * frame.centre[1] + view.down[axis] * frame.centre[2]
    local half = (view.right[axis] ~= 0 and frame.width or frame.height) / 2 / frame.scale
    low, high = middle - half, middle + half
  end
  local first = (low / step - 0.2) // 1
  return first, math.min(-((-high / step - 0.2) // 1), first + MOST_LINES)
end

---@param sheet Sheet
---@param words string
---@param from number[]
---@param to number[] The end of the line that is nearer the viewer, or at the bottom or the left.
local function drawCoordinate(sheet, words, from, to)
  local frame, width = sheet.frame, svg.width(words) * 0.85
  local startX, startY = frame:point(table.unpack(from))
  local x1, y1, x, y = frame:crop(startX, startY, frame:point(table.unpack(to)))
  if not x1 then
    return
  elseif frame.ground then
    x, y = x + (x > x1 and 1 or -1) * (width / 2 + 6), y + 8
  elseif math.abs(y - y1) > 1 then
    y = frame.height - 10
  else
    x, y = width / 2 + 5, y - 7
  end
  local box = { x - width / 2, y - 6, x + width / 2, y + 6 }
  local last = sheet.taken[#sheet.taken]
  local crowds = last and box[1] < last[3] + 6 and last[1] < box[3] + 6 and box[2] < last[4] and last[2] < box[4]
  if frame:holds(box[1], box[2]) and frame:holds(box[3], box[4]) and not crowds then
    table.insert(sheet.taken, box)
    sheet:add(frame.ground and "grid" or "rulers", '<text class="tick" x="$" y="$">$</text>', x, y + 4, words)
  end
end

---@param sheet Sheet
local function drawAxes(sheet)
  local x, y = sheet.frame.width - 52, 52
  for axis, name in ipairs(AXIS_NAMES) do
    local dx, dy, color = sheet.frame.view.right[axis], sheet.frame.view.down[axis], palette.AXES[axis]
    if dx ~= 0 or dy ~= 0 then
      local form = '<path stroke="$" stroke-width="2" d="M$ $l$ $"/><text x="$" y="$" fill="$">$</text>'
      sheet:add("rulers", form, color, x, y, dx * 26, dy * 26, x + dx * 37, y + dy * 37 + 4, color, name)
    end
  end
  table.insert(sheet.taken, { x - 36, y - 44, x + 44, y + 40 })
end

---@param sheet Sheet
function grid.draw(sheet)
  local frame, step = sheet.frame, grid.step(sheet.frame)
  for side, axis in ipairs(frame.view.grid) do
    local other, lines = frame.view.grid[3 - side], {}
    local first, last = spanOf(frame, axis, step)
    local start, finish = spanOf(frame, other, step)
    for index = 0, last - first do
      local value, ground = (first + index) * step, frame.ground or 0
      local from, to = { 0, ground, 0 }, { 0, ground, 0 }
      from[axis], to[axis], from[other], to[other] = value, value, start * step, finish * step
      lines[#lines + 1] = sheet:line(from, to)
      if value == 0 then
        sheet:add("grid", '<path stroke="$" opacity=".45" d="$"/>', palette.AXES[other], lines[#lines])
      end
      drawCoordinate(sheet, grid.number(value), from, to)
    end
    sheet:add("grid", '<path class="lines" d="$"/>', table.concat(lines))
    if not frame.ground then -- the grid shows faintly on top of floors too
      sheet:add("reaches", '<path class="lines" opacity=".45" d="$"/>', table.concat(lines))
    end
  end
  drawAxes(sheet)
end

return grid
