local branches = require("spec.support.branches")
local project = require("spec.support.project")

local e = entity.byId

local function delete(id)
  return function() entity.destroy(e(id)) end
end

local function power(value)
  return function() component.set(e("lamp"), "Glow", { power = value }) end
end

local function under(id, parent)
  return function() e(id).parent = e(parent) end
end

describe("a merge conflict", function()
  project.eachSpec(before_each, after_each)

  -- Where the conflict is the only difference, each side's choice gives that side's file.
  local function settlesToEitherSide()
    assert.equal(vfs.read(branches.file("ours")), (branches.settled("ours")))
    assert.equal(vfs.read(branches.file("theirs")), (branches.settled("theirs")))
  end

  describe("on a field", function()
    local listing
    before_each(function()
      branches.base()
      listing = branches.conflicted("field field", function()
        power(2)()
        e("well").name = "Pit"
      end, function()
        component.set(e("lamp"), "Glow", { power = 3, reach = 8 })
        e("well").name = "Spring"
      end)
    end)

    it("is listed by entity name and field, with the three values", function()
      local expected = "  1. House/Lamp (lamp): Glow.power\n       base:   1\n       ours:   2\n       theirs: 3\n"
      assert.matches(expected, listing, 1, true)
      local again = project.diorama("resolve")
      assert.same({ 1, listing }, { again.status, again.out })
    end)

    it("leaves the rest merged, warns on a load, and outlasts a save", function()
      loader.load("merged")
      assert.same({ power = 2, reach = 8 }, component.get(e("lamp"), "Glow"))
      assert.matches("unsettled merge conflict.*House/Lamp", project.warnings[1])
      e("gate").name = "Portal"
      local kept = project.saved("merged").conflicts[1]
      assert.same({ 1, 2, 3 }, { kept.base, kept.ours, kept.theirs })
    end)

    it("fails check until the entries are removed by hand", function()
      local checked = project.diorama("check", "merged")
      assert.equal(1, checked.status)
      assert.matches("scene.json:%d+:%d+: unsettled merge conflict", checked.out)
      assert.matches("2 errors", checked.out)
      local scene = json.decode(vfs.read(branches.file("merged")))
      scene.conflicts = json.array()
      project.writeScene(branches.file("merged"), scene)
      assert.equal(0, project.diorama("check", "merged").status)
    end)

    it("is settled one at a time, by name or by number", function()
      assert.matches("1 conflict\n  1. Pit", project.diorama("resolve", "--theirs", "--only", "Lamp").out)
      assert.equal(1, project.diorama("check", "merged").status)
      assert.equal(0, project.diorama("resolve", "--ours", "--only", "1").status)
      assert.equal(0, project.diorama("check", "merged").status)
      loader.load("merged")
      assert.same({ 3, "Pit" }, { component.get(e("lamp"), "Glow").power, e("well").name })
      assert.same({ status = 0, out = "no conflicts\n", err = "" }, project.diorama("resolve"))
    end)

    it("stays when resolve is asked for one that is not there, or an entry is damaged", function()
      local text = vfs.read(branches.file("merged"))
      assert.matches("no such conflict", project.diorama("resolve", "--ours", "--only", "3").err)
      assert.equal(2, project.diorama("resolve", "--only", "1").status)
      assert.equal(text, vfs.read(branches.file("merged")))
      for _, damaged in ipairs({ (text:gsub('"path": %b[]', '"path": 7')), (text:gsub('"Spring"', "[]")) }) do
        vfs.write(branches.file("merged"), damaged)
        assert.matches("is unchanged", project.diorama("resolve", "--theirs").err)
        assert.equal(damaged, vfs.read(branches.file("merged")))
      end
    end)

    it("is carried through a later merge, unless a side has settled it", function()
      vfs.write(branches.file("base"), vfs.read(branches.file("merged")))
      branches.conflicted("field field", delete("bed"), delete("gate"))
      project.diorama("resolve", "theirs", "--theirs")
      assert.equal(0, branches.mergeSaved().status)
    end)

    it("comes back when two branches settled it differently", function()
      for _, name in ipairs({ "base", "ours", "theirs" }) do
        vfs.write(branches.file(name), vfs.read(branches.file("merged")))
      end
      project.diorama("resolve", "ours", "--ours")
      project.diorama("resolve", "theirs", "--ours", "--only", "well")
      project.diorama("resolve", "theirs", "--theirs")
      assert.matches("ours:   2\n       theirs: 3", branches.conflicted("field"))
    end)
  end)

  it("arises from removing a component that the other side edited", function()
    branches.base()
    branches.conflicted("field", function() component.remove(e("lamp"), "Glow") end, power(3))
    settlesToEitherSide()
  end)

  it("arises from one id that both added with different content", function()
    branches.base()
    local function add(attributes)
      return function() entity.spawn("Cart", { id = "cart", attributes = attributes }) end
    end
    assert.matches(
      "Cart %(cart%): attributes.load, added on both",
      branches.conflicted("added", add(), add({ load = 1 }))
    )
    settlesToEitherSide()
    branches.clean(add({ load = 1 }), add({ load = 1 }))
  end)

  it("arises from one unique name that each side gave to another entity", function()
    branches.base()
    local function claim(id)
      return function()
        e(id).name = "Exit"
        e(id).unique = true
      end
    end
    branches.conflicted("unique", claim("gate"), claim("well"))
    for side, holder in pairs({ ours = "gate", theirs = "well" }) do
      assert.equal(1, select(2, branches.settled(side):gsub('"unique"', "")))
      assert.equal(holder, entity.find("%Exit").id)
    end
  end)

  it("arises from one connection that both changed", function()
    local function wired(delay)
      local ends = { ["$entity"] = "a" }
      return {
        entities = { { id = "a" } },
        connections = { { from = ends, signal = "s", to = ends, method = "m", delay = delay } },
      }
    end
    branches.write(wired(1), wired(2), wired(3))
    branches.conflicted("connections")
    assert.equal(3, json.decode((branches.settled("theirs"))).connections[1].delay)
  end)

  describe("on parents", function()
    before_each(function() branches.base() end)

    it("arises from two moves of one entity", function()
      assert.matches(
        "theirs: Gate/Bed: under Well, first",
        branches.conflicted("parent", under("bed", "gate"), under("bed", "well"))
      )
      settlesToEitherSide()
    end)

    it("arises when ours puts A under B and theirs B under A, and names both", function()
      local listing = branches.conflicted("cycle", under("gate", "well"), under("well", "gate"))
      assert.matches("parent cycle.*Gate: under Well.*Well: under Well/Gate", listing)
      loader.load("merged")
      settlesToEitherSide()
    end)

    it("covers a cycle that only their choice would close", function()
      branches.conflicted("cycle", function()
        under("bed", "gate")()
        under("well", "bed")()
      end, under("bed", "well"))
      settlesToEitherSide()
    end)
  end)

  describe("arises from a deletion against", function()
    for title, case in pairs({
      ["an edit"] = { power(3), "changed House/Lamp, Glow.power: 1 -> 3" },
      ["a new child"] = { function() entity.spawn("Rug", { parent = e("bed") }) end, "added House/Bed/Rug" },
      ["an entity moved into it"] = { under("gate", "bed"), "moved an entity to House/Bed/Gate" },
      ["a new reference"] = {
        function() attribute.set(e("well"), "near", { e("gate"), e("bed") }) end,
        "Well refers to House/Bed in attributes.near",
      },
      ["a reference of the player"] = {
        function() layers.active.player_config = { attributes = { home = e("house") } } end,
        "@player refers to House",
      },
      ["a reference of a resource"] = {
        function() resource.set("Map", { start = e("bed") }) end,
        "refers to House/Bed in resources.Map",
      },
      ["a new connection"] = {
        function() signal.connect(e("lever"), "pulled", e("lamp"), "light") end,
        "connected Lever to House/Lamp",
      },
    }) do
      it(title, function()
        branches.base(function()
          attribute.set(e("gate"), "guards", e("house"))
          signal.connect(e("gate"), "opened", e("bed"), "wake")
        end)
        local listing = branches.conflicted("deleted", delete("house"), case[1])
        assert.matches("House (house): deleted on one side", listing, 1, true)
        assert.matches(case[2], listing, 1, true)
        assert.equal(vfs.read(branches.file("theirs")), (branches.settled("theirs")))
        branches.settled("ours")
        assert.is_nil(e("gate").parent)
        assert.is_nil(e("house") or entity.find("Rug"))
        assert.equal(0, project.diorama("check", "--strict", "settled").status)
      end)
    end

    it("a child of the player", function()
      branches.base(function() layers.active.player_config = {} end)
      branches.conflicted(
        "deleted",
        function() layers.active.player_config = nil end,
        function() entity.spawn("Torch", { parent = layers.active.player }) end
      )
      settlesToEitherSide()
    end)

    it("a new reference to a resource", function()
      branches.base(function() resource.set("Rules", { lives = 3 }) end)
      branches.conflicted(
        "deleted",
        function() resource.remove("Rules") end,
        function() attribute.set(e("well"), "obeys", { ["$resource"] = "Rules" }) end
      )
      assert.equal(vfs.read(branches.file("theirs")), (branches.settled("theirs")))
      local text, told = branches.settled("ours")
      assert.is_nil(text:find("Rules"))
      assert.matches("set a reference of Well to null", told)
    end)
  end)

  it("does not undo an edit made since the merge, unless that conflict is picked", function()
    local function scene(hp) return { entities = { { id = "troll", attributes = { hp = hp } } } } end
    local function resolved(...)
      vfs.write(branches.file("edited"), (vfs.read(branches.file("merged")):gsub('"hp": 2', '"hp": 9')))
      local result = project.diorama("resolve", "edited", ...)
      return { result.status, json.decode(vfs.read(branches.file("edited"))).entities[1].attributes.hp }
    end
    branches.write(scene(1), scene(2), scene(3))
    branches.conflicted("field")
    assert.same({ 0, 9 }, resolved("--ours"))
    assert.same({ 1, 9 }, resolved("--theirs"))
    assert.same({ 0, 3 }, resolved("--theirs", "--only", "troll"))
  end)

  describe("on versions", function()
    local function scene(version, ...)
      local list = {}
      for index, health in ipairs({ ... }) do
        list[index] = { id = "e" .. index, components = health and { Health = health } or nil }
      end
      return { componentVersions = version and { Health = version }, entities = list }
    end

    it("arises when one side migrated a type and the other wrote old values of it", function()
      branches.write(scene(nil, { hp = 1 }), scene(2, { health = 1 }), scene(nil, { hp = 1 }, { hp = 5 }))
      assert.matches("componentVersions.Health.*version 2.*version 1", branches.conflicted("version"))
      local old, new = json.decode((branches.settled("theirs"))), json.decode((branches.settled("ours")))
      assert.is_nil(old.componentVersions)
      assert.same({ { hp = 1 }, { hp = 5 } }, { old.entities[1].components.Health, old.entities[2].components.Health })
      assert.same({ Health = 2 }, new.componentVersions)
      assert.same({ Health = { health = 1 } }, new.entities[1].components)
      assert.is_nil(new.entities[2].components)
      assert.matches('for ours\n  dropped from e2, Health: {"hp": 5}\n$', (select(2, branches.settled("ours"))))
    end)

    it("is settled by migrate, from either side, with the work of both", function()
      vfs.write("/components/Health.lua", require("spec.support.definitions").HEALTH)
      branches.write(
        scene(nil, { hp = 1 }, { hp = 2 }, { hp = 3 }),
        scene(2, { max = 1, regen = 4 }, { max = 20 }, { max = 3 }, false, { max = 6 }),
        scene(nil, { hp = 10 }, { hp = 21 }, false, { hp = 5 })
      )
      for _, sides in ipairs({ { "ours", "theirs", 20, 21 }, { "theirs", "ours", 21, 20 } }) do
        local texts = { vfs.read(branches.file("base")), vfs.read(branches.file("theirs")) }
        assert.matches("diorama migrate", branches.mergeSaved(sides[1], sides[2]).out)
        local result = project.diorama("migrate")
        assert.same({ 0, true }, { result.status, result.err:find("e2: Health.max") ~= nil })
        local merged, held = json.decode(vfs.read(branches.file("merged"))), {}
        for _, record in ipairs(merged.entities) do
          held[record.id] = record.components and record.components.Health
        end
        assert.same({ e1 = { max = 10, regen = 4 }, e2 = { max = sides[3] }, e4 = { max = 5 }, e5 = { max = 6 } }, held)
        assert.same(
          { 1, "field", sides[4] },
          { #merged.conflicts, merged.conflicts[1].kind, merged.conflicts[1].theirs }
        )
        vfs.write(branches.file("base"), texts[1])
        vfs.write(branches.file("theirs"), texts[2])
      end
    end)

    it("is not settled with a value from before a later migration", function()
      branches.write(scene(2, { hp = 1 }), scene(2, { hp = 2 }), scene(2, { hp = 3 }))
      branches.conflicted("field")
      assert.equal(3, json.decode((branches.settled("theirs"))).entities[1].components.Health.hp)
      vfs.write(branches.file("merged"), (vfs.read(branches.file("merged")):gsub('"Health": 2', '"Health": 3')))
      assert.matches("has left version 2 of Health", project.diorama("resolve", "merged", "--theirs").err)
      assert.equal(2, json.decode((branches.settled("ours"))).entities[1].components.Health.hp)
    end)

    it("does not arise while the other side left the type alone", function()
      branches.write(scene(nil, { hp = 1 }), scene(2, { health = 1 }), scene(nil, { hp = 1 }, false))
      local result = branches.mergeSaved("theirs", "ours")
      assert.same({ 0, { Health = 2 } }, { result.status, json.decode(result.text).componentVersions })
    end)

    it("does not arise, nor is the version lost, when one side stopped using the type", function()
      branches.write(scene(2, { health = 1 }), scene(nil, false), scene(2, { health = 1 }, { health = 5 }))
      local result = branches.mergeSaved()
      assert.same({ 0, { Health = 2 } }, { result.status, json.decode(result.text).componentVersions })
    end)
  end)
end)
