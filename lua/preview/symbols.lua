-- The signs for what has no shape: lights, cameras, the spawn, other entities, and what lies outside.

local hover = require("@tools::preview.hover")
local items = require("@tools::preview.items")
local lenses = require("@tools::preview.lenses")
local palette = require("@tools::preview.palette")
local svg = require("@tools::preview.svg")
local text = require("@builtin::support.text")

local symbols = {}

---With more of a kind than this, they become dots.
local MOST = { light = 400, camera = 100, marker = 2500, outside = 12, ring = 500 }
---Of those, so many that affect the whole scene keep their signs.
local MOST_GLOBAL = 6
local MOST_RANGES, MOST_STEMS, BYTES = 40, 24, 1e6
---Signs of one kind that are closer than this share one.
local CELL = 6
local GLOBAL_LIGHTS = { directional = true, ambient = true }
local RADII = { marker = 5, group = 4 }

---Each is centred on the origin, and takes the current colour.
symbols.SIGNS = {
  marker = '<path d="M0-4.5L4.5 0 0 4.5-4.5 0z" fill="currentColor"/>',
  group = '<circle r="2.6" fill="currentColor" opacity=".8"/>',
  light = '<circle r="7.5" fill="#0e121a" fill-opacity=".55" stroke="none"/><circle r="3.4" fill="currentColor"/>'
    .. '<circle r="6.2" fill="none" stroke="currentColor" stroke-width="2.6" stroke-dasharray="1.4 3.47"/>',
  ambient = '<circle r="6.5" fill="#0e121a" stroke="currentColor" stroke-width="1.4"/>'
    .. '<path d="M-6.5 0a6.5 6.5 0 0 1 13 0z" fill="currentColor" stroke="none"/>',
  camera = '<path d="M-9-5.5h12v3.5l6-3.5v11l-6-3.5v3.5h-12z" fill="currentColor"/>',
  spawn = '<circle r="9" fill="currentColor"/>'
    .. '<path d="M-4.5 5.5a4.5 4.8 0 0 1 9 0zM0-6a2.7 2.7 0 1 1-.1 0z" fill="#0e121a" stroke="none"/>',
  outside = '<path d="M7 0l-12-6 3 6-3 6z" fill="currentColor"/>',
  ring = '<circle r="8" fill="none" stroke="currentColor" stroke-width="2" pointer-events="all"/>',
}

---@param item Item
---@return string? kind
local function kindOf(item)
  if item.isOutside then
    return not items.isGroup(item) and "outside" or nil
  elseif item.isSpawn then
    return "spawn"
  elseif item.Camera then
    return "camera"
  elseif item.Light then
    return "light"
  elseif not item.shape and (not item.hasChildren or item.hasMore or item.status) then
    return "marker"
  end
  return nil
end

---@class Marked
---@field signs table<string, Item[]> By kind.
---@field dots Item[] Those that there are too many of.

