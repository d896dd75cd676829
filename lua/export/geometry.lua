-- The triangles of Mesh components, in one buffer. Equal data is stored once.

local looks = require("@tools::export.looks")
local newList = require("@tools::export.list")
local shapes = require("@tools::shapes")
local vertices = require("@native::vertices")

local geometry = {}

local SEGMENTS = 24

---A mesh has its size and offset in its vertices, so that its entity is one plain object in any tool.
---Past this many vertices, each further size is a scaled node that shares the unit shape.
local MOST_SIZED_VERTICES = 1 << 18

local FLOAT, UNSIGNED_SHORT, UNSIGNED_INT = 5126, 5123, 5125
local VERTEX_DATA, INDEX_DATA = 34962, 34963
local ONE, ZERO = { 1.0, 1.0, 1.0 }, { 0.0, 0.0, 0.0 }

---A shape with a vertex for each normal.
---@class Triangles
---@field points number[][]
---@field normals number[][]
---@field corners integer[] From 0, three for each triangle.
---@field least number[]
---@field most number[]
---@field sheet boolean?

---@type table<Shape, Triangles>
local triangulated = setmetatable({}, { __mode = "k" })

---@param shape Shape
---@return Triangles
local function triangulate(shape)
  local points, normals, corners, known = {}, {}, {}, {}
  local function indexOf(face, corner)
    local vertex, normal = face[corner], face.normals[corner]
    local index = known[vertex]
    local earlier = index and normals[index + 1]
    if not earlier or earlier[1] ~= normal[1] or earlier[2] ~= normal[2] or earlier[3] ~= normal[3] then
      index = #points
      known[vertex], points[index + 1], normals[index + 1] = index, shape.vertices[vertex], normal
    end
    return index
  end
  for _, face in ipairs(shape.faces) do
    local first, previous = indexOf(face, 1), indexOf(face, 2)
    for corner = 3, #face do
      local last, count = indexOf(face, corner), #corners
      corners[count + 1], corners[count + 2], corners[count + 3], previous = first, previous, last, last
    end
  end
  local least, most = { table.unpack(points[1]) }, { table.unpack(points[1]) }
  for _, point in ipairs(points) do
    for axis = 1, 3 do
      least[axis], most[axis] = math.min(least[axis], point[axis]), math.max(most[axis], point[axis])
    end
  end
  return { points = points, normals = normals, corners = corners, least = least, most = most, sheet = shape.sheet }
end

---What a Mesh shows.
---@param mesh any
---@return Triangles? triangles Nil if it is hidden, or only names a model.
---@return number[] size
---@return number[] offset
---@return string name "outline", or the primitive.
function geometry.of(mesh)
  if type(mesh) ~= "table" or mesh.visible == false then
    return nil, ONE, ZERO, ""
  end
  local outline = mesh.outline and shapes.outline(mesh.outline)
  if outline then
    for index, point in ipairs(outline.vertices) do
      outline.vertices[index] = looks.vector(point, ZERO)
    end
    return triangulate(outline), ONE, ZERO, "outline"
  elseif not shapes.isPrimitive(mesh.primitive) then
    return nil, ONE, ZERO, ""
  end
  local size = looks.vector(mesh.size, ONE)
  local shape = shapes.unit(mesh.primitive, SEGMENTS, size)
  triangulated[shape] = triangulated[shape] or triangulate(shape)
  return triangulated[shape], size, looks.vector(mesh.offset, ZERO), mesh.primitive
end

---@class BufferView
---@field [integer] string
---@field length integer
---@field target integer
---@field accessors table<string, integer> By their kind and their bytes.

---The indexes of a shape's accessors.
---@class StoredShape
---@field number integer Its own.
---@field positions integer
---@field normals integer
---@field indices integer

---@class GeometryBuffer
---@field accessors ExportList
---@field private views BufferView[] Of vectors, then of indices.
---@field private made table<Triangles, table<string|boolean, any>> By size and offset; the indices by mirroring.
---@field private count integer
---@field private sized integer
local Buffer = {}
Buffer.__index = Buffer

---@return GeometryBuffer
function geometry.buffer()
  local views =
    { { length = 0, target = VERTEX_DATA, accessors = {} }, { length = 0, target = INDEX_DATA, accessors = {} } }
  local made = setmetatable({}, { __mode = "k" })
  return setmetatable({ accessors = newList(), views = views, made = made, count = 0, sized = 0 }, Buffer)
