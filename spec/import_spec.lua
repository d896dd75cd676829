-- What `diorama import` promises for every format. Godot's files stand in for all.

local imports = require("spec.support.imports")
local project = require("spec.support.project")

local function scene(properties)
  local start = '[gd_scene format=3]\n[node name="Root" type="Node3D"]\n'
  return start .. (properties or "")
end

local function resource(speed) return '[gd_resource type="Stats" format=3]\n[resource]\nspeed = ' .. speed end

local function using(path, type)
  local form = '[gd_scene format=3]\n[ext_resource type="%s" path="%s" id="1"]\n[node name="Root" type="Node"]\n%s\n'
  return form:format(
    type or "PackedScene",
    path,
    type and 'file = ExtResource("1")' or '[node name="Used" parent="." instance=ExtResource("1")]'
  )
end

describe("diorama import", function()
  project.eachSpec(before_each, after_each)

  it("writes x.ext as x.ext.json, and says what was mapped, carried and passed over", function()
    imports.write({
      ["a/level.tscn"] = scene('[node name="Sun" type="DirectionalLight3D" parent="."]\n'),
      ["stats.tres"] = resource(1),
      ["old.scn"] = "RSRC",
      [".godot/cache.tscn"] = scene(),
    })
    local result = imports.succeed()
    assert.equal(
      "imported 1 scene and 1 data file into out\nmapped: entities 2, Light 1\n"
        .. "carried as data: godot.DirectionalLight3D 1, godot.Node3D 1\nnot imported: .scn 1\n",
      result.out
    )
    assert.equal("", result.err)
    assert.equal("out/a/level.tscn.json\nout/stats.tres.json\n", project.shell("find out -type f | sort").out)
    assert.equal(1, asset.load("/out/stats.tres.json").properties.speed)
    assert.matches("(2 unchanged)", imports.succeed().out, 1, true)
    imports.assertSound(nil, { "a/level.tscn", "stats.tres" })
  end)

  it("follows the source while the results are not edited, whatever their layout", function()
    imports.write({ ["a.tscn"] = scene("hp = 1"), ["b.tres"] = resource(1) })
    imports.succeed()
    for _, name in ipairs({ "a.tscn", "b.tres" }) do
      vfs.write("/out/" .. name .. ".json", json.encode(imports.result(name), { compact = true }))
    end
    imports.write({ ["a.tscn"] = scene("hp = 2"), ["b.tres"] = resource(2) })
    imports.succeed()
    assert.equal(2, imports.result("a.tscn").entities[1].components["godot.Node3D"].hp)
    assert.equal(2, imports.result("b.tres").value.properties.speed)
  end)

  it("overwrites no later edit, saved or typed, unless told to", function()
    imports.write({ ["saved.tscn"] = scene(), ["typed.tscn"] = scene(), ["typed.tres"] = resource(1) })
    imports.succeed()
    loader.load("/out/saved.tscn.json")
    entity.spawn("Edited", { parent = entity.find("Root") })
    saver.save()
    project.shell("sed -i 's/Root/Edited/; s/speed/Edited/' out/typed.*")
    imports.write({ ["new.tscn"] = scene() })

    local result = imports.run()
    assert.equal(1, result.status)
    assert.matches("imported 1 scene and 0 data files into out; 3 files failed", result.out)
    for _, name in ipairs({ "saved.tscn", "typed.tscn", "typed.tres" }) do
      assert.matches("error: out/" .. name .. ".json was not saved: it holds work [^\n]*%-%-overwrite", result.err)
      assert.matches("Edited", vfs.read("/out/" .. name .. ".json"))
    end
    imports.succeed(nil, "--overwrite")
    assert.equal("", project.shell("grep -rl Edited out").out)
  end)

  it("gives the place of a fault, and imports the rest of the folder", function()
    imports.write({ ["bad.tscn"] = scene('é = ["ü", 1 2]'), ["uses.tscn"] = using("res://bad.tscn") })
    local result = imports.run()
    assert.equal(1, result.status)
    assert.equal('error: source/bad.tscn:3:13: expected "," or "]", not "2"\n', result.err)
    assert.is_false(vfs.exists("/out/bad.tscn.json"))
    assert.equal("/out/bad.tscn.json", imports.result("uses.tscn").entities[2].prefab["$asset"])
  end)

  it("reads a file with a byte order mark and CRLF as a clean one", function()
    local clean = scene('text = "two\nlines"\n')
    imports.write({ ["a.tscn"] = clean })
    imports.succeed()
    imports.write({ ["a.tscn"] = "\u{FEFF}" .. clean:gsub("\n", "\r\n") })
    assert.matches("1 unchanged", imports.succeed().out)
    imports.write({ ["a.tscn"] = clean:gsub("\n", "\r") })
    assert.matches("1 unchanged", imports.succeed().out)
  end)

  it("makes a folder outside the project a project of its own", function()
    imports.write({
      ["a.tscn"] = using("res://b.tscn"),
      ["b.tscn"] = using("res://art/b.png", "Texture2D"),
      ["art/b.png"] = "",
    })
    local result = project.shell("mkdir here && diorama -C here import ../source -o ../new/game")
    assert.matches("referred to but not copied: 1 file, such as art/b.png", result.out)
    result = project.shell("cp -r source/art new/game && diorama -C new/game check --strict")
    assert.equal(0, result.status, result.out .. result.err)
    assert.matches('"$asset": "/b.tscn.json"', vfs.read("/new/game/a.tscn.json"), 1, true)
  end)

  it("refers to a file of the project where it is", function()
    imports.write({ ["a.tscn"] = using("res://art/a.png", "Texture2D"), ["art/a.png"] = "" })
    imports.succeed()
    assert.same(
      { ["$asset"] = "/source/art/a.png" },
      imports.result("a.tscn").entities[1].components["godot.Node"].file
    )
  end)

  it("can write into the source folder, and again", function()
    imports.write({ ["a.tscn"] = scene() })
    for _, folder in ipairs({ "source", "source/inner" }) do
      project.diorama("import", "source", "-o", folder)
      local again = project.diorama("import", "source", "-o", folder)
      assert.matches("^imported 1 scene and 0 data files into %S+ %(1 unchanged%)", again.out)
      assert.not_matches("not imported", again.out)
    end
  end)

  it("writes nothing outside DIR for a path that leaves the source's project", function()
    imports.write({ ["game/project.godot"] = "", ["game/a.tscn"] = using("res://../b.tscn"), ["b.tscn"] = scene() })
    assert.matches("a.tscn:2:1: res://../b.tscn is not in the project", imports.succeed("source/game").err, 1, true)
    assert.equal("./out/a.tscn.json\n", project.shell("find . -name '*.json'").out)
  end)

  it("carries a value that a built-in definition would refuse", function()
    imports.write({
      ["a.tscn"] = scene(
        '[node name="Lamp" type="OmniLight3D" parent="." groups=["lit", "two words"]]\nomni_range = -1'
      ),
    })
    assert.matches("$carried.Light 1, $carried.Tags 1", imports.succeed().out, 1, true)
    imports.assertSound(nil, { "a.tscn" })
    local lamp = imports.result("a.tscn").entities[2]
    assert.same({ tags = { "lit" } }, lamp.components.Tags)
    assert.is_nil(lamp.components.Light.range)
    assert.same({ Light = { range = -1 }, Tags = { tags = { "lit", "two words" } } }, lamp.attributes["$carried"])
  end)

  it("refuses what it cannot import, and wrong usage", function()
    imports.write({ ["a.png"] = "", ["empty/.keep"] = "" })
    for source, message in pairs({
      nowhere = "nowhere: there is no such file or folder",
      ["source/a.png"] = "cannot be imported; the known kinds are .*%.tscn",
      ["source/empty"] = "it holds nothing to import",
    }) do
      local result = imports.run(source)
      assert.equal(1, result.status)
      assert.matches(message, result.err)
    end
    assert.is_false(vfs.exists("/out"))
    assert.matches("it is a file, not a folder", project.diorama("import", "source", "-o", "source/a.png").err)
    assert.equal(2, project.diorama("import", "source").status)
  end)
end)
