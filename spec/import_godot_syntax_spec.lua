-- The values of Godot's text format, and files that are odd or broken.

local imports = require("spec.support.imports")
local project = require("spec.support.project")

local HEADER = "[gd_scene format=3]\n"
local ROOT = HEADER .. '[node name="Root" type="Node"]\n'

describe("reading Godot's text", function()
  project.eachSpec(before_each, after_each)

  local function imported(text)
    imports.write({ ["a.tscn"] = text })
    local warnings = imports.succeed().err
    imports.assertSound(nil, { "a.tscn" })
    return imports.result("a.tscn").entities, warnings
  end

  it("keeps every kind of value exactly", function()
    local cases = {
      ["1"] = "1",
      ["1.0"] = "1.0",
      ["-1e-05"] = "-0.00001",
      ["9223372036854775807"] = "9223372036854775807",
      ["18446744073709551615"] = '{"$number": "18446744073709551615"}',
      ["-9223372036854775809"] = '{"$number": "-9223372036854775809"}',
      ["1e999"] = '{"$number": "1e999"}',
      ["[inf, -inf, inf_neg, 1.#INF, nan, -nan.0]"] = ("[%s]"):format(
        ("inf, -inf, -inf, inf, nan, nan"):gsub("[-%a]+", '{"$number": "%0"}')
      ),
      ['"a\n[node name=\\"x\\"]\n; b"'] = '"a\\n[node name=\\"x\\"]\\n; b"',
      ['"\\t\\\\\\u00e9\\ud83d\\ude00\\U01F600\\q"'] = '"\\t\\\\é😀😀q"',
      ['"caf\233"'] = '{"$bytes": "636166e9"}',
      ['[&"a", null, true, [], {}, ; why\n]'] = '["a", null, true, [], {}]',
      ['{"_data": 1, "$entity": "x"}'] = '{"$_data": 1, "$$entity": "x"}',
      ['{1: "a", Vector2i(0, 1): false}'] = '{"$pairs": [[1, "a"], [{"$Vector2i": [0, 1]}, false]]}',
      ["Array[int]([1])"] = '{"$Array": [1], "of": ["int"]}',
      ['Dictionary[String, Resource]({"a": null})'] = '{"$Dictionary": {"a": null}, "of": ["String", "Resource"]}',
      ["Vector3(1, inf, 0.5)"] = '[1, {"$number": "inf"}, 0.5]',
      ["#ff0000"] = "[1.0, 0.0, 0.0, 1]",
      ['PackedByteArray("AAE=")'] = '{"$PackedByteArray": "AAE="}',
      ['PackedStringArray("a")'] = '{"$PackedStringArray": ["a"]}',
      ["PoolIntArray(  )"] = '{"$PoolIntArray": []}',
      ['Resource("uid://x", "res://a.png")'] = '{"$asset": "/source/a.png", "uid": "uid://x"}',
    }
    local lines, expected = {}, {}
    for source, value in pairs(cases) do
      lines[#lines + 1] = ("%d:0/0 = %s"):format(#lines + 1, source)
      expected[#lines .. ":0/0"] = json.decode(value)
    end
    expected["$_data"], expected["two words"] = 1, 2
    local records = imported(ROOT .. table.concat(lines, "\n") .. '\n_data = 1\n"two words"=2')
    assert.equal(json.encode(expected), json.encode(records[1].components["godot.Node"]))
  end)

  it("carries a matrix that no transform can stand for, and only that", function()
    local records = imported(ROOT .. ([[
Sheared(1, 0.5, 0, 0, 1, 0, 0, 0, 1, 7, 0, 0)
Endless(1, 0, 0, 0, 1, 0, 0, 0, 1, inf, 0, 0)
Mirrored(0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0)
Flattened(0, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0, 0)
]]):gsub("(%a+)%(", '[node name="%1" type="Node3D" parent="."]\ntransform = Transform3D('))
    assert.same({ 7, 0, 0 }, records[2].transform.position)
    assert.same({ 1, 0, 0, 0.5, 1, 0, 0, 0, 1, 7, 0, 0 }, records[2].attributes["$carried"].matrix)
    assert.same({ ["$number"] = "inf" }, records[3].attributes["$carried"].matrix[10])
    assert.is_nil(records[4].attributes)
    assert.is_nil(records[5].attributes)
  end)

  it("keeps nodes with odd names, equal names, or a parent that is gone", function()
    local records, warnings = imported(
      ROOT
        .. ([[
"@Node@2" parent="."
"root" parent="."
"root" parent="."
"caf%s" parent="@Node@2"
"Stray" parent="Gone"
"Child" parent="Gone/Stray"
]]):format("\233"):gsub("[^\n]+", '[node type="Node" name=%0]')
        .. '[node name="Later" parent="." instance_placeholder="res://a.tscn"]'
    )
    assert.matches('a.tscn:7:1: there is no parent "Gone"', warnings)
    assert.equal(8, #records)
    assert.equal("caf\\xE9", entity.find("Root/@Node@2"):children()[1].name)
    assert.same({ parent = "Gone" }, attribute.get(entity.find("Root/Stray/Child").parent, "$carried"))
    assert.equal("/out/a.tscn.json", records[8].attributes["$carried"].instance_placeholder["$asset"])
  end)

  it("keeps a section and an attribute that it does not know", function()
    local records, warnings = imported(HEADER .. '[node name="Root" type="Node" mood="calm"]\n[future id=1]\nx = 2')
    assert.matches("a.tscn:3:1: this [future] section", warnings, 1, true)
    assert.same({ mood = "calm" }, records[1].attributes["$carried"])
    assert.same({ x = 2 }, imports.result("a.tscn").godot.sections[1].properties)
  end)

  it("says where a broken file is broken, and why", function()
    local cases = {
      { "", "1:1: expected a heading" },
      { "\255\254[\0", "1:1: the file is UTF-16" },
      { "[gd_scene format=1]", "1:1: formats 2 to 4 can be imported" },
      { "[display]", "1:1: expected one of [gd_resource]" },
      { ROOT .. 'a = "open\n\n', "3:5: this string is never closed" },
      { ROOT .. "a = Vector2(1, ", "3:16: expected a value, not the end of the text" },
      { ROOT .. 'a = {"k" 1}', '3:10: expected ":"' },
      { ROOT .. "a\nb = 1", '3:2: expected "=", not the end of the line' },
      { ROOT .. "<<<<<<< HEAD\na = 1\n=======", "3:1: an unresolved merge conflict" },
      { ROOT .. 'a = ExtResource("9")', '3:5: no [ext_resource] above has the id "9"' },
      { ROOT .. "a = SubResource(9)", '3:5: no [sub_resource] has the id "9"' },
      { ROOT .. "a = " .. ("["):rep(100000), "3:133: this is nested more than 128 deep" },
      { ROOT .. '[node type="Node" parent="."]', "3:1: [node] needs name=" },
      { ROOT .. '[node name="Second" type="Node"]', "3:1: the first [node] is the root" },
      { ROOT .. '[node name="A" parent="." instance=3]', "3:1: instance= must be an ExtResource" },
      { HEADER .. '[ext_resource path="SELF" id=1]\n[node name="A" instance=ExtResource(1)]', "3:1: this instance of" },
    }
    for index, case in ipairs(cases) do
      imports.write({ [index .. ".tscn"] = case[1]:gsub("SELF", index .. ".tscn") })
    end
    local result = imports.run()
    for index, case in ipairs(cases) do
      assert.matches(("error: source/%d.tscn:%s"):format(index, case[2]), result.err, 1, true)
    end
    assert.is_false(vfs.exists("/out"))
  end)
end)
