-- Godot's and Reckfell's scenes: nodes, instances, and what maps to the built-in components.

local imports = require("spec.support.imports")
local project = require("spec.support.project")

local near = imports.assertNear

describe("importing a Godot project", function()
  project.eachSpec(before_each, after_each)
  before_each(
    function() project.shell(("cp -r %s/spec/fixtures/godot source"):format(project.quote(project.source))) end
  )

  local function open(name, source)
    imports.succeed(source)
    imports.load(name)
  end
  local function get(path, type) return component.get(entity.find(path), type) end

  it("gives scenes that load, pass check and save to the same bytes", function()
    assert.equal("", imports.succeed().err)
    imports.assertSound(nil, {
      "legacy/room.tscn",
      "levels/flat.tscn",
      "levels/street.tscn",
      "props/brass.tres",
      "props/lamp.tscn",
      "props/spot_lamp.tscn",
      "reckfell/coin.rprefab",
      "reckfell/gold.rdata",
      "reckfell/vault.rscene",
    })
  end)

  it("passes no transform on through a plain Node", function()
    vfs.write(
      "/source/plain.tscn",
      [[
[gd_scene format=3]
[node name="Top" type="Node3D"]
transform = Transform3D(0, 0, 2, 0, 2, 0, -2, 0, 0, 5, 0, 0)
[node name="Loose" type="Node" parent="."]
[node name="Free" type="Node3D" parent="Loose"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 2, 3)
[node name="Held" type="Node3D" parent="."]
]]
    )
    open("plain.tscn")
    near({ 1, 2, 3 }, entity.find("Free").worldPosition)
    near({ 1, 1, 1 }, entity.find("Free").worldScale)
    near({ 5, 0, 0 }, entity.find("Held").worldPosition)
  end)

  it("maps transforms, shapes, lights and cameras, with the engine's defaults", function()
    open("levels/street.tscn")
    local kerb = entity.find("Street/Kerb")
    near({ 1, 2, 3 }, kerb.position, 0)
    near({ 0, math.sin(math.rad(15)), 0, math.cos(math.rad(15)) }, kerb.rotation)
    near({ 1, 2, 3 }, kerb.scale, 0)
    assert.same({ primitive = "box", size = { 10, 0.25, 1 } }, get("Street/Kerb", "Mesh"))
    assert.same({ 1, 0, 0, 1 }, get("Street/Kerb", "Material").color)
    assert.same({ 0.5, 3, 0.5 }, get("Street/Plain/Post", "Mesh").size)
    assert.same({ color = { 0.75, 0.5, 0.25, 1 }, metallic = 1, roughness = 1 }, get("Street/Plain/Post", "Material"))
    assert.same(
      { kind = "point", color = { 1, 0.5, 0 }, intensity = 1, range = 8, castShadows = false },
      get("Street/Plain/Post/Bulb", "Light")
    )
    assert.same({ projection = "perspective", fov = 75, near = 0.05, far = 4000 }, get("Street/Plain/Eye", "Camera"))
    assert.equal("ambient", get("Street/Air", "Light").kind)
    assert.same({ 0.25, 0, 0.5, 1 }, lights.snapshot().clear_color)
    near({ 2, 2, 2 }, entity.find("Street/Plain").scale, 0)
  end)

  it("puts overrides on the right nodes of instanced and inherited scenes", function()
    open("levels/street.tscn")
    local bulb = entity.find("Street/Fancy/Post/Bulb")
    assert.same(
      { light_color = { 1, 0.5, 0, 1 }, light_energy = 4, omni_range = 2 },
      component.get(bulb, "godot.OmniLight3D")
    )
    assert.same({ 4, 2 }, { component.get(bulb, "Light").intensity, component.get(bulb, "Light").range })
    near({ 0, 0, 0, 1 }, bulb.rotation, 0)
    assert.equal("sphere", get("Street/Fancy/Post", "Mesh").primitive)
    assert.same({ color = { 1, 0, 0, 1 }, metallic = 0, roughness = 1 }, get("Street/Fancy/Post", "Material"))
    assert.same(
      { "orthographic", 6 },
      { get("Street/Fancy/Eye", "Camera").projection, get("Street/Fancy/Eye", "Camera").size }
    )
    assert.same({ fuel = 3 }, get("Street/Fancy", "godot.Node3D").settings)
    assert.same({ "props", "fancy" }, get("Street/Fancy", "Tags").tags)
    assert.equal(20, component.get(entity.find("Street/Fancy/Post/Bulb/Beam/Moth").parent, "Light").outerAngle)
    assert.equal("godot.SphereMesh", resource.get(get("Street/Fancy/Post", "Mesh").source).type)
    assert.equal("godot.CylinderMesh", resource.get(get("Street/Plain/Post", "Mesh").source).type)
  end)

  it("lets later changes to a prefab through, where a scene did not override", function()
    imports.succeed()
    loader.load("/out/props/lamp.tscn.json")
    component.set(entity.find("%Bulb"), "Light", { color = { 0, 0, 1 }, range = 99 })
    saver.save()
    imports.load("levels/street.tscn")
    assert.same({ 0, 0, 1 }, get("Street/Fancy/Post/Bulb", "Light").color)
    assert.equal(2, get("Street/Fancy/Post/Bulb", "Light").range)
  end)

  it("keeps the reference, the overrides and the added nodes of a model's instance", function()
    open("levels/street.tscn")
    local records = imports.result("levels/street.tscn").entities
    local robot, torch = records[#records - 1], records[#records]
    assert.same({ ["$asset"] = "/source/models/robot.glb", uid = "uid://robot" }, robot.prefab)
    assert.same({ 0, 0, 1 }, robot.overrides["Arm/Hand"].transform.position)
    assert.is_false(robot.overrides["Arm/Hand"].components["godot.Node"].visible)
    assert.equal("Robot/Arm/Hand", torch.parent)
  end)

  it("carries over connections, node references and uids", function()
    open("levels/street.tscn")
    local street = imports.result("levels/street.tscn")
    assert.equal("uid://street", street.uid)
    assert.same({ 3, { 2 } }, { street.connections[2].flags, street.connections[2].binds })
    assert.equal(entity.find("Street/Fancy/Post/Bulb"), signal.list(entity.find("Street/Kerb"))[1].to)
    local watched = get("Street", "godot.Node3D").watched
    assert.equal(entity.find("Street/Plain/Post/Bulb"), watched[1])
    assert.same({ ["$NodePath"] = "Robot/Arm" }, watched[2])
    signal.emit(entity.find("Street/Fancy/Sign"), "hit")
    assert.is_nil(entity.find("Street/Plain"))
  end)

  it("finds a moved scene by its uid, and a renamed node by its id", function()
    project.shell("cd source && sed 's/Post/Pole/; s/Bulb/Glow/' props/lamp.tscn > moved.tscn && rm props/lamp.tscn")
    imports.write({
      ["a.tscn"] = [[
[gd_scene format=3]
[ext_resource type="PackedScene" uid="uid://lamp" path="res://props/lamp.tscn" id="1"]
[node name="A" type="Node3D"]
[node name="Lamp" parent="." unique_id=5 instance=ExtResource("1")]
[node name="Bulb" parent="Lamp/Post" parent_id_path=PackedInt32Array(5, 11) unique_id=12]
light_energy = 9.0
]],
    })
    open("a.tscn", "source/a.tscn")
    assert.equal(9, get("A/Lamp/Pole/Glow", "Light").intensity)
  end)

  it("gives a copied file a uid of its own", function()
    project.shell("cp source/props/lamp.tscn source/props/twin.tscn")
    assert.matches("twin.tscn:1:1: its uid is not valid, or another file has it too", imports.succeed().err)
    assert.equal("uid://lamp", imports.result("props/lamp.tscn").uid)
    assert.not_equal("uid://lamp", imports.result("props/twin.tscn").uid)
  end)

  it("brings along the scenes and resources that one file uses", function()
    open("street.tscn", "source/levels/street.tscn")
    assert.same({ "brass.tres.json", "lamp.tscn.json", "spot_lamp.tscn.json" }, vfs.list("/out/props"))
    assert.is_not_nil(entity.find("Street/Fancy/Post/Bulb/Beam"))
  end)

  it("lays 2D nodes in the XY plane with Y up, with their sizes and colours", function()
    open("levels/flat.tscn")
    near({ 100, -70, 0 }, entity.find("Flat/Arm/Ball").worldPosition)
    assert.same({ primitive = "sphere", size = { 8, 8, 0 } }, get("Flat/Arm/Ball", "Mesh"))
    assert.same({ { 0, 0 }, { 40, 0 }, { 40, 20 } }, get("Flat/Ramp", "Mesh").outline)
    assert.same({ 0, 1, 0, 1 }, get("Flat/Ramp", "Material").color)
    assert.same({ 16, 16, 0 }, get("Flat/Hero", "Mesh").size)
    assert.equal(200, get("Flat/View", "Camera").size)
    near({ 0, -360, 0 }, entity.find("Flat/Bar").position, 0)
    assert.same({ primitive = "box", size = { 800, 40, 0 }, offset = { 400, -20, 0 } }, get("Flat/Bar", "Mesh"))
  end)

  it("sizes a sprite by its PNG", function()
    imports.write({
      ["a.png"] = "\137PNG\r\n\26\n" .. string.pack(">I4c4I4I4", 13, "IHDR", 30, 20),
      ["a.tscn"] = '[gd_scene format=3]\n[ext_resource type="Texture2D" path="res://a.png" id="1"]\n'
        .. '[node name="A" type="Sprite2D"]\ntexture = ExtResource("1")\ncentered = false',
    })
    open("a.tscn", "source/a.tscn")
    assert.same({ primitive = "box", size = { 30, 20, 0 }, offset = { 15, -10, 0 } }, get("A", "Mesh"))
  end)

  it("carries a mapped value that overflows, and imports the rest", function()
    local scene = imports.one(
      "huge.tscn",
      table.concat({
        "[gd_scene format=3]",
        '[node name="Eye" type="Camera2D"]',
        "zoom = Vector2(1e-320, 1e-320)",
        "rotation = 1.7e308",
        '[node name="Wide" type="Polygon2D" parent="."]',
        "polygon = PackedVector2Array(-1.7e308, 0, 1.7e308, 0, 0, 1)",
      }, "\n")
    )
    local eye, wide = scene.entities[1].attributes["$carried"], scene.entities[2].attributes["$carried"]
    assert.equal("inf", eye.Camera.size["$number"])
    assert.equal("-inf", eye.rotation[3]["$number"])
    assert.equal("inf", wide.Mesh.size[1]["$number"])
  end)

  it("reads format 2, with the defaults of Godot 3", function()
    open("legacy/room.tscn")
    assert.same({ 2, 2, 2 }, get("Room/Crate", "Mesh").size)
    assert.same({ 0, 0.5, 0, 1 }, get("Room/Crate", "Material").color)
    near({ 0, 1, -2 }, entity.find("Room/Crate").position, 0)
    assert.same({ 70, 100 }, { get("Room/Camera", "Camera").fov, get("Room/Camera", "Camera").far })
    assert.same({ "$_edit_lock_", "theme" }, attribute.list(entity.findAll({ tag = "rooms" })[1]))
    assert.equal("InputEventKey", get("Room", "godot.Spatial").key["$Object"])
  end)

  it("writes a resource as a data file that holds its sub-resources", function()
    imports.succeed()
    local brass = asset.load("/out/props/brass.tres.json")
    assert.equal("godot.StandardMaterial3D", brass.type)
    assert.equal(16, brass.subresources[brass.properties.albedo_texture["$subresource"]].properties.width)
  end)

  it("reads Reckfell's files, and finds asset:// without a project file", function()
    project.shell("rm source/project.godot")
    open("vault.rscene", "source/reckfell/vault.rscene")
    near({ 104, -208, 0 }, entity.find("Vault/First/Shine").worldPosition)
    local coin = entity.findAll({ tag = "pickups" })[1]
    assert.equal(5, asset.load(component.get(coin, "reckfell.Entity2D").loot).properties.worth)
  end)
end)
