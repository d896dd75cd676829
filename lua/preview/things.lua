-- Which entities a viewer takes for one thing. A tower of a shaft and a roof is one, and its parts
-- need no names; a parent of props all over the level is none.

---@class Thing
---@field anchor Spot? Where to point at it. A mere collection has none.
---@field bounds number[] Of all that shows of it and its descendants: left, top, right, bottom.
---@field area number Of the bounds.
---@field filled number The sum of its shapes' own bounds.
---@field members integer How many shapes and signs it is made of.
---@field isHidden boolean? It has shapes, and none of them shows.
---@field isWhole boolean?
---@field isPart boolean?

---A parent is one thing if it has this few members, or if they are close together in a small part
---of the picture.
local FEW, FILLED_SHARE, PICTURE_SHARE, SIGN_RADIUS = 3, 0.3, 0.13, 8

---@param item Item
---@param other Thing
local function absorb(item, other)
  local thing = item.thing or { bounds = other.bounds, filled = 0, members = 0 }
  local a, b = thing.bounds, other.bounds
  thing.bounds = { math.min(a[1], b[1]), math.min(a[2], b[2]), math.max(a[3], b[3]), math.max(a[4], b[4]) }
  thing.filled, thing.members = thing.filled + other.filled, thing.members + other.members
  if not thing.anchor or other.anchor.area >= thing.anchor.area then
    thing.anchor = other.anchor
  end
  item.thing = thing
end

---@param item Item
---@param spot Spot
local function absorbOwn(item, spot)
  local x, y, rx, ry = spot.x, spot.y, SIGN_RADIUS, SIGN_RADIUS
  local isSign = not item.shape or item.isOutside
  if not isSign then
    x, y, rx, ry = item.x, item.y, item.rx, item.ry
  end
  local bounds = { x - rx, y - ry, x + rx, y + ry }
  local area = 4 * rx * ry
  absorb(item, { anchor = spot, bounds = bounds, area = area, filled = isSign and 0 or area, members = 1 })
  if item.shape or item.Light or item.Camera or item.isSpawn then
    item.thing.anchor = spot
  end
end

---Gives a `thing` to each item that has a spot, or a descendant with one.
---@param frame Frame
---@param placed Item[] Parents first.
---@return Item[] things Those items, in the same order.
return function(frame, placed)
  local reversed, things, roots = {}, {}, 0
  for index = #placed, 1, -1 do
    local item = placed[index]
    if item.spot and (item.shape or not item.thing or item.Light or item.Camera or item.isSpawn) then
      absorbOwn(item, item.spot)
    end
    if item.thing then
      reversed[#reversed + 1], roots = item, roots + (item.parent and 0 or 1)
      if item.parent and not item.isOutside then
        absorb(item.parent, item.thing)
      end
    end
  end
  for index = #reversed, 1, -1 do
    local item = reversed[index]
    local thing, above = assert(item.thing), item.parent and item.parent.thing
    local b, isScene = thing.bounds, roots == 1 and not item.parent and thing.members > 1
    thing.area = (b[3] - b[1]) * (b[4] - b[2])
    local isDense = thing.area < (6 * SIGN_RADIUS) ^ 2 or thing.filled >= thing.area * FILLED_SHARE
    local isSmall = thing.members <= FEW or thing.area < frame.width * frame.height * PICTURE_SHARE
    thing.isPart = above and (above.isPart or above.isWhole) or false
    thing.isWhole = isDense and isSmall and not isScene
    thing.isHidden = thing.filled > 0 and thing.anchor.area == 0 and not (item.Light or item.spot and not item.shape)
    if not thing.isWhole and thing.anchor ~= item.spot then
      thing.anchor = nil
    end
    things[#things + 1] = item
  end
  return things
end
