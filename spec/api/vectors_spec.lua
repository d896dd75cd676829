local near = require("spec.support.near")
local refuses = require("spec.support.project").refuses

describe("vec3", function()
  it("is made from three numbers, a list, another vector or nothing", function()
    local v = vec3(1, 2.5, 3)
    assert.same({ 1, 2.5, 3, 1, 3 }, { v.x, v.y, v.z, v[1], #v })
    assert.same({ 1, 2.5, 3 }, { v:unpack() })
    assert.same({ 1, 2.5, 3 }, { table.unpack(v) })
    assert.equal(v, vec3({ 1, 2.5, 3 }))
    assert.equal(v, vec3(v))
    assert.equal(vec3(0, 0, 0), vec3())
  end)

  it("compares by value", function()
    assert.is_true(vec3(1, 2, 3) == vec3(1.0, 2, 3))
    assert.is_false(vec3(1, 2, 3) == vec3(1, 2, 4))
    assert.is_false(vec3(1, 2, 3) == quat(1, 2, 3, 4))
    assert.are_not.same({ vec3(1, 2, 3) }, { vec3(1, 2, 4) })
  end)

  it("does arithmetic with vectors and lists, and keeps integers whole", function()
    local v = vec3(1, 2, 3)
    assert.equal("vec3(2, 2.5, 3)", tostring(v + { 1, 0.5, 0 }))
    assert.equal("vec3(-1, -2, -2)", tostring({ 0, 0, 1 } - v))
    assert.equal("vec3(2, 4, 6) vec3(2, 4, 6)", ("%s %s"):format(v * 2, 2 * v))
    assert.equal("vec3(0.5, 1.0, 1.5)", tostring(v / 2))
    assert.equal("vec3(0.0, -1, 0)", tostring(-vec3(0.0, 1, 0)))
    assert.equal("vec3(0.0, 0, -1)", tostring(vec3(0.0, 0, 1) * -1))
  end)

  it("never wraps around", function()
    assert.equal(2.0 ^ 80, (vec3(1 << 40, 0, 0) * (1 << 40)).x)
    assert.equal(2.0 ^ 40, vec3(1 << 40, 0, 0):length())
  end)

  it("measures", function()
    assert.equal(32, vec3.dot({ 1, 2, 3 }, { 4, 5, 6 }))
    assert.equal(vec3(-3, 6, -3), vec3(1, 2, 3):cross({ 4, 5, 6 }))
    assert.equal(7, vec3(2, 3, 6):length())
    assert.equal(5, vec3.distance({ 1, 1, 1 }, { 4, 5, 1 }))
    assert.equal(vec3(0.6, 0, -0.8), vec3(3, 0, -4):normalized())
  end)

  it("interpolates with exact ends, and leaves alone a part that both ends share", function()
    local a, b = vec3(0.1, 0.1, 8), vec3(0.7, 0.1, 0)
    assert.equal(a, a:lerp(b, 0))
    assert.equal(b, a:lerp(b, 1))
    near({ 0.25, 0.1, 6 }, vec3.lerp({ 0.1, 0.1, 8 }, b, 0.25))
    for tenths = 1, 9 do
      assert.equal(0.1, a:lerp(b, tenths / 10).y)
    end
  end)

  it("says what is wrong", function()
    local v = vec3(1, 2, 3)
    refuses("z must be a number", vec3, 1, 2)
    refuses("cannot hold NaN", vec3, 0 / 0, 0, 0)
    refuses("a list of 3 numbers, got [1, 2]", vec3, { 1, 2 })
    refuses('got [1, "2", 3]', function() return v + { 1, "2", 3 } end)
    refuses("a list of 3 numbers, got 1", function() return v + 1 end)
    refuses("a list of 3 numbers, got nil", v.dot, v)
    refuses("a list of 3 numbers", v.dot, v, quat())
    refuses("a:dot(b)", function() return v * v end)
    refuses("divided by zero", function() return v / 0 end)
    refuses("length zero", vec3.normalized, { 0, 0, 0 })
    refuses("the fraction must be a number", v.lerp, v, v)
    refuses("cannot be changed", function() v.y = 1 end)
  end)
end)

describe("quat", function()
  local ROOT_HALF = math.sqrt(0.5)

  local function anyAngles() return { math.random(-89, 89), math.random(-179, 179), math.random(-179, 179) } end

  before_each(function() math.randomseed(3) end)

  it("is made from four numbers, a list, angles or nothing", function()
    assert.equal("quat(0, 0, 0, 1)", tostring(quat()))
    assert.same({ 1, 2, 3, 4 }, { quat({ 1, 2, 3, 4 }):unpack() })
    for _, q in ipairs({ quat({ 0, 90, 0 }), quat(vec3(0, 90, 0)), quat.fromEuler(0, 90, 0) }) do
      near({ 0, ROOT_HALF, 0, ROOT_HALF }, q)
    end
    near({ 0, 0, ROOT_HALF, ROOT_HALF }, quat.fromAxisAngle({ 0, 0, 5 }, 90))
  end)

  it("takes Euler angles about Y, then X, then Z, and gives them back", function()
    for _ = 1, 50 do
      local angles = anyAngles()
      local x, y, z = table.unpack(angles)
      local about = quat.fromAxisAngle
      near(about({ 0, 1, 0 }, y) * about({ 1, 0, 0 }, x) * about({ 0, 0, 1 }, z), quat.fromEuler(angles))
      near(angles, quat.fromEuler(angles):toEuler())
    end
  end)

  it("gives angles for the same turn when it looks straight up or down", function()
    for _, pitch in ipairs({ 90, -90 }) do
      local q = quat.fromEuler(pitch, 30, 70)
      near(q * { 1, 2, 3 }, quat(q:toEuler()) * { 1, 2, 3 })
    end
  end)

  it("turns by the right operand first, and back by its inverse", function()
    local a, b, v = quat(anyAngles()), quat(anyAngles()), vec3(1, 2, 3)
    near(a * (b * v), (a * b) * v)
    near(v, a:inverse() * (a * v))
    near({ 0, 0, -1 }, quat(0, 3, 0, 3) * { 1, 0, 0 })
    near({ 0, 0.6, 0, 0.8 }, quat(0, 3, 0, 4):normalized())
  end)

  it("points -Z along a direction", function()
    for _, direction in ipairs({ { 1, 2, 3 }, { 0, 1, 0 }, { 0, 0, 1 } }) do
      near(vec3.normalized(direction), quat.lookRotation(direction) * { 0, 0, -1 })
    end
    near({ 1, 0, 0 }, quat.lookRotation({ 0, 0, -1 }, { 1, 0, 0 }) * { 0, 1, 0 })
  end)

  it("interpolates the shorter way", function()
    near({ 0, 30, 0 }, quat.slerp({ 0, 10, 0 }, { 0, 90, 0 }, 0.25):toEuler())
    near({ 0, 175, 0 }, quat.slerp({ 0, 170, 0 }, { 0, -170, 0 }, 0.25):toEuler())
    near(quat(), quat.slerp(quat(), quat(0, 0, 0, -1), 0.5))
  end)

  it("says what is wrong", function()
    refuses("quat.fromEuler", quat, 0, 90, 0)
    refuses("a list of 4 numbers, got true", quat, true)
    refuses("quat.slerp", function() return quat() * 2 end)
    refuses("quat.slerp", function() return 2 * quat() end)
    refuses("a rotation must be", function() return quat() * "up" end)
    refuses("no direction", quat.inverse, { 0, 0, 0, 0 })
    refuses("cannot be zero", quat.lookRotation, { 0, 0, 0 })
    refuses("cannot be changed", function() quat().w = 0 end)
  end)

  it("keeps all 64 bits of an integer", function()
    local e = entity.spawn("Far", { position = vec3(math.maxinteger, (1 << 53) + 1, 0.5) })
    e.position = e.position
    assert.equal("[9223372036854775807, 9007199254740993, 0.5]", json.encode(e.position))
    assert.equal("integer", math.type(e.position.y))
    entity.destroy(e)
  end)
end)
