local prefabs = require("spec.support.prefabs")
local project = require("spec.support.project")

local byId, failure = entity.byId, project.failure

describe("a resource", function()
  project.eachSpec(before_each, after_each)

  local function paintOf(e) return resource.get(attribute.get(e, "paint")) end

  it("is shared by reference, saved without its runtime fields, and can refer to entities", function()
    local sun = entity.spawn("Sun", { id = "sun" })
    attribute.set(sun, "paint", resource.set("weather", { wind = 1 }))
    resource.set("weather", { wind = 2, sun = sun, _gust = 1 })
    prefabs.reload()
    assert.same({ wind = 2, sun = byId("sun") }, paintOf(byId("sun")))
    assert.same({ "weather" }, resource.list())
    assert.same({ true, false }, { resource.remove("weather"), resource.remove("weather") })
    assert.is_nil(project.saved().resources)
  end)

  it("is checked at the call, and an emptied list stays one", function()
    assert.matches("resources.weather.wind: NaN", failure(resource.set, "weather", { wind = 0 / 0 }))
    assert.matches("nil is no value", failure(resource.set, "weather"))
    resource.set("waves", { 1 })
    resource.set("waves", {})
    assert.matches('"waves": []', project.savedText(), 1, true)
  end)

  describe("of a prefab", function()
    local root, inner
    before_each(function()
      local sky = resource.ref("sky")
      prefabs.define(
        "red",
        function() entity.spawn("Red", { attributes = { paint = resource.set("1", "red"), sky = sky } }) end
      )
      prefabs.define("green", function()
        local variant = prefab.instantiate("red")
        attribute.set(variant, "trim", resource.set("1", "green"))
        prefab.instantiate("red", { name = "Inner", parent = variant })
      end)
      resource.set("1", "blue")
      resource.set("sky", "the scene's")
      root = prefab.instantiate("green", { id = "g", attributes = { own = resource.ref("1") } })
      inner = root:find("Inner")
    end)

    local function assertResolved(e)
      local found = { inner = paintOf(e:find("Inner")) }
      for _, key in ipairs(attribute.list(e)) do
        found[key] = resource.get(attribute.get(e, key))
      end
      assert.same({ paint = "red", trim = "green", own = "blue", sky = "the scene's", inner = "red" }, found)
    end

    it("is the prefab's own in every instance, whoever else uses its name", function()
      local copy = entity.duplicate(root)
      entity.destroy(root)
      assertResolved(copy)
      prefabs.reload()
      assertResolved(entity.find("Red"))
      assert.same({ "1", "sky" }, resource.list())
    end)

    it(
      "cannot be set through an instance",
      function() assert.matches("belongs to a prefab", failure(resource.set, attribute.get(inner, "paint"), "pink")) end
    )

    it("comes along when the instance is unpacked, once", function()
      local second = prefab.instantiate("green")
      for _, e in ipairs({ root, root, inner, second }) do
        prefab.unpack(e)
      end
      assertResolved(root)
      assert.same({ "1", "1-2", "1-3", "sky" }, resource.list())
    end)
  end)

  it("is copied into a new prefab with those that it leads to, even in a circle", function()
    resource.set("hen", { lays = resource.set("egg", { hatches = resource.ref("hen") }) })
    resource.set("unused", 1)
    prefab.create(entity.spawn("Coop", { attributes = { paint = resource.ref("hen") } }), "coop")
    local copied = json.decode(vfs.read("/prefabs/coop.json")).resources
    assert.same({ hen = { lays = resource.ref("egg") }, egg = { hatches = resource.ref("hen") } }, copied)
  end)
end)

