local project = require("spec.support.project")

local names, refuses = project.names, project.refuses

describe("layers", function()
  project.eachSpec(before_each, after_each)

  it("start with main, and create does not activate", function()
    local hud = layers.create("hud")
    assert.equal("main", layers.active.name)
    assert.same({ "hud", "main" }, layers.list())
    assert.equal(hud, layers.get("hud"))
    assert.is_nil(layers.get("none"))
    assert.are_not.same(hud, layers.active)
    refuses('already a layer "hud"', layers.create, "hud")
  end)

  it("keep their entities, ids and settings apart", function()
    local rock = entity.spawn("Rock", { id = "same" })
    lights.setup({ sky = "day" })
    layers.activate(layers.create("hud"))
    local button = entity.spawn("Button", { id = "same" })
    entity.spawn("Moss", { parent = rock })
    assert.equal(button, entity.byId("same"))
    assert.is_nil(entity.find("Rock"))
    assert.is_nil(lights.snapshot().sky)
    assert.equal("Rock Moss", names(entity.findAll({ layer = "main" })))
    refuses("layer", function() button.parent = rock end)
  end)

  it("save and load without being active", function()
    entity.spawn("Rock")
    layers.active:save("field")
    local other = layers.create("other")
    other:load("field")
    entity.spawn("Tree")
    assert.equal("/scenes/copy/scene.json", (other:save("copy")))
    assert.equal("Rock", names(json.decode(vfs.read("/scenes/copy/scene.json")).entities))
  end)

  it("save under the name last used, and at first under their own", function()
    assert.equal("/scenes/main/scene.json", (layers.active:save()))
    layers.active:save("cave")
    assert.equal("cave", layers.active.scene)
    assert.equal("/scenes/cave/scene.json", (layers.active:save()))
  end)

  it("clear entities and settings", function()
    entity.spawn("Rock")
    lights.setup({ sky = "day" })
    layers.active.player_config, layers.active.camera_config = {}, {}
    layers.active:clear()
    assert.same({}, entity.findAll())
    assert.same({ format = "scene", version = 6, entities = {} }, project.saved())
  end)

  it("are unsaved only while authored content differs", function()
    local layer = layers.active
    assert.is_false(layer.unsaved)
    layer.player_config = {}
    local rock = entity.spawn("Rock")
    assert.is_true(layer.unsaved)
    layer:save()
    layer.player.position = { 1, 2, 3 }
    attribute.set(rock, "_seen", true)
    entity.spawn("Marker", { temporary = true })
    assert.is_false(layer.unsaved)
    rock.name = "Boulder"
    assert.is_true(layer.unsaved)
    rock.name = "Rock"
    assert.is_false(layer.unsaved)
  end)

  it("show the right form for a common slip", function()
    refuses("layer:save(...)", layers.active.save, "main")
    refuses("layers.activate", function() layers.active = layers.create("hud") end)
    refuses("needs a layer", layers.activate)
    refuses("set player_config", function() layers.active.player = {} end)
    refuses("read-only", function() layers.active.name = "other" end)
  end)
end)

describe("lights", function()
  project.eachSpec(before_each, after_each)

  it("are entities with a Light of their kind", function()
    local kinds = { addDirectional = "directional", addAmbient = "ambient", addPoint = "point", addSpot = "spot" }
    for call, kind in pairs(kinds) do
      local record = saver.serialize.record(lights[call]("Lamp", { intensity = 2 }))
      assert.same({ Light = { kind = kind, intensity = 2 } }, record.components)
    end
  end)

  it("take the options of entity.spawn beside their fields", function()
    local post = entity.spawn("Post")
    local lamp = lights.addPoint({
      id = "lamp",
      parent = post,
      position = { 0, 3, 0 },
      components = { Flicker = { depth = 1 } },
      attributes = { lit = true },
      range = 5,
    })
    assert.same({ "lamp", post, vec3(0, 3, 0) }, { lamp.id, lamp.parent, lamp.position })
    assert.same({ "Flicker", "Light" }, component.list(lamp))
    assert.equal(5, component.get(lamp, "Light").range)
  end)

  it("leave no entity when a field is refused", function()
    refuses("Light.intensity", lights.addPoint, "Lamp", { intensity = "bright" })
    refuses("go beside", lights.addPoint, "Lamp", { components = { Light = { range = 1 } } })
    assert.same({}, entity.findAll())
  end)

  it("change only the settings named, and a removed sky stays removed", function()
    lights.setup({ clear_color = vec3(0, 0, 1), sky = false })
    assert.is_false(lights.snapshot().sky)
    lights.setup({ sky = { preset = "dusk" } })
    assert.same({ clear_color = { 0, 0, 1 }, sky = { preset = "dusk" } }, project.saved().lighting)
    lights.setup({ sky = json.null })
    loader.load((saver.save()))
    assert.same({ clear_color = { 0, 0, 1 }, lights = {} }, lights.snapshot())
  end)

  it("change no setting when one is refused", function()
    for _, color in ipairs({ "blue", false, { 1, 2 } }) do
      refuses("clear_color", lights.setup, { clear_color = color, sky = "day" })
    end
    refuses("sky", lights.setup, { clear_color = { 1, 1, 1 }, sky = print })
    assert.same({ lights = {} }, lights.snapshot())
  end)

  it("are all in the snapshot, saved or not", function()
    local sun = lights.addDirectional("Sun")
    lights.addPoint("Probe", { temporary = true })
    local listed = lights.snapshot().lights
    assert.equal("Sun Probe", names(listed))
    assert.same({ sun, "directional", 1 }, { listed[1].entity, listed[1].kind, listed[1].intensity })
  end)
end)
