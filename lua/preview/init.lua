-- A world as an SVG picture. The same world always gives the same bytes.

local arrows = require("@tools::preview.arrows")
local changes = require("@tools::preview.changes")
local findThings = require("@tools::preview.things")
local frames = require("@tools::preview.frame")
local grid = require("@tools::preview.grid")
local hover = require("@tools::preview.hover")
local items = require("@tools::preview.items")
local labels = require("@tools::preview.labels")
local newSheet = require("@tools::preview.sheet")
local notices = require("@builtin::support.notices")
local page = require("@tools::preview.page")
local solids = require("@tools::preview.solids")
local svg = require("@tools::preview.svg")
local symbols = require("@tools::preview.symbols")
local text = require("@builtin::support.text")
local views = require("@tools::preview.views")

local preview = {}

local PreviewReport = { __name = "preview report" }

---@param self PreviewReport
---@return string
function PreviewReport.__tostring(self) return table.concat({ self.summary, table.unpack(self.notes) }, "\n  ") end

---@param counts table<Status, integer>
---@return string
local function tally(counts)
  local parts = {}
  for _, status in ipairs({ "added", "removed", "moved", "changed" }) do
    parts[#parts + 1] = counts[status] > 0 and ("%d %s"):format(counts[status], status) or nil
  end
  return parts[1] and table.concat(parts, ", ") or "no entity differs"
end

---@param world World
---@return boolean
local function isFromGodot(world)
  for name in pairs(world:componentTypes()) do
    if name:find("^godot%.") then
      return true
    end
  end
  return false
end

---@param world World
---@param options { title: string, view: string?, against: World? }
---@return string svg
---@return PreviewReport report
function preview.draw(world, options)
  notices.tell("progress", "drawing", 0)
  local all, counts, unseen = items.of(world), nil, nil
  if options.against then
    counts, unseen = changes.mark(all, options.against, world)
  end
  notices.tell("progress", "drawing", 0.3)
  local onScreen = 0
  if isFromGodot(world) then
    all, onScreen = require("@tools::preview.godot").adapt(all, options.view ~= "2d")
  end
  local view = views.named[options.view] or views.suiting(all)
  local frame, placed = frames.fit(all, view)
  local sheet, shaped = newSheet(frame, counts ~= nil), {}
  sheet.notes[1] = unseen
  if onScreen > 0 then
    sheet:note("Left out for being 2D or user interface: %s.", text.count(onScreen, "entity", "entities"))
  end
  if #placed < #all then
    sheet:note("Left out for coordinates beyond all range: %s.", text.count(#all - #placed, "entity", "entities"))
  end
  local cropped
  for index = 1, #placed do
    local item = placed[index]
    if item.shape and not item.isOutside and (item.rx > frame.width / 2 or item.ry > frame.height / 2) then
      cropped = cropped or item
    end
    shaped[#shaped + 1] = item.shape and not item.isOutside and item or nil
    if item.status then
      sheet.used[item.status] = true
    end
  end
  if cropped then
    sheet:note("Too large to show whole: %s.", svg.shown(hover.name(cropped), 24))
  end

  grid.draw(sheet)
  local marked = symbols.choose(sheet, placed)
  solids.draw(sheet, shaped, marked.dots)
  symbols.draw(sheet, marked, shaped)
  local things = findThings(frame, placed)
  labels.draw(sheet, things, arrows.draw(sheet, world, placed))

  local facts = { text.count(world:count(), "entity", "entities"), view.caption, counts and tally(counts) }
  local picture = page.compose(sheet, options.title, facts)
  notices.tell("progress", "drawing", 1)
  return picture, setmetatable({ summary = table.concat(facts, ", "), notes = sheet.notes }, PreviewReport)
end

return preview
