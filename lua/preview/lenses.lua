-- The reach of lights and the view of cameras.

local items = require("@tools::preview.items")
local native = require("@native::entity")
local standard = require("@builtin::assetTypes.scene.shared.definitions.standard")
local svg = require("@tools::preview.svg")
local views = require("@tools::preview.views")

local lenses = {}

local positive = items.positive

---A scene does not say how wide the screen is.
local ASPECT = 16 / 9
local DEFAULT_SIZE, DEFAULT_OUTER_ANGLE = 10, 45
---In pixels.
local CONE_LENGTH, FRUSTUM_LENGTH, ARROW_LENGTH = 150, 120, 46
local LARGEST = 1e9

---Half the width and height of an orthographic camera's view; none for any other.
---@param camera table
---@return number, number
function lenses.flatReach(camera)
  local height = camera.projection == "orthographic" and (positive(camera.size) or DEFAULT_SIZE) or 0
  return height / 2 * ASPECT, height / 2
end

---@param x number
---@param y number
---@param z number
---@return Vec3? direction Of length 1.
local function unit(x, y, z)
  local length = math.sqrt(x * x + y * y + z * z)
  return length > 1e-100 and length < 1e100 and vec3(x / length, y / length, z / length) or nil
end

---A direction in the entity's own space as one in the world.
---@param item Item
---@param own number[]
---@return Vec3?
function lenses.direction(item, own)
  local m = { native.matrix(item.entity) }
  local function row(at) return m[at] * own[1] + m[at + 3] * own[2] + m[at + 6] * own[3] end
  return unit(row(1), row(2), row(3))
end

