local shapes = require("@tools::shapes")

local function eachTriangle(shape, visit)
  for _, face in ipairs(shape.faces) do
    for corner = 3, #face do
      local at = shape.vertices
      visit(vec3(at[face[1]]), vec3(at[face[corner - 1]]), vec3(at[face[corner]]), face)
    end
  end
end

describe("a unit shape", function()
  for _, case in ipairs({
    { "box", 1 },
    { "sphere", math.pi / 6 },
    { "cylinder", math.pi / 4 },
    { "cone", math.pi / 12 },
    { "capsule", math.pi / 8 + math.pi / 12, { 1, 2, 1 } },
    { "capsule", math.pi / 8 + math.pi / 12, { 1, 1, 2 } },
    { "capsule", math.pi / 8 + math.pi / 12, { 2, 1, 1 } },
  }) do
    it(("encloses the volume of a %s, with its faces and normals turned outward"):format(case[1]), function()
      local volume = 0
      eachTriangle(shapes.unit(case[1], 48, case[3]), function(a, b, c, face)
        volume = volume + a:dot(b:cross(c)) / 6
        assert((b - a):cross(c - a):normalized():dot(face.normals[1]) > 0.98)
      end)
      assert.near(case[2], volume, case[2] / 100)
    end)
  end
end)

describe("an outline", function()
  local function areaOf(points)
    local area = 0
    eachTriangle(shapes.outline(points), function(a, b, c) area = area + math.abs((b - a):cross(c - a).z) / 2 end)
    return area
  end

  it("is covered exactly, in either direction, with dents and repeated points", function()
    local cup = { { 0, 0 }, { 3, 0 }, { 3, 3 }, { 2, 3 }, { 2, 1 }, { 1, 1 }, { 1, 3 }, { 0, 3 }, { 0, 1 }, { 0, 0 } }
    for _ = 1, #cup do
      local reversed = {}
      for index, point in ipairs(cup) do
        reversed[#cup + 1 - index] = point
      end
      assert.equal(7, areaOf(cup))
      assert.equal(7, areaOf(reversed))
      table.insert(cup, table.remove(cup, 1))
    end
  end)

  it("is no shape unless it encloses something", function()
    for _, outline in ipairs({ 5, {}, { { 0, 0 }, { 1, 1 }, { 2, 2 } }, { { 0, 0 }, { 1, "x" }, { 2, 0 } } }) do
      assert.is_nil(shapes.outline(outline))
    end
  end)
end)
