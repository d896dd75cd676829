local poll = require("@builtin::world.reloading").poll
local project = require("spec.support.project")
local reloads = require("spec.support.reloads")

local SCENE, edit, setDelay = reloads.SCENE, reloads.edit, reloads.setDelay

describe("reloading a scene", function()
  project.eachSpec(before_each, after_each)

  local gate, lever, crate
  before_each(function()
    gate, lever, crate = reloads.yard()
  end)

  local function switch() return component.get(lever, "Switch") end

  it("changes one field, keeps runtime state, and says what came in", function()
    local spark = entity.spawn("Spark", { parent = lever, temporary = true })
    component.set(lever, "Switch", { _pulled = true })
    attribute.set(lever, "_seen", 3)
    attribute.set(lever, "effect", spark)
    saver.save()
    setDelay(3.5)
    local report = world.reload()
    assert.same({ delay = 3.5, uses = 1, opens = gate, _pulled = true }, switch())
    assert.same({ 3, spark, lever }, { attribute.get(lever, "_seen"), attribute.get(lever, "effect"), spark.parent })
    assert.equal("reloaded /scenes/main/scene.json\n  Gate/Lever: Switch.delay: 2.0 -> 3.5", tostring(report))
    assert.same({ SCENE }, report.files)
    assert.same({ "components", "Switch", "delay" }, report.changes.main[1].path)
    assert.is_false(layers.active.unsaved)
    assert.equal("nothing has changed on disk", tostring(world.reload()))
  end)

  it("keeps unsaved edits, which still count as unsaved and can be saved", function()
    component.set(lever, "Switch", { uses = 9 })
    entity.destroy(crate)
    setDelay(3.5)
    world.reload()
    assert.is_true(layers.active.unsaved)
    assert.equal(2, #layers.active:diff())
    setDelay(4.5)
    world.reload()
    local saved = project.saved()
    assert.equal("Gate Lever", project.names(saved.entities))
    assert.same({ 4.5, 9 }, { saved.entities[2].components.Switch.delay, saved.entities[2].components.Switch.uses })
  end)

  it("keeps the runtime fields in a list's items as those change, move, come and go", function()
    attribute.set(crate, "stops", { { n = 1, _t = 5 }, { n = 2, _t = 6 } })
    saver.save()
    local function stopsAfter(stops)
      edit(function(records) records.crate.attributes.stops = stops end)
      world.reload()
      return attribute.get(crate, "stops")
    end
    assert.same({ { n = 1, _t = 5 }, { n = 3, _t = 6 } }, stopsAfter({ { n = 1 }, { n = 3 } }))
    assert.same({ { n = 0 }, { n = 3, _t = 6 }, { n = 1, _t = 5 } }, stopsAfter({ { n = 0 }, { n = 3 }, { n = 1 } }))
    assert.same({ { n = 1, _t = 5 }, { n = 7 } }, stopsAfter({ { n = 1 }, { n = 7 } }))
  end)

  it("counts an edit as saved once the file has it too", function()
    component.set(lever, "Switch", { delay = 3.5 })
    setDelay(3.5)
    world.reload()
    assert.is_false(layers.active.unsaved)
  end)

  it("turns a hierarchy over, and keeps what moves out of a removed entity", function()
    edit(function(records, document)
      records.lever.parent, records.crate, records.gate.parent = nil, nil, "post"
      table.insert(document.entities, { id = "post", name = "Post", parent = "lever" })
    end)
    world.reload()
    assert.same({ "Post", false }, { gate.parent.name, entity.exists(crate) })
    edit(function(records)
      records.gate.parent, records.lever, records.post = nil, nil, nil
    end)
    world.reload()
    assert.same({ gate }, entity.findAll())
    reloads.assertAsLoaded()
  end)

  it("brings in settings, unknown keys and references that lead nowhere", function()
    resource.set("Rules", { lives = 3, _left = 1 })
    saver.save()
    edit(function(records, document)
      document.lighting, document.author, document.resources.Rules.lives = { sky = "night" }, "Ada", 5
      records.crate.note, records.crate.attributes = { 1 }, { owner = { ["$entity"] = "ghost" } }
      document.connections =
        { { from = { ["$entity"] = "ghost" }, signal = "a", to = { ["$entity"] = "gate" }, method = "b" } }
    end)
    world.reload()
    assert.same({ lives = 5, _left = 1 }, resource.get("Rules"))
    assert.matches(
      'scene.json:%d+:%d+: .*the entity "ghost", which does not exist',
      table.concat(project.warnings, "\n")
    )
    resource.set("Rules", { lives = 5 })
    reloads.assertAsLoaded()
  end)

  it("keeps a connection to a temporary entity beside those of the file", function()
    local spark = entity.spawn("Spark", { temporary = true })
    signal.connect(lever, "pulled", spark, "flash")
    edit(
      function(_, document)
        document.connections =
          { { from = { ["$entity"] = "lever" }, signal = "pulled", to = { ["$entity"] = "gate" }, method = "open" } }
      end
    )
    world.reload()
    assert.same({ gate, spark }, { signal.list(lever)[1].to, signal.list(lever)[2].to })
  end)

  it("gives a temporary entity another id when the file takes its own", function()
    local probe = entity.spawn("Probe", { id = "well", temporary = true })
    attribute.set(crate, "_near", probe)
    edit(function(_, document) table.insert(document.entities, { id = "well", name = "Well" }) end)
    world.reload()
    assert.same({ "Probe", probe, "Well" }, { probe.name, attribute.get(crate, "_near"), entity.byId("well").name })
  end)

  it("reaches every layer, and one that is refused holds up no other", function()
    layers.create("twin"):load("main")
    component.set(lever, "Switch", { delay = 9.0 })
    setDelay(3.5)
    project.refuses("Switch.delay", world.reload)
    assert.equal(3.5, component.get(entity.findAll({ layer = "twin", name = "Lever" })[1], "Switch").delay)
  end)

  it("works in a memory mount", function()
    vfs.mount("mem://", "memory")
    saver.save("mem://level.json")
    assert.is_nil(poll())
    edit(function(records) records.crate.name = "Box" end, "mem://level.json")
    assert.same({ "mem://level.json" }, poll().files)
    assert.equal("Box", crate.name)
  end)

  it("takes a file with a BOM and CRLF for the same scene", function()
    vfs.write(SCENE, "\u{FEFF}" .. vfs.read(SCENE):gsub("\n", "\r\n"))
    assert.equal("reloaded /scenes/main/scene.json: nothing new", tostring(world.reload()))
    assert.is_true(select(2, saver.save()).changed)
  end)

  it("keeps a level script from claiming what came in", function()
    vfs.write(
      "/level.lua",
      [[
      entity.spawn("Rock", { id = "rock" })
      local path = saver.save("made")
      vfs.write(path, (vfs.read(path):gsub('"Rock"', '"Edited"')))
      world.reload()
      saver.save("made")]]
    )
    assert.equal(0, project.diorama("run", "level.lua").status)
    assert.matches("was not saved", project.diorama("run", "level.lua").err)
  end)

  describe("with a player", function()
    local player, torch
    before_each(function()
      layers.active.player_config =
        { transform = { position = { 0, 1, 0 } }, components = { Legs = { speed = 1, fuel = 5 } } }
      layers.active.camera_config = { transform = { position = { 0, 5, 0 } } }
      player = layers.active.player
      torch = entity.spawn("Torch", { id = "torch", parent = player })
      saver.save()
    end)

    it("leaves it where it has walked, and moves a camera that has not", function()
      player.position = { 9, 1, 9 }
      component.set(player, "Legs", { fuel = 2 })
      edit(function(_, document)
        document.player.transform.position, document.camera.transform.position = { 4, 1, 4 }, { 0, 8, 0 }
        document.player.components.Legs.speed = 3
      end)
      world.reload()
      assert.same({ player, vec3(9, 1, 9), player }, { layers.active.player, player.position, torch.parent })
      assert.same({ speed = 3, fuel = 2 }, component.get(player, "Legs"))
      assert.equal(vec3(0, 8, 0), layers.active.camera.position)
      assert.same({ 4, 1, 4 }, project.saved().player.transform.position)
    end)

    it("keeps what hangs on it while its block is gone", function()
      local original = vfs.read(SCENE)
      edit(function(_, document) document.player = nil end)
      world.reload()
      assert.is_nil(layers.active.player)
      assert.equal("@player", project.saved().entities[4].parent)
      vfs.write(SCENE, original)
      world.reload()
      assert.equal(layers.active.player, torch.parent)
      reloads.assertAsLoaded()
    end)
  end)

  describe("where both sides changed a field", function()
    before_each(function()
      component.set(lever, "Switch", { delay = 9.0 })
      edit(function(records)
        records.lever.components.Switch.delay, records.crate.name = 3.5, "Box"
      end)
    end)

    it("applies nothing, names the field, and leaves the file safe from a save", function()
      project.refuses("Gate/Lever (lever): Switch.delay is 9.0 here and 3.5 in the file", world.reload)
      assert.same({ 9.0, "Crate" }, { switch().delay, crate.name })
      project.refuses("has changed on disk", saver.save)
    end)

    for side, delay in pairs({ ours = 9.0, theirs = 3.5 }) do
      it("can prefer " .. side, function()
        world.reload({ prefer = side })
        assert.same({ delay, "Box", side == "ours" }, { switch().delay, crate.name, layers.active.unsaved })
        saver.save()
      end)
    end

    it("knows no other side", function() project.refuses('not "mine"', world.reload, { prefer = "mine" }) end)
  end)

  it("refuses to remove an entity that an unsaved edit uses", function()
    attribute.set(gate, "blockedBy", crate)
    edit(function(records) records.crate = nil end)
    project.refuses("Crate (crate): deleted on one side, in use on the other (deleted in the file)", world.reload)
    assert.is_true(entity.exists(crate))
  end)

  it("leaves the world alone for a broken or deleted file, and goes on when it is mended", function()
    local good = vfs.read(SCENE)
    vfs.write(SCENE, (good:gsub('\n  "entities"', "\n<<<<<<< HEAD%0")))
    assert.matches("scene.json:4:1: .*merge conflict", project.failure(world.reload))
    os.remove(project.folder .. SCENE)
    project.refuses("scene.json: the file does not exist", world.reload)
    assert.same({ { gate, lever, crate }, false }, { entity.findAll(), layers.active.unsaved })
    vfs.write(SCENE, good)
    setDelay(3.5)
    world.reload()
    assert.equal(3.5, switch().delay)
  end)

  it("refuses after a debug snapshot, which has nothing to merge from", function()
    world.debugSaveToDisk("/snapshot.json")
    edit(function(records) records.crate = nil end)
    loader.load("main")
    world.debugLoadFromDisk("/snapshot.json")
    project.refuses("since the debug snapshot was taken", world.reload)
  end)

  describe("and undo", function()
    it("never leads to a save that reverts the file", function()
      world.transaction(function() crate.name = "Box" end)
      setDelay(3.5)
      world.transaction(world.reload)
      world.undo()
      assert.equal(2.0, switch().delay)
      project.refuses("call world.reload()", saver.save)
      world.redo()
      saver.save()
      world.undo()
      world.undo()
      assert.equal("Crate", crate.name)
      project.refuses("has changed on disk", saver.save)
      world.reload()
      assert.same({ 3.5, "Box" }, { switch().delay, crate.name })
    end)

    it("nor does a transaction that is rolled back, nor undoing an edit that the file has too", function()
      world.transaction(function() component.set(lever, "Switch", { delay = 3.5 }) end)
      setDelay(3.5)
      project.refuses("no", world.transaction, function() error("no", world.reload() and 0) end)
      project.refuses("has changed on disk", saver.save)
      world.reload()
      while switch().delay == 3.5 do
        assert.is_true((world.undo()))
      end
      project.refuses("has changed on disk", saver.save)
    end)
  end)

  describe("by polling", function()
    it("gives nil until a file changes, also after a save of its own", function()
      assert.is_nil(poll())
      crate.name = "Box"
      saver.save()
      assert.is_nil(poll())
    end)

    it("notices each of many quick writes of one size, made in place", function()
      local original = vfs.read(SCENE)
      for number = 100, 150 do
        local file = assert(io.open(project.folder .. SCENE, "r+b"))
        file:write((original:gsub("2%.0", number)))
        file:close()
        assert.same({ SCENE }, poll().files)
        assert.equal(number, switch().delay)
      end
    end)

    it("does not read a file that has been left alone", function()
      local files = require("@native::files")
      local stamps = require("@native::stamps")
      while not select(2, stamps.of(project.folder .. SCENE)) do
        stamps.sleep(10)
      end
      poll()
      local digest, read = spy.on(files, "digest"), spy.on(files, "read")
      finally(function()
        digest:revert()
        read:revert()
      end)
      assert.is_nil(poll())
      assert.same({ 0, 0 }, { #digest.calls, #read.calls })
    end)

    it("warns once of a broken file, and goes on with the others", function()
      asset.save("/rules.json", { lives = 1 })
      vfs.write(SCENE, "{")
      assert.is_nil(poll())
      assert.is_nil(poll())
      vfs.write("/rules.json", '{ "lives": 2 }')
      assert.same({ "/rules.json" }, poll().files)
      assert.equal(1, #project.warnings)
      assert.matches("^not reloaded: /scenes/main/scene.json:1:2: ", project.warnings[1])
    end)

    it("does not bring back a reload that was undone", function()
      world.undo()
      setDelay(3.5)
      poll()
      world.undo()
      assert.is_nil(poll())
      assert.equal(2.0, switch().delay)
    end)
  end)
end)