---@param sheet Sheet
---@param placed Item[]
---@return Marked
function symbols.choose(sheet, placed)
  local signs, dots = { spawn = {}, camera = {}, light = {}, marker = {}, outside = {} }, {}
  for index = 1, #placed do
    local list = signs[kindOf(placed[index])]
    if list then
      list[#list + 1] = placed[index]
    end
  end
  if signs.outside[1] then
    local count, first = #signs.outside, svg.shown(hover.name(signs.outside[1]), 24)
    sheet:note("Too far off to fit: %s%s.", first, count > 1 and (" and %d more"):format(count - 1) or "")
  end
  for _, kind in ipairs({ "camera", "light", "marker", "outside" }) do
    if #signs[kind] > MOST[kind] then
      local kept, dropped = {}, 0
      for _, item in ipairs(signs[kind]) do
        local isGlobal = item.Light and GLOBAL_LIGHTS[item.Light.kind] or item.entity.id == "@camera"
        if (item.status or kind == "outside") and #kept < MOST[kind] or isGlobal and #kept < MOST_GLOBAL then
          kept[#kept + 1] = item
        elseif kind ~= "outside" then
          dots[#dots + 1], dropped = not item.shape and item or nil, dropped + 1
        end
      end
      signs[kind] = kept
      if dropped > 0 and kind ~= "marker" then
        sheet:note("Simplified: %s without a sign.", text.count(dropped, kind))
      end
    end
  end
  return { signs = signs, dots = dots }
end

---@param sheet Sheet
---@param item Item
---@param kind string
---@return integer
local function colorOf(sheet, item, kind)
  if sheet.isComparison then
    return palette.STATUS[item.status] or palette.MARKER
  elseif kind == "light" then
    local color = items.color(item.Light.color) or 0xffffff
    return svg.lightness(color) < 0.3 and svg.mix(color, 0xffffff, 0.3) or color
  end
  return kind == "spawn" and palette.SPAWN or kind == "camera" and palette.CAMERA or palette.MARKER
end

---A line down to the grid, without which an isometric view cannot tell high from far.
---@param sheet Sheet
---@param item Item
---@param color string
local function drawStem(sheet, item, color)
  local ground = sheet.frame.ground
  if ground and math.abs(item[11] - ground) * sheet.frame.scale > 40 then
    local x, y = sheet.frame:point(item[10], ground, item[12])
    local foot = sheet.frame:holds(x, y) and svg.fill("M$ $l8 4m0-4l-8 4", x - 4, y - 2) or ""
    local line = sheet:line({ item[10], item[11], item[12] }, { item[10], ground, item[12] })
    sheet:add("grid", '<path class="stem" stroke="$" d="$$"/>', color, line, foot)
  end
end

---@param sheet Sheet
---@param item Item
---@param kind string
---@param count integer Of this kind.
local function drawReach(sheet, item, kind, count)
  local color = colorOf(sheet, item, kind)
  if kind == "light" then
    lenses.drawLight(sheet, item, color, count <= MOST_RANGES)
  elseif kind == "camera" and count <= MOST_RANGES then
    lenses.drawCamera(sheet, item, svg.color(color))
  elseif kind == "spawn" then
    lenses.pointer(sheet, item, lenses.direction(item, { 0, 0, -1 }), svg.color(color), 28)
  end
  if count <= MOST_STEMS then
    drawStem(sheet, item, svg.color(color))
  end
end

---@param item Item
---@return boolean
local function isPart(item)
  local parent = item.parent
  return parent and parent.parent and parent.x and math.abs(parent.x - item.x) + math.abs(parent.y - item.y) < 40
    or false
end

---@class Pile
---@field [integer] Item
---@field sign string
---@field color integer
---@field spot Spot

---@param sheet Sheet
---@param item Item
---@param kind string
---@return string sign
---@return Spot
local function signOf(sheet, item, kind)
  local frame, spot = sheet.frame, { x = item.x, y = item.y, area = 0 }
  if kind == "outside" then
    local x, y = item.x - frame.width / 2, item.y - frame.height / 2
    local share = math.min((frame.width / 2 - 14) / math.abs(x), (frame.height / 2 - 28) / math.abs(y))
    spot.x, spot.y = frame.width / 2 + x * share, frame.height / 2 + y * share
  elseif kind == "light" and item.Light.kind == "ambient" then
    return "ambient", spot
  elseif kind == "marker" and not item.status and (item.hasChildren or isPart(item)) then
    return "group", spot
  end
  return kind, spot
end

---@param sheet Sheet
---@param pile Pile
---@return integer bytes
local function drawPile(sheet, pile, withTitle)
  local x, y, radius = pile.spot.x, pile.spot.y, RADII[pile.sign] or 9
  local frame, title = sheet.frame, withTitle and hover.title(pile) or ""
  local angle = math.deg(math.atan(y - frame.height / 2, x - frame.width / 2))
  local turn = pile.sign == "outside" and svg.fill(' transform="rotate($ $ $)"', angle, x, y) or ""
  local faded = pile[1].status == "was" and ' opacity=".45"' or ""
  local form = '<use href="#$" x="$" y="$" color="$"$$>$</use>'
  sheet:add("symbols", form, pile.sign, x, y, svg.color(pile.color), turn, faded, title)
  sheet.used[pile.sign] = true
  sheet.taken[#sheet.taken + 1] = not RADII[pile.sign] and { x - radius, y - radius, x + radius, y + radius } or nil
  return #title
end

---Gives a `spot` to each item that has a sign.
---@param sheet Sheet
---@param marked Marked
---@param shaped Item[]
function symbols.draw(sheet, marked, shaped)
  local piles, byPlace = {}, {}
  local function put(item, sign, spot, color)
    local key = ("%s %s %d %d"):format(sign, item.status, spot.x // CELL, spot.y // CELL)
    if not byPlace[key] then
      byPlace[key] = { sign = sign, spot = spot, color = color }
      piles[#piles + 1] = byPlace[key]
    end
    table.insert(byPlace[key], item)
    item.spot = spot
  end
  for _, item in ipairs(shaped) do -- a difference must not go unseen for being small or hidden
    if item.status and item.status ~= "was" and item.spot and item.spot.area < 12 and #piles < MOST.ring then
      put(item, "ring", item.spot, palette.STATUS[item.status])
    end
  end
  for _, kind in ipairs({ "marker", "outside", "light", "camera", "spawn" }) do
    for _, item in ipairs(marked.signs[kind]) do
      local sign, spot = signOf(sheet, item, kind)
      if sheet.frame:holds(spot.x, spot.y) then
        put(item, sign, spot, colorOf(sheet, item, kind))
        if kind ~= "outside" and item.status ~= "was" and (item.status or not sheet.isComparison) then
          drawReach(sheet, item, kind, #marked.signs[kind])
        end
      end
    end
  end
  local bytes = 0
  for _, pile in ipairs(piles) do
    bytes = bytes + drawPile(sheet, pile, bytes < BYTES or pile.sign == "spawn")
  end
  if bytes >= BYTES then
    sheet:note("Simplified: some markers have no hover text.")
  end
  for _, kind in ipairs({ "light", "camera" }) do
    if #marked.signs[kind] > MOST_RANGES then
      sheet:note("Simplified: the reach of %d %ss is not drawn.", #marked.signs[kind], kind)
    end
  end
end

return symbols
