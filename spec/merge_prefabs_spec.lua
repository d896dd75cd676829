local branches = require("spec.support.branches")
local project = require("spec.support.project")

local e = entity.byId

local function glow(fields)
  return function() component.set(e("porch/bulb"), "Glow", fields) end
end

local function delete(id)
  return function() entity.destroy(e(id)) end
end

local function theirFile() return vfs.read(branches.file("theirs")) end

describe("merging prefab instances", function()
  project.eachSpec(before_each, after_each)
  before_each(function()
    project.writeScene("/prefabs/lamp.json", {
      entities = {
        { id = "root", name = "Lamp" },
        { id = "shade", name = "Shade", parent = "root" },
        { id = "bulb", name = "Bulb", parent = "shade", components = { Glow = { power = 1, reach = 5 } } },
      },
    })
    branches.base(function()
      prefab.instantiate("lamp", { id = "porch" })
      glow({ power = 2 })()
      component.add(e("porch/shade"), "Tint", { hue = 1 })
    end)
  end)

  it("merges overrides by field, also where one side reverted all it had", function()
    branches.clean(function() prefab.revert(e("porch/bulb")) end, glow({ reach = 9 }))
    assert.same({ power = 1, reach = 9 }, component.get(e("porch/bulb"), "Glow"))
  end)

  it("names the prefab's child that an override is about, or gives its id without the prefab", function()
    local listing = branches.conflicted("field", glow({ power = 3 }), glow({ power = 4 }))
    assert.matches("1. Lamp/Shade/Bulb (porch/bulb): override Glow.power\n", listing, 1, true)
    local change = " (porch/bulb)\n    override Glow.power: 2 -> 3\n0 added, 0 removed, 1 changed\n"
    assert.equal("~ Lamp/Shade/Bulb" .. change, project.diorama("diff", "base", "ours").out)
    vfs.write("/prefabs/lamp.json", "{")
    assert.equal("~ Lamp/bulb" .. change, project.diorama("diff", "base", "ours").out)
  end)

  it("takes an unpacking on both sides for the same change", function()
    local function unpack() prefab.unpack(e("porch")) end
    assert.equal(branches.edit("once", unpack), branches.clean(unpack, unpack))
  end)

  it("has a conflict where one side removed a component that the other overrode", function()
    local listing = branches.conflicted(
      "field",
      function() component.remove(e("porch/bulb"), "Glow") end,
      glow({ reach = 9 })
    )
    assert.matches("override Glow\n", listing)
    assert.equal(vfs.read(branches.file("ours")), (branches.settled("ours")))
    assert.equal(theirFile(), (branches.settled("theirs")))
  end)

  it("has a conflict, and no half of it, where that component was the instance's own", function()
    branches.conflicted(
      "field",
      function() component.remove(e("porch/shade"), "Tint") end,
      function() component.set(e("porch/shade"), "Tint", { gloss = 2 }) end
    )
    assert.equal(theirFile(), (branches.settled("theirs")))
  end)

  for _, deleted in ipairs({ "porch/bulb", "porch/shade", "porch" }) do
    for title, use in pairs({
      ["edited"] = glow({ reach = 9 }),
      ["hung an entity on"] = function() entity.spawn("Moth", { id = "moth", parent = e("porch/bulb") }) end,
      ["referred to"] = function() attribute.set(e("well"), "litBy", e("porch/bulb")) end,
    }) do
      it(("has a conflict where one side deleted %s and the other %s the bulb"):format(deleted, title), function()
        branches.conflicted("deleted", delete(deleted), use)
        branches.settled("theirs")
        assert.equal(theirFile(), project.savedText("settled"))
        branches.settled("ours")
        assert.is_nil(e("porch/bulb") or e("moth"))
        assert.equal(0, project.diorama("check", "--strict", "settled").status)
      end)
    end
  end

  it("merges a removed child with an edit above it", function()
    branches.clean(delete("porch/bulb"), function() e("porch/shade").name = "Hood" end)
    assert.same({ "Hood" }, { e("porch/shade").name, e("porch/bulb") })
  end)

  it("has a conflict where one side unpacked what the other overrode", function()
    branches.conflicted("prefab", function() prefab.unpack(e("porch")) end, glow({ reach = 9 }))
    assert.equal(vfs.read(branches.file("ours")), (branches.settled("ours")))
    assert.matches("its unpacked children are still there", select(2, branches.settled("theirs")))
    assert.same({ power = 2, reach = 9 }, component.get(e("porch/bulb"), "Glow"))
  end)

  it("has a conflict, and loses no child, where one side made a prefab of what the other edited", function()
    branches.conflicted(
      "prefab deleted deleted",
      function() prefab.create(e("house"), "house") end,
      function() attribute.set(e("house"), "rooms", 2) end
    )
    assert.equal(vfs.read(branches.file("ours")), (branches.settled("ours")))
    assert.equal(theirFile(), (branches.settled("theirs")))
  end)
end)

describe("merging a prefab's file", function()
  project.eachSpec(before_each, after_each)

  local function file(uid, ...) return { uid = uid, entities = { ... } } end

  it("keeps its uid and its one root", function()
    local root = { id = "root" }
    branches.write(
      file("u", root),
      file("u", root, { id = "a", parent = "root" }),
      file("u", root, { id = "b", parent = "root" })
    )
    local result = branches.mergeSaved()
    assert.same({ 0, "u" }, { result.status, json.decode(result.text).uid })
    vfs.write("/prefabs/thing.json", result.text)
    assert.equal(2, #prefab.instantiate("thing"):children())
  end)

  it("has a conflict where the sides gave it different roots", function()
    local function wrapped(id) return file("u", { id = id }, { id = "root", parent = id }) end
    branches.write(file("u", { id = "root" }), wrapped("a"), wrapped("b"))
    assert.matches("ours:   the root is a\n       theirs: the root is b", branches.conflicted("root"))
    vfs.write("/prefabs/thing.json", vfs.read(branches.file("merged")))
    assert.equal(1, #prefab.instantiate("thing"):children())
    local entities = json.decode((branches.settled("theirs"))).entities
    assert.same({ 2, "b" }, { #entities, entities[1].id })
  end)

  it("has a conflict where each side minted a uid", function()
    branches.write(file(nil, { id = "root" }), file("u", { id = "root" }), file("v", { id = "root" }))
    assert.matches("the scene: uid", branches.conflicted("field"))
  end)
end)
