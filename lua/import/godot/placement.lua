-- A node's transform. 2D nodes lie in the XY plane, a pixel to a unit, with Y turned up.

local data = require("@tools::import.data")
local reading = require("@tools::import.godot.reading")
local tables = require("@builtin::support.tables")
local transforms = require("@tools::import.transforms")

local placement = {}

local number, tidy = reading.number, transforms.tidy
local ORIGIN, UNSCALED = { 0, 0 }, { 1, 1 }

---For each side, the names of its anchor, its offset, and that offset in Godot 3.
local SIDES = {}
for index, side in ipairs({ "left", "top", "right", "bottom" }) do
  SIDES[index] = { "anchor_" .. side, "offset_" .. side, "margin_" .. side }
end

local OF_CONTROLS = tables.setOf({ "custom_minimum_size", "rect_min_size" })
for _, names in ipairs(SIDES) do
  OF_CONTROLS = tables.merged(OF_CONTROLS, tables.setOf(names))
end
local PARTS = tables.setOf({ "position", "translation", "rotation", "rotation_degrees", "scale", "skew" })

---@param properties table<string, any>
---@param names table<string, true>
---@return boolean
local function hasAny(properties, names)
  for name in pairs(properties) do
    if names[name] then
      return true
    end
  end
  return false
end

---Where a Control is within its parent: left, top, right and bottom.
---@param properties table<string, any>
---@param within number[] The parent's size.
---@return number[]? rectangle Nil if the node says nothing of one.
function placement.rectangle(properties, within)
  if not hasAny(properties, OF_CONTROLS) then
    return nil
  end
  local rectangle = {}
  for index, side in ipairs(SIDES) do
    local offset = number(properties[side[2]]) or number(properties[side[3]], 0)
    rectangle[index] = number(properties[side[1]], 0.0) * within[2 - index % 2] + offset
  end
  local least = reading.vector(properties.custom_minimum_size or properties.rect_min_size, ORIGIN)
  rectangle[3] = math.max(rectangle[3], rectangle[1] + least[1])
  rectangle[4] = math.max(rectangle[4], rectangle[2] + least[2])
  return rectangle
end

---@param record table
---@param m number[] Where the X and Y axes go, then the origin, with Y down.
local function setPlaneMatrix(record, m)
  transforms.setMatrix(record, { m[1], 0 - m[2], 0, 0 - m[3], m[4], 0, 0, 0, 1, m[5], 0 - m[6], 0 })
end

---@param record table
---@param position number[]
---@param angle number Radians, clockwise.
---@param scale number[]
local function setPlane(record, position, angle, scale)
  transforms.set(
    record,
    { position[1], 0 - position[2], 0 },
    angle ~= 0 and { 0, 0, tidy(-math.deg(angle)) } or nil,
    { scale[1], scale[2], 1 }
  )
end

---@param record table
---@param properties table<string, any>
---@param rectangle number[]
local function placeControl(record, properties, rectangle)
  local angle = number(properties.rotation) or math.rad(number(properties.rect_rotation, 0))
  local scale = reading.vector(properties.scale or properties.rect_scale, UNSCALED)
  local pivot = reading.vector(properties.pivot_offset or properties.rect_pivot_offset, ORIGIN)
  local x, y, sin, cos = pivot[1] * scale[1], pivot[2] * scale[2], math.sin(angle), math.cos(angle)
  local left, top = rectangle[1] + pivot[1] - (x * cos - y * sin), rectangle[2] + pivot[2] - (x * sin + y * cos)
  setPlane(record, { tidy(left), tidy(top) }, angle, scale)
end

---@alias Take fun(name: string, count: integer?): any

---@param record table
---@param take Take
local function placeInPlane(record, take)
  local position, scale, skew = take("position", 2), take("scale", 2), take("skew")
  local angle, degrees = take("rotation"), take("rotation_degrees")
  if position or scale or skew or angle or degrees then
    position, scale, angle = position or ORIGIN, scale or UNSCALED, angle or math.rad(degrees or 0)
    setPlane(record, position, angle, scale)
    if skew and skew ~= 0 then
      data.carry(record, "skew", skew)
    end
  end
end

---Files that people or tools wrote may give the parts of a 3D transform one by one.
---@param record table
---@param take Take
local function placeInSpace(record, take)
  local position, scale = take("position", 3) or take("translation", 3), take("scale", 3)
  local radians, rotation = take("rotation", 3), take("rotation_degrees", 3)
  if radians then
    rotation = { tidy(math.deg(radians[1])), tidy(math.deg(radians[2])), tidy(math.deg(radians[3])) }
  end
  if position or rotation or scale then
    local earlier = record.transform or {}
    transforms.set(record, position or earlier.position, rotation or earlier.rotation, scale or earlier.scale)
  end
end

---Gives the record a transform, if the properties say anything of one.
---@param record table
---@param properties table<string, any>
---@param rectangle number[]? For a Control.
---@return table<string, true> taken The properties that the transform stands for in full.
function placement.place(record, properties, rectangle)
  local taken = {}
  local m = reading.arguments(properties.transform, "Transform3D", "Transform")
  local flat = reading.arguments(properties.transform, "Transform2D")
  if m and #m == 12 then -- the basis is written row by row
    taken.transform = true
    transforms.setMatrix(record, { m[1], m[4], m[7], m[2], m[5], m[8], m[3], m[6], m[9], m[10], m[11], m[12] })
  elseif flat and data.areNumbers(flat, 6) then
    taken.transform = true
    setPlaneMatrix(record, flat)
  elseif rectangle then
    placeControl(record, properties, rectangle)
  end
  if hasAny(properties, PARTS) then
    local function take(name, count)
      local value = properties[name]
      if count and data.areNumbers(value, count) or not count and type(value) == "number" then
        taken[name] = true
        return value
      end
    end
    if not taken.transform and not rectangle then
      placeInPlane(record, take)
    end
    placeInSpace(record, take)
  end
  return taken
end

return placement
