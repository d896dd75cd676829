-- Draws the shapes: the largest as paths that can be hovered over, and all others as a mosaic.

local hover = require("@tools::preview.hover")
local meshes = require("@tools::preview.meshes")
local notices = require("@builtin::support.notices")
local ordering = require("@tools::preview.ordering")
local stages = require("@native::stage")
local svg = require("@tools::preview.svg")
local text = require("@builtin::support.text")
local views = require("@tools::preview.views")

local solids = {}

local MOST_DETAILED, LANDMARKS, MOST_WITH_SHADOWS, FINELY_CURVED = 5000, 3000, 1500, 150
local PATH_BYTES, MOSAIC_BYTES = 5e6, 2.4e6
---How many samples the depth buffer may be asked to test. Overlapping shapes make it coarser.
local SAMPLE_BUDGET = 6e7
---In pixels: half the extent of the smallest shape, and the extent of a dot that stands for a marker.
local SMALLEST, DOT, MOST_BOLD_DOTS = 1.5, 1, 30000

---While this share of the shapes is hidden, the roofs and walls that hide the most are seen through.
---They take up at least the second share of the picture, and hide the third of what is hidden.
local HIDDEN_SHARE, COVER_SHARE, BLAME_SHARE, MOST_PEELINGS, PEELED_OPACITY = 0.12, 0.05, 1 / 6, 3, 0.14

local GHOSTLY = 0.2

---@class Staging
---@field sheet Sheet
---@field stage Stage
---@field detailed Item[] Each is the solid of its number.
---@field opacities table<Item, number>
---@field titles table<Item, string>
---@field density number

---@param item Item
---@param view View
---@return number? opacity
local function opacityOf(item, view)
  if item.status == "removed" or item.status == "was" then
    return item.status == "was" and 0.16 or 0.5
  end
  return item.opacity or view.isFlat and not item.color and 0.55 or nil -- a sprite fills only some of its box
end

---@param self Staging
---@param specks Item[]
local function populate(self, specks)
  local frame, placement, area = self.sheet.frame, {}, 0
  local isFlat, min, curved = frame.view.isFlat, math.min, 0
  for _, item in ipairs(self.detailed) do
    curved = curved + ((item.shape == "sphere" or item.shape == "capsule") and 1 or 0)
  end
  local detail = min(1, math.sqrt(FINELY_CURVED / curved))
  local function add(item, shape, finish, isPlain)
    if isFlat then
      placement[3], placement[6], placement[9] = 0, 0, 0
    end
    local color = meshes.color(item, self.sheet.isComparison, finish == "speck")
    self.stage:add(shape, placement, finish, color, isFlat or item.glows or isPlain)
    area = area + min(2 * item.rx, frame.width) * min(2 * item.ry, frame.height)
  end
  for _, item in ipairs(self.detailed) do
    self.opacities[item] = opacityOf(item, frame.view)
    meshes.place(item, frame, placement, math.max(1, SMALLEST / math.max(item.rx, item.ry, 1e-9)))
    add(item, meshes.thicken(placement) or meshes.shape(item, detail), self.opacities[item] and "glass" or "opaque")
  end
  local dot, side = meshes.square(), #specks <= MOST_BOLD_DOTS and 2 * DOT or DOT
  for index = 1, #specks do
    local item = specks[index]
    if item.shape and item.rx + item.ry > DOT then
      meshes.place(item, frame, placement, 1)
      add(item, meshes.shape(item, item.rx > 4 and 0.1 or 0), "speck")
    else
      table.move({ side, 0, 0, 0, 0, side, 0, side, 0, item.x, item.y, item.z }, 1, 12, 1, placement)
      add(item, dot, "speck", true)
    end
  end
  self.density = min(specks[1] and 1 or 2, math.sqrt(SAMPLE_BUDGET / area))
end

