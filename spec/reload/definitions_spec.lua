local opening = require("@builtin::opening")
local poll = require("@builtin::world.reloading").poll
local project = require("spec.support.project")
local reloads = require("spec.support.reloads")

local edit = reloads.edit

describe("reloading", function()
  project.eachSpec(before_each, after_each)

  describe("definitions", function()
    local FILE = "/components/combat/health.lua"
    local FIRST =
      'component.define("Health", { fields = { hp = { type = "number" }, regen = { type = "number", default = 1 } } })'
    local SECOND = [[component.define("Health", {
      version = 2,
      fields = { max = { type = "number" } },
      migrate = { function(saved) return { max = saved.hp } end },
    })]]

    local e
    before_each(function()
      poll()
      assert.equal(0, project.shell("mkdir -p components/combat").status)
      poll()
      vfs.write(FILE, FIRST)
      assert.same({ FILE }, poll().files)
      e = entity.spawn("Orc", { id = "orc", components = { Health = { hp = 5, _now = 2 } } })
      saver.save("main")
    end)

    it("takes a new default", function()
      vfs.write(FILE, (FIRST:gsub("default = 1", "default = 4")))
      assert.same({ FILE }, poll().files)
      assert.same({ hp = 5, regen = 4, _now = 2 }, component.get(e, "Health"))
      assert.is_false(layers.active.unsaved)
    end)

    it("migrates the unsaved edits before it merges a scene that is migrated already", function()
      entity.spawn("Imp", { id = "imp", components = { Health = { hp = 1 } } })
      vfs.write(FILE, SECOND)
      edit(function(records, document)
        records.orc.components.Health, document.componentVersions.Health = { max = 6 }, 2
      end)
      world.reload()
      assert.same({ 6, 1 }, { component.get(e, "Health").max, component.get(entity.byId("imp"), "Health").max })
    end)

    it("carries newer values untouched until their definition arrives", function()
      edit(function(records, document)
        records.orc.components.Health, document.componentVersions.Health = { max = 6 }, 2
      end)
      world.reload()
      project.refuses("saved at version 2", component.set, e, "Health", { hp = 1 })
      vfs.write(FILE, SECOND)
      world.reload()
      reloads.assertAsLoaded()
    end)

    it("keeps the old definition when its file is broken or deleted", function()
      vfs.write(FILE, "\ncomponent.define(")
      project.refuses("not reloaded: " .. FILE .. ":2:", world.reload)
      os.remove(project.folder .. FILE)
      world.reload()
      assert.matches("health.lua is gone", project.warnings[#project.warnings])
      assert.same({ hp = 5, regen = 1, _now = 2 }, component.get(e, "Health"))
    end)

    it("runs none in a host that was opened without them", function()
      opening.withDefinitions = false
      finally(function() opening.withDefinitions = true end)
      vfs.write(FILE, "error('ran')")
      assert.same({}, world.reload().files)
    end)
  end)

  describe("a component with hooks", function()
    local attached, e
    before_each(function()
      attached = {}
      component.define("Tank", {
        fields = {
          size = { type = "number" },
          heat = { type = "number", runtimeOnly = true },
          label = {
            type = "string",
            toLive = function(saved) return saved:lower() end,
            toSaved = function(live) return live end,
          },
        },
        afterCopyToLive = function(saved, live)
          assert(saved.size ~= 13, "unlucky")
          live._half, live._left = saved.size / 2, saved.size
        end,
        afterAttach = function(holder)
          table.insert(attached, holder)
          entity.spawn("Gauge", { parent = holder, temporary = true })
        end,
      })
      local tank = { Tank = { size = 10, label = "OIL" } }
      project.writeScene(reloads.SCENE, { entities = { { id = "a", components = tank }, { id = "b" } } })
      loader.load("main")
      e = entity.byId("a")
    end)

    it("converts it, and renews the runtime fields that nothing has set", function()
      component.set(e, "Tank", { heat = 70, _left = 1 })
      edit(function(records) records.a.components.Tank = { size = 20, label = "GAS" } end)
      world.reload()
      assert.same({ size = 20, label = "gas", heat = 70, _half = 10, _left = 1 }, component.get(e, "Tank"))
      assert.same({ e }, attached)
    end)

    it("attaches a new one once, also in play", function()
      world.play()
      local added = { id = "c", components = { Tank = { size = 2, label = "AIR" } } }
      edit(function(_, document) table.insert(document.entities, added) end)
      world.reload()
      assert.same({ e, entity.byId("c") }, attached)
      assert.equal("Gauge", project.names(attached[2]:children()))
      world.stop()
      assert.equal("Gauge", project.names(attached[2]:children()))
    end)

    it("applies nothing if a hook fails", function()
      edit(function(records)
        records.b, records.a.components.Tank.size = nil, 13
      end)
      project.refuses("unlucky", world.reload)
      assert.is_not_nil(entity.byId("b"))
    end)
  end)

  describe("an asset", function()
    local PATH, rules = "/rules.json", nil
    local function write(lives, limit) vfs.write(PATH, json.encode({ lives = lives, limit = limit })) end

    before_each(function()
      write(3, 60)
      rules = asset.load(PATH)
    end)

    it("changes the table that its users hold, and keeps their unsaved edits", function()
      write(4, 60)
      assert.same({ PATH }, world.reload().files)
      rules.limit = 90
      write(5, 60)
      world.reload()
      asset.save(PATH)
      assert.same({ lives = 5, limit = 90 }, rules)
      assert.same(rules, json.decode(vfs.read(PATH)))
    end)

    it("names a field that both sides changed, and leaves the file safe from a save", function()
      rules.lives = 9
      write(4, 90)
      project.refuses("value.lives is 9 here and 4 in the file", world.reload)
      project.refuses("has changed on disk", asset.save, PATH)
      assert.same({ lives = 9, limit = 60 }, rules)
      world.reload({ prefer = "ours" })
      assert.same({ lives = 9, limit = 90 }, rules)
    end)

    it("stays as it is when its file is broken or deleted", function()
      vfs.write(PATH, "{ lives }")
      project.refuses("/rules.json:1:3:", world.reload)
      os.remove(project.folder .. PATH)
      world.reload()
      assert.same({ lives = 3, limit = 60 }, rules)
    end)
  end)
end)
