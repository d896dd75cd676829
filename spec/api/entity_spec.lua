local project = require("spec.support.project")

local names, refuses = project.names, project.refuses

describe("entity", function()
  project.eachSpec(before_each, after_each)

  describe("spawn", function()
    it("starts at the origin, at the top, with nothing in it", function()
      local e = entity.spawn()
      assert.is_nil(e.name)
      assert.is_nil(e.parent)
      assert.is_false(e.temporary)
      assert.equal("[[0,0,0],[0,0,0,1],[1,1,1]]", json.encode({ e.position, e.rotation, e.scale }):gsub("%s", "") .. "")
      assert.same({ {}, {}, {} }, { e:children(), component.list(e), attribute.list(e) })
    end)

    it("takes every option", function()
      local gate = entity.spawn("Gate")
      local e = entity.spawn("Lever", {
        id = "lever",
        parent = gate,
        position = { 1, 2, 3 },
        rotation = vec3(0, 90, 0),
        scale = { 2, 2, 2 },
        temporary = true,
        components = { Switch = { opens = gate } },
        attributes = { team = "red" },
      })
      assert.same({ "lever", "Lever", true }, { e.id, e.name, e.temporary })
      assert.equal(gate, e.parent)
      assert.equal(vec3(1, 2, 3), e.position)
      assert.equal(vec3(0, 90, 0), e.rotation)
      assert.equal(vec3(2, 2, 2), e.scale)
      assert.equal(gate, component.get(e, "Switch").opens)
      assert.equal("red", attribute.get(e, "team"))
    end)

    it("takes options without a name", function() assert.equal("a", entity.spawn({ id = "a" }).id) end)

    it("leaves nothing behind when an option is refused", function()
      entity.spawn("First", { id = "taken" })
      for message, options in pairs({
        ["position must be a list of 3 numbers"] = { position = { 1, 2 } },
        ["rotation is a quaternion with no direction"] = { rotation = { 0, 0, 0, 0 } },
        ["NaN"] = { scale = { 1, 0 / 0, 1 } },
        ["parent must be an entity"] = { parent = "First" },
        ["temporary must be true or false"] = { temporary = 1 },
        ['the id "taken" is already in use'] = { id = "taken" },
        ["options go by name"] = { 1, 2, 3 },
        ["components go by name"] = { components = { "Light" } },
        ["attributes must be a table"] = { attributes = 3 },
        ["B.f"] = { components = { A = {}, B = { f = print } } },
      }) do
        refuses(message, entity.spawn, "Crate", options)
        refuses("Crate", entity.spawn, "Crate", options)
      end
      assert.equal("First", names(entity.findAll()))
    end)
  end)

  describe("a handle", function()
    it("is the same one however it is reached", function()
      local parent = entity.spawn("Parent")
      local notes = { [entity.spawn("Child", { id = "child", parent = parent })] = "found" }
      collectgarbage()
      for _, e in ipairs({ entity.find("Child"), entity.byId("child"), parent:children()[1], entity.findAll()[2] }) do
        assert.equal("found", notes[e])
      end
    end)

    it(
      "is never mistaken for another by assert.same",
      function() assert.are_not.same(entity.spawn("Twin"), entity.spawn("Twin")) end
    )

    it("prints its name", function() assert.matches('"Gate"', tostring(entity.spawn("Gate"))) end)

    it("sets and clears the name", function()
      local e = entity.spawn("Old")
      e.name = "New"
      assert.is_nil(entity.find("Old"))
      assert.equal(e, entity.find("New"))
      e.name = nil
      assert.is_nil(entity.find("New"))
      refuses("name must be a string", function() e.name = 7 end)
    end)

    it("keeps the old value when a new one is refused", function()
      local e = entity.spawn("Box", { position = { 1, 2, 3 } })
      refuses("position", function() e.position = { 1, math.huge, 3 } end)
      refuses("position", function() e.position = nil end)
      refuses("temporary must be a boolean", function() e.temporary = "yes" end)
      assert.equal(vec3(1, 2, 3), e.position)
    end)

    it("does not share the list that it was given", function()
      local place = { 1, 2, 3 }
      local e = entity.spawn("Box", { position = place })
      place[1] = 9
      assert.equal(1, e.position.x)
    end)

    it("refuses to change what is read-only", function()
      local e = entity.spawn("Box")
      for _, key in ipairs({ "id", "worldPosition", "worldRotation", "worldScale", "children" }) do
        refuses(key .. " is read-only", function() e[key] = 1 end)
      end
    end)

    it("shows the right form when a part of a vector is written", function()
      local e = entity.spawn("Box")
      refuses("e.position = vec3(5, v.y, v.z)", function() e.position.x = 5 end)
    end)

    it("raises once its entity is gone, and never comes to mean another", function()
      local e = entity.spawn("Old", { id = "same" })
      entity.destroy(e)
      local successor = entity.spawn("New", { id = "same" })
      assert.is_false(entity.exists(e))
      assert.are_not.equal(successor, e)
      for _, use in ipairs({
        function() return e.name end,
        function() e.position = { 1, 1, 1 } end,
        function() return component.get(e, "A") end,
        function() attribute.set(e, "a", 1) end,
        function() entity.destroy(e) end,
        function() entity.duplicate(e) end,
        function() successor.parent = e end,
        function() attribute.set(successor, "a", e) end,
      }) do
        refuses("no longer exists", use)
      end
    end)

    it("goes stale when its layer is cleared or loaded", function()
      local e = entity.spawn("Box")
      layers.active:save("main")
      layers.active:load("main")
      assert.is_false(entity.exists(e))
      e = entity.find("Box")
      layers.active:clear()
      assert.is_false(entity.exists(e))
    end)
  end)

  it("exists is false for anything but a live handle", function()
    assert.is_true(entity.exists(entity.spawn()))
    assert.same({ false, false, false }, { entity.exists(nil), entity.exists("Gate"), entity.exists(vec3()) })
  end)

  it("destroy takes the subtree, and frees its names and ids", function()
    local root = entity.spawn("Root")
    local arm = entity.spawn("Arm", { parent = root })
    local hand = entity.spawn("Hand", { id = "hand", parent = arm })
    entity.spawn("Leg", { parent = root })
    entity.destroy(arm)
    assert.equal("Root Leg", names(entity.findAll()))
    assert.is_false(entity.exists(hand))
    assert.is_nil(entity.byId("hand"))
    assert.is_nil(entity.find("Hand"))
  end)

  describe("duplicate", function()
    it("copies the subtree with new ids, beside the original", function()
      local shelf = entity.spawn("Shelf")
      local box = entity.spawn("Box", { parent = shelf, position = { 1, 2, 3 }, attributes = { n = 1, _m = 2 } })
      entity.spawn("Lid", { parent = box, components = { Hinge = { angle = 1.0 } } })
      entity.spawn("Marker", { parent = box, temporary = true })
      local copy = entity.duplicate(box)
      assert.equal("Shelf Box Lid Marker Box Lid Marker", names(entity.findAll()))
      assert.equal(shelf, copy.parent)
      assert.equal(box.position, copy.position)
      assert.same({ "_m", "n" }, attribute.list(copy))
      assert.is_true(copy:find("Marker").temporary)
      assert.are_not.equal(box.id, copy.id)
      assert.are_not.equal(box:find("Lid").id, copy:find("Lid").id)
    end)

    it("gives a copy that changes on its own", function()
      local box = entity.spawn("Box", { components = { Stock = { items = { 1 } } } })
      component.edit(entity.duplicate(box), "Stock", function(stock) table.insert(stock.items, 2) end)
      assert.same({ items = { 1 } }, component.get(box, "Stock"))
    end)

    it("points references inside the copy at the copy, and keeps those that lead outside", function()
      local outside, gate = entity.spawn("Outside"), entity.spawn("Gate")
      local lever = entity.spawn("Lever", { parent = gate, attributes = { owner = gate } })
      component.add(gate, "Wiring", { deep = { list = { lever, outside, gate } } })
      attribute.set(outside, "watches", lever)
      local copy = entity.duplicate(gate)
      assert.same({ copy:find("Lever"), outside, copy }, component.get(copy, "Wiring").deep.list)
      assert.equal(copy, attribute.get(copy:find("Lever"), "owner"))
      assert.same({ lever, outside, gate }, component.get(gate, "Wiring").deep.list)
      assert.equal(lever, attribute.get(outside, "watches"))
    end)

    it("runs afterAttach for the copy, which goes if that raises", function()
      local attached = {}
      component.define("Bell", {
        afterAttach = function(e)
          assert(#attached < 2, "too many bells")
          table.insert(attached, component.has(e, "Rope") and e)
        end,
      })
      local bell = entity.spawn("Bell", { components = { Bell = {}, Rope = {} } })
      local copy = entity.duplicate(bell)
      assert.same({ bell, copy }, attached)
      refuses("too many bells", entity.duplicate, bell)
      assert.equal(2, #entity.findAll())
    end)

    it("leaves alone a string that happens to be an id", function()
      local gate = entity.spawn("Gate", { id = "gate", attributes = { label = "gate" } })
      assert.equal("gate", attribute.get(entity.duplicate(gate), "label"))
    end)
  end)

  describe("find", function()
    local function tree(...)
      local made = {}
      for _, path in ipairs({ ... }) do
        local above, name = path:match("^(.-)/?([^/]+)$")
        made[path] = entity.spawn(name:match("%D+"), { parent = made[above] })
      end
      return made
    end

    it("prefers an entity at the top, and then the first depth-first", function()
      local made = tree("A", "A/B", "A/B/X", "A/X", "A/Y", "Y")
      assert.equal(made["Y"], entity.find("Y"))
      assert.equal(made["A/B/X"], entity.find("X"))
      assert.is_nil(entity.find("x"))
      assert.is_nil(entity.find(""))
    end)

    it("follows a path from any depth, or from the top with a leading slash", function()
      local made = tree("A", "A/B", "A/B/C")
      assert.equal(made["A/B/C"], entity.find("A/B/C"))
      assert.equal(made["A/B/C"], entity.find("B/C"))
      assert.equal(made["A/B"], entity.find("/A/B"))
      assert.is_nil(entity.find("/B/C"))
      assert.is_nil(entity.find("A/C"))
    end)

    it("tries each namesake on the way", function()
      local made = tree("Room1", "Room2", "Room2/Key")
      assert.equal(made["Room2/Key"], entity.find("Room/Key"))
    end)

    it("finds a name that has a slash or a percent sign in it", function()
      for _, name in ipairs({ "In/Out", "%50 off" }) do
        local e = entity.spawn(name)
        assert.equal(e, entity.find(name))
      end
    end)

    it("on a handle looks only below it", function()
      local made = tree("A", "A/X", "B", "B/C", "B/C/X")
      assert.equal(made["B/C/X"], made.B:find("X"))
      assert.equal(made["B/C/X"], made.B:find("C/X"))
      assert.is_nil(made.B:find("B"))
      assert.is_nil(made.B:find("A"))
    end)

    it("and byId want a string", function()
      refuses("string", entity.find, nil)
      refuses("string", entity.byId, {})
    end)
  end)

  describe("findAll", function()
    before_each(function()
      local a = entity.spawn("A", { components = { Tags = { tags = { "red", "big" } }, Door = {} } })
      entity.spawn("B", { components = { Door = {} }, attributes = { open = false }, temporary = true })
      entity.spawn("C", { parent = a, components = { Tags = { tags = { "red" } } }, attributes = { open = true } })
    end)

    it("lists all live entities depth-first", function() assert.equal("A C B", names(entity.findAll())) end)

    it("keeps those that match every part of the filter", function()
      assert.equal("B", names(entity.findAll({ name = "B" })))
      assert.equal("A B", names(entity.findAll({ component = "Door" })))
      assert.equal("C B", names(entity.findAll({ attribute = "open" })))
      assert.equal("A C", names(entity.findAll({ tag = "red" })))
      assert.equal("A", names(entity.findAll({ tag = "red", component = "Door" })))
      assert.equal("", names(entity.findAll({ tag = "big", attribute = "open" })))
    end)

    it("gives a list that is safe to destroy from", function()
      for _, e in ipairs(entity.findAll({ component = "Door" })) do
        entity.destroy(e)
      end
      assert.same({}, entity.findAll())
    end)
  end)
end)
