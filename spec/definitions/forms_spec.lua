local project = require("spec.support.project")
local support = require("spec.support.definitions")

local compact, refuses, loadOne, savedFirst = support.compact, project.refuses, support.loadOne, support.savedFirst

describe("a saved form that differs from the live one", function()
  project.eachSpec(before_each, after_each)

  it("warns of a runtime key that the file holds, and not of one that a hook adds", function()
    component.define("Fog", { afterCopyToLive = function(_, live) live._ready = true end })
    project.writeScene("/scenes/main/scene.json", { entities = { { id = "a", components = { Fog = { _old = 1 } } } } })
    local _, report = loader.load("main")
    assert.is_true(component.get(entity.byId("a"), "Fog")._ready)
    assert.equal(1, #report.warnings)
    assert.matches("Fog._old will not be saved", report.warnings[1], 1, true)
  end)

  describe("tags, with names saved as tags", function()
    before_each(function()
      component.define("Tags", {
        open = true,
        fields = { names = { type = "list", of = "string", default = {}, savedAs = "tags" } },
        validate = function(tags)
          local complaints = {}
          for _, name in ipairs(tags.names) do
            complaints[#complaints + 1] = not name:find("^[%w_][%w_.-]*$") and ('"%s" is not a tag'):format(name) or nil
          end
          return complaints
        end,
      })
    end)

    it("go both ways, and are found by tag", function()
      entity.spawn("Orc", { components = { Tags = { names = { "enemy" } } } })
      assert.equal(compact({ Tags = { tags = { "enemy" } } }), savedFirst())
      loader.load("main")
      assert.same({ names = { "enemy" } }, component.get(entity.find("Orc"), "Tags"))
      assert.equal("Orc", project.names(entity.findAll({ tag = "enemy" })))
    end)

    it("are validated in a write and in a load", function()
      local e, warnings = loadOne({ Tags = { tags = { "-a" } } })
      support.assertMessages({ 'Tags: "-a" is not a tag' }, warnings)
      component.set(e, "Tags", { names = { "-a", "b" } })
      refuses('Tags: "c d" is not a tag', component.set, e, "Tags", { names = { "c d" } })
      assert.same({ "-a", "b" }, component.get(e, "Tags").names)
    end)

    it("never mix the two names", function()
      local e, warnings = loadOne({ Tags = { names = { "stray" }, tags = { "a" } } })
      support.assertMessages(
        { 'Tags.names is not in the definition under that name; a file has it as "tags"' },
        warnings
      )
      refuses('Tags.tags is its name in a file; here it is "names"', component.set, e, "Tags", { tags = { "b" } })
      assert.equal(compact({ Tags = { names = { "stray" }, tags = { "a" } } }), savedFirst())
    end)

    it("keep a wrongly typed value from validate", function()
      local e, warnings = loadOne({ Tags = { tags = 5 } })
      support.assertMessages({ "Tags.tags must be a list, not 5" }, warnings)
      component.set(e, "Tags", { note = "x" })
      assert.equal(compact({ Tags = { tags = 5, note = "x" } }), savedFirst())
    end)
  end)

  describe("fog, with a converter and legacy channels", function()
    local channel = { type = "number", savedOnly = true }

    before_each(function()
      component.define("Fog", {
        fields = {
          enabled = { type = "boolean", default = true },
          density = { type = "number", default = 0.001 },
          color = {
            type = "color",
            default = { 0.55, 0.62, 0.7, 1 },
            toLive = function(c) return { c.r, c.g, c.b, c.a } end,
            toSaved = function(c) return { r = c[1], g = c[2], b = c[3], a = c[4] } end,
          },
          colorR = channel,
          colorG = channel,
          colorB = channel,
        },
        afterCopyToLive = function(saved, live)
          if saved.colorR then
            live.color = { saved.colorR, saved.colorG, saved.colorB, 1 }
          end
        end,
      })
    end)

    it("converts the colour both ways", function()
      local e = loadOne({ Fog = { color = { r = 1, g = 0, b = 0, a = 1 } } })
      assert.same({ enabled = true, density = 0.001, color = { 1, 0, 0, 1 } }, component.get(e, "Fog"))
      component.set(e, "Fog", { color = { 0, 1, 0, 1 } })
      assert.equal(compact({ Fog = { color = { r = 0, g = 1, b = 0, a = 1 } } }), savedFirst())
    end)

    it("reads the channels of an older file, and saves the colour in their place", function()
      local e, warnings = loadOne({ Fog = { colorR = 0.1, colorG = 0.2, colorB = 0.3 } })
      assert.same({}, warnings)
      refuses("Fog.colorR stands in files only", component.set, e, "Fog", { colorR = 1 })
      assert.equal(compact({ Fog = { color = { r = 0.1, g = 0.2, b = 0.3, a = 1 } } }), savedFirst())
    end)

    for what, color in pairs({ ["raises for"] = 5, ["makes nonsense of"] = "red" }) do
      it("keeps a value that the converter " .. what .. ", until the author sets another", function()
        local e, warnings = loadOne({ Fog = { color = color, colorR = 1 } })
        local line = support.lineOf(support.MAIN, '"color"')
        support.assertMessages({ line .. ":11: entity e1: Fog.color cannot be converted" }, warnings)
        assert.same({ 0.55, 0.62, 0.7, 1 }, component.get(e, "Fog").color)
        component.set(e, "Fog", { density = 2 })
        assert.equal(compact({ Fog = { color = color, colorR = 1, density = 2 } }), savedFirst())
        component.set(e, "Fog", { color = { 1, 1, 1, 1 } })
        assert.same({ r = 1, g = 1, b = 1, a = 1 }, project.saved().entities[1].components.Fog.color)
      end)
    end

    it("keeps a value that is no object", function()
      local _, warnings = loadOne({ Fog = "thick" })
      support.assertMessages({ 'Fog must be an object, not "thick"' }, warnings)
      assert.equal(compact({ Fog = "thick" }), savedFirst())
    end)

    it("forgets what it kept when the component is removed", function()
      local e = loadOne({ Fog = { color = 5 } })
      component.remove(e, "Fog")
      component.add(e, "Fog")
      assert.equal(compact({ Fog = {} }), savedFirst())
    end)

    it("saves an override of a prefab in the saved form, and only what changed", function()
      local fog = { colorR = 0.1, colorG = 0.2, colorB = 0.3 }
      project.writeScene("/prefabs/mist.json", { entities = { { id = "m", components = { Fog = fog } } } })
      local e = prefab.instantiate("mist")
      component.set(e, "Fog", { color = { 0.1, 0.2, 1, 1 } })
      assert.same({ ["."] = { components = { Fog = { color = { b = 1 } } } } }, project.saved().entities[1].overrides)
    end)
  end)

  describe("an angle in degrees", function()
    before_each(function()
      local angle = { type = "number", savedType = "number", toLive = math.rad, toSaved = math.deg }
      component.define("Hinge", { fields = { angle = angle, note = { type = "string", savedOnly = true } } })
    end)

    it("does not drift, and a savedOnly field that no hook takes is carried", function()
      assert.is_not.equal(30, math.deg(math.rad(30)))
      local e = loadOne({ Hinge = { angle = 30, note = "creaks" } })
      assert.same({ angle = math.rad(30) }, component.get(e, "Hinge"))
      assert.equal(compact({ Hinge = { angle = 30, note = "creaks" } }), savedFirst())
    end)

    it("is checked against its savedType before the converter sees it", function()
      local _, warnings = loadOne({ Hinge = { angle = "30" } })
      support.assertMessages({ 'Hinge.angle must be a number, not "30"' }, warnings)
      assert.equal(compact({ Hinge = { angle = "30" } }), savedFirst())
    end)
  end)

  describe("a whole value", function()
    it("is saved under one key", function()
      component.define("CanvasLayout", { whole = "layout", fields = { width = { type = "number", default = 640 } } })
      local e = loadOne({ CanvasLayout = {} })
      assert.equal(compact({ CanvasLayout = {} }), savedFirst())
      component.set(e, "CanvasLayout", { width = 800 })
      assert.equal(compact({ CanvasLayout = { layout = { width = 800 } } }), savedFirst())
      loader.load("main")
      assert.same({ width = 800 }, component.get(entity.byId("e1"), "CanvasLayout"))
    end)

    it("is located within that key when it is wrong, and its neighbours are kept", function()
      component.define("CanvasLayout", { whole = "layout", fields = { width = "number" } })
      local saved = { CanvasLayout = { layout = { width = "wide" }, other = 1 } }
      local _, warnings = loadOne(saved)
      support.assertMessages({ "CanvasLayout.layout.width must be a number", "CanvasLayout.other is not" }, warnings)
      assert.equal(compact(saved), savedFirst())
    end)

    it("may be converted, and need be no object", function()
      component.define("Level", { whole = "text", toLive = tonumber, toSaved = tostring })
      local e = loadOne({ Level = { text = "12" } })
      component.set(e, "Level", component.get(e, "Level") + 1)
      assert.equal(compact({ Level = { text = "13" } }), savedFirst())
      local _, warnings = support.loadOne({ Level = { text = "x" } })
      support.assertMessages({ "Level.text cannot be converted: its converter returned nil" }, warnings)
      assert.equal(compact({ Level = { text = "x" } }), savedFirst())
    end)
  end)
end)

describe("a hook", function()
  project.eachSpec(before_each, after_each)

  it("afterCopyToSaved derives a saved value, which the live one never gets", function()
    component.define("Path", {
      fields = { points = "list", count = { type = "integer", savedOnly = true } },
      afterCopyToSaved = function(live, saved) saved.count = #live.points end,
    })
    local e = loadOne({ Path = { points = { 1 }, count = 1 } })
    component.set(e, "Path", { points = { 1, 2 } })
    assert.equal(compact({ Path = { points = { 1, 2 }, count = 2 } }), savedFirst())
    assert.same({ points = { 1, 2 } }, component.get(e, "Path"))
  end)

  it("beforeExport keeps, replaces or omits the saved form", function()
    component.define("Mark", {
      beforeExport = function(e, live)
        if live.mode == "replace" then
          return { of = e.name, _private = 1 }
        elseif live.mode == "omit" then
          return nil
        end
      end,
    })
    local e = entity.spawn("E", { components = { Mark = { mode = "keep" } } })
    for mode, saved in pairs({ keep = { mode = "keep" }, replace = { of = "E" }, omit = false }) do
      component.set(e, "Mark", { mode = mode })
      assert.equal(compact({ Mark = saved or nil }), savedFirst())
    end
  end)

  describe("afterAttach", function()
    local seen

    before_each(function()
      seen = {}
      component.define("Aim", {
        fields = { at = "entity" },
        afterAttach = function(e, aim)
          table.insert(seen, { e.name, aim.at.name, component.has(e, "Zoom"), entity.byId(e.id) == e })
        end,
      })
    end)

    it("runs once for a load, with references resolved and the loaded layer active", function()
      local aimer = { id = "a", name = "A", components = { Aim = { at = { ["$entity"] = "b" } }, Zoom = {} } }
      project.writeScene(support.MAIN, { entities = { aimer, { id = "b", name = "B" } } })
      layers.create("other"):load("main")
      assert.same({ { "A", "B", true, true } }, seen)
      assert.equal("main", layers.active.name)
    end)

    it("runs for a spawn once all components are there, and for a duplicate, but not for a change", function()
      local target = entity.spawn("B")
      local e = entity.spawn("A", { components = { Aim = { at = target }, Zoom = {} } })
      component.set(e, "Aim", { at = e })
      entity.duplicate(e)
      assert.same({ { "A", "B", true, true }, { "A", "A", true, true } }, seen)
    end)

    it("undoes the add if it raises", function()
      local e = entity.spawn("A")
      refuses('entity "A": the definition of Aim failed', component.add, e, "Aim", { at = json.null })
      assert.is_false(component.has(e, "Aim"))
    end)
  end)

  local function fail() error("no luck") end

  for _, hook in ipairs({ "afterCopyToLive", "validate", "afterAttach" }) do
    it(hook .. " that raises fails the whole load", function()
      local kept = entity.spawn("Kept")
      component.define("T", { [hook] = fail })
      support.writeMain({ { T = {} } })
      assert.matches("entity e1: the definition of T failed: .*no luck", project.failure(loader.load, "main"))
      assert.same({ kept }, entity.findAll())
    end)

    it(hook .. " that raises fails prefab.instantiate", function()
      component.define("T", { [hook] = fail })
      project.writeScene("/prefabs/p.json", { entities = { { id = "p", components = { T = {} } } } })
      refuses("no luck", prefab.instantiate, "p")
      assert.same({}, entity.findAll())
    end)
  end

  for _, hook in ipairs({ "afterCopyToSaved", "beforeExport" }) do
    it(hook .. " that raises fails the whole save", function()
      local e = entity.spawn("E")
      local before = project.savedText()
      component.define("T", { [hook] = fail })
      component.add(e, "T")
      assert.matches('entity "E": the definition of T failed: .*no luck', project.failure(saver.save))
      assert.equal(before, vfs.read(support.MAIN))
      assert.is_true(layers.active.unsaved)
    end)
  end

  it("that changes the scene during a save fails it, and the change is undone", function()
    component.define("T", { beforeExport = function() entity.destroy(entity.find("Other")) end })
    local e, other = entity.spawn("E", { components = { T = {} } }), entity.spawn("Other")
    refuses("changed the scene during a save", saver.save)
    assert.same({ e, other }, entity.findAll())
    assert.is_false(vfs.exists(support.MAIN))
  end)

  it("that changes the open scene during a load fails it, and the change is undone", function()
    component.define("T", { afterCopyToLive = function() entity.spawn("Stray") end })
    support.writeMain({ { T = {} } })
    refuses("changed the scene during a save or a load", loader.load, "main")
    assert.same({}, entity.findAll())
  end)

  it("never sees a value that breaks the definition", function()
    component.define("T", {
      fields = { x = "number" },
      validate = fail,
      afterCopyToLive = fail,
      afterAttach = fail,
      afterCopyToSaved = fail,
      beforeExport = fail,
    })
    loadOne({ T = { x = "one" } })
    assert.equal(compact({ T = { x = "one" } }), savedFirst())
  end)
end)
