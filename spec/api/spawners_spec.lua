local project = require("spec.support.project")

local names, refuses, saved = project.names, project.refuses, project.saved

describe("the player and the camera", function()
  project.eachSpec(before_each, after_each)

  local layer
  before_each(function()
    layer = layers.active
    layer.player_config = { transform = { position = { 0, 1, 0 } }, components = { Legs = { speed = 4 } } }
    layer.camera_config = { transform = { position = vec3(0, 5, 9) } }
  end)

  it("are made from their blocks", function()
    assert.equal("Player Camera", names(entity.findAll()))
    assert.equal(vec3(0, 1, 0), layer.player.position)
    assert.same({ speed = 4 }, component.get(layer.player, "Legs"))
    assert.is_true(component.has(layer.camera, "Camera"))
  end)

  it("are saved as authored, whatever became of them", function()
    local authored = project.savedText()
    assert.same({ transform = { position = { 0, 5, 9 } } }, saved().camera)
    assert.same({}, saved().entities)
    for round = 1, 10 do
      layer:load("main")
      layer.player.position, layer.player.rotation = { round, 0, 0 }, { 0, round, 0 }
      layer.camera:lookAt(layer.player)
      component.set(layer.player, "Legs", { speed = round })
      assert.equal(authored, project.savedText())
      assert.equal("Player Camera", names(entity.findAll()))
    end
  end)

  it("are told by a flag, never by name", function()
    layer.player.name = "Hero"
    entity.spawn("Player")
    entity.spawn("Camera", { components = { Camera = {} } })
    assert.equal("Player Camera", names(saved().entities))
  end)

  it("change through their block, which reads as a copy", function()
    local config = layer.player_config
    config.transform.position = { 7, 0, 0 }
    assert.same({ 0, 1, 0 }, layer.player_config.transform.position)
    layer.player_config = config
    assert.equal(vec3(7, 0, 0), layer.player.position)
    assert.equal(2, #entity.findAll())
  end)

  it("go away with their block", function()
    layer.player_config = nil
    assert.is_nil(layer.player)
    assert.is_nil(saved().player)
  end)

  it("lose the runtime fields of their block in the file", function()
    layer.player_config = { components = { Legs = { _step = 1 } }, attributes = { team = "red", _seen = true } }
    assert.same({ components = { Legs = {} }, attributes = { team = "red" } }, saved().player)
  end)

  it("carry what the author hangs on them through a respawn, a save and a load", function()
    local torch = entity.spawn("Torch", { parent = layer.player, attributes = { lights = layer.camera } })
    entity.spawn("Flame", { parent = torch })
    entity.spawn("Map", { parent = layer.player })
    layer.player_config = {}
    assert.equal(layer.player, torch.parent)
    local record = saved().entities[1]
    assert.same({ "@player", { ["$entity"] = "@camera" } }, { record.parent, record.attributes.lights })
    layer:load("main")
    assert.equal("Torch Map", names(layer.player:children()))
    assert.equal(layer.camera, attribute.get(entity.find("Torch"), "lights"))
  end)

  it("keep what hung on them while their block is gone", function()
    entity.spawn("Torch", { parent = layer.player })
    layer.player_config = nil
    layer:load((layer:save()))
    layer.player_config = {}
    assert.equal("Torch", names(layer.player:children()))
  end)

  it("stay as they are when a block is refused", function()
    local player = layer.player
    refuses("write { transform = { position = ... } }", function() layer.player_config = { position = { 1, 2, 3 } } end)
    refuses("position", function() layer.player_config = { transform = { position = { 1 } } } end)
    refuses("Light.intensity", function() layer.player_config = { components = { Light = { intensity = "" } } } end)
    assert.equal(player, layer.player)
    assert.same({ 0, 1, 0 }, layer.player_config.transform.position)
  end)

  it("cannot be destroyed, copied, parented or made temporary", function()
    refuses("player_config", entity.destroy, layer.player)
    refuses("camera_config", entity.duplicate, layer.camera)
    refuses("camera_config", function() layer.camera.parent = layer.player end)
    refuses("player_config", function() layer.player.temporary = true end)
  end)
end)
