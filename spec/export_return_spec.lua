local exports = require("spec.support.exports")
local project = require("spec.support.project")
local tables = require("@builtin::support.tables")

local node = exports.node

local LEVEL, RESULT = "/scenes/level/scene.json", "/out/edited.gltf.json"
local BLENDER = "Khronos glTF Blender I/O v3.4.50"

-- Exports the active layer, lets `edit` change the glTF, imports that and loads it.
local function afterEditing(edit)
  local gltf = exports.exported()
  edit(gltf)
  vfs.write("/edited.gltf", json.encode(exports.worn(gltf)))
  local result = exports.run("import", "edited.gltf", "-o", "out")
  loader.load(RESULT)
  return result
end

local function childrenOf(gltf, name)
  local holder = name and node(gltf, name) or gltf.scenes[1]
  local key = name and "children" or "nodes"
  holder[key] = holder[key] or {}
  return holder[key]
end

local function detach(gltf, name, parent)
  local _, index = node(gltf, name)
  local siblings = childrenOf(gltf, parent)
  for position = #siblings, 1, -1 do
    if siblings[position] == index then
      table.remove(siblings, position)
    end
  end
  if not siblings[1] then
    node(gltf, parent).children = nil
  end
  return index
end

-- Only the last node can go without renumbering the rest.
local function deleteLast(gltf, name, parent)
  assert.equal(#gltf.nodes - 1, detach(gltf, name, parent))
  table.remove(gltf.nodes)
end

local function duplicate(gltf, index)
  local copy = json.decode(json.encode(gltf.nodes[index + 1]))
  for position, child in ipairs(copy.children or {}) do
    copy.children[position] = duplicate(gltf, child)
  end
  table.insert(gltf.nodes, copy)
  return #gltf.nodes - 1
end

local function recordOf(id)
  for _, record in ipairs(exports.document(RESULT).entities) do
    if record.id == id then
      return record
    end
  end
end

local function assertExactly(expected, found) assert.equal(json.encode(expected), json.encode(found)) end

local function spawnLamp()
  local lamp = entity.spawn("Lamp", { id = "lamp", attributes = { watts = 40 } })
  local bulb = lights.addPoint("Bulb", { id = "bulb", parent = lamp, position = { 0, 2, 0 } })
  entity.spawn("Shade", { id = "shade", parent = lamp, attributes = { covers = bulb } })
  prefab.create(lamp, "lamp")
  return entity.byId("lamp")
end

describe("importing an export", function()
  project.eachSpec(before_each, after_each)

  it("gives back the example level, from text and from binary", function()
    vfs.write(LEVEL, project.sourceFile("scenes/courtyard/scene.json"))
    for _, name in ipairs({ "level.gltf", "level.glb" }) do
      exports.run("export", "level", "-o", name)
      assert.equal("", exports.run("import", name, "-o", "out").err)
      exports.assertSameScene(LEVEL, ("/out/%s.json"):format(name))
    end
  end)

  for seed = 1, 8 do
    it(("gives back random scene %d exactly, also after a tool has rounded it"):format(seed), function()
      exports.writeRandomScene(LEVEL, seed, 40)
      exports.run("export", "level", "-o", "both/level.gltf")
      vfs.write("/both/worn.gltf", json.encode(exports.worn(json.decode(vfs.read("/both/level.gltf")))))
      exports.run("import", "both", "-o", "out")
      exports.assertSameScene(LEVEL, "/out/level.gltf.json")
      exports.assertSameScene(LEVEL, "/out/worn.gltf.json")
    end)
  end

  it("gives back the deepest hierarchy and the deepest value", function()
    local value, last = 1.0, nil
    for _ = 1, 128 do
      value = { value }
    end
    for _ = 1, 4096 do
      last = entity.spawn("Link", { parent = last })
    end
    attribute.set(last, "deep", value)
    saver.save("level")
    exports.run("export", "level", "-o", "level.glb")
    exports.run("import", "level.glb", "-o", "out")
    exports.assertSameScene(LEVEL, "/out/level.glb.json")
  end)

  describe("with prefabs", function()
    before_each(function()
      local post = entity.spawn("Post", { id = "post" })
      spawnLamp().parent = post
      prefab.create(post, "post")
      local bulb = entity.find("Post/Lamp/Bulb")
      component.set(bulb, "Light", { intensity = 2.0 })
      signal.connect(entity.spawn("Moth", { parent = bulb, attributes = { seeks = bulb } }), "lands", bulb, "dim")
      layers.active.player_config = { prefab = "lamp", attributes = { watts = 5 } }
      entity.spawn("Hat", { parent = layers.active.player })
      exports.exported()
    end)

    it("gives back the instances, where the project has their prefabs", function()
      afterEditing(function() end)
      exports.assertSameScene(LEVEL, RESULT)
      assert.same({ "edited.gltf.json" }, vfs.list("/out"))
    end)

    it("brings the prefabs to a project that lacks them, and keeps them up to date", function()
      local function import() return exports.run("-C", "other", "import", "../level.gltf", "-o", ".") end
      vfs.write("/other/.keep", "")
      import()
      exports.assertSameScene(LEVEL, "/other/level.gltf.json")
      exports.assertSameScene("/prefabs/post.json", "/other/prefabs/post.json")
      vfs.write("/prefabs/lamp.json", (vfs.read("/prefabs/lamp.json"):gsub("Shade", "Hood")))
      exports.run("export", "level", "-o", "level.gltf")
      import()
      exports.assertSameScene("/prefabs/lamp.json", "/other/prefabs/lamp.json")
    end)

    it("keeps the prefabs that it brings inside the output folder", function()
      project.shell("rm -r prefabs scenes")
      exports.run("import", "level.gltf", "-o", "out")
      assert.is_false(vfs.exists("/prefabs"))
      loader.load("/out/level.gltf.json")
      assert.equal(2.0, component.get(entity.byId("post/lamp/bulb"), "Light").intensity)
      assert.same({}, project.warnings)
      assert.equal("Bulb Shade Hat", project.names(layers.active.player:children()))
      vfs.write("/bad.gltf", (vfs.read("/level.gltf"):gsub("/prefabs/post", "/prefabs/../../post")))
      project.shell("rm -r out")
      assert.matches("cannot be used", project.diorama("import", "bad.gltf", "-o", "out").err)
    end)

    it("gives the copy of a prefab another uid while the original is there", function()
      exports.run("export", "prefabs/lamp.json", "-o", "lamp.gltf")
      exports.run("import", "lamp.gltf", "-o", "out")
      assert.not_equal(exports.document("/prefabs/lamp.json").uid, exports.document("/out/lamp.gltf.json").uid)
    end)
  end)

  it("keeps an instance whose prefab is missing, and what waits for a parent", function()
    local place = { position = { 0, 0, 0 }, rotation = { 0, 0, 0, 1 }, scale = { 1, 1, 1 } }
    local entities = {
      { id = "a", prefab = "gone", transform = place, overrides = { ["."] = { attributes = { x = 1 } } } },
      { id = "b", parent = "a/child", transform = place },
      { id = "c", parent = "@player", transform = place },
    }
    project.writeScene(LEVEL, { entities = entities })
    assert.matches("gone.json is missing", exports.run("export", "level", "-o", "level.glb").err)
    exports.run("import", "level.glb", "-o", "out")
    exports.assertSameScene(LEVEL, "/out/level.glb.json")
  end)

  describe("that another tool has changed", function()
    it("takes a move, a turn, a new name and a new parent, and keeps the rest as authored", function()
      entity.spawn("A", { id = "a", position = { 0.1, 2.0, 3 }, rotation = { 0, 30, 0 } })
      entity.spawn("B", { id = "b", rotation = { 0, 30, 0 }, scale = { 1, 1.0, 1 } })
      afterEditing(function(gltf)
        local a, b = node(gltf, "A"), node(gltf, "B")
        table.insert(childrenOf(gltf, "A"), (detach(gltf, "B")))
        a.translation[3], a.name = 7.3, "Arch"
        b.rotation, b.scale = { 0, 1, 0, 0 }, { 1, 1, 2.5 }
      end)
      assert.equal("b", entity.find("Arch/B").id)
      assertExactly(
        { position = { 0.1, 2.0, 7.3 }, rotation = { 0, 30, 0 }, scale = { 1, 1, 1 } },
        recordOf("a").transform
      )
      assertExactly(
        { position = { 0, 0, 0 }, rotation = { 0, 180, 0 }, scale = { 1, 1.0, 2.5 } },
        recordOf("b").transform
      )
    end)

    it("takes changed extras, and new ones as attributes", function()
      entity.spawn("A", { id = "a", components = { Door = { seconds = 2.0, locked = true, keys = 1, old = 1 } } })
      afterEditing(function(gltf)
        gltf.nodes[1].extras.components.Door = { seconds = 3, locked = 0, keys = 2 }
        gltf.nodes[1].extras._note = "creaks"
      end)
      assertExactly({ seconds = 3.0, locked = false, keys = 2 }, recordOf("a").components.Door)
      assert.same({ ["$_note"] = "creaks" }, recordOf("a").attributes)
    end)

    it("takes changes to materials, lights, cameras and sizes, field by field", function()
      local mesh, material =
        { primitive = "cone", size = { 1, 2.0, 1 } }, { color = { 0.3, 0.3, 0.3 }, roughness = 0.7 }
      entity.spawn("Cone", { id = "cone", components = { Mesh = mesh, Material = material } })
      lights.addSpot(
        "Spot",
        { id = "spot", direction = { 0, -1, 0 }, color = { 2, 0, 0 }, range = 9, castShadows = true }
      )
      layers.active.camera_config = { components = { Camera = { near = 0.3 } } }
      afterEditing(function(gltf)
        local light, positions = gltf.extensions.KHR_lights_punctual.lights[1], gltf.accessors[1]
        gltf.materials[1].pbrMetallicRoughness.baseColorFactor = { 0.2140411, 0, 1, 1 }
        positions.min[1], positions.max[1] = -1.5, 1.5
        light.color, light.range = { 0, 1, 0 }, nil
        node(gltf, "Spot Light").rotation = { 0, 1, 0, 0 }
        gltf.cameras[1].perspective.yfov = math.rad(40)
        node(gltf, "Camera").translation = { 0, 5, 0 }
      end)
      local cone = recordOf("cone").components
      assertExactly({ primitive = "cone", size = { 3, 2.0, 1 } }, cone.Mesh)
      assert.same({ color = { 0.5, 0, 1 }, roughness = 0.7 }, cone.Material)
      assert.same({
        kind = "spot",
        direction = { 0, 0, 1 },
        color = { 0, 1, 0 },
        intensity = 4.953846,
        range = 9,
        castShadows = true,
      }, recordOf("spot").components.Light)
      local block = { components = { Camera = { near = 0.3, fov = 40 } }, transform = { position = { 0, 5, 0 } } }
      assert.same(block, exports.document(RESULT).camera)
    end)

    it("takes a remodelled mesh as a model in the file", function()
      entity.spawn("Rock", { id = "rock", components = { Mesh = { primitive = "sphere", castShadows = true } } })
      afterEditing(function(gltf) gltf.accessors[gltf.meshes[1].primitives[1].indices + 1].count = 300 end)
      local mesh = recordOf("rock").components.Mesh
      assert.same({ "box", true, "/edited.gltf" }, { mesh.primitive, mesh.castShadows, mesh.source["$asset"] })
    end)

    it("makes an entity of a light that was moved away from its own", function()
      lights.addSpot("Spot", { direction = { 0, -1, 0 }, castShadows = true })
      afterEditing(function(gltf) node(gltf, "Spot Light").translation = { 0, 4, 0 } end)
      local light = entity.find("Spot/Spot Light")
      assert.is_false(component.has(light.parent, "Light"))
      assert.is_true(component.get(light, "Light").castShadows)
      assert.same({ 0, 0, -1 }, component.get(light, "Light").direction)
      assert.near(-1, (light.rotation * vec3(0, 0, -1)).y, 1e-6)
    end)

    it("gives copies and new nodes new ids, and leaves the original its own", function()
      local door = entity.spawn("Door", { id = "Door" })
      entity.spawn("Handle", { id = "handle", parent = door, attributes = { opens = door } })
      afterEditing(function(gltf)
        table.insert(childrenOf(gltf), 1, duplicate(gltf, 0))
        gltf.nodes[#gltf.nodes].translation = { 5, 0, 0 }
        table.insert(gltf.nodes, { name = "handle", extras = { diorama = "my own" } })
        table.insert(childrenOf(gltf, "Handle"), #gltf.nodes - 1)
      end)
      local copy, original = table.unpack(entity.findAll({ name = "Door" }))
      assert.same({ "Door", 5 }, { original.id, copy.position.x })
      assert.equal(original, attribute.get(entity.byId("handle"), "opens"))
      assert.equal(copy, attribute.get(copy:find("Handle"), "opens"))
      assert.equal("my own", attribute.get(original:find("Handle/handle"), "diorama"))
    end)

    it("turns changes to a prefab's children into overrides", function()
      spawnLamp()
      afterEditing(function(gltf)
        node(gltf, "Lamp").extras.attributes.watts = 60
        deleteLast(gltf, "Shade", "Lamp")
        node(gltf, "Bulb").translation = { 0, 3, 0 }
        node(gltf, "Bulb").name = "Globe"
        table.insert(childrenOf(gltf), duplicate(gltf, 0))
      end)
      local expected = {
        ["."] = { attributes = { watts = 60 } },
        bulb = { name = "Globe", transform = { position = { 0, 3, 0 } } },
        shade = { removed = true },
      }
      local records = exports.document(RESULT).entities
      assert.same({ 2, expected, expected }, { #records, records[1].overrides, records[2].overrides })
      assert.equal("Lamp Globe Lamp Globe", project.names(entity.findAll()))
    end)

    it("makes a prefab's child that left its instance the scene's own, and references follow", function()
      entity.spawn("Switch", { attributes = { lights = spawnLamp():find("Bulb") } })
      afterEditing(function(gltf) table.insert(childrenOf(gltf, "Switch"), (detach(gltf, "Bulb", "Lamp"))) end)
      assert.equal("Lamp Shade Switch Bulb", project.names(entity.findAll()))
      assert.equal(entity.find("Switch/Bulb"), attribute.get(entity.find("Switch"), "lights"))
    end)

    it("sees no change in Blender's numbered names, its order, its mirrors and its extras", function()
      entity.spawn("Zebra", { scale = { -1, 2, 1 }, attributes = { tame = true, mixed = { 1, "a" } } })
      entity.spawn("Crate", { attributes = { open = false, owner = json.null } })
      entity.spawn("Crate")
      entity.spawn(("long"):rep(20))
      afterEditing(function(gltf)
        local zebra, first, second, long = table.unpack(gltf.nodes)
        gltf.asset.generator, gltf.scenes[1].nodes = BLENDER, { 1, 2, 3, 0 }
        zebra.rotation, zebra.scale, zebra.extras.attributes = { 1, 0, 0, 0 }, { -1, -2, -1 }, "{'tame': True}"
        first.extras.attributes, second.name, long.name = { open = 0 }, "Crate.001", long.name:sub(1, 63)
      end)
      exports.assertSameScene(LEVEL, RESULT)
    end)

    it("warns when the lights or the cameras were left out, and keeps the scene's camera", function()
      lights.addPoint("Bulb")
      layers.active.camera_config = { transform = { position = { 0, 9, 0 } } }
      local result = afterEditing(function(gltf)
        gltf.nodes, gltf.scenes[1].nodes, gltf.cameras, gltf.extensions = nil, nil, nil, nil
      end)
      assert.matches('"Punctual Lights".*"Cameras"', result.err)
      assert.equal(9, layers.active.camera.position.y)
    end)

    it("names the place of a damaged note", function()
      entity.spawn("A")
      local gltf = exports.exported()
      for _, note in ipairs({ '{"order": 0, "rec', '{"order": 0, "record": {"id": 7}}' }) do
        gltf.nodes[1].extras = tables.merged(gltf.nodes[1].extras, { diorama = note })
        vfs.write("/edited.gltf", json.encode(gltf))
        local result = project.diorama("import", "edited.gltf", "-o", "out")
        assert.equal(1, result.status)
        assert.matches("edited.gltf:%d+:%d+: /nodes/0/extras/diorama is damaged", result.err)
      end
    end)
  end)
end)
