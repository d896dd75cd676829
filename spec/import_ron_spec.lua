-- Importing RON: its grammar, Bevy's scenes and Eresh's.

local imports = require("spec.support.imports")
local project = require("spec.support.project")
local tables = require("@builtin::support.tables")

describe("reading RON", function()
  project.eachSpec(before_each, after_each)

  it("keeps every kind of value", function()
    local cases = {
      ["[1, 1.0, +7, 1., .5, 1e3, -2.5E-1]"] = "[1, 1.0, 7, 1.0, 0.5, 1000.0, -0.25]",
      ["[1_000, 255u8, 1f32]"] = "[1000, 255, 1.0]",
      ["[0xff, -0o17, 0b1_0i8, b'a', -9223372036854775808]"] = "[255, -15, 2, 97, -9223372036854775808]",
      ["9223372036854775808"] = '{"$number": "9223372036854775808"}',
      ["0xFFFFFFFFFFFFFFFFFu128"] = '{"$number": "0xFFFFFFFFFFFFFFFFF"}',
      ["(-inf, NaN, info)"] = '[{"$number": "-inf"}, {"$number": "nan"}, "info"]',
      [ [["\"\\\n\0\x41\u{e9}\ud83d\ude00 // /*"]] ] = [["\"\\\n\u0000Aé😀 // /*"]],
      [ [=[[r"a\n", r##"say "#hi""##, br"x", 'é', '\'']]=] ] = [=[["a\\n", "say \"#hi\"", "x", "é", "'"]]=],
      ['b"\\xff"'] = '{"$bytes": "ff"}',
      ["[None, Some(1), Some(None), Some((1, 2)), true, ()]"] = '[null, 1, {"Some": null}, [1, 2], true, {}]',
      ["[Unit, New(1), Pair(1, 2), Named (a: [],)]"] = '["Unit", {"New": 1}, {"Pair": [1, 2]}, {"Named": {"a": []}}]',
      ["(r#type: 1, /* a /* b */ c */ _x // why\n : 2, größe: 3)"] = '{"type": 1, "$_x": 2, "größe": 3}',
      ['{"$entity": "x"}'] = '{"$$entity": "x"}',
      ["{1: 2, (0, 1): A}"] = '{"$pairs": [[1, 2], [[0, 1], "A"]]}',
      ["[0..5, ..=1.5]"] = '[{"$range": "..", "from": 0, "to": 5}, {"$range": "..=", "to": 1.5}]',
    }
    local texts, members = tables.sortedKeys(cases), {}
    for index, text in ipairs(texts) do
      members[index] = ('"%d": %s'):format(index, text)
    end
    local form = "// a scene\n#![enable(implicit_some)]\nScene(resources: {%s}, entities: {})"
    local scene = imports.one("a.scn.ron", form:format(table.concat(members, ",\n")))
    for index, text in ipairs(texts) do
      imports.assertJson(cases[text], scene.resources[tostring(index)])
    end
    assert.same({ ["$attributes"] = { "#![enable(implicit_some)]" } }, scene.bevy)
  end)

  it(
    "names the place and the cause of a fault",
    function()
      imports.assertRefused(".scn.ron", {
        [""] = ':1:1: expected "(", to start a scene, not the end of the text',
        ["(a: 1)"] = ':1:1: this is not a scene: it has no field "entities"',
        ["(entities: {}) x"] = ":1:16: expected the end of the text",
        ["(entities: {}\n a: 1)"] = ':2:2: expected "," or ")", not "a"',
        ["(entities: {}, entities: {})"] = ":1:16: the field entities stands twice",
        ['(a: "x)'] = ":1:5: this string is never closed",
        ['(a: r#"x")'] = ":1:5: this string is never closed",
        ['(a: "C:\\games")'] = ":1:8: RON has no such escape",
        ["(/* /* */"] = ":1:2: this comment is never closed",
        ["(a: (b: 1,\n<<<<<<< ours\n"] = ":2:1: an unresolved merge conflict",
        ["(a: " .. ("A(["):rep(10000)] = ":1:198: this is nested more than 128 deep",
        ["(entities: {1: (),\n1: ()})"] = ":2:1: the entity 1 stands twice",
        ['(entities: {\n1: (components: {"ChildOf": 1})})'] = ":2:1: ",
      })
    end
  )
end)

describe("importing Bevy's scenes", function()
  project.eachSpec(before_each, after_each)

  it("maps names, transforms and the hierarchy, in the order of Children", function()
    local scene, warnings = imports.one(
      "a.scn.ron",
      [[(entities: {
        9: (components: {"bevy_core::name::Name": (hash: 1, name: "Late"), "bevy_ecs::hierarchy::ChildOf": (5)}),
        5: (components: {
          "bevy_ecs::name::Name": "Root",
          "bevy_hierarchy::components::children::Children": ([7, 9]),
          "bevy_transform::components::transform::Transform": (translation: (x: 1.0, y: 2.0, z: 3.0)),
          "game::Name": "other",
          "Script": (source: 1),
        }),
        7: (components: {}, later: true),
        3: (components: {"bevy_hierarchy::components::parent::Parent": (4)}),
      })]]
    )
    imports.assertSound(nil, { "a.scn.ron" })
    assert.equal("Root(7 Late) 3", imports.outline(scene))
    imports.assertJson('{"game::Name": "other", "bevy.Script": {"source": 1}}', scene.entities[1].components)
    assert.same({ 1, 2, 3 }, scene.entities[1].transform.position)
    assert.same({ fields = { later = true } }, scene.entities[2].attributes["$carried"])
    assert.same({ ["bevy_hierarchy::components::parent::Parent"] = { 4 } }, scene.entities[4].components)
    assert.matches("a.scn.ron:11:9: the parent of entity 3 is not in the file", warnings, 1, true)
  end)

  it("maps lights, cameras, bounds, models and the clear colour", function()
    imports.write({ ["models/tree.glb"] = "" })
    local scene = imports.one(
      "scenes/a.scn.ron",
      [[(resources: {"bevy_camera::clear_color::ClearColor": (Srgba((red: 0.5, green: 0.0, blue: 0.0, alpha: 1.0)))},
      entities: {0: (components: {
        "bevy_light::spot_light::SpotLight": (
          color: LinearRgba((red: 0.0, green: 0.2140411, blue: 1.0, alpha: 1.0)),
          intensity: 9.0, outer_angle: 0.5235988,
        ),
        "bevy_camera::projection::Projection": Orthographic((near: 0.0, scale: 2.0, scaling_mode: FixedVertical(3.0))),
        "bevy_camera::primitives::Aabb": (center: (0.0, 1.0, 0.0), half_extents: (0.5, 1.0, 0.5)),
        "bevy_camera::visibility::Visibility": Hidden,
        "bevy_scene::components::SceneRoot": (Path("models/tree.glb#Scene0")),
      })})]]
    )
    local components = scene.entities[1].components
    assert.same({ 0.5, 0, 0, 1 }, scene.lighting.clear_color)
    imports.assertNear({ 0, 0.5, 1 }, components.Light.color)
    local light = components.Light
    assert.same({ "spot", 9, 20, 30 }, { light.kind, light.intensity, light.range, light.outerAngle })
    assert.same({ projection = "orthographic", size = 6, near = 0, far = 1000 }, components.Camera)
    local model = { ["$asset"] = "/source/models/tree.glb" }
    local mesh = { primitive = "box", size = { 1, 2, 1 }, offset = { 0, 1, 0 }, visible = false, source = model }
    assert.same(mesh, components.Mesh)
  end)

  it("reads the list of typed values that Bevy wrote up to 0.8", function()
    local scene = imports.one(
      "a.scn",
      [[[(entity: 0, components: [
          {"type": "bevy_transform::components::transform::Transform",
           "struct": {"scale": {"type": "glam::Vec3", "value": (2.0, 2.0, 2.0)}}},
          {"type": "game::Bag", "struct": {"items": {"type": "Vec<u8>", "list": [{"type": "u8", "value": 4}]}}},
        ]),
        (entity: 1, components: [
          {"type": "bevy_hierarchy::Parent", "tuple_struct": [{"type": "bevy_ecs::entity::Entity", "value": 0}]},
        ])] ]]
    )
    assert.equal("0(1)", imports.outline(scene))
    assert.same({ 2, 2, 2 }, scene.entities[1].transform.scale)
    assert.same({ ["game::Bag"] = { items = { 4 } } }, scene.entities[1].components)
  end)
end)

describe("importing Eresh's scenes", function()
  project.eachSpec(before_each, after_each)

  local LAMP = [[(version: 5, entities: [
    (local_id: 1, guid: 11, parent: None, name: Some("Lamp"), components: {"Fuel": "(litres:2)"}),
    (local_id: 2, guid: 18446744073709551615, parent: Some(1), name: Some("Bulb"), components: {
      "Light": "(kind:Spot,color:(1.0,0.5,0.0),intensity:2.0,range:10.0,inner_angle:0.5235988,outer_angle:0.7853982)",
      "Glow": "(mode:Pulse(rate:2))",
    }),
  ])]]

  local function street(override)
    local form = [[(version: 5, entities: [(local_id: 1, guid: 0, name: Some("Porch"),
      transform: (translation: (4.0, 0.0, 0.0)), components: {"Owner": "\"Ada\""},
      prefab_instance: Some("prefabs/lamp.prefab.ron"), prefab_override: Some(%s))])]]
    imports.write({ ["prefabs/lamp.prefab.ron"] = LAMP })
    return imports.one("scenes/street.scene.ron", form:format(override))
  end

  it("reads the RON inside RON, and maps lights and meshes", function()
    local scene, warnings = imports.one(
      "a.scene.ron",
      [[(version: 5, entities: [
        (local_id: 2, guid: 0, parent: Some(1), name: None, components: {
          "Mesh": "(source:Some(Asset(path:\"assets/rock.glb\",node_index:3)),cast_shadows:false)",
          "Light": "(kind:Area,intensity:3.0)",
          "Broken": "(a:",
        }),
        (local_id: 1, guid: 0, parent: None, name: Some("Hill"), prefab_instance: None, prefab_override: None),
      ])]]
    )
    imports.assertSound(nil, { "a.scene.ron" })
    assert.equal("Hill(2)", imports.outline(scene))
    local components = scene.entities[2].components
    assert.same({ source = { ["$asset"] = "/source/assets/rock.glb" }, castShadows = false }, components.Mesh)
    assert.same({ Asset = { path = "assets/rock.glb", node_index = 3 } }, components["eresh.Mesh"].source)
    assert.same({ intensity = 3 }, components.Light)
    assert.same({ ["$ron"] = "(a:" }, components["eresh.Broken"])
    assert.matches("a.scene.ron:2:9: the component Broken is not RON", warnings, 1, true)
  end)

  it("makes an instance, and imports its prefab", function()
    assert.equal("", select(2, street("[]")))
    assert.same({}, project.warnings)
    local porch, bulb = entity.find("Porch"), entity.find("Porch/Bulb")
    assert.same({ "Ada", { litres = 2 } }, { component.get(porch, "eresh.Owner"), component.get(porch, "eresh.Fuel") })
    imports.assertNear({ 4, 0, 0 }, bulb.worldPosition)
    local light = { kind = "spot", color = { 1, 0.5, 0 }, intensity = 2, range = 10, innerAngle = 30, outerAngle = 45 }
    assert.same(light, component.get(bulb, "Light"))
  end)

  for _, override in ipairs({
    '[(guid: GUID, components: {"Glow": "(mode:Flicker(2))", "Transform": "(translation:(0.0,3.0,0.0))"})]',
    [[(overrides: [(child_guid: GUID, component: "Glow", value: "(mode:Flicker(2))"),
      (GUID, "Transform", "(translation:(0.0,3.0,0.0))")])]],
    '{GUID: {"Glow": "(mode:Flicker(2))", "Transform": "(translation:(0.0,3.0,0.0))"}}',
  }) do
    it("replaces whole components of the child with the guid, for " .. override:sub(1, 12), function()
      assert.equal("", select(2, street((override:gsub("GUID", "18446744073709551615")))))
      local bulb = entity.find("Porch/Bulb")
      assert.same({ mode = { Flicker = 2 } }, component.get(bulb, "eresh.Glow"))
      imports.assertNear({ 4, 3, 0 }, bulb.worldPosition)
    end)
  end

  it("carries an override that it cannot apply, and says so", function()
    local _, warnings = street("[7]")
    assert.matches("not all of its prefab_override can be applied", warnings)
    assert.same({ prefab_override = { 7 } }, attribute.get(entity.find("Porch"), "$carried"))
  end)

  it("gives a prefab one root, and follows no path out of the project", function()
    local scene, warnings = imports.one(
      "pair.prefab.ron",
      '(entities: [(local_id: 1, prefab_instance: Some("../x.prefab.ron")), (local_id: 2)])'
    )
    assert.equal("pair(1 2)", imports.outline(scene))
    assert.same({ prefab_instance = "../x.prefab.ron" }, scene.entities[2].attributes["$carried"])
    assert.matches("leads to no prefab of the project", warnings)
  end)
end)
