local exports = require("spec.support.exports")
local project = require("spec.support.project")

local assertNear, node = require("spec.support.imports").assertNear, exports.node

local function lightOf(gltf, holder)
  return gltf.extensions.KHR_lights_punctual.lights[holder.extensions.KHR_lights_punctual.light + 1]
end

local function primitiveOf(gltf, holder) return gltf.meshes[holder.mesh + 1].primitives[1] end
local function materialOf(gltf, holder) return gltf.materials[primitiveOf(gltf, holder).material + 1] end
local function positionsOf(gltf, holder) return gltf.accessors[primitiveOf(gltf, holder).attributes.POSITION + 1] end

local function solid(name, mesh, material)
  return entity.spawn(name, { components = { Mesh = mesh, Material = material } })
end

-- Saves and exports the active layer as level.glb. Returns its JSON and its buffer.
local function exportedBinary()
  saver.save("level")
  exports.run("export", "level", "-o", "level.glb")
  local bytes = vfs.read("/level.glb")
  local magic, version, total, length, kind, start = ("<c4I4I4I4c4"):unpack(bytes)
  assert.same({ "glTF", 2, #bytes, "JSON", 0 }, { magic, version, total, kind, length % 4 })
  return json.decode(bytes:sub(start, start + length - 1)), bytes:sub(start + length + 8)
end

describe("diorama export", function()
  project.eachSpec(before_each, after_each)

  it("writes the hierarchy, with ids, components and attributes in extras", function()
    local gate = entity.spawn("Gate", { id = "gate", position = { 1, 2, 3 }, rotation = { 0, 90, 0 } })
    local lever = entity.spawn("Lever", { parent = gate, rotation = { 0, 0, 2, 0 }, scale = { 2, 2, 2 } })
    component.add(lever, "Switch", { opens = gate })
    attribute.set(lever, "team", "red")
    entity.spawn(nil, { id = "nameless" })
    local gltf = exports.exported()
    assert.same({ 0, 2 }, gltf.scenes[gltf.scene + 1].nodes)
    assert.same({ 1 }, gltf.nodes[1].children)
    assert.same({ 1, 2, 3 }, gltf.nodes[1].translation)
    assertNear({ 0, 0.5 ^ 0.5, 0, 0.5 ^ 0.5 }, gltf.nodes[1].rotation)
    assert.same({ { 0, 0, 1, 0 }, { 2, 2, 2 } }, { gltf.nodes[2].rotation, gltf.nodes[2].scale })
    assert.equal(lever.id, gltf.nodes[2].extras.id)
    assert.same({ Switch = { opens = { ["$entity"] = "gate" } } }, gltf.nodes[2].extras.components)
    assert.same({ team = "red" }, gltf.nodes[2].extras.attributes)
    assert.equal("nameless", gltf.nodes[3].name)
  end)

  it("expands prefabs, the player and the camera, and runs no project code", function()
    local lamp = entity.spawn("Lamp", { id = "lamp" })
    lights.addPoint("Bulb", { id = "bulb", parent = lamp, intensity = 3 })
    prefab.create(lamp, "lamp")
    layers.active.player_config = {}
    layers.active.camera_config = { components = { Camera = { fov = 90 } } }
    vfs.write("/components/trap.lua", 'error("project code ran")')
    local gltf = exports.exported()
    assert.equal("lamp/bulb", node(gltf, "Bulb").extras.id)
    assert.equal(3, lightOf(gltf, node(gltf, "Bulb")).intensity)
    assert.equal("@player", node(gltf, "Player").extras.id)
    assert.same(
      { yfov = math.pi / 2, znear = 0.1, zfar = 1000 },
      gltf.cameras[node(gltf, "Camera").camera + 1].perspective
    )
  end)

  it("puts a mesh's size and offset in its vertices, so that they do not reach its children", function()
    local wall = solid("Wall", { primitive = "box", size = { 8, 4, 1 }, offset = { 0, 2, 0 } })
    entity.spawn("Hook", { parent = wall })
    solid("Flag", { primitive = "box", size = { 9, 9, 0 }, outline = { { 0, 0 }, { 2, 0 }, { 0, 1 } } })
    local gltf = exports.exported()
    assert.equal(3, #gltf.nodes)
    assert.same({}, { gltf.nodes[1].scale, gltf.nodes[1].translation })
    local box, flag = positionsOf(gltf, gltf.nodes[1]), positionsOf(gltf, gltf.nodes[3])
    assert.same({ { -4, 0, -0.5 }, { 4, 4, 0.5 } }, { box.min, box.max })
    assert.same({ 3, { 2, 1, 0 } }, { flag.count, flag.max })
    assert.is_true(materialOf(gltf, gltf.nodes[3]).doubleSided)
  end)

  it("turns every triangle outward, mirrored or not, with normals to match", function()
    for _, primitive in ipairs({ "box", "sphere", "cylinder", "cone", "capsule" }) do
      solid(primitive, { primitive = primitive, size = { 1, 3, 2 } })
      solid(primitive, { primitive = primitive, size = { 1, -3, 2 } })
    end
    local gltf, buffer = exportedBinary()
    local function read(index, item, form)
      local accessor = gltf.accessors[index + 1]
      local start = gltf.bufferViews[accessor.bufferView + 1].byteOffset + accessor.byteOffset
      return table.unpack({ form:unpack(buffer, start + item * form:packsize() + 1) }, 1, 3)
    end
    assert.equal(10, #gltf.meshes)
    for _, holder in ipairs(gltf.nodes) do
      local primitive, least = primitiveOf(gltf, holder), 1
      local function point(corner) return vec3(read(primitive.attributes.POSITION, corner, "<fff")) end
      for triangle = 0, gltf.accessors[primitive.indices + 1].count // 3 - 1 do
        local a, b, c = read(primitive.indices, triangle, "<I2I2I2")
        local facing = (point(b) - point(a)):cross(point(c) - point(a)):normalized()
        assert(facing:dot(point(a)) > 0, holder.name .. " has a triangle that faces inward")
        least = math.min(least, facing:dot(vec3(read(primitive.attributes.NORMAL, a, "<fff"))))
      end
      assert.near(1, least, 0.1)
    end
  end)

  it("shares equal meshes and materials, and writes colours as linear", function()
    local stone = { color = { 0.5, 1, 0 }, roughness = 0.25 }
    solid("A", { primitive = "box" }, stone)
    solid("B", { primitive = "box" }, stone)
    solid("C", { primitive = "sphere" }, stone)
    solid("Glass", { primitive = "box" }, { color = { 2, -1, 1, 0.5 }, emissive = { 2, 0, 0 } })
    local gltf = exports.exported()
    assert.same({ 3, 2, gltf.nodes[1].mesh }, { #gltf.meshes, #gltf.materials, gltf.nodes[2].mesh })
    assert.equal(positionsOf(gltf, gltf.nodes[1]), positionsOf(gltf, gltf.nodes[4]))
    local surface, glass = materialOf(gltf, gltf.nodes[1]).pbrMetallicRoughness, materialOf(gltf, gltf.nodes[4])
    assertNear({ 0.21404, 1, 0, 1 }, surface.baseColorFactor)
    assert.same({ 0, 0.25 }, { surface.metallicFactor, surface.roughnessFactor })
    assert.same({ 1, 0, 1, 0.5 }, glass.pbrMetallicRoughness.baseColorFactor)
    assert.same({ "BLEND", { 1, 0, 0 } }, { glass.alphaMode, glass.emissiveFactor })
    assert.near(4.954, glass.extensions.KHR_materials_emissive_strength.emissiveStrength, 0.001)
    assert.same({ "KHR_materials_emissive_strength" }, gltf.extensionsUsed)
  end)

  it("gives bounds to points that equal another mesh's normals", function()
    solid("Small", { primitive = "sphere" })
    solid("Unit", { primitive = "sphere", size = { 2, 2, 2 } })
    local gltf = exports.exported()
    assert.same({ 1, 1, 1 }, positionsOf(gltf, gltf.nodes[2]).max)
  end)

  it("scales one shared shape on a child node once there are very many sizes", function()
    for number = 1, 1000 do
      solid("Ball " .. number, { primitive = "sphere", size = { number, 1, 1 }, offset = { 0, 1, 0 } })
    end
    local gltf = exportedBinary()
    local ball = node(gltf, "Ball 1000")
    local part = gltf.nodes[ball.children[1] + 1]
    assert.same({}, { ball.mesh, ball.scale })
    assert.same({ { 1000, 1, 1 }, { 0, 1, 0 } }, { part.scale, part.translation })
    assert.same({ 0.5, 0.5, 0.5 }, positionsOf(gltf, part).max)
    vfs.write("/worn.gltf", json.encode(exports.worn(gltf)))
    exports.run("import", "worn.gltf", "-o", "out")
    exports.assertSameScene("/scenes/level/scene.json", "/out/worn.gltf.json")
  end)

  it("aims a light along its direction, without turning its children", function()
    entity.spawn(
      "Shade",
      { parent = lights.addSpot("Spot", { direction = { 0, -2, 0 }, innerAngle = 10, outerAngle = 30 }) }
    )
    local gltf = exports.exported()
    local part = node(gltf, "Spot Light")
    assert.is_nil(node(gltf, "Spot").rotation)
    assertNear({ 0, -1, 0 }, quat(part.rotation) * vec3(0, 0, -1))
    assert.same({ innerConeAngle = math.rad(10), outerConeAngle = math.rad(30) }, lightOf(gltf, part).spot)
  end)

  it("brings lights and cameras within what glTF allows", function()
    lights.addSpot("Wide", { color = { 2, 0, 0 }, intensity = 2, innerAngle = 170, outerAngle = 120, range = 0 })
    lights.addDirectional("Sun", { intensity = -1, range = 5 })
    entity.spawn("Flat", { components = { Camera = { projection = "orthographic", size = 6, near = -1, far = 1 } } })
    local gltf = exports.exported()
    local wide, sun = lightOf(gltf, node(gltf, "Wide")), lightOf(gltf, node(gltf, "Sun"))
    assert.same({ { 1, 0, 0 }, math.pi / 2 }, { wide.color, wide.spot.outerConeAngle })
    assert.near(2 * 4.954, wide.intensity, 0.001)
    assert.is_true(wide.range > 0 and wide.spot.innerConeAngle < wide.spot.outerConeAngle)
    assert.same({ 0 }, { sun.intensity, sun.range })
    local view = gltf.cameras[1].orthographic
    assert.same({ 3, 0, 2, { 0, 0, 1 } }, { view.ymag, view.znear, view.zfar, node(gltf, "Flat Camera").translation })
  end)

  it("says what glTF cannot show", function()
    lights.addAmbient("Sky")
    solid("Statue", { source = "statue.glb" })
    solid("Trigger", { primitive = "box", visible = false })
    saver.save("level")
    assert.equal(
      "exported level.glb: 3 entities, 0 meshes, 0 materials, 0 lights, 0 cameras\n"
        .. "only in extras: 1 ambient light, 1 mesh from a file\n",
      exports.run("export", "level", "-o", "level.glb").out
    )
  end)

  it("writes the same bytes for the same scene, and the same buffer in both forms", function()
    solid("Ball", { primitive = "sphere" }, { color = { 1, 0, 0 } })
    local _, buffer = exportedBinary()
    vfs.write("/buffer", buffer)
    local encoded = project.shell("base64 -w0 buffer").out
    assert.equal("data:application/octet-stream;base64," .. encoded, exports.exported().buffers[1].uri)
    assert.matches("^unchanged level.gltf", exports.run("export", "level", "-o", "level.gltf").out)
    assert.matches("^unchanged level.glb", exports.run("export", "scenes/level", "-o", "level.glb").out)
  end)

  it("writes no empty lists for an empty scene", function()
    local gltf = exports.exported()
    assert.same({}, { gltf.nodes, gltf.scenes[1].nodes, gltf.buffers, gltf.extensionsUsed })
  end)

  describe("and what is there already", function()
    before_each(function()
      entity.spawn("Old")
      exports.exported()
      exports.run("export", "level", "-o", "level.glb")
      entity.spawn("New")
      saver.save("level")
    end)

    it("replaces an untouched export, even with CRLF", function()
      vfs.write("/crlf.gltf", (vfs.read("/level.gltf"):gsub("\n", "\r\n")))
      for _, name in ipairs({ "level.gltf", "level.glb", "crlf.gltf" }) do
        exports.run("export", "level", "-o", name)
        assert.matches('"New"', vfs.read("/" .. name))
      end
    end)

    it("keeps a file that someone has worked on, until told to overwrite it", function()
      for _, name in ipairs({ "level.gltf", "level.glb" }) do
        local edited = vfs.read("/" .. name):gsub('"Old"', '"Own"', 1)
        vfs.write("/" .. name, edited)
        local result = project.diorama("export", "level", "-o", name)
        assert.same({ 1, edited }, { result.status, vfs.read("/" .. name) })
        assert.matches("--overwrite", result.err, 1, true)
        exports.run("export", "level", "-o", name, "--overwrite")
        assert.matches('"New"', vfs.read("/" .. name))
      end
    end)

    it("never replaces a scene", function()
      local scene = vfs.read("/scenes/level/scene.json")
      vfs.write("/scene.gltf", scene)
      project.shell("ln -s scenes/level/scene.json link.gltf")
      assert.equal(2, project.diorama("export", "level", "-o", "scenes/level/scene.json", "--overwrite").status)
      assert.equal(1, project.diorama("export", "level", "-o", "link.gltf", "--overwrite").status)
      assert.equal(1, project.diorama("export", "scene.gltf", "-o", "scene.gltf", "--overwrite").status)
      assert.same({ scene, scene }, { vfs.read("/scenes/level/scene.json"), vfs.read("/scene.gltf") })
    end)

    it("leaves it alone when the scene is broken", function()
      local before = vfs.read("/level.gltf")
      vfs.write("/scenes/level/scene.json", '{"format": "scene",\n')
      local result = project.diorama("export", "level", "-o", "level.gltf")
      assert.same({ 1, before }, { result.status, vfs.read("/level.gltf") })
      assert.matches("scene.json:%d+:%d+", result.err)
    end)
  end)
end)