end

---@param viewIndex integer
---@param bytes string A multiple of 4.
---@param accessor table Without its place.
---@return integer index
function Buffer:store(viewIndex, bytes, accessor)
  local view = self.views[viewIndex + 1]
  local key = accessor.componentType .. (accessor.min and "+" or "") .. bytes -- only points have bounds
  if not view.accessors[key] then
    accessor.bufferView, accessor.byteOffset = viewIndex, view.length
    view[#view + 1], view.length = bytes, view.length + #bytes
    view.accessors[key] = self.accessors:add("%", accessor)
  end
  return view.accessors[key]
end

---@param triangles Triangles
---@param size number[]
---@param offset number[]
---@return integer index
function Buffer:storePositions(triangles, size, offset)
  local accessor = { type = "VEC3", componentType = FLOAT, count = #triangles.points, min = {}, max = {} }
  for axis = 1, 3 do -- the bounds must be those of the numbers as stored
    local low, high =
      triangles.least[axis] * size[axis] + offset[axis], triangles.most[axis] * size[axis] + offset[axis]
    accessor.min[axis], accessor.max[axis] = ("ff"):unpack(("ff"):pack(math.min(low, high), math.max(low, high)))
  end
  return self:store(0, vertices.pack(triangles.points, size, offset), accessor)
end

---@param triangles Triangles
---@param isMirrored boolean Its triangles then run the other way round.
---@return integer index
function Buffer:storeCorners(triangles, isMirrored)
  local isShort = #triangles.points < 0xFFFF
  local corners, form, packed = triangles.corners, isShort and "<I2I2I2" or "<I4I4I4", {}
  local second, third = isMirrored and 2 or 1, isMirrored and 1 or 2
  for first = 1, #corners, 3 do
    packed[#packed + 1] = form:pack(corners[first], corners[first + second], corners[first + third])
  end
  local bytes = table.concat(packed)
  local accessor = { type = "SCALAR", componentType = isShort and UNSIGNED_SHORT or UNSIGNED_INT, count = #corners }
  return self:store(1, bytes .. ("\0"):rep(-#bytes % 4), accessor)
end

---@param triangles Triangles
---@param size number[]
---@param offset number[]
---@return StoredShape
function Buffer:make(triangles, size, offset)
  local function thickness(side) return math.abs(side) < 1e-30 and 1e-30 or side end -- a flat shape has normals too
  local x, y, z = thickness(size[1]), thickness(size[2]), thickness(size[3])
  local positions = self:storePositions(triangles, size, offset)
  local accessor = { type = "VEC3", componentType = FLOAT, count = #triangles.normals }
  local normals = self:store(0, vertices.pack(triangles.normals, { x, y, z }), accessor)
  local made, isMirrored = self.made[triangles], x * y * z < 0
  made[isMirrored] = made[isMirrored] or self:storeCorners(triangles, isMirrored)
  self.count = self.count + 1
  return { number = self.count, positions = positions, normals = normals, indices = made[isMirrored] }
end

---Stores what `geometry.of` gave.
---@param triangles Triangles
---@param size number[]
---@param offset number[]
---@return StoredShape
---@return boolean isSized Whether the vertices have the size and the offset.
function Buffer:add(triangles, size, offset)
  self.made[triangles] = self.made[triangles] or {}
  local made = self.made[triangles]
  local isUnit = size == ONE and offset == ZERO
  local key = isUnit and "" or ("dddddd"):pack(size[1], size[2], size[3], offset[1], offset[2], offset[3])
  if not made[key] then
    if not isUnit and self.sized >= MOST_SIZED_VERTICES then
      return made[""] or self:add(triangles, ONE, ZERO), false
    end
    made[key], self.sized = self:make(triangles, size, offset), self.sized + (isUnit and 0 or #triangles.points)
  end
  return made[key], true
end

---@return string bytes
---@return ExportList bufferViews
function Buffer:finish()
  local bytes, views = "", newList()
  for _, view in ipairs(self.accessors.count > 0 and self.views or {}) do
    local stride = view.target == VERTEX_DATA and 12 or nil
    views:add(
      "%",
      { buffer = 0, byteOffset = #bytes, byteLength = view.length, byteStride = stride, target = view.target }
    )
    bytes = bytes .. table.concat(view)
  end
  return bytes, views
end

return geometry
