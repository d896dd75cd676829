-- The geometry of the Mesh component's shapes, for the preview and the exporter.

local shapes = {}

---Convex, and anticlockwise from outside.
---@class ShapeFace
---@field [integer] integer Its corners, as positions in `vertices`.
---@field normals number[][] For each corner, of length 1.
---@field smooth boolean? It has no crease toward a neighbour that is smooth too.

---@class Shape
---@field vertices number[][] Each is shared by the faces that meet there.
---@field faces ShapeFace[]
---@field sheet boolean? It has no inside, and is seen from both sides.

local UP, DOWN, FORWARD = { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 }

---@param corners table
---@param normal number[]
---@return ShapeFace
local function flatFace(corners, normal)
  corners.normals = {}
  for index = 1, #corners do
    corners.normals[index] = normal
  end
  return corners
end

---@param x number
---@param y number
---@param z number
---@return number[]
local function normalized(x, y, z)
  local length = math.sqrt(x * x + y * y + z * z)
  return { x / length, y / length, z / length }
end

---Turns a profile about Y. An end that is not a point gets a lid.
---@param profile number[][] From the top down: radius, height, and the normal's outward and upward parts.
---@param segments integer
---@return Shape
local function lathe(profile, segments)
  local vertices, faces, starts = {}, {}, {}
  local angle = 2 * math.pi / segments
  local function around(step) return math.sin(angle * step), math.cos(angle * step) end
  local function vertex(ring, step) return starts[ring] + (profile[ring][1] > 0 and step % segments or 0) end
  local function addCorner(face, ring, step)
    if face[#face] ~= vertex(ring, step) then
      local x, z = around(step % segments)
      local outward, upward = profile[ring][3], profile[ring][4]
      face[#face + 1] = vertex(ring, step)
      face.normals[#face] = normalized(x * outward, upward, z * outward)
    end
  end
  for ring, point in ipairs(profile) do
    starts[ring] = #vertices + 1
    for step = 0, point[1] > 0 and segments - 1 or 0 do
      local x, z = around(step)
      vertices[#vertices + 1] = { x * point[1], point[2], z * point[1] }
    end
  end
  local top, bottom = {}, {}
  for step = 0, segments - 1 do
    for ring = 1, #profile - 1 do
      local face = { normals = {}, smooth = true }
      addCorner(face, ring + 1, step)
      addCorner(face, ring + 1, step + 1)
      addCorner(face, ring, step + 1)
      addCorner(face, ring, step)
      faces[#faces + 1] = face
    end
    top[step + 1], bottom[step + 1] = vertex(1, step), vertex(#profile, -step)
  end
  faces[#faces + 1] = profile[1][1] > 0 and flatFace(top, UP) or nil
  faces[#faces + 1] = profile[#profile][1] > 0 and flatFace(bottom, DOWN) or nil
  return { vertices = vertices, faces = faces }
end

---@param segments integer
---@param cap number The height of each rounded end; 0.5 gives a sphere.
---@return Shape
local function rounded(segments, cap)
  local profile, steps = {}, segments // 4
  local function add(step, side)
    local outward, upward = math.sin(math.pi / 2 * step / steps), math.sin(math.pi / 2 * (steps - step) / steps)
    profile[#profile + 1] = { outward / 2, side * (0.5 - cap + cap * upward), outward * cap, side * upward / 2 }
  end
  for step = 0, steps do
    add(step, 1)
  end
  for step = cap < 0.5 and steps or steps - 1, 0, -1 do
    add(step, -1)
  end
  return lathe(profile, segments)
end

---@type table<string, fun(segments: integer, cap: number): Shape>
local MAKERS = { capsule = rounded }

function MAKERS.sphere(segments) return rounded(segments, 0.5) end
function MAKERS.cylinder(segments) return lathe({ { 0.5, 0.5, 1, 0 }, { 0.5, -0.5, 1, 0 } }, segments) end
function MAKERS.cone(segments) return lathe({ { 0, 0.5, 2, 1 }, { 0.5, -0.5, 2, 1 } }, segments) end

function MAKERS.plane()
  local vertices = { { -0.5, 0, 0.5 }, { 0.5, 0, 0.5 }, { 0.5, 0, -0.5 }, { -0.5, 0, -0.5 } }
  return { vertices = vertices, faces = { flatFace({ 1, 2, 3, 4 }, UP) }, sheet = true }
end

function MAKERS.box()
  local vertices = {}
  for corner = 0, 7 do
    vertices[corner + 1] = { (corner & 1) - 0.5, (corner >> 1 & 1) - 0.5, (corner >> 2) - 0.5 }
  end
  local faces = {
    flatFace({ 2, 4, 8, 6 }, { 1, 0, 0 }),
    flatFace({ 1, 5, 7, 3 }, { -1, 0, 0 }),
    flatFace({ 3, 7, 8, 4 }, UP),
    flatFace({ 1, 2, 6, 5 }, DOWN),
    flatFace({ 5, 6, 8, 7 }, FORWARD),
    flatFace({ 1, 3, 4, 2 }, { 0, 0, -1 }),
  }
  return { vertices = vertices, faces = faces }
end

---Lays a shape that stands along Y along X (1) or Z (3).
---@param shape Shape
---@param axis integer
local function layAlong(shape, axis)
  local function turn(points)
    for _, p in ipairs(points) do
      p[2], p[axis] = -p[axis], p[2]
    end
  end
  turn(shape.vertices)
  for _, face in ipairs(shape.faces) do
    turn(face.normals)
  end
end

---A capsule lies along its longest side. Its ends are half spheres, to within a 128th of its length.
---@param size number[]
---@return integer axis
---@return number cap
local function capsuleOf(size)
  local x, y, z = math.abs(size[1]), math.abs(size[2]), math.abs(size[3])
  local length = math.max(x, y, z)
  local axis = y == length and 2 or z == length and 3 or 1
  local width = math.max(axis == 1 and y or x, axis == 3 and y or z)
  return axis, length > 0 and math.max(1, math.floor(width / length * 32 + 0.5)) / 64 or 0.5
end

---@type table<string, Shape>
local made = {}

---@param name any
---@return boolean
function shapes.isPrimitive(name) return MAKERS[name] ~= nil end

---A primitive that fills the box from -0.5 to 0.5, to be scaled by the Mesh's `size`. Cylinders and
---cones stand along Y, and a plane faces up. The same shape is the same table: do not write to it.
---@param primitive string
---@param segments integer How many faces go round a curved shape: a multiple of 4.
---@param size number[]? The Mesh's, on which a capsule's form depends.
---@return Shape
function shapes.unit(primitive, segments, size)
  local key, axis, cap = primitive, 2, 0.5
  if primitive == "capsule" and size then
    axis, cap = capsuleOf(size)
    key = key .. axis .. " " .. cap
  end
  if primitive ~= "box" and primitive ~= "plane" then
    key = key .. " " .. segments
  end
  if not made[key] then
    made[key] = MAKERS[primitive](segments, cap)
    if axis ~= 2 then
      layAlong(made[key], axis)
    end
  end
  return made[key]
end

---Twice the area of a triangle; positive if it runs anticlockwise.
---@param a number[]
---@param b number[]
---@param c number[]
---@return number
local function turn(a, b, c) return (b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1]) end

---Triangles that cover an anticlockwise polygon. One that crosses itself is covered only roughly.
---@param points number[][]
---@return ShapeFace[]
local function clipEars(points)
  local count, before, after, dents, faces = #points, {}, {}, {}, {}
  local function noteDent(index)
    dents[index] = turn(points[before[index]], points[index], points[after[index]]) < 0 and points[index] or nil
  end
  local function isEmpty(a, b, c)
    for _, p in pairs(dents) do
      if turn(c, a, p) >= 0 and turn(a, b, p) >= 0 and turn(b, c, p) >= 0 then
        local isEnd = p[1] == a[1] and p[2] == a[2] or p[1] == c[1] and p[2] == c[2]
        if not isEnd then
          return false
        end
      end
    end
    return true
  end
  for index = 1, count do
    before[index], after[index] = (index - 2) % count + 1, index % count + 1
    noteDent(index)
  end
  local at, passed = 1, 0
  while count >= 3 do
    local previous, following = before[at], after[at]
    local area = turn(points[previous], points[at], points[following])
    if area == 0 or passed > count or area > 0 and isEmpty(points[previous], points[at], points[following]) then
      faces[#faces + 1] = area > 0 and flatFace({ previous, at, following, smooth = true }, FORWARD) or nil
      after[previous], before[following], dents[at] = following, previous, nil
      noteDent(previous)
      noteDent(following)
      at, count, passed = after[following], count - 1, passed > count and passed or 0
    else
      at, passed = following, passed + 1
    end
  end
  return faces
end

---A Mesh's `outline` as triangles that face +Z. They are in the entity's own space already: `size` and
---`offset` do not apply.
---@param outline any
---@return Shape? shape Nil unless it is a list of points that enclose something.
function shapes.outline(outline)
  local vertices, area = {}, 0
  for index, point in ipairs(type(outline) == "table" and outline or {}) do
    if type(point) ~= "table" or type(point[1]) ~= "number" or type(point[2]) ~= "number" then
      return nil
    end
    vertices[index] = { point[1] + 0.0, point[2] + 0.0, 0.0 }
    area = area + (index > 2 and turn(vertices[1], vertices[index - 1], vertices[index]) or 0)
  end
  for index = 1, area < 0 and #vertices // 2 or 0 do
    vertices[index], vertices[#vertices + 1 - index] = vertices[#vertices + 1 - index], vertices[index]
  end
  local faces = #vertices >= 3 and clipEars(vertices) or {}
  return faces[1] and { vertices = vertices, faces = faces, sheet = true } or nil
end

return shapes
