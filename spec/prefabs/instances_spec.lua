local prefabs = require("spec.support.prefabs")
local project = require("spec.support.project")

local byId, failure, intensity = entity.byId, project.failure, prefabs.intensity

describe("a prefab instance", function()
  project.eachSpec(before_each, after_each)
  before_each(prefabs.lamp)

  it("is saved as its root alone", function()
    local porch = prefab.instantiate("lamp", { id = "porch", position = { 4, 0, 0 } })
    assert.equal("porch/bulb", porch:find("Arm/Bulb").id)
    local uid = json.decode(vfs.read("/prefabs/lamp.json")).uid
    assert.same({
      {
        id = "porch",
        name = "Lamp",
        prefab = { ["$asset"] = "/prefabs/lamp.json", uid = uid },
        transform = { position = { 4, 0, 0 }, rotation = { 0, 0, 0, 1 }, scale = { 1, 1, 1 } },
      },
    }, project.saved().entities)
  end)

  it("has references that point into itself, and so has its duplicate", function()
    local first, second = prefab.instantiate("lamp"), prefab.instantiate("lamp")
    for _, lamp in ipairs({ first, second, entity.duplicate(first) }) do
      assert.equal(lamp:find("Bulb"), component.get(lamp, "Switch").controls)
      assert.equal(lamp, attribute.get(lamp:find("Bulb"), "socket").lamp)
    end
  end)

  it("takes its name and transform from the prefab's root, and content options as overrides", function()
    prefabs.edit("lamp", function() byId("lamp").scale = { 2, 2, 2 } end)
    local porch = prefab.instantiate("lamp", { name = "Porch", components = { Switch = { on = false }, Rust = {} } })
    assert.same({ "Porch", 2 }, { porch.name, porch.scale.x })
    assert.same({ ["."] = { components = { Switch = { on = false }, Rust = {} } } }, prefab.overrides(porch))
  end)

  it("is made from the files as they are on disk, at any depth", function()
    prefabs.street()
    prefab.instantiate("street", { id = "early" })
    vfs.write("/prefabs/lamp.json", (vfs.read("/prefabs/lamp.json"):gsub('"intensity": 100', '"intensity": 101')))
    prefab.instantiate("street", { id = "late" })
    assert.same({ 100, 101 }, { intensity("early/right/bulb"), intensity("late/right/bulb") })
  end)

  it("leaves nothing behind when it cannot be made", function()
    assert.matches('/prefabs/lamb.json does not exist; did you mean "lamp.json"', failure(prefab.instantiate, "lamb"))
    assert.matches("NaN", failure(prefab.instantiate, "lamp", { attributes = { a = 0 / 0 } }))
    assert.matches('unknown option "postion"', failure(prefab.instantiate, "lamp", { postion = { 1, 2, 3 } }))
    project.writeScene("/prefabs/two.json", { entities = { { id = "a" }, { id = "b" } } })
    assert.matches("two.json:%d+:%d+: a prefab has one root entity, and this has 2", failure(prefab.instantiate, "two"))
    project.writeScene("/prefabs/dot.json", { entities = { { id = "a" }, { id = ".", parent = "a" } } })
    assert.matches('"." stands for the root', failure(prefab.instantiate, "dot"), 1, true)
    assert.same({}, entity.findAll())
  end)

  it("refuses to have its children moved, and names the way on", function()
    local porch = prefab.instantiate("lamp")
    assert.matches("prefab.unpack", failure(porch.setParent, porch:find("Bulb"), porch))
    assert.matches("prefab.unpack", failure(porch.setParent, entity.spawn("Moth"), porch, { index = 1 }))
    assert.matches("prefab.unpack", failure(function() porch:find("Bulb").temporary = true end))
  end)

  it("converts its components and attaches them once", function()
    local attached = 0
    component.define("Light", {
      open = true,
      fields = { power = { type = "number", savedAs = "intensity" } },
      afterAttach = function() attached = attached + 1 end,
    })
    local bulb = prefab.instantiate("lamp"):find("Bulb")
    component.set(bulb, "Light", { power = 7 })
    assert.same({ bulb = { components = { Light = { intensity = 7 } } } }, prefab.overrides(bulb))
    prefab.revert(bulb, "Light.power")
    assert.same({ 100, 1 }, { component.get(bulb, "Light").power, attached })
  end)

  it("finds unique names within its owner only", function()
    prefabs.street()
    prefabs.define("avenue", function() prefab.instantiate("lamp", { id = "base" }) end)
    local street, variant = prefab.instantiate("street", { id = "s" }), prefab.instantiate("avenue", { id = "v" })
    local own = entity.spawn("Bulb", { parent = street })
    assert.is_nil(entity.find("%Bulb"))
    own.unique = true
    assert.equal(own, entity.find("%Bulb"))
    assert.equal(byId("s/right/bulb"), byId("s/right"):find("%Bulb"))
    assert.equal(byId("s/left/bulb"), byId("s/left/shade"):find("%Bulb"))
    assert.is_nil(byId("s/sign"):find("%Bulb"))
    assert.equal(byId("v/base/bulb"), variant:find("%Bulb"))
    assert.matches("already has this name", failure(function() entity.spawn("Bulb").unique = true end))
    assert.is_false(entity.duplicate(own).unique)
    prefabs.reload()
    assert.equal("s", entity.find("%Bulb").parent.id)
  end)

  it("gives the scene a duplicate of its child, and keeps a nested instance one", function()
    prefabs.street()
    prefab.instantiate("street", { id = "s" })
    byId("s/left/shade").name = "Hood"
    local arm, left = entity.duplicate(byId("s/right/arm")), entity.duplicate(byId("s/left"))
    assert.equal(arm, byId("s/right"):children()[3])
    assert.is_true(saver.explain(arm:find("Bulb")).saved)
    local expected = { bulb = { components = { Light = { intensity = 200 } } }, shade = { name = "Hood" } }
    assert.same(expected, prefab.overrides(left))
    local before = prefabs.picture()
    prefabs.reload()
    assert.equal(before, prefabs.picture())
  end)

  it("says which file supplied each value", function()
    prefabs.street()
    prefab.instantiate("street", { id = "s" })
    attribute.set(byId("s/left/bulb"), "team", "blue")
    prefabs.reload()
    local sources = {}
    for _, id in ipairs({ "s/left/bulb", "s/left" }) do
      for _, field in ipairs(saver.explain(byId(id)).fields) do
        sources[field.field] = field.source
      end
    end
    assert.equal("/prefabs/lamp.json", sources["Light.range"])
    assert.equal("/prefabs/street.json", sources["Light.intensity"])
    assert.equal("/prefabs/street.json", sources.name)
    assert.equal("/scenes/main/scene.json", sources["attributes.team"])
  end)

  it("finds a moved prefab by its uid, also when another file has taken the path", function()
    prefab.instantiate("lamp", { id = "porch" })
    local text = project.savedText()
    project.shell("mkdir props && mv prefabs/lamp.json props/light.json")
    prefabs.define("lamp", function() entity.spawn("Impostor") end)
    local result = project.diorama("-e", 'loader.load("main") print(entity.byId("porch/bulb").name) saver.save()')
    assert.matches("^Bulb\n", result.out)
    assert.equal(text, vfs.read("/scenes/main/scene.json"))
  end)

  describe("as the player", function()
    before_each(
      function()
        layers.active.player_config = { prefab = "lamp", overrides = { bulb = { attributes = { team = "blue" } } } }
      end
    )

    it("is saved as its block, with what hangs on its children and refers to them", function()
      local bulb = layers.active.player:find("%Bulb")
      local moth = entity.spawn("Moth", { id = "moth", parent = bulb, attributes = { circles = bulb } })
      signal.connect(bulb, "lit", moth, "destroy")
      local text = project.savedText()
      attribute.set(bulb, "team", "runtime")
      assert.equal(text, project.savedText())
      loader.load("main")
      layers.active.player_config = layers.active.player_config
      bulb = byId("@player/bulb")
      assert.equal("blue", attribute.get(bulb, "team"))
      assert.equal(bulb, byId("moth").parent)
      assert.equal(bulb, attribute.get(byId("moth"), "circles"))
      assert.equal(text, project.savedText())
      assert.same({}, project.warnings)
    end)

    it("is changed through its config", function()
      for _, call in ipairs({ prefab.pin, prefab.revert, prefab.apply, prefab.unpack }) do
        assert.matches("player_config", failure(call, layers.active.player))
      end
    end)
  end)
end)

