local project = require("spec.support.project")
local support = require("spec.support.definitions")

describe("a slip that could pass unseen", function()
  project.eachSpec(before_each, after_each)

  it("in a file's keys is carried, with a warning", function()
    project.writeScene(support.MAIN, {
      entities = { { componets = {}, note = "mine", position = { 1, 2, 3 }, transform = { postion = { 1, 2, 3 } } } },
      player = { scale = { 2, 2, 2 } },
      resorces = {},
    })
    loader.load("main")
    table.sort(project.warnings, function(a, b) return a:match('".*') < b:match('".*') end)
    support.assertMessages({
      '"componets" has no effect: it should be "components"',
      '"position" has no effect: it belongs inside "transform"',
      '"postion" has no effect: it should be "position"',
      '"resorces" has no effect: it should be "resources"',
      'player: "scale" has no effect: it belongs inside "transform"',
    }, project.warnings)
    assert.same({ 1, 2, 3 }, project.saved().entities[1].position)
  end)

  it("in a sky that refers to a temporary entity is saved as null, with a warning", function()
    lights.setup({ sky = { sun = entity.spawn("Sun", { temporary = true }), _phase = 1 } })
    assert.equal('{"sun": null}', support.compact(project.saved().lighting.sky))
    support.assertMessages({ "lighting.sky.sun is saved as null" }, project.warnings)
  end)

  it("in component.edit, of returning the new value, is refused", function()
    local e = entity.spawn("Door", { components = { Lock = { keys = { { cut = 1 } } } } })
    project.refuses(
      "ignores what its function returns",
      component.edit,
      e,
      "Lock",
      function() return { open = true } end
    )
    component.edit(e, "Lock", function(lock) return table.remove(lock.keys) end)
    assert.same({ keys = {} }, component.get(e, "Lock"))
  end)

  local function succeed() return true end

  for _, hook in ipairs({ "afterCopyToSaved", "beforeExport" }) do
    it(("in %s, of returning true, fails the save"):format(hook), function()
      component.define("Loot", { [hook] = succeed })
      entity.spawn("Chest", { components = { Loot = { gold = 5 } } })
      project.refuses(hook .. " must return a table or nothing, not a boolean", saver.save, "main")
      assert.is_false(vfs.exists(support.MAIN))
    end)
  end

  it("in afterCopyToLive or a migration, of returning true, fails the load", function()
    component.define("Loot", { afterCopyToLive = succeed })
    project.refuses("afterCopyToLive must return a table", support.loadOne, { Loot = { gold = 5 } })
    component.define("Hoard", { version = 2, migrate = { succeed } })
    project.refuses("migrate[1] must return a table", support.loadOne, { Hoard = { gold = 5 } })
  end)

  it("in a converter fails the save, rather than write what no load could read", function()
    local gold = { type = "number", savedType = "string", toLive = tonumber, toSaved = math.floor }
    component.define("Loot", { fields = { gold = gold } })
    entity.spawn("Chest", { components = { Loot = { gold = 5 } } })
    project.refuses("once converted for the file, gold must be a string", saver.save, "main")
  end)
end)
