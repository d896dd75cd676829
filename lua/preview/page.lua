-- The whole SVG document: the heading, the picture, the legend with the scale, and the notes.

local grid = require("@tools::preview.grid")
local palette = require("@tools::preview.palette")
local svg = require("@tools::preview.svg")
local symbols = require("@tools::preview.symbols")
local tables = require("@builtin::support.tables")

local page = {}

---How every preview begins.
page.START = '<svg xmlns="http://www.w3.org/2000/svg" class="diorama-preview"'

local HEADING, ROW, NOTE_ROW, INSET = 48, 26, 18, 20

local STYLE = [[
text{font:12px system-ui,"Segoe UI",Helvetica,Arial,sans-serif}
.solids{stroke-width:8;stroke-linejoin:round}
.shadow{fill:#0a0c24;fill-opacity:.3}
.edge{fill:none;stroke-width:7;stroke-linecap:round;stroke-opacity:.8}
.dashed{stroke-dasharray:30 30;stroke-width:10}
.mosaic{stroke-width:1;shape-rendering:crispEdges}
.solids>g>g:hover>.edge{stroke:#fff;stroke-width:20;stroke-opacity:1}
.lines{stroke:#8fa3cc;stroke-opacity:.2}
.tick{font-size:10px;fill:#93a0b8;text-anchor:middle}
.rulers text{text-anchor:middle;stroke:#161b26;stroke-width:3;stroke-opacity:.7;paint-order:stroke}
.stem{stroke-opacity:.4;stroke-dasharray:2 2}
.reaches,.mosaic,.ghost{pointer-events:none}
.reach{fill:none;stroke-opacity:.5;stroke-dasharray:4 4}
.frustum{stroke-opacity:.85;stroke-width:1.2}
.halo{fill:none;stroke:#0e121a;stroke-opacity:.45;stroke-width:3}
.reference,.connection,.move{fill:none;stroke-width:1.6}
.connection{stroke-dasharray:6 3}
.move{stroke-width:2.2}
use{stroke:#0e121a}
.muted use{color:#b9c4d8}
.labels text{text-anchor:middle}
.labels rect{fill:#0e121a;fill-opacity:.82}
.leader{stroke:#e8ecf4;stroke-opacity:.8}
.labels circle{fill:#fff;stroke:#0e121a}]]

---@param sign string
---@param color integer
---@return string
local function signed(sign, color) return svg.fill('<use href="#$" color="$"/>', sign, svg.color(color)) end

---@param kind string
---@param color integer
---@return string
local function arrow(kind, color)
  local hex = svg.color(color)
  return svg.fill('<path class="$" stroke="$" d="M-10 0h15"/>$', kind, hex, svg.arrowhead(11, 0, 0, hex))
end

---@param status Status
---@return string
local function swatch(status)
  local form = '<rect x="-7" y="-7" width="14" height="14" rx="3" fill="$" opacity="$"/>'
  return svg.fill(form, svg.color(palette.STATUS[status]), status == "was" and 0.3 or 1)
end

local STAND_IN = '<path d="M-6-6h12v12h-12z" fill="#b4bfd1" stroke="#333" stroke-dasharray="3"/>'

---Each entry's key in `used`, its words and its sign.
local LEGEND = {
  { "added", "added", swatch("added") },
  { "removed", "removed", swatch("removed") },
  { "moved", "moved", swatch("moved") },
  { "was", "where it was", swatch("was") },
  { "changed", "changed", swatch("changed") },
  { "ring", "small or hidden", signed("ring", palette.MARKER) },
  { "spawn", "player spawn", signed("spawn", palette.SPAWN) },
  { "camera", "camera", signed("camera", palette.CAMERA) },
  { "light", "light", signed("light", palette.LIGHT) },
  { "range", "light range", svg.fill('<circle r="8" class="reach" stroke="$"/>', svg.color(palette.LIGHT)) },
  { "ambient", "ambient light", signed("ambient", palette.LIGHT) },
  { "model", "model (a box stands in)", STAND_IN },
  { "collider", "collision shape", STAND_IN },
  { "marker", "other entity", signed("marker", palette.MARKER) },
  { "group", "parent or part", signed("group", palette.MARKER) },
  { "reference", "reference", arrow("reference", palette.REFERENCE) },
  { "connection", "signal", arrow("connection", palette.CONNECTION) },
  { "outside", "out of frame", signed("outside", palette.MARKER) },
}

---@param sheet Sheet
---@param top number
---@return string footer
---@return number bottom
local function footerOf(sheet, top)
  local frame, parts, x, y = sheet.frame, {}, INSET, top + 22
  local step, pixels = grid.step(frame)
  local scale, right = ("grid %s %s"):format(grid.number(step), frame.view.unit), frame.width - INSET
  local bar = '<path d="M$ $v5h$v-5" fill="none" stroke="$"/><text x="$" y="$" text-anchor="end">$</text>'
  parts[1] = svg.fill(bar, right, y - 2, -pixels, svg.INK, right - pixels - 8, y + 4, scale)
  for _, entry in ipairs(LEGEND) do
    if sheet.used[entry[1]] then
      local width = svg.width(entry[2]) + 42
      if x + width > right - pixels - svg.width(scale) then
        x, y = INSET, y + ROW
      end
      local form = '<g transform="translate($ $)">$<text x="15" y="4">$</text></g>'
      parts[#parts + 1], x = svg.fill(form, x + 10, y, entry[3], entry[2]), x + width
    end
  end
  y = y + (sheet.notes[1] and 10 or 0)
  for _, note in ipairs(sheet.notes) do
    y = y + NOTE_ROW
    parts[#parts + 1] = svg.fill('<text x="$" y="$" fill="$">$</text>', INSET, y, svg.FAINT, svg.text(note))
  end
  return table.concat(parts, "\n"), y + (sheet.notes[1] and 14 or 22)
end

---@param sheet Sheet
---@param title string
---@param facts string[]
---@return string
function page.compose(sheet, title, facts)
  local width, height, signs = sheet.frame.width, sheet.frame.height, {}
  local footer, bottom = footerOf(sheet, HEADING + height)
  for _, name in ipairs(tables.sortedKeys(symbols.SIGNS)) do
    signs[#signs + 1] = sheet.used[name] and ('<g id="%s">%s</g>'):format(name, symbols.SIGNS[name]) or nil
  end
  local heading = '<text x="$" y="30" fill="$"><tspan font-size="18" font-weight="600" fill="$">$</tspan>'
    .. '<tspan dx="14">$</tspan></text>'
  return table.concat({
    svg.fill('$ width="$" height="$" viewBox="0 0 $ $">', page.START, width, bottom, width, bottom),
    "<style>\n" .. STYLE .. "\n</style>",
    "<defs>" .. table.concat(signs) .. "</defs>",
    svg.fill('<rect width="$" height="$" fill="$"/>', width, bottom, svg.PANEL),
    svg.fill(heading, INSET, svg.FAINT, svg.INK, svg.text(svg.shown(title, 50)), svg.text(table.concat(facts, " · "))),
    svg.fill('<svg y="$" width="$" height="$">', HEADING, width, height),
    svg.fill('<rect width="$" height="$" fill="$"/>', width, height, svg.BACKGROUND),
    sheet:content(),
    "</svg>",
    svg.fill('<g class="$" fill="$">\n$\n</g>', sheet.isComparison and "legend muted" or "legend", svg.INK, footer),
    "</svg>\n",
  }, "\n")
end

return page