describe("a prefab that would contain itself", function()
  project.eachSpec(before_each, after_each)
  before_each(prefabs.street)

  local CHAIN = "a prefab contains itself: /prefabs/lamp.json -> /prefabs/street.json -> /prefabs/lamp.json"

  local function assertRefused(action, ...)
    local picture, file = prefabs.picture(), vfs.read("/prefabs/lamp.json")
    assert.matches(CHAIN, failure(action, ...), 1, true)
    assert.same({ picture, file }, { prefabs.picture(), vfs.read("/prefabs/lamp.json") })
  end

  it("is refused while its file is being edited", function()
    loader.load("/prefabs/lamp.json")
    assertRefused(prefab.instantiate, "street", { parent = byId("lamp") })
  end)

  it("is refused by save, create and apply", function()
    local lamp = prefab.instantiate("lamp")
    local street = prefab.instantiate("street", { parent = lamp })
    assertRefused(prefab.apply, lamp)
    street.parent = entity.spawn("Holder")
    entity.destroy(lamp)
    assertRefused(prefab.create, street.parent, "lamp", { overwrite = true })
    assertRefused(saver.save, "/prefabs/lamp.json", { overwrite = true })
  end)

  it("is refused after a hand edit", function()
    prefab.instantiate("lamp")
    saver.save("main")
    project.writeScene(
      "/prefabs/lamp.json",
      { entities = { { id = "a" }, { id = "b", parent = "a", prefab = "street" } } }
    )
    assertRefused(loader.load, "main")
    assertRefused(prefab.instantiate, "lamp")
  end)
end)

describe("the limits of prefabs", function()
  project.eachSpec(before_each, after_each)
  before_each(function() vfs.mount("/", "memory") end)

  local function chain(depth, width)
    project.writeScene("/prefabs/p1.json", { entities = { { id = "r" } } })
    for level = 2, depth do
      local records = { { id = "r" } }
      for index = 1, width do
        table.insert(records, { id = "c" .. index, parent = "r", prefab = "p" .. level - 1 })
      end
      project.writeScene(("/prefabs/p%d.json"):format(level), { entities = records })
    end
  end

  it("allow 64 levels and no more", function()
    chain(65, 1)
    prefab.instantiate("p64")
    assert.equal(64, #entity.findAll())
    assert.matches("nested more than 64 deep", failure(prefab.instantiate, "p65"))
  end)

  it("count entities before expanding", function()
    chain(30, 10)
    assert.matches("more than 10 million entities", failure(prefab.instantiate, "p30"))
  end)
end)
