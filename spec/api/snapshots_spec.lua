local project = require("spec.support.project")

local names, refuses = project.names, project.refuses

describe("a debug snapshot", function()
  project.eachSpec(before_each, after_each)

  it("brings back runtime state, and what is authored stays apart from it", function()
    layers.active.player_config = {}
    layers.active.player.position = { 4, 0, 4 }
    local marker = entity.spawn("Marker", { temporary = true })
    entity.spawn("Npc", { components = { Walk = { _velocity = { 1.0, 0, 0 }, _aim = marker } } })
    lights.setup({ sky = "dusk" })
    local authored = project.savedText()
    assert.equal("/slot.json", world.debugSaveToDisk("slot.json"))
    layers.active:clear()

    world.debugLoadFromDisk("slot.json")
    assert.equal("Player Marker Npc", names(entity.findAll()))
    assert.equal(vec3(4, 0, 4), layers.active.player.position)
    assert.same({ _velocity = { 1, 0, 0 }, _aim = entity.find("Marker") }, component.get(entity.find("Npc"), "Walk"))
    assert.equal(authored, project.savedText())
  end)

  it("holds every layer, for another process too", function()
    entity.spawn("Rock")
    layers.activate(layers.create("hud"))
    entity.spawn("Button")
    world.debugSaveToDisk("slot.json")
    local result = project.diorama(
      "-e",
      [[world.debugLoadFromDisk("slot.json")
        print(layers.active.name, entity.findAll()[1].name, entity.findAll({ layer = "main" })[1].name)]]
    )
    assert.equal("hud\tButton\tRock\n", result.out)
  end)

  it("empties a layer that it does not hold", function()
    world.debugSaveToDisk("slot.json")
    layers.activate(layers.create("later"))
    entity.spawn("Button")
    world.debugLoadFromDisk("slot.json")
    assert.equal("main", layers.active.name)
    assert.same({}, entity.findAll({ layer = "later" }))
  end)

  it("of one scene is never saved over the scene that was open", function()
    entity.spawn("Stalactite")
    saver.save("cave")
    world.debugSaveToDisk("slot.json")
    layers.active:clear()
    entity.spawn("Tree")
    local forest = project.savedText("forest")
    world.debugLoadFromDisk("slot.json")
    assert.equal("/scenes/cave/scene.json", (saver.save()))
    assert.equal(forest, vfs.read("/scenes/forest/scene.json"))
  end)

  it("is not saved over work that came after it", function()
    entity.spawn("Stalactite")
    saver.save("cave")
    world.debugSaveToDisk("slot.json")
    entity.spawn("Bat")
    local later = project.savedText()
    world.debugLoadFromDisk("slot.json")
    assert.is_true(layers.active.unsaved)
    refuses("overwrite = true", saver.save)
    assert.equal(later, vfs.read("/scenes/cave/scene.json"))
  end)

  it("is never mistaken for a scene, nor written over one", function()
    local path = saver.save("main")
    world.debugSaveToDisk("slot.json")
    refuses("snapshot", loader.load, "/slot.json")
    refuses("is not a debug snapshot", world.debugLoadFromDisk, path)
    refuses("is not a debug snapshot", world.debugSaveToDisk, path)
    assert.equal("scene", json.decode(vfs.read(path)).format)
  end)

  it("that is missing or damaged changes nothing", function()
    local rock = entity.spawn("Rock")
    local text = vfs.read(world.debugSaveToDisk("slot.json"))
    refuses("does not exist", world.debugLoadFromDisk, "none.json")
    for message, damage in pairs({
      ["another version"] = function(snapshot) snapshot.version = 99 end,
      ["is damaged"] = function(snapshot) snapshot.layers.zone = { world = 3 } end,
      ["damaged"] = function(snapshot) snapshot.layers.main.scene = 3 end,
    }) do
      local snapshot = json.decode(text)
      damage(snapshot)
      refuses(message, world.debugLoadFromDisk, vfs.write("bad.json", json.encode(snapshot)))
    end
    refuses("/bad.json:", world.debugLoadFromDisk, vfs.write("bad.json", text:sub(1, -9)))
    assert.is_true(entity.exists(rock))
    assert.same({ "main" }, layers.list())
  end)
end)
