-- Arrows for references, signal connections and moves.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local hover = require("@tools::preview.hover")
local native = require("@native::entity")
local palette = require("@tools::preview.palette")
local references = require("@builtin::assetTypes.scene.shared.references")
local svg = require("@tools::preview.svg")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

local arrows = {}

local MOST, SHORTEST, CLEARANCE = 200, 18, 7
---More arrows than this are drawn faintly, so that the level shows beneath.
local MOST_BOLD = 40
local BENDS = { reference = 1, connection = -1, move = 0 }
local COLORS = { reference = palette.REFERENCE, connection = palette.CONNECTION, move = palette.MOVE }

---@class Link
---@field kind "reference"|"connection"|"move"
---@field from Item
---@field to Item? For a move.
---@field id string? Of the target, for the others.
---@field about string

---The links between two items.
---@class Bundle
---@field [integer] string Each in words.
---@field kind string
---@field from Item
---@field to Item

---@param value table
---@param path (string|integer)[]
---@param found fun(id: string, path: (string|integer)[])
local function findReferences(value, path, found)
  local id = references.entityId(value)
  if id then
    return found(id, path)
  end
  for _, key in ipairs(tables.sortedKeys(value)) do
    if type(value[key]) == "table" then
      findReferences(value[key], tables.appended(path, key), found)
    end
  end
end

---@param world World
---@param placed Item[]
---@return Link[] links
---@return integer unread How many more entities have links.
local function linksOf(world, placed)
  local links, unread, notes = {}, 0, {}
  for _, note in ipairs({ "connections", "inherited" }) do
    for _, e in ipairs(world:findAll({ note = note })) do
      notes[e] = tables.appended(notes[e] or {}, note)
    end
  end
  for index = 1, #placed do
    local item = placed[index]
    local e = item.entity
    local hasMove = item.hasMoved and item.before.x ~= nil
    local hasLinks = (item.refers or notes[e]) and not item.isPiece and native.worldOf(e) == world
    if #links > MOST then
      unread = unread + ((hasMove or hasLinks) and 1 or 0)
    elseif hasMove then
      links[#links + 1] = { kind = "move", from = item.before, to = item, about = "moved" }
    end
    if #links <= MOST and hasLinks then
      local function found(id, path)
        local about = text.field(path)
        links[#links + 1] = { kind = "reference", from = item, id = id, about = about }
      end
      for _, field in ipairs({ "components", "attributes" }) do
        findReferences(native.get(e, field) or {}, { field }, found)
      end
      for _, note in ipairs(notes[e] or {}) do
        for _, connection in ipairs(connections.of(e, note)) do
          local about = ("%s calls %s"):format(connection.signal, connection.method)
          links[#links + 1] = { kind = "connection", from = item, id = connection.to["$entity"], about = about }
        end
      end
    end
  end
  return links, unread
end

---Where an arrow meets an item: its sign, or what shows of it or of its parts.
---@param item Item
---@param kind string
---@return { x: number, y: number }
local function endOf(item, kind)
  local anchor = item.thing and item.thing.anchor
  return (kind ~= "move" or item.isOutside) and anchor or item
end

---@param sheet Sheet
---@param bundle Bundle
---@param isFaint boolean
local function drawArrow(sheet, bundle, isFaint)
  local kind = bundle.kind
  local from, to = endOf(bundle.from, kind), endOf(bundle.to, kind)
  local x1, y1, x2, y2 = sheet.frame:crop(from.x, from.y, to.x, to.y)
  local length = x1 and math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2) or 0
  if length < SHORTEST then
    return
  end
  local bend = math.min(length * 0.25, 70) / length * BENDS[kind]
  local x, y = (x1 + x2) / 2 + (y2 - y1) * bend, (y1 + y2) / 2 - (x2 - x1) * bend
  local angle, color = math.atan(y2 - y, x2 - x), svg.color(COLORS[kind])
  local function short(by) return x2 - math.cos(angle) * by, y2 - math.sin(angle) * by end
  local tipX, tipY = short(CLEARANCE)
  local path = svg.fill("M$ $Q$ $ $ $", x1, y1, x, y, short(CLEARANCE + 5))
  local title = svg.text(table.concat(bundle, "\n", 1, math.min(#bundle, 4)))
  local form = '<g$><title>$</title><path class="halo" d="$"/><path class="$" stroke="$" d="$"/>$</g>'
  sheet:add(
    "arrows",
    form,
    isFaint and ' opacity=".4"' or "",
    title,
    path,
    kind,
    color,
    path,
    svg.arrowhead(tipX, tipY, angle, color)
  )
  sheet.used[kind] = true
end

---@param sheet Sheet
---@param world World
---@param placed Item[]
---@return table<Item, true> linked
function arrows.draw(sheet, world, placed)
  local links, unread = linksOf(world, placed)
  local wanted, linked, bundles, byEnds = {}, {}, {}, {}
  for index = 1, math.min(#links, MOST) do
    wanted[links[index].id and world:byId(links[index].id) or false] = false
  end
  for index = 1, links[1] and #placed or 0 do
    local item = placed[index]
    if wanted[item.entity] == false then
      wanted[item.entity] = item
    end
  end
  for index = 1, math.min(#links, MOST) do
    local link = links[index]
    local to = link.to or wanted[world:byId(link.id) or false]
    if to then
      local key = ("%s %p %p"):format(link.kind, link.from, to)
      if not byEnds[key] then
        byEnds[key] = { kind = link.kind, from = link.from, to = to }
        bundles[#bundles + 1] = byEnds[key]
      end
      table.insert(
        byEnds[key],
        svg.shown(("%s: %s → %s"):format(hover.name(link.from), link.about, hover.name(to)), 160)
      )
      linked[link.from], linked[to] = true, true
    end
  end
  for _, bundle in ipairs(bundles) do
    drawArrow(sheet, bundle, #bundles > MOST_BOLD or sheet.isComparison and not bundle.from.status)
  end
  if #links > MOST then
    sheet:note("Simplified: only the first %d arrows are drawn, of at least %d.", MOST, #links + unread)
  end
  return linked
end

return arrows
