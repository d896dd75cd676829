local branches = require("spec.support.branches")
local project = require("spec.support.project")

local e = entity.byId

local function nothing() end

local function topLevel()
  local ids = {}
  for _, found in ipairs(entity.findAll()) do
    ids[#ids + 1] = not found.parent and found.id or nil
  end
  return table.concat(ids, " ")
end

local function put(id, index)
  return function() (e(id) or entity.spawn(id, { id = id })):setParent(nil, { index = index }) end
end

describe("diorama merge", function()
  project.eachSpec(before_each, after_each)

  describe("merges cleanly", function()
    local function asBoth(ours, theirs)
      local text = branches.clean(ours, theirs)
      assert.equal(branches.edit("both", ours, theirs), text)
    end

    it("an entity that each branch appended, with references to it", function()
      branches.base()
      local function append(id, holder)
        return function() attribute.set(e(holder), "sees", entity.spawn(id, { id = id })) end
      end
      asBoth(append("cart", "well"), append("tree", "gate"))
      assert.equal("house gate lever well cart tree", topLevel())
    end)

    it("different fields of one component, and the same change on both sides", function()
      branches.base()
      local function tune(field)
        return function()
          component.set(e("lamp"), "Glow", { [field] = 9 })
          e("well").position = { 1, 2, 3 }
        end
      end
      asBoth(tune("power"), tune("reach"))
    end)

    it("a rename and a move with an edit", function()
      branches.base()
      asBoth(function()
        e("lamp").name, e("lamp").parent = "Lantern", e("gate")
      end, function() component.set(e("lamp"), "Glow", { power = 3 }) end)
    end)

    it("the removal of the last attribute with a new one", function()
      branches.base(function() attribute.set(e("well"), "dry", true) end)
      asBoth(function() attribute.remove(e("well"), "dry") end, function() attribute.set(e("well"), "deep", false) end)
    end)

    it("lighting, player, camera, resources and connections", function()
      branches.base(function()
        layers.active.player_config = { name = "Hero" }
        resource.set("Rules", { lives = 3, limit = 60 })
        signal.connect(e("lever"), "pulled", e("well"), "drain")
      end)
      branches.clean(function()
        lights.setup({ clear_color = { 1, 0, 0, 1 } })
        layers.active.player_config = { name = "Knight" }
        resource.set("Rules", { lives = 5, limit = 60 })
        signal.connect(e("lever"), "pulled", e("gate"), "open")
        signal.disconnect(e("lever"), "pulled", e("well"), "drain")
      end, function()
        layers.active.player_config = { name = "Hero", transform = { position = { 0, 1, 0 } } }
        layers.active.camera_config = { name = "Eye" }
        resource.set("Rules", { lives = 3, limit = 90 })
        signal.connect(e("lever"), "pulled", e("lamp"), "light")
      end)
      local merged = project.saved("merged")
      assert.same({ clear_color = { 1, 0, 0, 1 } }, merged.lighting)
      assert.same({ name = "Knight", transform = { position = { 0, 1, 0 } } }, merged.player)
      assert.same({ name = "Eye" }, merged.camera)
      assert.same({ lives = 5, limit = 90 }, merged.resources.Rules)
      assert.equal(2, #merged.connections)
      assert.same({ light = true, open = true }, {
        [merged.connections[1].method] = true,
        [merged.connections[2].method] = true,
      })
    end)

    it("unknown data, keeping 1 from 1.0 and [] from {}", function()
      local function scene(studio, note, pivot)
        return { studio = studio, entities = { { id = "a", note = note, transform = { pivot = pivot } } } }
      end
      branches.write(
        scene({ x = 1, y = json.array() }, "old", 0),
        scene({ x = 1.0, y = json.array() }, "new", 0),
        scene({ x = 1, y = json.object() }, "old", 2)
      )
      local merged = json.decode(branches.mergeSaved().text)
      assert.equal('{"x": 1.0, "y": {}}', json.encode(merged.studio, { compact = true }))
      assert.same({ "new", 2 }, { merged.entities[1].note, merged.entities[1].transform.pivot })
    end)

    it("deletions of an entity and of what it refers to", function()
      branches.base()
      asBoth(function() entity.destroy(e("gate")) end, function() entity.destroy(e("lever")) end)
    end)

    it("a deletion with a reference that was pointed elsewhere", function()
      branches.base()
      asBoth(
        function() entity.destroy(e("gate")) end,
        function() component.set(e("lever"), "Switch", { opens = e("well") }) end
      )
    end)

    it("what each side hung on the player", function()
      branches.base(function() layers.active.player_config = {} end)
      local function hang(id)
        return function() entity.spawn(id, { id = id, parent = layers.active.player }) end
      end
      asBoth(hang("sword"), hang("torch"))
    end)

    it("files with CRLF and a byte order mark, as if they had none", function()
      branches.base()
      local expected = branches.clean(put("cart", 1), put("tree", 5))
      for _, name in ipairs({ "base", "ours", "theirs" }) do
        vfs.write(branches.file(name), "\u{FEFF}" .. vfs.read(branches.file(name)):gsub("\n", "\r\n"))
      end
      assert.equal(expected, branches.mergeSaved().text)
    end)

    it("two files without a base", function()
      branches.write(
        nil,
        { entities = { { id = "a" }, { id = "both" } } },
        { entities = { { id = "both" }, { id = "z" } } }
      )
      vfs.write("/empty", "")
      assert.equal(0, branches.mergeSaved("ours", "theirs", "/dev/null").status)
      assert.equal(0, branches.mergeSaved("ours", "theirs", "empty").status)
      loader.load("merged")
      assert.equal("a both z", topLevel())
    end)
  end)

  describe("keeps the order of siblings", function()
    for title, case in pairs({
      ["with inserts at two places"] = { put("x", 1), put("y", 3), "x house gate y lever well" },
      ["with a reorder and an append"] = { put("well", 1), put("y", 5), "well house gate lever y" },
      ["with two reorders"] = { put("lever", 1), put("gate", 4), "lever house well gate" },
      ["with the same reorder twice"] = { put("well", 1), put("well", 1), "well house gate lever" },
      ["with an insert after a deleted one"] = {
        function() entity.destroy(e("house")) end,
        put("y", 2),
        "y gate lever well",
      },
    }) do
      it(title, function()
        branches.base()
        branches.clean(case[1], case[2])
        assert.equal(case[3], topLevel())
      end)
    end

    it("and has a conflict where both put one entity in different places", function()
      branches.base(function() entity.spawn("Yard", { id = "yard" }) end)
      assert.matches(
        "Lever: at the top level, after Yard",
        branches.conflicted("order", put("lever", 1), put("lever", 5))
      )
      branches.settled("ours")
      assert.equal("lever house gate well yard", topLevel())
      branches.settled("theirs")
      assert.equal("house gate well yard lever", topLevel())
    end)
  end)

  describe("and the generator", function()
    local function generate(name, height)
      vfs.write("/level.lua", ('entity.spawn("Tower", { position = { 0, %d, 0 } }) saver.save(...)'):format(height))
      assert.equal(0, project.diorama("run", "level.lua", name).status)
    end

    it("keeps it while the result is what the script wrote", function()
      generate("base", 1)
      generate("ours", 1)
      generate("theirs", 2)
      assert.equal(vfs.read(branches.file("theirs")), branches.mergeSaved().text)
    end)

    it("drops it once the result holds more", function()
      generate("base", 1)
      generate("theirs", 2)
      branches.edit("ours", put("cart", 1))
      local result = branches.mergeSaved()
      assert.equal(0, result.status)
      assert.is_nil(json.decode(result.text).generator)
    end)
  end)

  describe("refuses, with OURS left as it is,", function()
    local function refused(...)
      local before = vfs.read(branches.file("ours"))
      local result = project.diorama("merge", ...)
      assert.equal(1, result.status)
      assert.matches("NOT MERGED", result.err)
      assert.equal(before, vfs.read(branches.file("ours")))
      return result.err
    end

    before_each(function()
      branches.base()
      branches.merge(put("cart", 1), nothing)
    end)

    it("a version that does not parse", function()
      vfs.write("/broken.json", '{\n"format": "scene",\n<<<<<<< HEAD\n')
      assert.matches("broken.json:3:1: .*merge conflict", refused("base", "ours", "broken.json"))
      assert.matches("broken.json:3:1", refused("broken.json", "ours", "theirs"))
    end)

    it("a base that does not exist, and a file that is no scene", function()
      assert.matches("does not exist", refused("bsae", "ours", "theirs"))
      vfs.write("/data.json", "[1]")
      assert.matches("not a scene", refused("base", "ours", "data.json"))
    end)

    it("a result that is past a limit", function()
      local function chains(a, b)
        local list = {}
        for depth = 1, 1500 do
          for chain, top in pairs({ a = a, b = b, c = false }) do
            table.insert(list, { id = chain .. depth, parent = depth > 1 and chain .. depth - 1 or top or nil })
          end
        end
        return { entities = list }
      end
      branches.write(chains(false, false), chains("b1500", false), chains(false, "c1500"))
      assert.matches("4096 deep", refused("base", "ours", "theirs"))
    end)
  end)

  it("merges changes to different components, attributes and fields of one entity", function()
    local function edit(name, fields)
      return function()
        component.add(e("lamp"), name, {})
        attribute.set(e("lamp"), name, 1)
        component.set(e("lamp"), "Glow", fields)
      end
    end
    branches.base()
    for _, theirGlow in ipairs({ {}, { reach = 9 } }) do
      local ours, theirs = edit("Hum", { power = 2 }), edit("Buzz", theirGlow)
      assert.equal(branches.edit("both", ours, theirs), branches.clean(ours, theirs))
    end
  end)

  it("runs none of the project's code, and neither do diff and resolve", function()
    branches.base()
    vfs.write("/components/trap.lua", 'io.open("ran", "w"):close() os.exit(9) while true do end')
    branches.conflicted("field", function() e("well").name = "Pit" end, function() e("well").name = "Spring" end)
    assert.matches("renamed", project.diorama("diff", "base", "ours").out)
    branches.settled("theirs")
    assert.is_false(vfs.exists("/ran"))
  end)
end)
