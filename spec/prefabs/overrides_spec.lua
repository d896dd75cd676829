local prefabs = require("spec.support.prefabs")
local project = require("spec.support.project")

local byId, failure, intensity = entity.byId, project.failure, prefabs.intensity

describe("overrides", function()
  project.eachSpec(before_each, after_each)

  local porch, bulb
  before_each(function()
    prefabs.lamp()
    porch = prefab.instantiate("lamp", { id = "porch" })
    bulb = porch:find("Bulb")
  end)

  local function setInPrefab(fields)
    prefabs.edit("lamp", function() component.set(byId("bulb"), "Light", fields) end)
  end

  it("go field by field, with lists whole and removals apart", function()
    bulb.name, bulb.position = "Spot", { 0, 1, 0 }
    component.set(bulb, "Light", { intensity = 250, range = json.null, _glow = 1 })
    attribute.set(bulb, "socket", { lamp = porch })
    assert.same({
      bulb = {
        name = "Spot",
        transform = { position = { 0, 1, 0 } },
        components = { Light = { intensity = 250, range = json.null } },
        removed = { attributes = { socket = { size = true } } },
      },
    }, project.saved().entities[1].overrides)
  end)

  it("are none once an edit is taken back", function()
    component.set(bulb, "Light", { intensity = 250 })
    component.set(bulb, "Light", { intensity = 100 })
    assert.is_nil(project.saved().entities[1].overrides)
  end)

  it("follow a child that the prefab renames and reparents", function()
    component.set(bulb, "Light", { intensity = 250 })
    local text = project.savedText("main")
    prefabs.edit("lamp", function()
      byId("bulb").name, byId("bulb").parent = "Globe", byId("shade")
    end)
    loader.load("main")
    assert.equal(250, component.get(entity.find("Shade/Globe"), "Light").intensity)
    assert.equal(text, project.savedText())
  end)

  it("stay when the prefab comes to equal them", function()
    component.set(bulb, "Light", { intensity = 250 })
    saver.save("main")
    setInPrefab({ intensity = 250 })
    loader.load("main")
    attribute.set(byId("porch/bulb"), "team", "blue")
    saver.save()
    setInPrefab({ intensity = 50, range = 3 })
    loader.load("main")
    assert.same({ 250, 3 }, { intensity("porch/bulb"), component.get(byId("porch/bulb"), "Light").range })
  end)

  it("keep an added component that has no fields, while the prefab gains and loses it", function()
    component.add(bulb, "Fragile")
    saver.save("main")
    prefabs.edit("lamp", function() component.add(byId("bulb"), "Fragile", { pieces = 3 }) end)
    loader.load("main")
    byId("porch/bulb").name = "Spot"
    assert.same({ name = "Spot", components = { Fragile = {} } }, project.saved().entities[1].overrides.bulb)
  end)

  it("are measured against the prefab as it was instantiated", function()
    attribute.set(bulb, "team", "blue")
    setInPrefab({ intensity = 50 })
    prefabs.reload()
    assert.equal(50, intensity("porch/bulb"))
  end)

  it("keep a removed component, attribute and child removed", function()
    component.remove(bulb, "Light")
    attribute.remove(bulb, "team")
    entity.destroy(porch:find("Shade"))
    prefabs.reload()
    bulb = byId("porch/bulb")
    bulb.name = "Edited again"
    prefabs.reload()
    assert.same({}, component.list(byId("porch/bulb")))
    assert.same({ "socket" }, attribute.list(byId("porch/bulb")))
    assert.is_nil(byId("porch/shade"))
    assert.same({}, project.warnings)
  end)

  it("go with a removed child, as does what was added under it", function()
    bulb.name = "Spot"
    entity.spawn("Moth", { parent = bulb })
    entity.destroy(porch:find("Arm"))
    local records = project.saved().entities
    assert.same({ 1, { arm = { removed = true } } }, { #records, records[1].overrides })
  end)

  it("let the outermost file win, field by field", function()
    prefabs.street()
    prefabs.define("avenue", function()
      prefab.instantiate("street", { id = "a" })
      component.set(byId("a/left/bulb"), "Light", { range = 30 })
    end)
    prefab.instantiate("avenue", { id = "x" })
    prefab.instantiate("avenue", { id = "y" })
    component.set(byId("y/a/left/bulb"), "Light", { intensity = 400 })
    prefabs.reload()
    assert.same(
      { 100, 200, 400 },
      { intensity("x/a/right/bulb"), intensity("x/a/left/bulb"), intensity("y/a/left/bulb") }
    )
    assert.equal(30, component.get(byId("y/a/left/bulb"), "Light").range)
  end)

  it("are kept and reported while their target is gone, with what hung on it, and take hold again", function()
    component.set(bulb, "Light", { intensity = 250 })
    local moth = entity.spawn("Moth", { id = "moth", parent = bulb, attributes = { circles = bulb } })
    signal.connect(moth, "a", bulb, "ring")
    signal.connect(moth, "b", porch, "ring")
    signal.connect(bulb, "c", moth, "ring")
    local text, lamp, picture = project.savedText("main"), vfs.read("/prefabs/lamp.json"), prefabs.picture()
    prefabs.edit("lamp", function() entity.destroy(byId("bulb")) end)
    loader.load("main")
    local warnings = table.concat(project.warnings, "\n")
    assert.matches('scene.json:%d+:%d+: entity "Lamp": its prefab has no entity "bulb"', warnings)
    assert.matches('entity "Moth": its parent "porch/bulb" does not exist', warnings)
    assert.equal(text, project.savedText())
    vfs.write("/prefabs/lamp.json", lamp)
    loader.load("main")
    assert.equal(picture, prefabs.picture())
  end)

  it("outlast a missing prefab, and so do edits made meanwhile", function()
    component.set(bulb, "Light", { intensity = 250 })
    component.set(porch, "Switch", { on = false })
    entity.spawn("Moth", { id = "moth", parent = bulb, attributes = { circles = bulb } })
    entity.spawn("Note", { parent = porch })
    local text = project.savedText("main")
    project.shell("mv prefabs/lamp.json .away")
    loader.load("main")
    assert.matches("its prefab /prefabs/lamp.json is missing", project.warnings[1])
    assert.equal(text, project.savedText())
    attribute.set(byId("porch"), "painted", true)
    local copy = entity.duplicate(byId("porch")).id
    saver.save()
    project.shell("mv .away prefabs/lamp.json")
    loader.load("main")
    for _, id in ipairs({ "porch", copy }) do
      assert.equal(250, intensity(id .. "/bulb"))
      assert.equal(byId(id .. "/bulb"), attribute.get(byId(id):find("Bulb/Moth"), "circles"))
      assert.same({ on = false, controls = byId(id .. "/bulb") }, component.get(byId(id), "Switch"))
      assert.is_true(attribute.get(byId(id), "painted"))
    end
  end)

  it("are carried for a model, which has nothing to expand", function()
    vfs.write("/ship.glb", "glTF")
    project.writeScene("/scenes/main/scene.json", {
      entities = {
        { id = "ship", prefab = { ["$asset"] = "/ship.glb" }, overrides = { ["Hull/Mast"] = { name = "Pole" } } },
        { id = "flag", parent = "ship/Hull" },
      },
    })
    loader.load("main")
    local records = project.saved().entities
    assert.same({ "Pole", "ship/Hull" }, { records[1].overrides["Hull/Mast"].name, records[2].parent })
    assert.same({}, project.warnings)
  end)

  it("take in components typed on the instance's record; a null prefab makes no instance", function()
    project.writeScene("/scenes/main/scene.json", {
      entities = {
        { id = "a", prefab = "lamp", components = { Switch = { on = false } }, overrides = json.null },
        { id = "b", prefab = json.null, components = { Rust = {} } },
      },
    })
    loader.load("main")
    local records = project.saved().entities
    assert.same({ ["."] = { components = { Switch = { on = false } } } }, records[1].overrides)
    assert.same({ Rust = {} }, records[2].components)
  end)

  it("are refused, with their place, when they have the wrong shape", function()
    for message, override in pairs({
      ["an override must be an object"] = 5,
      ['"components" must be an object'] = { components = { 1 } },
      position = { transform = { position = { 1, 2 } } },
    }) do
      project.writeScene("/bad.json", { entities = { { id = "a", prefab = "lamp", overrides = { bulb = override } } } })
      assert.matches("/bad.json:%d+:%d+: .*" .. message, failure(loader.load, "/bad.json"))
    end
  end)

  it("can be pinned at the prefab's value, or at a default", function()
    prefab.pin(bulb, "Light.intensity")
    prefab.pin(bulb, "Light.kind")
    prefab.pin(porch:find("Arm"))
    saver.save("main")
    setInPrefab({ intensity = 50, kind = "spot", range = 3 })
    prefabs.edit("lamp", function() byId("arm").position = { 9, 9, 9 } end)
    loader.load("main")
    local light = component.get(byId("porch/bulb"), "Light")
    assert.same({ 100, "point", 3, 2 }, { light.intensity, light.kind, light.range, byId("porch/arm").position.y })
  end)

  it("are reverted by field, by child or all at once, and runtime state stays", function()
    local moth = entity.spawn("Moth", { parent = bulb })
    component.set(bulb, "Light", { intensity = 250, range = 1, _glow = 3 })
    attribute.remove(bulb, "team")
    bulb.position = { 1, 1, 1 }
    entity.destroy(porch:find("Shade"))
    assert.is_true(prefab.revert(bulb, "Light.intensity"))
    assert.is_false(prefab.revert(bulb, "Light.intensity"))
    assert.is_true(prefab.revert(bulb, "attributes.team") and prefab.revert(bulb, "position"))
    assert.same({ bulb = { components = { Light = { range = 1 } } } }, prefab.overrides(bulb))
    prefab.revert("porch/shade")
    assert.same({ byId("porch/arm"), byId("porch/shade") }, porch:children())
    prefab.revert(porch)
    local light = component.get(bulb, "Light")
    assert.same({ 100, 8, 3 }, { light.intensity, light.range, light._glow })
    assert.same({}, prefab.overrides(porch))
    assert.equal(bulb, moth.parent)
  end)

  it("are addressed with errors that say what is wrong", function()
    assert.matches(
      'no field "Light.intensty"; did you mean "Light.intensity"',
      failure(prefab.revert, bulb, "Light.intensty")
    )
    assert.matches("are its own", failure(prefab.revert, porch, "position"))
    assert.matches("is not a prefab instance", failure(prefab.overrides, entity.spawn("Rock")))
    assert.matches('no entity and no override has the id "porch/x"', failure(prefab.revert, "porch/x"))
  end)

  it("stay as they are when a revert fails", function()
    component.set(bulb, "Light", { intensity = 250 })
    vfs.write("/prefabs/lamp.json", "{")
    assert.matches("lamp.json:1:", failure(prefab.revert, porch))
    assert.equal(250, project.saved().entities[1].overrides.bulb.components.Light.intensity)
  end)

  it("are migrated with the prefab", function()
    prefabs.edit("lamp", function() component.add(byId("bulb"), "Health", { hp = 10, regen = 1 }) end)
    layers.active:clear()
    component.set(prefab.instantiate("lamp", { id = "porch" }):find("Bulb"), "Health", { hp = 99 })
    saver.save("main")
    layers.active:clear()
    local function rename(saved)
      saved.health, saved.hp = saved.hp, nil
    end
    component.define("Health", { version = 2, migrate = { rename }, fields = { health = "number", regen = "number" } })
    loader.load("main")
    assert.same({ health = 99, regen = 1 }, component.get(byId("porch/bulb"), "Health"))
    prefab.apply(byId("porch"))
    assert.same({ Health = 2 }, json.decode(vfs.read("/prefabs/lamp.json")).componentVersions)
    assert.same({ health = 99, regen = 1 }, component.get(prefab.instantiate("lamp"):find("Bulb"), "Health"))
  end)
end)
