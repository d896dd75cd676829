local history = require("@builtin::world.history")
local project = require("spec.support.project")
local timeline = require("@builtin::world.timeline")

local function line(action) return history.line("a line", action) end

local function spawnStep(name)
  return world.transaction(function() return entity.spawn(name) end)
end

local function names()
  local found = {}
  for index, e in ipairs(entity.findAll()) do
    found[index] = e.name
  end
  return found
end

describe("undo", function()
  project.eachSpec(before_each, after_each)

  it("takes back a transaction as one step, and redoes it with the same handles", function()
    local gate, lever = world.transaction(function(name)
      local made = entity.spawn(name)
      return made, entity.spawn("Lever", { parent = made })
    end, "Gate")
    assert.is_true(world.undo())
    assert.same({}, names())
    assert.is_false(entity.exists(lever))
    assert.is_false(world.undo())
    assert.is_true(world.redo())
    assert.equal(gate, lever.parent)
    assert.is_false(world.redo())
  end)

  it("gives back the same bytes at every step of a random series of edits", function()
    math.randomseed(7)
    local edits = {
      function(e) entity.spawn("Prop", { parent = e, attributes = { weight = math.random() } }) end,
      function(e) e.position = { math.random(), 0, 1.0 } end,
      function(e) e.name = "Name" .. math.random(1 << 30) end,
      function(e) attribute.set(e, "link", { entity.spawn("Linked"), math.random() }) end,
      function(e) entity.destroy(entity.duplicate(e) and e) end,
      function() lights.setup({ clear_color = { math.random(), 0, 0, 1 } }) end,
    }
    entity.spawn("First")
    local texts = { project.savedText() }
    for step = 1, 60 do
      local all = entity.findAll()
      world.transaction(edits[math.random(#edits)], all[math.random(#all)])
      texts[step + 1] = project.savedText()
    end
    for step = 60, 1, -1 do
      assert.is_true(world.undo())
      assert.equal(texts[step], project.savedText())
    end
    for step = 2, 61 do
      assert.is_true(world.redo())
      assert.equal(texts[step], project.savedText())
    end
  end)

  it("never lets a stale handle come to mean another entity", function()
    local first = spawnStep("First")
    world.undo()
    local second = spawnStep("Second")
    assert.not_equal(first, second)
    assert.matches("no longer exists", project.failure(function() return first.name end))
    assert.is_false(world.redo())
  end)

  it("rolls back a transaction that raises, and passes its error on as it is", function()
    local crate, cause = spawnStep("Crate"), {}
    local _, raised = pcall(world.transaction, function()
      entity.destroy(crate)
      layers.activate(layers.create("other"))
      error(cause)
    end)
    assert.equal(cause, raised)
    assert.equal("Crate", crate.name)
    assert.same({ "main" }, layers.list())
    world.undo()
    assert.same({}, names())
  end)

  it("rolls back an inner transaction alone, and undoes the rest together", function()
    world.transaction(function()
      spawnStep("Kept")
      pcall(world.transaction, function() error(entity.spawn("Dropped").name) end)
      entity.spawn("Also kept")
    end)
    assert.same({ "Kept", "Also kept" }, names())
    world.undo()
    assert.same({}, names())
  end)

  it("refuses to undo inside a transaction", function()
    spawnStep("Crate")
    assert.matches("inside a transaction", project.failure(world.transaction, world.undo))
    assert.same({ "Crate" }, names())
  end)

  it("treats what changed between steps as a step, so that it can be redone", function()
    spawnStep("A")
    entity.spawn("B")
    entity.spawn("C")
    world.undo()
    assert.same({ "A" }, names())
    world.redo()
    assert.same({ "A", "B", "C" }, names())
    world.undo()
    entity.spawn("D")
    assert.is_false(world.redo())
    assert.same({ "A", "D" }, names())
  end)

  it("covers all layers, and which of them exist and are active", function()
    local hud, button
    world.transaction(function()
      entity.spawn("Floor")
      hud = layers.activate(layers.create("hud"))
      button = entity.spawn("Button")
    end)
    world.undo()
    assert.same({ "main" }, layers.list())
    assert.equal("main", layers.active.name)
    assert.is_false(entity.exists(button))
    world.redo()
    assert.equal(hud, layers.active)
    assert.equal(button, entity.find("Button"))
    assert.equal(1, #entity.findAll({ layer = "main" }))
  end)

  it("forgets the oldest steps past its limits of number and of memory", function()
    local function depth()
      local steps = 0
      while world.undo() do
        steps = steps + 1
      end
      return steps
    end
    local e, limit = entity.spawn("Counter"), timeline.MOST_BYTES
    for count = 1, 1010 do
      world.transaction(attribute.set, e, "count", count)
    end
    assert.equal(1000, depth())
    assert.equal(10, attribute.get(e, "count"))

    finally(function() timeline.MOST_BYTES = limit end)
    timeline.MOST_BYTES = 1 << 20
    for count = 1, 20 do
      world.transaction(attribute.set, e, "text", count .. ("x"):rep(200000))
    end
    assert.equal(5, depth())
  end)

  it("takes back a clear, and the name that a later save chose goes with what was saved", function()
    spawnStep("Bat")
    saver.save("cave")
    world.transaction(function()
      layers.active:clear()
      entity.spawn("Cat")
    end)
    saver.save("town")
    world.undo()
    assert.equal("/scenes/cave/scene.json", (saver.save()))
    assert.same({ "Bat" }, names())
  end)

  it("gives the original bytes after adding a child to an instance, unpacking it and undoing twice", function()
    local lamp = entity.spawn("Lamp")
    entity.spawn("Bulb", { parent = lamp })
    prefab.create(lamp, "lamp")
    local original = project.savedText()
    world.transaction(entity.spawn, "Moth", { parent = lamp })
    world.transaction(prefab.unpack, lamp)
    world.undo()
    world.undo()
    assert.equal(original, project.savedText())
  end)

  describe("and definitions", function()
    local function defineHealth(version, migrate)
      local fields = { [version == 1 and "hp" or "health"] = { type = "integer" } }
      component.define("Health", { version = version, fields = fields, migrate = migrate and { migrate } })
    end

    local hero
    before_each(function()
      defineHealth(1)
      hero = world.transaction(entity.spawn, "Hero", { components = { Health = { hp = 1 } } })
      world.transaction(component.set, hero, "Health", { hp = 2 })
    end)

    it("brings old values up to a new definition, which is itself no step", function()
      line(function()
        defineHealth(2, function(old) return { health = old.hp * 10 } end)
      end)
      world.undo()
      assert.same({ health = 10 }, component.get(hero, "Health"))
      assert.same({ Health = 2 }, project.saved().componentVersions)
      world.redo()
      assert.same({ health = 20 }, component.get(hero, "Health"))
    end)

    it("changes nothing where the new definition cannot migrate them", function()
      defineHealth(2, function(old) return { health = assert(old.hp == 2 and 20, "too weak") } end)
      assert.matches("too weak", project.failure(world.undo))
      assert.same({ health = 20 }, component.get(hero, "Health"))
    end)
  end)

  describe("at the console", function()
    it("makes no step of a line that changes nothing, or only saves", function()
      local crate = line(function() return entity.spawn("Crate") end)
      line(function() crate.position = { 0, 0, 0 } end)
      line(function() entity.destroy(entity.spawn("Passing")) end)
      line(function() saver.save("/prefabs/crate.json") end)
      assert.same({ true, "a line" }, { line(world.undo) })
      assert.same({}, names())
      line(names)
      assert.is_true(line(world.redo))
      assert.is_false(layers.active.unsaved)
    end)

    it("rolls back a line whole, with the undoing that it did", function()
      spawnStep("A")
      spawnStep("B")
      project.failure(line, function()
        world.undo()
        entity.spawn("C")
        world.undo()
        error("stop")
      end)
      assert.same({ "A", "B" }, names())
      assert.is_false(world.redo())
      world.undo()
      assert.same({ "A" }, names())
    end)
  end)

  describe("and files", function()
    local function writeScene(name, content)
      project.writeScene(("/scenes/%s/scene.json"):format(name), { entities = { { id = "one", name = content } } })
    end
    local function onDisk(name) return vfs.read(("/scenes/%s/scene.json"):format(name)):match('"name": "(.-)"') end
    local function load(name)
      line(function() loader.load(name) end)
    end

    it("brings back the name of a scene with its content", function()
      writeScene("cave", "Bat")
      writeScene("town", "Cat")
      load("cave")
      local bat = entity.find("Bat")
      line(function()
        bat.name = "Big bat"
        saver.save()
        loader.load("town")
      end)
      world.undo()
      assert.equal("cave", layers.active.scene)
      assert.is_true(layers.active.unsaved)
      assert.equal("Bat", bat.name)
      saver.save()
      assert.same({ "Bat", "Cat" }, { onDisk("cave"), onDisk("town") })
      world.redo()
      assert.equal("/scenes/town/scene.json", (saver.save()))
      assert.is_false(layers.active.unsaved)
    end)

    it("does not let what came before a load be saved over the loaded file", function()
      writeScene("main", "Castle")
      spawnStep("Doodle")
      load("main")
      world.undo()
      assert.matches("overwrite = true", project.failure(saver.save))
      world.redo()
      project.failure(line, function() error(loader.load("main")) end)
      saver.save()
      assert.equal("Castle", onDisk("main"))
    end)

    it("does not let the older content replace what a second load brought in", function()
      writeScene("cave", "Bat")
      load("cave")
      writeScene("cave", "Pulled bat")
      load("cave")
      world.undo()
      assert.same({ "Bat" }, names())
      assert.matches("changed on disk", project.failure(saver.save))
    end)

    it("gives back edits that a load of the same file threw away, ready to save", function()
      writeScene("cave", "Bat")
      load("cave")
      line(function() entity.find("Bat").name = "Edited" end)
      load("cave")
      line(saver.save)
      world.undo()
      assert.is_true(layers.active.unsaved)
      saver.save()
      assert.equal("Edited", onDisk("cave"))
    end)

    it("keeps the name and the uid that a save chose", function()
      local lamp = spawnStep("Lamp")
      saver.save("/prefabs/lamp.json")
      line(function() lamp.name = "Lantern" end)
      local uid = project.saved("/prefabs/lantern.json").uid
      world.undo()
      assert.equal(uid, project.saved().uid)
      assert.equal("/prefabs/lantern.json", layers.active.scene)
      assert.not_equal(uid, json.decode(vfs.read("/prefabs/lamp.json")).uid)
    end)
  end)
end)