---@param sheet Sheet
---@param loop Vec3[]
---@return string
local function loopOf(sheet, loop)
  local parts = {}
  for index, point in ipairs(loop) do
    parts[index] = sheet:line(point, loop[index % #loop + 1])
  end
  return table.concat(parts)
end

---A faint fill of the pyramid between an apex and a loop.
---@param sheet Sheet
---@param apex Vec3
---@param loop Vec3[]
---@param color string
local function fillBeam(sheet, apex, loop, color)
  local frame, parts = sheet.frame, {}
  local x, y = frame:point(apex.x, apex.y, apex.z)
  for index, point in ipairs(loop) do
    local following = loop[index % #loop + 1]
    local x1, y1 = frame:point(point.x, point.y, point.z)
    local x2, y2 = frame:point(following.x, following.y, following.z)
    if (x1 - x) * (y2 - y) < (y1 - y) * (x2 - x) then -- so that overlaps do not cancel
      x1, y1, x2, y2 = x2, y2, x1, y1
    end
    parts[index] = svg.fill("M$ $L$ $ $ $z", x, y, x1, y1, x2, y2)
  end
  sheet:add("reaches", '<path fill="$" opacity=".11" d="$"/>', color, table.concat(parts))
end

---An arrow from a symbol along a direction, unless that points at the viewer or away.
---@param sheet Sheet
---@param item Item
---@param direction Vec3?
---@param color string
---@param length number?
function lenses.pointer(sheet, item, direction, color, length)
  if not direction then
    return
  end
  local x, y = views.turn(sheet.frame.view, direction.x, direction.y, direction.z)
  if x * x + y * y > 0.01 then
    local angle = math.atan(y, x)
    length = length or ARROW_LENGTH
    local tipX, tipY = item.x + math.cos(angle) * length, item.y + math.sin(angle) * length
    local head = svg.arrowhead(tipX, tipY, angle, color)
    local endX, endY = tipX - math.cos(angle) * 5, tipY - math.sin(angle) * 5
    sheet:add("reaches", '<path stroke="$" stroke-width="1.8" d="M$ $L$ $"/>$', color, item.x, item.y, endX, endY, head)
  end
end

---@param sheet Sheet
---@param item Item
---@param direction Vec3
---@param color string
local function drawCone(sheet, item, direction, color)
  local light, frame, apex = item.Light or {}, sheet.frame, vec3(item[10], item[11], item[12])
  local angle = math.rad(math.min(positive(light.outerAngle) or DEFAULT_OUTER_ANGLE, 180))
  local range = math.min(positive(light.range) or CONE_LENGTH / frame.scale, 4 * frame.width / frame.scale)
  local side = direction:cross(math.abs(direction.y) < 0.9 and { 0, 1, 0 } or { 1, 0, 0 }):normalized()
  local rim, other = {}, direction:cross(side)
  for step = 1, 32 do
    local outward = side * math.cos(step * math.pi / 16) + other * math.sin(step * math.pi / 16)
    rim[step] = apex + (direction * math.cos(angle) + outward * math.sin(angle)) * range
  end
  fillBeam(sheet, apex, rim, color)
  sheet:add("reaches", '<path class="reach" stroke="$" d="$"/>', color, loopOf(sheet, rim))
end

---@param sheet Sheet
---@param item Item
---@param color integer
---@param withRange boolean
function lenses.drawLight(sheet, item, color, withRange)
  local light, frame = item.Light or {}, sheet.frame
  local radius = (positive(light.range) or 0) * frame.scale
  if light.kind == "spot" or light.kind == "directional" then
    local direction = lenses.direction(item, items.vector(light.direction) or { 0, 0, -1 })
    lenses.pointer(sheet, item, direction, svg.color(color), light.kind == "spot" and 26 or nil)
    if direction and withRange and light.kind == "spot" then
      drawCone(sheet, item, direction, svg.color(color))
    end
  elseif withRange and light.kind ~= "ambient" and radius > 8 and radius < 2 * frame.width then
    local circle = svg.fill('<circle cx="$" cy="$" r="$"', item.x, item.y, radius)
    local glow = radius < frame.width / 2 and ('%s fill="%s"/>'):format(circle, sheet:glow(color)) or ""
    sheet:add("reaches", '$$ class="reach" stroke="$"/>', glow, circle, svg.color(color))
    sheet.used.range = true
  end
end

---@param sheet Sheet
---@param item Item
---@param color string
function lenses.drawCamera(sheet, item, color)
  local camera, frame, eye = item.Camera or {}, sheet.frame, vec3(item[10], item[11], item[12])
  local right, up = lenses.direction(item, { 1, 0, 0 }), lenses.direction(item, { 0, 1, 0 })
  local forward, defaults = lenses.direction(item, { 0, 0, -1 }), standard.Camera.fields or {}
  local halfWidth, halfHeight = lenses.flatReach(camera)
  if not right or not up or not forward or halfWidth * frame.scale > LARGEST then
    return
  end
  local far = math.min(positive(camera.far) or defaults.far.default, LARGEST / frame.scale)
  local spread = math.tan(math.rad(math.min(positive(camera.fov) or defaults.fov.default, 170)) / 2)
  local length = math.min(far, FRUSTUM_LENGTH / frame.scale / math.max(1, spread * ASPECT))
  local corners, edges = {}, {}
  for index, signs in ipairs({ { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } }) do
    local outward = right * (signs[1] * ASPECT) + up * signs[2]
    local start = eye + outward * halfHeight
    corners[index] = start + (halfHeight > 0 and forward or forward + outward * spread) * length
    edges[index] = sheet:line(start, corners[index])
  end
  if halfHeight == 0 then
    fillBeam(sheet, eye, corners, color)
  end
  local path = table.concat(edges) .. loopOf(sheet, corners)
  sheet:add("reaches", '<path class="halo" d="$"/><path class="frustum" stroke="$" d="$"/>', path, color, path)
  local middle = (vec3(frame.low) + frame.high) / 2
  local sight = math.min(far, math.max(length, (middle - eye):dot(forward)))
  sheet:add("reaches", '<path class="reach" stroke="$" d="$"/>', color, sheet:line(eye, eye + forward * sight))
end

return lenses
