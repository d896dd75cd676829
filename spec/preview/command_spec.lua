local imports = require("spec.support.imports")
local pictures = require("spec.support.pictures")
local project = require("spec.support.project")

local solid = pictures.solid

describe("diorama preview", function()
  project.eachSpec(before_each, after_each)

  local function preview(...)
    local result = project.diorama("preview", ...)
    assert.equal(0, result.status, result.err)
    return result
  end

  it("gives docs/courtyard.svg; after a change: diorama preview courtyard -o docs/courtyard.svg", function()
    vfs.write("scenes/courtyard/scene.json", project.sourceFile("scenes/courtyard/scene.json"))
    assert.matches("^drew c.svg: %d+ entities, isometric view\n$", preview("courtyard", "-o", "c.svg").out)
    assert(project.sourceFile("docs/courtyard.svg") == vfs.read("c.svg"), "the picture is out of date")
    assert.matches("^unchanged ", preview("courtyard", "-o", "c.svg").out)
  end)

  it("expands prefabs, and runs no project code", function()
    prefab.create(solid("Post", { 1, 3, 1 }, nil, { parent = entity.spawn("Lamp") }).parent, "lamp")
    saver.save("main")
    vfs.write("components/trap.lua", "os.exit(9)")
    preview("main", "-o", "out/main.svg")
    assert.matches("^Lamp / Post  %(from prefab%)", pictures.shapes(vfs.read("out/main.svg"))[1].title)
  end)

  it("replaces nothing but a preview unless told to, and never a scene", function()
    local scene = project.savedText("main")
    vfs.write("logo.svg", "<svg/>")
    project.shell("ln -s scenes/main/scene.json link.svg")
    assert.equal(2, project.diorama("preview", "main", "-o", "scenes/main/scene.json").status)
    assert.matches("holds JSON", project.diorama("preview", "main", "-o", "link.svg", "--overwrite").err)
    assert.matches("add %-%-overwrite", project.diorama("preview", "main", "-o", "logo.svg").err)
    project.refuses('must end in ".svg"', layers.active.preview, layers.active, "/scenes/main/scene.json")
    project.refuses("{ overwrite = true }", layers.active.preview, layers.active, "logo.svg")
    assert.same({ scene, "<svg/>" }, { vfs.read("scenes/main/scene.json"), vfs.read("logo.svg") })
    preview("main", "-o", "logo.svg", "--overwrite")
    assert.matches("0 entities", vfs.read("logo.svg"))
  end)

  it("colours what differs from an older version, also inside a prefab instance", function()
    for x, name in ipairs({ "Same", "Gone", "Edited" }) do
      solid(name, { 1, 1, 1 }, { x * 2, 0, 0 }, { color = { 1, 0, 1 } })
    end
    solid("Load", { 1, 1, 1 }, nil, { parent = entity.spawn("Cart") })
    prefab.create(solid("Post", { 1, 1, 1 }, { 0, 0, -3 }, { parent = entity.spawn("Lamp") }).parent, "lamp")
    vfs.write("old.json", project.savedText("main"))
    entity.destroy(entity.find("Gone"))
    component.add(entity.find("Edited"), "Health", { max = 3 })
    attribute.set(entity.find("Lamp/Post"), "lit", true)
    entity.find("Cart").position = { 0, 0, 4 }
    solid("New", { 1, 1, 1 }, { 8, 0, 0 })
    lights.setup({ sky = "noon" })
    saver.save("main")

    local out = preview("main", "--against", "old.json", "--view", "2d", "-o", "flat.svg").out
    assert.matches("1 added, 1 removed, 2 moved, 3 changed\n  Also changed: lighting.\n", out, 1, true)
    preview("main", "--against", "old.json", "--view", "top", "-o", "top.svg")
    local svg, told = vfs.read("top.svg"), {}
    for _, shape in ipairs(pictures.shapes(svg)) do
      local red, green, blue = shape.colors[1]:match("(%x%x)(%x%x)(%x%x)")
      local lit = (red > "9" and "R" or "") .. (green > "9" and "G" or "") .. (blue > "c" and "B" or "")
      table.insert(told, shape.title:match("^[%a /]*%a") .. ":" .. lit)
    end
    table.sort(told)
    assert.same({ "Cart / Load:GB", "Cart / Load:GB", "Edited:RG", "Gone:R", "Lamp / Post:RG", "New:G", "Same:" }, told)
    assert.matches("Health: nothing → {", pictures.shapes(svg).Edited.title, 1, true)
    assert.matches("Cart: moved", pictures.layer(svg, "arrows"), 1, true)
  end)

  it("watches a scene that is not there yet, breaks and mends, and its prefabs, until Ctrl-C", function()
    prefab.create(entity.spawn("Lamp", { attributes = { watts = 40 } }), "lamp")
    vfs.write("good", project.savedText("spare"))
    local result = project.shell([[
      await() { for _ in $(seq 400); do [ "$(grep -c "$1" log)" -ge "$2" ] && return; sleep 0.05; done; echo "no $1"; }
      : >log
      timeout --preserve-status 60 diorama preview main -o p.svg --watch >>log 2>&1 &
      await "does not exist" 1
      mkdir scenes/main && cp good scenes/main/scene.json; await drew 1
      echo '{' >new && mv new scenes/main/scene.json; await error 2
      cp good scenes/main/scene.json; await unchanged 1
      sed -i s/40/60/ prefabs/lamp.json; await drew 2
      kill -INT $!; wait $!
    ]])
    assert.same({ 0, "" }, { result.status, result.out })
    assert.equal("error drew error unchanged drew ", (vfs.read("log"):gsub("(%a+)[^\n]*\n", "%1 ")))
    assert.matches("watts = 60", vfs.read("p.svg"))
  end)

  it("outlines an imported Godot level by its collision shapes and tiles", function()
    imports.write({
      ["hall.tscn"] = [[
[gd_scene format=3]
[sub_resource type="BoxShape3D" id="1"]
size = Vector3(8, 1, 8)
[node name="Hall" type="StaticBody3D"]
[node name="Floor" type="CollisionShape3D" parent="."]
position = Vector3(0, 0, 1)
shape = SubResource("1")
[node name="Score" type="Label" parent="."]
offset_left = 900.0
]],
      ["map.tscn"] = [[
[gd_scene format=3]
[sub_resource type="TileSet" id="1"]
tile_size = Vector2i(32, 16)
[node name="Map" type="TileMapLayer"]
tile_map_data = PackedByteArray("AAAAAAAAAAAAAAAAAAADAAEAAAAAAAAAAAA=")
tile_set = SubResource("1")
]],
    })
    imports.succeed()
    assert.matches("user interface: 1 entity", preview("out/hall.tscn.json", "-o", "hall.svg").out)
    assert.equal("Hall / Floor", project.names(pictures.shapes(vfs.read("hall.svg"))))
    assert.matches("1 entity, 2D", preview("out/map.tscn.json", "-o", "map.svg").out)
    local first, second = table.unpack(pictures.shapes(vfs.read("map.svg")))
    local from, to = first.polygons[1][1], second.polygons[1][1]
    assert.near(3 * 32 / 16, (to[1] - from[1]) / (to[2] - from[2]), 0.01)
  end)
end)
