-- The picture while it is drawn: its layers, and what the legend and the notes will say.

local svg = require("@tools::preview.svg")

---@class Sheet
---@field frame Frame
---@field layers table<string, string[]> SVG text, by the names in `LAYERS`.
---@field used table<string, true> The keys of the legend's entries.
---@field notes string[] What was simplified or left out.
---@field taken number[][] Boxes that labels keep clear of: left, top, right, bottom.
---@field isSimplified boolean? Some entities are only dots.
---@field isComparison boolean Then only what differs is coloured.
---@field gradients table<integer, true>
local Sheet = {}
Sheet.__index = Sheet

---From the bottom up.
local LAYERS = { "grid", "solids", "reaches", "arrows", "symbols", "rulers", "labels" }

---@param layer string
---@param template string As for `svg.fill`.
---@param ... string|number
function Sheet:add(layer, template, ...) table.insert(self.layers[layer], svg.fill(template, ...)) end

---@param format string
---@param ... any
function Sheet:note(format, ...) table.insert(self.notes, format:format(...)) end

---Path data for the part of a line through the world that is in the picture.
---@param from number[]|Vec3
---@param to number[]|Vec3
---@return string
function Sheet:line(from, to)
  local frame = self.frame
  local startX, startY = frame:point(from[1], from[2], from[3])
  local x1, y1, x2, y2 = frame:crop(startX, startY, frame:point(to[1], to[2], to[3]))
  return x1 and svg.fill("M$ $L$ $", x1, y1, x2, y2) or ""
end

---A fill that fades from this colour to nothing.
---@param color integer
---@return string
function Sheet:glow(color)
  if not self.gradients[color] then
    self.gradients[color] = true
    local stops = '<stop stop-color="$" stop-opacity=".3"/><stop offset=".5" stop-color="$" stop-opacity=".07"/>'
      .. '<stop offset="1" stop-color="$" stop-opacity="0"/>'
    local hex = svg.color(color)
    self:add("grid", '<radialGradient id="glow$">' .. stops .. "</radialGradient>", hex:sub(2), hex, hex, hex)
  end
  return ("url(#glow%06x)"):format(color)
end

---@return string
function Sheet:content()
  local parts = {}
  for _, name in ipairs(LAYERS) do
    if self.layers[name][1] then
      parts[#parts + 1] = ('<g class="%s">\n%s\n</g>'):format(name, table.concat(self.layers[name], "\n"))
    end
  end
  return table.concat(parts, "\n")
end

---@param frame Frame
---@param isComparison boolean
---@return Sheet
return function(frame, isComparison)
  local layers = {}
  for _, name in ipairs(LAYERS) do
    layers[name] = {}
  end
  local sheet = { frame = frame, isComparison = isComparison, layers = layers }
  sheet.used, sheet.notes, sheet.taken, sheet.gradients = {}, {}, {}, {}
  return setmetatable(sheet, Sheet)
end
