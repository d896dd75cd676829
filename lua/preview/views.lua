-- The directions that a scene is seen from. All views are parallel ones.

local items = require("@tools::preview.items")

local views = {}

---@class View
---@field caption string
---@field right number[]
---@field down number[]
---@field toward number[] The viewer.
---@field light number[] Toward it, in the world. It is the picture's own, whatever lights the scene has.
---@field grid integer[] The two axes of the world that the grid lies along.
---@field unit string
---@field isFlat boolean? Shapes are not shaded, and those at one depth lie in the order of the scene.

local X, Y, Z, MINUS_Y = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 0, -1, 0 }
local HALF, THIRD, SIXTH = math.sqrt(1 / 2), math.sqrt(1 / 3), math.sqrt(1 / 6)

---@type table<string, View>
views.named = {
  iso = {
    caption = "isometric view",
    right = { HALF, 0, -HALF },
    down = { SIXTH, -2 * SIXTH, SIXTH },
    toward = { THIRD, THIRD, THIRD },
    light = { -0.3, 1, 0.5 },
    grid = { 1, 3 },
    unit = "m",
  },
  top = {
    caption = "from above",
    right = X,
    down = Z,
    toward = Y,
    light = { -0.35, 1, -0.3 },
    grid = { 1, 3 },
    unit = "m",
  },
  front = {
    caption = "from the front",
    right = X,
    down = MINUS_Y,
    toward = Z,
    light = { -0.3, 0.25, 1 },
    grid = { 1, 2 },
    unit = "m",
  },
  ["2d"] = {
    caption = "2D",
    right = X,
    down = MINUS_Y,
    toward = Z,
    light = Z,
    grid = { 1, 2 },
    unit = "units",
    isFlat = true,
  },
}

---@param view View
---@param x number
---@param y number
---@param z number
---@return number right
---@return number down
---@return number toward
function views.turn(view, x, y, z)
  local right, down, toward = view.right, view.down, view.toward
  return x * right[1] + y * right[2] + z * right[3],
    x * down[1] + y * down[2] + z * down[3],
    x * toward[1] + y * toward[2] + z * toward[3]
end

---2D for a scene that spreads over the XY plane alone, and otherwise isometric.
---@param all Item[]
---@return View
function views.suiting(all)
  local spreads = false
  for _, item in ipairs(all) do
    if items.isSpatial(item) then
      return views.named.iso
    end
    spreads = spreads or item.shape ~= nil or item.Camera ~= nil or item[11] ~= all[1][11]
  end
  return views.named[spreads and "2d" or "iso"]
end

return views
