-- Ways in which other engines have lost people's work. A full disk and a kill are in faults_spec.lua,
-- and conflict markers and pasted ids in hand_edits_spec.lua.

local project = require("spec.support.project")

describe("saving and loading", function()
  project.eachSpec(before_each, after_each)

  local function reload()
    saver.save("main")
    layers.active:clear()
    loader.load("main")
  end

  it("ten times over, while the player and the camera move, gives the same bytes and one of each", function()
    layers.active.player_config = { transform = { position = { 0, 1, 0 } } }
    layers.active.camera_config = {}
    entity.spawn("Rock")
    local first, count = project.savedText("main"), #entity.findAll()
    for round = 1, 10 do
      loader.load("main")
      layers.active.player.position = { round, 2, 3 }
      layers.active.camera.rotation = { 0, round, 0 }
      assert.equal(first, project.savedText("main"))
      assert.equal(count, #entity.findAll())
    end
    assert.equal(3, count)
  end)

  it("writes the shortest text that reads back, in a transform and in an attribute", function()
    local texts = { [69.01] = "69.01", [0.1 + 0.2] = "0.30000000000000004", [100000.25] = "100000.25", [1e-5] = "1e-5" }
    for number, text in pairs(texts) do
      entity.spawn(text, { position = { number, 0, 0 }, attributes = { n = number } })
      reload()
      local saved, e = project.savedText("main"), entity.find(text)
      assert.truthy(saved:find('"position": [' .. text .. ", 0, 0]", 1, true))
      assert.truthy(saved:find('"n": ' .. text .. "\n", 1, true))
      assert.same({ number, number }, { e.position.x, attribute.get(e, "n") })
    end
  end)

  it("keeps the value and the type of every number", function()
    local numbers = { 1, 1.0, 9007199254740993, math.mininteger, math.maxinteger, 2.0 ^ 63 }
    entity.spawn("E", { attributes = { numbers = numbers } })
    reload()
    local loaded = attribute.get(entity.find("E"), "numbers")
    for index, number in ipairs(numbers) do
      assert.same({ number, math.type(number) }, { loaded[index], math.type(loaded[index]) })
    end
  end)

  it("keeps [] and {} apart, also when Lua empties a list", function()
    local bag = { list = json.array(), object = {}, items = { 1 }, edited = { 1 }, other = 1 }
    local record = { id = "e", components = { Bag = bag }, attributes = { items = { 1 } } }
    loader.load(project.writeScene("/scenes/main/scene.json", { entities = { record } }))
    local e = entity.byId("e")
    component.set(e, "Bag", { other = 2, items = {} })
    component.edit(e, "Bag", function(value) table.remove(value.edited) end)
    attribute.set(e, "items", {})
    local saved = project.saved("main").entities[1]
    assert.equal(
      '[{"edited": [], "items": [], "list": [], "object": {}, "other": 2}, {"items": []}]',
      json.encode({ saved.components.Bag, saved.attributes }, { compact = true })
    )
  end)

  it("refuses what a file cannot hold at the call that sets it, naming entity and key", function()
    local cycle = {}
    cycle.again = cycle
    local e = entity.spawn("Chest", { components = { Bag = { gold = 1 } } })
    local before = project.savedText("main")
    for cause, value in pairs({
      sparse = { [4] = 1, [7] = 2 },
      mixed = { 1, a = 2 },
      NaN = 0 / 0,
      infinity = math.huge,
      ["function"] = print,
      cycle = cycle,
      ["UTF%-8"] = "\255",
    }) do
      for _, set in ipairs({
        function() attribute.set(e, "loot", value) end,
        function() component.set(e, "Bag", { gold = 2, loot = value }) end,
        function() component.add(e, "Other", { loot = value }) end,
        function() entity.spawn("Chest", { attributes = { loot = value } }) end,
      }) do
        assert.matches("saving_cases_spec.lua:%d+: .*Chest.*loot.*" .. cause, project.failure(set))
      end
    end
    assert.equal(before, project.savedText("main"))
  end)

  it("refuses to save over a change of the same size and time, and says how to go on", function()
    entity.spawn("Ours")
    reload()
    project.shell([[cd scenes/main && sed s/Ours/Pull/ scene.json > ../pulled && touch -r scene.json ../pulled &&
      cp -p ../pulled scene.json]])
    entity.spawn("More")
    assert.matches("has changed on disk.*overwrite = true", project.failure(saver.save, "main"))
    assert.matches("Pull", vfs.read("/scenes/main/scene.json"))
    assert.is_true(layers.active.unsaved)
  end)

  it("does not bring back a sky that was removed", function()
    lights.setup({ clear_color = { 0, 0, 0, 1 }, sky = { kind = "gradient" } })
    reload()
    assert.truthy(lights.snapshot().sky)
    lights.setup({ sky = json.null })
    reload()
    assert.is_nil(lights.snapshot().sky)
    assert.same({ clear_color = { 0, 0, 0, 1 } }, project.saved("main").lighting)
  end)
end)
