local poll = require("@builtin::world.reloading").poll
local prefabs = require("spec.support.prefabs")
local project = require("spec.support.project")
local reloads = require("spec.support.reloads")

local LAMP, edit = "/prefabs/lamp.json", reloads.edit

describe("reloading prefabs", function()
  project.eachSpec(before_each, after_each)

  local lamp, bulb, level
  before_each(function()
    prefabs.street()
    lamp = prefab.instantiate("lamp", { id = "a" })
    bulb = entity.byId("a/bulb")
    component.set(bulb, "Light", { intensity = 250 })
    entity.spawn("Moth", { id = "moth", parent = bulb })
    level = project.savedText("main")
  end)

  local function setRange(range)
    edit(function(records) records.bulb.components.Light.range = range end, LAMP)
  end

  local function range(id) return component.get(entity.byId(id), "Light").range end

  -- Changes the level through the API, as someone else would.
  local function editElsewhere(change)
    prefabs.elsewhere(function()
      loader.load("main")
      change()
      saver.save()
    end)
    layers.get("workshop"):save("/unused.json", { overwrite = true })
  end

  it("holds both an override and an edit of the prefab, and leaves the level's file unchanged", function()
    attribute.set(bulb, "_warm", true)
    setRange(20)
    assert.equal('reloaded /prefabs/lamp.json in layer "main": 1 instance', tostring(world.reload()))
    assert.same({ 250, 20, true }, { prefabs.intensity("a/bulb"), range("a/bulb"), attribute.get(bulb, "_warm") })
    assert.is_false(layers.active.unsaved)
    assert.equal(level, project.savedText())
  end)

  it("reaches nested and temporary instances, and those made before a newer one", function()
    prefab.instantiate("street", { id = "s", temporary = true })
    poll()
    setRange(20)
    prefab.instantiate("lamp", { id = "new" })
    assert.same({ LAMP }, poll().files)
    assert.same({ 20, 20, 200 }, { range("a/bulb"), range("s/left/bulb"), prefabs.intensity("s/left/bulb") })
  end)

  it("merges overrides from the file with unsaved ones", function()
    component.set(bulb, "Light", { range = 3 })
    edit(function(records) records.a.overrides.bulb.components.Light.intensity = 7 end)
    world.reload()
    assert.same({ intensity = 7, range = 3 }, project.saved().entities[1].overrides.bulb.components.Light)
    assert.equal(bulb, entity.byId("a/bulb"))
  end)

  for name, change in pairs({
    ["a new instance with something on its child"] = function()
      entity.byId("moth").parent = prefab.instantiate("street", { id = "s" }):find("Left/Arm/Bulb")
    end,
    ["an unpacked instance"] = function() prefab.unpack(entity.byId("a")) end,
    ["an entity that has become an instance"] = function() prefab.create(entity.byId("moth"), "moth") end,
    ["a removed child"] = function() entity.destroy(entity.byId("a/arm")) end,
    ["reverted overrides"] = function() prefab.revert(entity.byId("a")) end,
    ["a player that is an instance"] = function()
      layers.active.player_config = { prefab = "lamp", components = { Switch = { on = false } } }
      entity.byId("moth").parent = entity.byId("@player/bulb")
    end,
  }) do
    it("follows " .. name .. ", there and back", function()
      editElsewhere(change)
      world.reload()
      reloads.assertAsLoaded()
      loader.load("main")
      vfs.write(reloads.SCENE, level)
      world.reload()
      reloads.assertAsLoaded()
    end)
  end

  it("follows an instance to another prefab", function()
    edit(function(records) records.a.prefab = "street" end)
    world.reload()
    assert.equal("Left Right Sign Moth", project.names(lamp:children()))
    reloads.assertAsLoaded()
  end)

  it("applies nothing of the scene while a prefab is broken, deleted or contains itself", function()
    local picture, good = prefabs.picture(), vfs.read(LAMP)
    edit(function(records) records.moth.name = "Fly" end)
    edit(
      function(_, document) table.insert(document.entities, { id = "x", parent = "arm", prefab = "street" }) end,
      LAMP
    )
    project.refuses("a prefab contains itself", world.reload)
    vfs.write(LAMP, good:sub(1, 99))
    project.refuses("/prefabs/lamp.json:", world.reload)
    os.remove(project.folder .. LAMP)
    project.refuses("/prefabs/lamp.json no longer exists", world.reload)
    assert.equal(picture, prefabs.picture())
    vfs.write(LAMP, good)
    world.reload()
    assert.equal("Fly", bulb:children()[1].name)
  end)

  it("lets a prefab go together with its instances", function()
    os.remove(project.folder .. LAMP)
    project.writeScene(reloads.SCENE, { entities = json.array() })
    world.reload()
    assert.same({}, entity.findAll())
  end)

  it("finds a prefab that has moved, and watches it there", function()
    assert(os.rename(project.folder .. LAMP, project.folder .. "/prefabs/light.json"))
    poll()
    edit(function(records) records.bulb.components.Light.range = 20 end, "/prefabs/light.json")
    poll()
    assert.same({ 20, {} }, { component.get(bulb, "Light").range, project.warnings })
  end)

  it("fills an instance when its missing prefab arrives", function()
    local good = vfs.read(LAMP)
    os.remove(project.folder .. LAMP)
    loader.load("main")
    assert.is_nil(poll())
    vfs.write(LAMP, good)
    assert.same({ LAMP }, poll().files)
    reloads.assertAsLoaded()
  end)

  it("keeps what play did to an instance, and reaches one that play made", function()
    world.play()
    component.set(bulb, "Light", { intensity = 1 })
    entity.destroy(entity.byId("a/shade"))
    local made = prefab.instantiate("lamp")
    edit(function(records, document)
      records.bulb.components.Light.range = 20
      table.insert(document.entities, { id = "cord", name = "Cord", parent = "lamp" })
    end, LAMP)
    world.reload()
    local cord = entity.byId("a/cord")
    assert.same({ 1, 20, 20 }, { prefabs.intensity("a/bulb"), range("a/bulb"), range(made.id .. "/bulb") })
    assert.equal("Arm Cord", project.names(lamp:children()))
    assert.same({}, world.reload().files)
    world.stop()
    assert.same({ 250, 20, lamp }, { prefabs.intensity("a/bulb"), range("a/bulb"), cord.parent })
    assert.equal(level, project.savedText())
  end)
end)
