local project = require("spec.support.project")

local names, refuses, saved = project.names, project.refuses, project.saved

describe("saver", function()
  project.eachSpec(before_each, after_each)

  describe("save", function()
    it("is the module under its builtin name, with its parts", function()
      local NAME = "@builtin::assetTypes.scene.shared.saver"
      assert.equal(saver, require(NAME))
      assert.equal(saver.serialize, require(NAME .. ".serialize"))
      assert.equal(saver.recordDiff, require(NAME .. ".recordDiff"))
    end)

    it("takes a scene's name or a path, and returns the absolute path", function()
      assert.equal("/scenes/main/scene.json", (saver.save("main")))
      assert.equal("/scenes/act1/cave/scene.json", (saver.save("act1/cave")))
      assert.equal("/drafts/a.json", (saver.save("asset://drafts/a.json")))
      assert.is_true(vfs.exists("/drafts/a.json"))
      refuses("cannot be the name of a scene", saver.save, "../up")
    end)

    it("reads the active layer, or the one named", function()
      entity.spawn("Rock")
      layers.activate(layers.create("hud"))
      entity.spawn("Button")
      assert.equal("Button", names(saved("a").entities))
      assert.equal("Rock", names(json.decode(vfs.read((saver.save("b", { layer = "main" })))).entities))
    end)

    it("is what a layer's save goes through", function()
      local save = spy.on(saver, "save")
      finally(function() save:revert() end)
      layers.active:save("cave")
      assert.spy(save).was.called_with("cave", { layer = "main" })
    end)

    it("writes the constants format scene and version 6", function()
      local empty = '{\n  "format": "scene",\n  "version": 6,\n  "entities": []\n}\n'
      assert.equal(empty, project.savedText())
    end)

    it("writes entities depth-first, with local transforms in the form given", function()
      local cart = entity.spawn("Cart", { id = "cart", position = { 10, 0, 0 }, rotation = { 0, 90, 0 } })
      entity.spawn("Road")
      entity.spawn("Load", { id = "load", parent = cart, position = { 0, 1, 0 } })
      local records = saved().entities
      assert.equal("Cart Load Road", names(records))
      assert.same({ 0, 90, 0 }, records[1].transform.rotation)
      local transform = { position = { 0, 1, 0 }, rotation = { 0, 0, 0, 1 }, scale = { 1, 1, 1 } }
      assert.same({ id = "load", name = "Load", parent = "cart", transform = transform }, records[2])
    end)

    it("leaves out temporary entities with all under them", function()
      entity.spawn("Arrow", { parent = entity.spawn("Gizmo", { temporary = true }) })
      local rock = entity.spawn("Rock", { temporary = true })
      rock.temporary = false
      assert.equal("Rock", names(saved().entities))
      assert.same({}, project.warnings)
    end)

    it("warns of an entity that the file held and that is now temporary", function()
      local rock = entity.spawn("Rock")
      saver.save()
      rock.temporary = true
      saver.save()
      assert.matches('"Rock".* was in the file', project.warnings[1])
    end)

    it("strips keys that start with _ at any depth, and keeps them live", function()
      local controller = { speed = 4, _velocity = { 1, 0, 0 }, legs = { { size_ = 1, _ik = 2 } }, note = "_kept" }
      local e = entity.spawn("Npc", { components = { CharacterController = controller, Cache = { _all = 1 } } })
      attribute.set(e, "mood", { base = "calm", _now = "angry" })
      attribute.set(e, "_selected", true)
      local record = saved().entities[1]
      assert.same(
        { CharacterController = { speed = 4, legs = { { size_ = 1 } }, note = "_kept" }, Cache = {} },
        record.components
      )
      assert.same({ mood = { base = "calm" } }, record.attributes)
      assert.same(controller, component.get(e, "CharacterController"))
    end)

    it("omits attributes for an entity that has no authored ones", function()
      entity.spawn("Bare")
      entity.spawn("Selected", { attributes = { _selected = true } })
      attribute.remove(entity.spawn("Emptied", { attributes = { a = 1 } }), "a")
      assert.not_matches("attributes", project.savedText())
    end)

    it("keeps two settings under lighting, and every light among the entities", function()
      lights.setup({ clear_color = { 0, 0, 0, 1 }, sky = "dusk" })
      lights.addDirectional("Sun")
      lights.addAmbient("Fill")
      lights.addPoint("Lamp")
      assert.same({ clear_color = { 0, 0, 0, 1 }, sky = "dusk" }, saved().lighting)
      assert.equal("Sun Fill Lamp", names(saved().entities))
    end)

    it("reports what it wrote and left out", function()
      layers.active.player_config = {}
      entity.spawn("Rock", { attributes = { _a = 1, _b = 2 } })
      entity.spawn("Dot", { parent = entity.spawn("Gizmo", { temporary = true }) })
      local _, report = saver.save()
      assert.same({ temporary = 2, spawned = 1, prefabOwned = 0, runtimeFields = 2 }, report.omitted)
      assert.equal("1 entity; left out 2 temporary entities, 1 spawner-made entity, 2 runtime fields", tostring(report))
      assert.is_true(report.changed)
      assert.is_false(select(2, saver.save()).changed)
    end)

    it("changes one line for one changed field", function()
      local e = entity.spawn("Door", { components = { Lock = { code = 1, tries = 3 } } })
      local before = project.savedText()
      component.set(e, "Lock", { code = 2 })
      assert.equal(before:gsub('"code": 1', '"code": 2'), project.savedText())
    end)
  end)

  describe("explain", function()
    local function verdicts(e)
      local byField = {}
      for _, verdict in ipairs(saver.explain(e).fields) do
        byField[verdict.field] = verdict.saved or verdict.reason
      end
      return byField
    end

    it("gives the reason why an entity is or is not saved", function()
      layers.active.player_config = {}
      local gizmo = entity.spawn("Gizmo", { temporary = true })
      for e, expected in pairs({
        [entity.spawn("Rock")] = "is saved: it is authored",
        [gizmo] = "is not saved: it is temporary",
        [entity.spawn("Dot", { parent = gizmo })] = 'is not saved: it is under the temporary entity "Gizmo"',
        [layers.active.player] = "is not saved: its spawner makes it",
      }) do
        assert.matches(expected, tostring(saver.explain(e)), 1, true)
        assert.equal(e.name == "Rock", saver.explain(e).saved)
      end
    end)

    it("judges each field, also inside lists", function()
      local dot = entity.spawn("Dot", { temporary = true })
      local byField = verdicts(entity.spawn("Npc", {
        components = { Walk = { speed = 1, _at = { x = 1 }, aim = dot, legs = { { _ik = 1 } } } },
        attributes = { team = "red", _seen = true },
      }))
      for _, field in ipairs({ "name", "transform.position", "Walk.speed", "Walk.legs", "attributes.team" }) do
        assert.is_true(byField[field], field)
      end
      for _, field in ipairs({ "Walk._at", "Walk.legs[1]._ik", "attributes._seen" }) do
        assert.matches("runtime state", byField[field])
      end
      assert.matches("saved as null", byField["Walk.aim"])
    end)

    it("wants an entity", function() refuses("entity", saver.explain, "Rock") end)
  end)

  it("serialize.record is the record that the file carries", function()
    local gate = entity.spawn("Gate")
    local lever = entity.spawn("Lever", {
      parent = gate,
      components = { Switch = { opens = gate, delay = 2.0, log = json.array(), _t = 1 } },
      attributes = { aim = entity.spawn("Dot", { temporary = true }) },
    })
    assert.equal(json.encode(saved().entities[2]), json.encode(saver.serialize.record(lever)))
  end)

  describe("recordDiff", function()
    local recordDiff = saver.recordDiff

    it("compares exactly", function()
      assert.is_true(recordDiff.equal({ a = { 1, json.null } }, json.decode('{"a": [1, null]}')))
      assert.is_true(recordDiff.equal(vec3(1, 2, 3), { 1, 2, 3 }))
      for _, pair in ipairs({ { 1, 1.0 }, { 0.0, -0.0 }, { {}, json.array() }, { json.null }, { {}, { a = 1 } } }) do
        assert.is_false(recordDiff.equal(pair[1], pair[2]))
        assert.is_false(recordDiff.equal(pair[2], pair[1]))
      end
    end)

    it("takes objects field by field, and lists and references whole", function()
      local before = { same = 1, gone = 1, inner = { a = 1, b = 2 }, list = { 1, 2 }, to = { ["$entity"] = "a" } }
      local after = { same = 1, inner = { a = false }, list = { 1, 3 }, to = { ["$entity"] = "b" } }
      local set, removed = recordDiff.diff(before, after)
      assert.same({ inner = { a = false }, list = { 1, 3 }, to = { ["$entity"] = "b" } }, set)
      assert.same({ gone = true, inner = { b = true } }, removed)
      local paths = {}
      for index, change in ipairs(recordDiff.changes(before, after)) do
        paths[index] = table.concat(change.path, ".")
      end
      assert.same({ "gone", "inner.a", "inner.b", "list", "to" }, paths)
    end)

    it("applies its own diff to give the other value, and changes neither", function()
      math.randomseed(11)
      local LEAVES = { 1, 1.0, false, json.null, json.array(), { 1 }, { ["$entity"] = "a" }, {} }
      local function anyObject(depth)
        local object = {}
        for _, key in ipairs({ "a", "b", "c" }) do
          object[key] = depth > 0 and math.random(2) == 1 and anyObject(depth - 1) or LEAVES[math.random(#LEAVES + 3)]
        end
        return object
      end
      for _ = 1, 300 do
        local before, after = anyObject(2), anyObject(2)
        local beforeText, afterText = json.encode(before), json.encode(after)
        assert.equal(afterText, json.encode(recordDiff.apply(before, recordDiff.diff(before, after))))
        assert.equal(beforeText .. afterText, json.encode(before) .. json.encode(after))
      end
    end)
  end)
end)
