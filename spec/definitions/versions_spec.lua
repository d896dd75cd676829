local project = require("spec.support.project")
local support = require("spec.support.definitions")

local compact, refuses, loadOne, savedFirst = support.compact, project.refuses, support.loadOne, support.savedFirst

local function health(value) return { components = { Health = value } } end

local function writeOrc(value, version)
  project.writeScene("/prefabs/orc.json", {
    componentVersions = version and { Health = version },
    entities = { { id = "orc" }, { id = "body", parent = "orc", components = { Health = value } } },
  })
end

local function loadLevel(overrides, version, prefabName)
  project.writeScene(support.MAIN, {
    componentVersions = version and { Health = version },
    entities = { { id = "a", prefab = prefabName or "orc", overrides = overrides } },
  })
  return select(2, loader.load("main")).warnings
end

local function savedOverrides() return project.saved().entities[1].overrides end

describe("component versions", function()
  project.eachSpec(before_each, after_each)

  it("are recorded for the types that a file holds", function()
    support.defineHealth()
    local shed = entity.spawn("Shed", { temporary = true })
    entity.spawn("Ghost", { parent = shed, components = { Health = {} } })
    assert.is_nil(project.saved().componentVersions)
    entity.spawn("Orc", { components = { Health = {}, Light = {} } })
    assert.same({ Health = 2 }, project.saved().componentVersions)
  end)

  it("go into a prefab that is made, also for an override of an instance in it", function()
    support.defineHealth()
    writeOrc({ max = 1 }, 2)
    local camp = entity.spawn("Camp")
    local orc = prefab.instantiate("orc", { parent = camp })
    component.set(orc:children()[1], "Health", { max = 2 })
    prefab.create(camp, "camp")
    assert.same({ Health = 2 }, json.decode(vfs.read("/prefabs/camp.json")).componentVersions)
  end)

  it("run each step that a value has not had, once", function()
    local function step(letter)
      return function(saved) return { trail = saved.trail .. letter, items = {} } end
    end
    component.define(
      "T",
      { version = 3, migrate = { step("a"), step("b") }, fields = { trail = "string", items = "list" } }
    )
    assert.equal("b", component.get(loadOne({ T = { trail = "" } }, { T = 2 }), "T").trail)
    local _, warnings = loadOne({ T = { trail = "" } })
    assert.same({}, warnings)
    loader.load((saver.save()))
    assert.equal(compact({ T = { trail = "ab", items = json.array() } }), savedFirst())
  end)

  it("migrate the player and the camera", function()
    support.defineHealth()
    project.writeScene(support.MAIN, { player = health({ hp = 1 }), camera = health({ hp = 2 }) })
    loader.load("main")
    assert.equal(1, component.get(layers.active.player, "Health").max)
    local saved = project.saved()
    assert.same(
      { health({ max = 1 }), health({ max = 2 }), { Health = 2 } },
      { saved.player, saved.camera, saved.componentVersions }
    )
  end)

  it("let a step turn a plain number into an object, and keep one that the steps cannot take", function()
    component.define("Coins", { version = 2, migrate = { function(count) return { count = count } end } })
    support.defineHealth()
    local _, warnings = loadOne({ Coins = 3, Health = 5 })
    support.assertMessages({ "Health must be an object, not 5" }, warnings)
    assert.equal(compact({ Coins = { count = 3 }, Health = 5 }), savedFirst())
  end)

  it("fail the load, at the value's line, if a step raises", function()
    component.define("T", { version = 2, migrate = { function(saved) saved.x = saved.x + 1 end } })
    support.writeMain({ { T = { x = 1 } }, { T = { x = true } } })
    local line = support.lineOf(support.MAIN, "true") - 1
    refuses(("scene.json:%d:9: entity e2: the definition of T failed"):format(line), loader.load, "main")
    assert.same({}, entity.findAll())
  end)

  describe("in overrides", function()
    for _, case in ipairs({ { "old", { hp = 50, regen = 1 } }, { "migrated", { max = 50, regen = 1 }, 2 } }) do
      describe("of a prefab that is " .. case[1], function()
        before_each(function()
          support.defineHealth()
          writeOrc(case[2], case[3])
        end)

        it("follow a renamed field, also where they equal the prefab", function()
          assert.same({}, loadLevel({ body = health({ hp = 50 }) }))
          assert.same({ body = health({ max = 50 }) }, savedOverrides())
          assert.same({ Health = 2 }, project.saved().componentVersions)
        end)

        it("leave the other fields to the prefab", function()
          loadLevel({ body = health({ regen = 3 }) })
          assert.equal(50, component.get(entity.byId("a/body"), "Health").max)
          assert.same({ body = health({ regen = 3 }) }, savedOverrides())
        end)

        it("keep a renamed field removed", function()
          loadLevel({ body = { removed = health({ hp = true }) } })
          assert.same({ body = { removed = health({ max = true }) } }, savedOverrides())
        end)

        it("follow it where the prefab has lost the entity", function()
          loadLevel({ gone = health({ hp = 7 }) })
          assert.same({ gone = health({ max = 7 }) }, savedOverrides())
        end)

        it("leave the level's file without versions while it has none", function()
          loadLevel()
          component.set(entity.byId("a/body"), "Health", { current = 1 })
          assert.is_nil(project.saved().componentVersions)
          component.set(entity.byId("a/body"), "Health", { max = 1 })
          assert.same({ Health = 2 }, project.saved().componentVersions)
        end)
      end)
    end

    local function defineSum()
      local function sum(saved) return { total = saved.hp + saved.bonus } end
      component.define("Health", { version = 2, migrate = { sum } })
    end

    it("see the values of nested prefabs, for a step that needs several fields", function()
      defineSum()
      writeOrc({ hp = 50, bonus = 1 })
      local nested = { id = "chief", parent = "camp", prefab = "orc", overrides = { body = health({ bonus = 5 }) } }
      project.writeScene("/prefabs/camp.json", { entities = { { id = "camp" }, nested } })
      loadLevel({ ["chief/body"] = health({ hp = 70 }) }, nil, "camp")
      assert.same({ ["chief/body"] = health({ total = 75 }) }, savedOverrides())
    end)

    it("say why such a step fails once the prefab has moved on", function()
      defineSum()
      writeOrc({ total = 51 }, 2)
      refuses("the migration got only the overridden fields", loadLevel, { body = health({ hp = 70 }) })
    end)

    it("can be applied to a prefab whose file is still old", function()
      support.defineHealth()
      writeOrc({ hp = 50, regen = 1 })
      loadLevel({ body = health({ regen = 3 }) })
      prefab.apply(entity.byId("a"))
      loadLevel()
      assert.same({ max = 50, regen = 3, current = 0 }, component.get(entity.byId("a/body"), "Health"))
    end)

    it("gain nothing that a step adds to every value", function()
      component.define("Health", { version = 2, migrate = { function(saved) saved.armour = saved.armour or 0 end } })
      writeOrc({ hp = 50, armour = 9 }, 2)
      loadLevel({ body = health({ hp = 70 }) })
      assert.same({ hp = 70, armour = 9 }, component.get(entity.byId("a/body"), "Health"))
    end)
  end)

  describe("that are newer than the definition", function()
    local future = { max = { base = 1 }, current = 5 }

    before_each(support.defineHealth)

    it("are carried untouched, and cannot be overwritten", function()
      local e, warnings = loadOne({ Health = future }, { Health = 3 })
      support.assertMessages({ "Health is saved at version 3, and its definition is version 2" }, warnings)
      assert.same(future, component.get(e, "Health"))
      refuses("update the definition", component.set, e, "Health", { max = 1 })
      refuses("update the definition", component.edit, e, "Health", function() end)
      refuses("update the definition", component.add, entity.spawn("New"), "Health")
      assert.equal(compact({ Health = future }), savedFirst())
      assert.same({ Health = 3 }, project.saved().componentVersions)
    end)

    it("hold only for the layer that has them", function()
      support.writeMain({ { Health = future } }, { Health = 3 })
      layers.create("other"):load("main")
      assert.equal(100, component.get(entity.spawn("Orc", { components = { Health = {} } }), "Health").max)
    end)

    it("in a prefab leave the scene's own values and version alone", function()
      writeOrc(future, 3)
      local warnings = loadLevel({ body = health({ regen = 2 }) }, 2)
      support.assertMessages({ "/prefabs/orc.json:3:5: Health is saved at version 3" }, warnings)
      refuses("update the definition", component.set, entity.byId("a/body"), "Health", { max = 1 })
      entity.spawn("Own", { components = { Health = { max = 1 } } })
      entity.byId("a/body").name = "Moved on"
      assert.same({ Health = 2 }, project.saved().componentVersions)
      assert.same({ regen = 2 }, savedOverrides().body.components.Health)
    end)

    it("in a prefab are never saved under the scene's version", function()
      writeOrc(future, 3)
      loadLevel()
      local copy = entity.duplicate(entity.byId("a/body"))
      refuses("its Health came from a prefab at version 3, and this scene holds version 2", saver.save)
      component.remove(copy, "Health")
      assert.equal(2, #project.saved().entities)
    end)
  end)

  describe("with no definition", function()
    it("are kept through an edit", function()
      local e, warnings = loadOne({ Health = { max = 1 } }, { Health = 3 })
      support.assertMessages({ "Health was saved with a definition, version 3, that is missing here" }, warnings)
      component.set(e, "Health", { max = 2 })
      assert.same({ Health = 3 }, project.saved().componentVersions)
    end)

    it("go into a prefab that is made", function()
      prefab.create(loadOne({ Health = { max = 1 } }, { Health = 3 }), "made")
      assert.same({ Health = 3 }, json.decode(vfs.read("/prefabs/made.json")).componentVersions)
    end)

    it("pass from a prefab to the scene that overrides it", function()
      writeOrc({ max = 1 }, 3)
      loadLevel()
      assert.is_nil(project.saved().componentVersions)
      component.set(entity.byId("a/body"), "Health", { max = 2 })
      assert.same({ Health = 3 }, project.saved().componentVersions)
    end)

    it("never relabel the scene's older overrides", function()
      writeOrc({ max = 1 }, 3)
      loadLevel({ body = health({ hp = 2 }) })
      refuses("changing it needs the definition", component.set, entity.byId("a/body"), "Health", { max = 2 })
      assert.is_nil(project.saved().componentVersions)
    end)
  end)
end)

describe("a definition that comes after the values", function()
  project.eachSpec(before_each, after_each)

  it("migrates entities, overrides, prefab values and the player, as a load would", function()
    writeOrc({ hp = 50 })
    local level =
      { { id = "a", prefab = "orc", overrides = { body = health({ hp = 70 }) } }, { id = "b", prefab = "orc" } }
    table.insert(level, { id = "c", components = { Health = { hp = 5 } } })
    project.writeScene(support.MAIN, { player = health({ hp = 9 }), entities = level })
    loader.load("main")
    support.defineHealth()
    assert.is_false(layers.active.unsaved)
    entity.byId("b/body").name = "Renamed"
    local late = project.savedText("late")
    loader.load("main")
    entity.byId("b/body").name = "Renamed"
    assert.equal(project.savedText("early"), late)
    assert.is_nil(late:find("hp"))
  end)

  it("also reaches what the end of play brings back", function()
    local e = entity.spawn("Orc", { components = { Health = { hp = 5 } } })
    world.play()
    component.set(e, "Health", { hp = 1 })
    support.defineHealth()
    world.stop()
    assert.equal(compact({ Health = { max = 5 } }), savedFirst())
  end)

  it("also reaches what undo brings back", function()
    local e = entity.spawn("Orc", { components = { Health = { hp = 5 } } })
    world.transaction(function() component.set(e, "Health", { hp = 1 }) end)
    support.defineHealth()
    world.undo()
    assert.equal(compact({ Health = { max = 5 } }), savedFirst())
  end)

  it("keeps and names values that break it", function()
    entity.spawn("E", { components = { T = { x = "one" } } })
    component.define("T", { fields = { x = "number" } })
    support.assertMessages({ 'entity "E": T.x must be a number, not "one"' }, project.warnings)
    assert.equal(compact({ T = { x = "one" } }), savedFirst())
  end)

  it("takes values from the saved form of the old definition", function()
    component.define("T", { fields = { old = { type = "number", savedAs = "x" } } })
    local e = entity.spawn("E", { components = { T = { old = 1, _heat = 2 } } })
    component.define("T", { fields = { new = { type = "number", savedAs = "x" } } })
    assert.same({ new = 1, _heat = 2 }, component.get(e, "T"))
  end)

  it("changes nothing if a step raises", function()
    local first = entity.spawn("A", { components = { T = { x = 1 } } })
    entity.spawn("B", { components = { T = { x = true } } })
    local definition = { version = 2, migrate = { function(saved) saved.x = saved.x + 1 end } }
    refuses('entity "B": the definition of T failed', component.define, "T", definition)
    assert.same({ x = 1 }, component.get(first, "T"))
    assert.is_nil(project.saved().componentVersions)
  end)

  it("takes charge of values that were too new, in a prefab too", function()
    support.defineHealth()
    writeOrc({ top = 1 }, 3)
    loadLevel()
    local own = entity.spawn("Own", { components = { Health = { max = 4 } } })
    local function step(saved) return { top = (saved.top or 0) + saved.max } end
    component.define("Health", { version = 3, fields = { top = "integer" }, migrate = { step, step } })
    assert.same({ top = 4 }, component.get(own, "Health"))
    assert.same({ top = 1 }, component.get(entity.byId("a/body"), "Health"))
    component.set(entity.byId("a/body"), "Health", { top = 2 })
    assert.same({ body = health({ top = 2 }) }, savedOverrides())
  end)

  it("cannot take them back to an older version", function()
    support.defineHealth()
    local e = entity.spawn("E", { components = { Health = { max = 4 } } })
    component.define("Health", { fields = { hp = "integer" } })
    refuses("update the definition", component.set, e, "Health", { hp = 1 })
    assert.same({ Health = 2 }, project.saved().componentVersions)
  end)
end)

describe("a scoped registry", function()
  project.eachSpec(before_each, after_each)

  local NAME = "org.example.Health"

  local function scoped()
    local fields = { max = { type = "integer", default = 7, savedAs = "hp" } }
    return component.registry():define(NAME, { fields = fields })
  end

  it("holds in its layer alone, over the project's definitions", function()
    component.define(NAME, { fields = { hp = "string" } })
    local outside = entity.spawn("Outside")
    layers.create("mod").registry = scoped()
    layers.activate("mod")
    local inside = entity.spawn("Inside", { components = { [NAME] = {} } })
    assert.same({ max = 7 }, component.get(inside, NAME))
    refuses("Light.range must be", component.add, inside, "Light", { range = "far" })
    refuses(NAME .. ".max is not in the definition", component.add, outside, NAME, { max = 1 })
  end)

  it("holds for the layer's loads, prefabs and saves", function()
    project.writeScene("/prefabs/p.json", { entities = { { id = "p", components = { [NAME] = { hp = 2 } } } } })
    layers.active.registry = scoped()
    local e = loadOne({ [NAME] = { hp = 1 } })
    assert.same({ { max = 1 }, { max = 2 } }, { component.get(e, NAME), component.get(prefab.instantiate("p"), NAME) })
    assert.equal(compact({ [NAME] = { hp = 1 } }), savedFirst())
  end)

  it("converts the values that are there when it is set, and when it is taken away", function()
    local e = loadOne({ [NAME] = { hp = 1 } })
    layers.active.registry = scoped()
    assert.same({ max = 1 }, component.get(e, NAME))
    layers.active.registry = nil
    assert.same({ hp = 1 }, component.get(e, NAME))
    assert.is_false(layers.active.unsaved)
  end)
end)