---Finds what shows of each shape, and turns to glass those that hide too much of the scene.
---@param self Staging
---@param mayPeel boolean
---@return boolean peeled
local function peel(self, mayPeel)
  local hides, hidden, peeled, frame = {}, 0, false, self.sheet.frame
  self.stage:render(self.density)
  for number, item in ipairs(self.detailed) do
    local area, x, y, cover = self.stage:look(number)
    item.spot = { x = x, y = y, area = area }
    if area == 0 and cover ~= number then
      hides[cover], hidden = (hides[cover] or 0) + 1, hidden + 1
    end
  end
  for number, item in ipairs(mayPeel and hidden >= #self.detailed * HIDDEN_SHARE and self.detailed or {}) do
    local isLarge = item.spot.area > frame.width * frame.height * COVER_SHARE
    if isLarge and hides[number] and hides[number] >= hidden * BLAME_SHARE then
      self.stage:glaze(number)
      self.opacities[item], peeled = PEELED_OPACITY, true
    end
  end
  return peeled
end

---@param self Staging
---@param item Item
---@return string
local function titleOf(self, item)
  local owner = item.isPiece and item.parent or item
  self.titles[owner] = self.titles[owner] or hover.title({ owner })
  return self.titles[owner]
end

---@param self Staging
---@param number integer
---@param withShadows boolean
---@return string
local function groupOf(self, number, withShadows)
  local item = self.detailed[number]
  local opacity = self.opacities[item]
  local faces, shadows, edges = self.stage:draw(number, withShadows and not opacity)
  if not faces[1] then
    return ""
  end
  local parts = { "<g>", titleOf(self, item), "" }
  if opacity then -- the pointer reaches through what is barely there
    parts[3] = ('<g opacity="0.%02d"%s>'):format(opacity * 100 // 1, opacity < GHOSTLY and ' class="ghost"' or "")
  end
  for index = 1, #faces, 2 do
    parts[#parts + 1] = ('<path fill="#%06x" stroke="#%06x" d="%s"/>'):format(
      faces[index],
      faces[index],
      faces[index + 1]
    )
  end
  parts[#parts + 1] = opacity and "</g>" or nil
  parts[#parts + 1] = shadows ~= "" and ('<path class="shadow" d="%s"/>'):format(shadows) or nil
  local color = meshes.color(item, self.sheet.isComparison)
  local isDashed = item.isModel or item.isCollider or item.status == "was" or item.status == "removed"
  local edge = (opacity and not item.isPiece or svg.lightness(color) < 0.16) and svg.mix(color, 0xffffff, 0.25)
    or svg.mix(color, 0, 0.55)
  parts[#parts + 1] = ('<path class="edge%s" stroke="#%06x" d="%s"/></g>'):format(
    isDashed and " dashed" or "",
    edge,
    edges
  )
  self.sheet.used.model = self.sheet.used.model or item.isModel
  self.sheet.used.collider = self.sheet.used.collider or item.isCollider
  return table.concat(parts)
end

---@param self Staging
---@return string
local function mosaicOf(self)
  local size = 1
  while true do
    local lines, parts = self.stage:mosaic(size), {}
    for index = 1, #lines, 2 do
      parts[#parts + 1] = ('<path stroke="#%03x" d="%s"/>'):format(lines[index], lines[index + 1])
    end
    local mosaic = table.concat(parts, "\n")
    if #mosaic <= MOSAIC_BYTES then
      return ('<g class="mosaic" transform="scale(%d) translate(0 .5)">\n%s\n</g>'):format(size * 10, mosaic)
    end
    size = size + 1
  end
end

---@param self Staging
---@param hasSpecks boolean
---@param withShadows boolean
---@return string? paths Nil if they would be too many bytes.
local function pathsOf(self, hasSpecks, withShadows)
  local parts, bytes = {}, 0
  for _, isGlass in ipairs({ false, true }) do
    for number, item in ipairs(self.detailed) do
      local group = (self.opacities[item] ~= nil) == isGlass and groupOf(self, number, withShadows) or ""
      parts[#parts + 1], bytes = group ~= "" and group or nil, bytes + #group
      if bytes > PATH_BYTES then
        return nil
      end
    end
    parts[#parts + 1] = hasSpecks and not isGlass and mosaicOf(self) or nil
  end
  return table.concat(parts, "\n")
end

---@param frame Frame
---@return Stage
local function newStage(frame)
  local x, y, z = views.turn(frame.view, table.unpack(frame.view.light))
  local length = math.sqrt(x * x + y * y + z * z)
  return stages.new(frame.width, frame.height, { x / length, y / length, z / length })
end

---@param self Staging
---@param specks integer
---@param dots integer
local function explain(self, specks, dots)
  local sheet, peeled = self.sheet, {}
  if specks + dots > 0 then
    sheet.isSimplified = true
    local parts = { specks > 0 and text.count(specks, "shape") or nil }
    parts[#parts + 1] = dots > 0 and text.count(dots, "marker") or nil
    sheet:note("Simplified to coloured dots, without hover text: %s.", table.concat(parts, " and "))
  end
  if self.density < 1 then
    sheet:note("Simplified: so many shapes overlap that small ones may be missing.")
  end
  for _, item in ipairs(self.detailed) do
    if self.opacities[item] == PEELED_OPACITY then
      peeled[#peeled + 1], item.spot.area = svg.shown(hover.name(item), 24), 0 -- so that it gets no label
    end
  end
  if peeled[1] then
    sheet:note("Drawn see-through, to show what is behind: %s.", svg.shown(table.concat(peeled, ", "), 110))
  end
end

---Gives a `spot` to each shape that is not simplified.
---@param sheet Sheet
---@param shaped Item[] In the order of the scene.
---@param dots Item[] Entities that there was no room to mark.
function solids.draw(sheet, shaped, dots)
  local frame, most = sheet.frame, #shaped <= MOST_DETAILED and MOST_DETAILED or LANDMARKS
  if frame.view.isFlat then
    ordering.stack(shaped, dots)
  end
  local withShadows = not frame.view.isFlat and #shaped <= MOST_WITH_SHADOWS
  while shaped[1] or dots[1] do
    local detailed, specks = ordering.largest(table.move(shaped, 1, #shaped, 1, {}), most)
    local stage <close> = newStage(frame)
    local self = { sheet = sheet, stage = stage, detailed = detailed, opacities = {}, titles = {} }
    ordering.sortByDepth(detailed, frame)
    populate(self, table.move(dots, 1, #dots, #specks + 1, specks))
    notices.tell("progress", "drawing", 0.6)
    local peelings = 0
    while peel(self, peelings < MOST_PEELINGS and not specks[1]) do
      peelings = peelings + 1
    end
    notices.tell("progress", "drawing", 0.8)
    local paths = pathsOf(self, specks[1] ~= nil, withShadows)
    if paths then
      sheet:add("solids", '<g transform="scale(.1)">\n$\n</g>', paths)
      return explain(self, #specks - #dots, #dots)
    end
    for _, item in ipairs(detailed) do
      item.spot = nil
    end
    most, withShadows = withShadows and most or #detailed // 3, false
  end
end

return solids