describe("an asset", function()
  project.eachSpec(before_each, after_each)

  it("is saved as a data file whose uid stays", function()
    local reference = asset.save("/style.json", { radius = 12 })
    local form = '{\n  "format": "asset",\n  "version": 1,\n  "uid": "%s",\n  "value": {\n    "radius": 12\n  }\n}\n'
    assert.equal(form:format(reference.uid), vfs.read("/style.json"))
    assert.same(reference, asset.save("/style.json", { radius = 4 }))
    assert.same(reference, asset.ref("asset://style.json"))
  end)

  it("is one table for all its users, which follows saves and changes on disk", function()
    local reference = asset.save("/style.json", { radius = 12 })
    local style = asset.load(reference)
    asset.save(reference, { radius = 4 })
    assert.equal(4, style.radius)
    style.radius = 5
    asset.save(reference)
    vfs.write("/style.json", (vfs.read("/style.json"):gsub('"radius": 5', '"radius": 6')))
    assert.equal(style, asset.load("/style.json"))
    assert.equal(6, style.radius)
  end)

  it("loses neither side when it has changed both here and on disk", function()
    local style = asset.load(asset.save("/style.json", { radius = 12 }))
    style.radius = 5
    vfs.write("/style.json", (vfs.read("/style.json"):gsub('"radius": 12', '"radius": 6')))
    assert.equal(5, asset.load("/style.json").radius)
    assert.matches("has changed on disk", failure(asset.save, "/style.json"))
    asset.save("/style.json", nil, { overwrite = true })
    assert.equal(5, json.decode(vfs.read("/style.json")).value.radius)
  end)

  it("loads plain JSON as its value and keeps it plain, and any other file as its bytes", function()
    vfs.write("/plain.json", '\u{FEFF}{"uid": "mine"}\r\n')
    assert.matches("was not loaded here", failure(asset.save, "/plain.json", {}))
    asset.load("/plain.json").count = 1
    assert.same({ ["$asset"] = "/plain.json" }, asset.save("/plain.json"))
    assert.equal('{\n  "count": 1,\n  "uid": "mine"\n}\n', vfs.read("/plain.json"))
    assert.equal("\0\255", asset.load(asset.save("/noise.bin", "\0\255")))
    assert.is_false(asset.load(asset.save("/flag.json", false)))
  end)

  it("carries keys that it does not know", function()
    vfs.write("/a.json", '{"format": "asset", "version": 1, "uid": "u", "value": 1, "note": "kept"}')
    asset.save("/a.json", asset.load("/a.json") + 1)
    assert.same(
      { format = "asset", version = 1, uid = "u", value = 2, note = "kept" },
      json.decode(vfs.read("/a.json"))
    )
  end)

  it("says what is wrong, and where", function()
    vfs.write("/broken.json", '{\n"a": }')
    vfs.write("/new.json", '{"format": "asset", "version": 2, "value": 1}')
    assert.matches("/broken.json:2:6", failure(asset.load, "/broken.json"))
    assert.matches("the version is 2", failure(asset.load, "/new.json"))
    assert.matches("/gone.png does not exist", failure(asset.load, "/gone.png"))
    assert.matches("/a.json.size: NaN", failure(asset.save, "/a.json", { size = 0 / 0 }))
    assert.matches("cannot refer to an entity", failure(asset.save, "/a.json", { entity.spawn() }))
    assert.matches("%*.json", failure(asset.save, "/a.style", {}))
  end)

  it("is found in a fresh process after it has moved, unless it was copied too", function()
    local code = ("print(asset.load(json.decode(%q)))"):format(json.encode(asset.save("/style.json", "blue")))
    project.shell("mkdir art && mv style.json art/look.json")
    assert.equal("blue\n", project.diorama("-e", code).out)
    project.shell("cp art/look.json art/copy.json")
    assert.matches("/art/copy.json and /art/look.json share its uid", project.diorama("-e", code).err)
  end)

  it("can be written again by its level script, until it is edited by hand", function()
    vfs.write("/level.lua", 'asset.save("/style.json", { colour = ... })')
    project.diorama("run", "level.lua", "red")
    assert.equal(0, project.diorama("run", "level.lua", "blue").status)
    vfs.write("/style.json", (vfs.read("/style.json"):gsub("blue", "teal")))
    assert.equal(1, project.diorama("run", "level.lua", "blue").status)
    assert.equal("teal", asset.load("/style.json").colour)
  end)
end)

describe("a signal", function()
  project.eachSpec(before_each, after_each)

  local lever, gate
  before_each(function()
    lever, gate = entity.spawn("Lever", { id = "lever" }), entity.spawn("Gate", { id = "gate" })
  end)

  it("has its connections saved, once each, by the id they come from", function()
    assert.is_true(signal.connect(lever, "pulled", gate, "open"))
    assert.is_false(signal.connect(lever, "pulled", gate, "open"))
    signal.connect(gate, "broken", lever, "destroy")
    prefabs.reload()
    assert.same({
      { from = { ["$entity"] = "gate" }, signal = "broken", to = { ["$entity"] = "lever" }, method = "destroy" },
      { from = { ["$entity"] = "lever" }, signal = "pulled", to = { ["$entity"] = "gate" }, method = "open" },
    }, project.saved().connections)
    assert.is_true(signal.disconnect(byId("lever"), "pulled", byId("gate"), "open"))
    signal.emit(byId("gate"), "broken")
    assert.is_nil(byId("lever"))
  end)

  it("calls a connected function with its arguments, and never saves that", function()
    local heard = {}
    local function listen(...) table.insert(heard, { ... }) end
    saver.save()
    signal.connect(lever, "pulled", listen)
    assert.is_false(layers.active.unsaved)
    signal.emit(lever, "pulled", 1, gate)
    signal.emit(lever, "pushed")
    signal.disconnect(lever, "pulled", listen)
    signal.emit(lever, "pulled")
    assert.same({ { 1, gate } }, heard)
  end)

  it("reaches the others after one receiver has destroyed the source or a target", function()
    local heard = false
    signal.connect(lever, "pulled", lever, "destroy")
    signal.connect(lever, "pulled", lever, "ring")
    signal.connect(lever, "pulled", function() heard = true end)
    signal.emit(lever, "pulled")
    assert.same({ true, {} }, { heard, project.warnings })
  end)

  it("says that a Script's method runs only in play", function()
    signal.connect(lever, "pulled", gate, "open")
    signal.emit(lever, "pulled")
    assert.matches('"Gate".*only in play', project.warnings[1])
  end)

  it("leaves out, with a warning, a connection whose target is not saved", function()
    signal.connect(lever, "pulled", gate, "open")
    gate.temporary = true
    assert.is_nil(project.saved().connections)
    assert.matches('its connection of "pulled" is not saved, because entity "Gate" is temporary', project.warnings[1])
  end)

  it("is copied with its entities, and refuses to be cut out of a prefab's instance", function()
    gate.parent = lever
    signal.connect(lever, "pulled", gate, "destroy")
    signal.emit(entity.duplicate(lever), "pulled")
    assert.same({ gate }, entity.findAll({ name = "Gate" }))
    prefab.create(lever, "lever")
    assert.matches("belongs to a prefab", failure(signal.disconnect, lever, "pulled", gate, "destroy"))
    prefab.unpack(lever)
    assert.is_true(signal.disconnect(lever, "pulled", gate, "destroy"))
  end)

  it("refuses what it cannot connect", function()
    assert.matches("the method's name must be a string", failure(signal.connect, lever, "pulled", gate))
    layers.activate(layers.create("far"))
    assert.matches("different layers", failure(signal.connect, lever, "pulled", entity.spawn(), "open"))
  end)
end)
