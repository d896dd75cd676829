local project = require("spec.support.project")

local refuses = project.refuses

local function compact(value) return json.encode(value, { compact = true }):gsub("%s", "") .. "" end

describe("an entity's content", function()
  project.eachSpec(before_each, after_each)

  local e
  before_each(function() e = entity.spawn("Chest") end)

  describe("component", function()
    it("adds, lists in order, tells and removes", function()
      component.add(e, "Loot", { gold = 3 })
      component.add(e, "Heavy")
      assert.same({ "Heavy", "Loot" }, component.list(e))
      assert.same({ {}, { gold = 3 } }, { component.get(e, "Heavy"), component.get(e, "Loot") })
      assert.is_true(component.remove(e, "Loot"))
      assert.is_false(component.remove(e, "Loot"))
      assert.same({ true, false }, { component.has(e, "Heavy"), component.has(e, "Loot") })
      assert.is_nil(component.get(e, "Loot"))
    end)

    it("never replaces by add, nor makes by set or edit", function()
      component.add(e, "Loot", { gold = 3 })
      refuses('already has a component "Loot"', component.add, e, "Loot", {})
      refuses("use component.add", component.set, e, "Weight", { kg = 1 })
      refuses("use component.add", component.edit, e, "Weight", print)
      assert.same({ gold = 3 }, component.get(e, "Loot"))
    end)

    it("gives and takes copies, with runtime fields", function()
      local loot = { items = { "key" }, _opened = true }
      component.add(e, "Loot", loot)
      loot.items[1] = "changed"
      component.get(e, "Loot").items[1] = "changed"
      assert.same({ items = { "key" }, _opened = true }, component.get(e, "Loot"))
    end)

    it("sets the fields named, each as a whole", function()
      component.add(e, "Loot", { gold = 3, gems = { red = 1 }, items = { "key" } })
      component.set(e, "Loot", { gems = { blue = 2 }, items = {} })
      assert.equal('{"gems":{"blue":2},"gold":3,"items":[]}', compact(component.get(e, "Loot")))
    end)

    it("sets all of the fields or none", function()
      component.add(e, "Loot", { gold = 3 })
      refuses("Loot.zinc", component.set, e, "Loot", { gold = 4, zinc = print })
      assert.same({ gold = 3 }, component.get(e, "Loot"))
    end)

    it("edits in place, removing what becomes nil", function()
      component.add(e, "Loot", { gold = 3, items = { "key" }, bag = {} })
      component.edit(e, "Loot", function(loot)
        loot.gold = nil
        table.remove(loot.items)
      end)
      assert.equal('{"bag":{},"items":[]}', compact(component.get(e, "Loot")))
    end)

    it("drops an edit that raises or leaves a bad value", function()
      component.add(e, "Loot", { gold = 3 })
      refuses("thief", component.edit, e, "Loot", function(loot)
        loot.gold = 0
        error("thief")
      end)
      refuses("NaN", component.edit, e, "Loot", function(loot) loot.gold = 0 / 0 end)
      assert.same({ gold = 3 }, component.get(e, "Loot"))
    end)
  end)

  describe("attribute", function()
    it("sets, lists in order and removes", function()
      attribute.set(e, "team", "red")
      attribute.set(e, "locked", false)
      attribute.set(e, "team", "blue")
      assert.same({ "locked", "team" }, attribute.list(e))
      assert.equal("blue", attribute.get(e, "team"))
      assert.is_false(attribute.get(e, "locked"))
      assert.same({ true, false }, { attribute.remove(e, "locked"), attribute.remove(e, "locked") })
      assert.is_nil(attribute.get(e, "locked"))
    end)

    it("gives copies", function()
      attribute.set(e, "path", { 1, 2 })
      attribute.get(e, "path")[1] = 9
      assert.same({ 1, 2 }, attribute.get(e, "path"))
    end)

    it("tells null from absence, and takes no nil", function()
      attribute.set(e, "owner", json.null)
      assert.equal(json.null, attribute.get(e, "owner"))
      refuses("use json.null, or remove it", attribute.set, e, "owner", nil)
    end)

    it("wants an entity and a string key", function()
      refuses("entity", attribute.set, "Chest", "a", 1)
      refuses("entity", attribute.get, nil, "a")
      for _, call in ipairs({ attribute.set, attribute.get, attribute.remove }) do
        refuses("string", call, e, nil, 1)
        refuses("string", call, e, 7, 1)
      end
    end)

    it("refuses what a file cannot hold, naming the entity and the key", function()
      local cycle = {}
      cycle.again = cycle
      local sparse, mixed = { [4] = 1, [7] = 2 }, { 1, a = 2 }
      for _, value in ipairs({ sparse, mixed, 0 / 0, math.huge, print, cycle, "\xff", io.stdout }) do
        local message = project.failure(attribute.set, e, "stuff", value)
        assert.matches('"Chest".*stuff', message)
      end
      assert.same({}, attribute.list(e))
    end)
  end)

  describe("a reference", function()
    it("is a handle in Lua and an id in the file, and survives renaming, moving and loading", function()
      local key = entity.spawn("Key", { id = "key" })
      component.add(e, "Lock", { keys = { key } })
      key.name, key.parent = "Iron Key", e
      assert.matches('"keys": [{"$entity": "key"}]', project.savedText("main"), 1, true)
      loader.load("main")
      assert.equal(entity.find("Iron Key"), component.get(entity.find("Chest"), "Lock").keys[1])
    end)

    it("may be given by id, before its entity exists", function()
      attribute.set(e, "key", { ["$entity"] = "key" })
      local key = entity.spawn("Key", { id = "key" })
      assert.equal(key, attribute.get(e, "key"))
    end)

    it("to a destroyed entity reads as no entity, and is saved as null with a warning", function()
      local key = entity.spawn("Key")
      component.add(e, "Lock", { key = key })
      entity.destroy(key)
      assert.is_false(entity.exists(component.get(e, "Lock").key))
      component.edit(e, "Lock", function(lock) lock.tries = 1 end)
      assert.equal(json.null, project.saved().entities[1].components.Lock.key)
      assert.matches('"Chest".*Lock.key is saved as null', project.warnings[1])
    end)

    it("to what is under a temporary entity is saved as null, and stays live", function()
      local dot = entity.spawn("Dot", { parent = entity.spawn("Gizmo", { temporary = true }) })
      attribute.set(e, "aim", dot)
      assert.equal(json.null, project.saved().entities[1].attributes.aim)
      assert.matches("attributes.aim is saved as null", project.warnings[1])
      assert.equal(dot, attribute.get(e, "aim"))
    end)

    it("that was unresolved at load is kept", function()
      project.writeScene("/old.json", { entities = { { id = "a", attributes = { to = { ["$entity"] = "gone" } } } } })
      loader.load("/old.json")
      assert.matches('"to": {"$entity": "gone"}', project.savedText(), 1, true)
    end)

    it("cannot lead into another layer", function()
      layers.activate(layers.create("ui"))
      refuses("layer", attribute.set, e, "button", entity.spawn("Button"))
    end)
  end)
end)
