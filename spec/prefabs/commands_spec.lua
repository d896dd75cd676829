local prefabs = require("spec.support.prefabs")
local project = require("spec.support.project")

describe("across a project's files,", function()
  project.eachSpec(before_each, after_each)

  before_each(function()
    vfs.write("/art/glass.png", "png")
    local glass = asset.save("/art/glass.json", { texture = asset.ref("/art/glass.png") })
    prefabs.street()
    prefabs.edit("lamp", function() attribute.set(entity.byId("shade"), "look", { glass }) end)
    prefab.instantiate("street", { id = "s" })
    entity.byId("s/left/shade").name = "Hood"
    saver.save("main")
  end)

  local function check(...) return project.diorama("check", ...) end

  describe("diorama check", function()
    it("finds nothing wrong at first", function() assert.equal(0, check("--strict").status) end)

    it("finds an override that a change two prefabs down has orphaned", function()
      prefabs.edit("lamp", function() entity.destroy(entity.byId("shade")) end)
      local result = check("--strict")
      assert.equal(1, result.status)
      assert.matches('scenes/main/scene.json:%d+:%d+: warning: .*no entity "left/shade"', result.out)
    end)

    it("warns of absent assets and resources, also from a data file", function()
      attribute.set(entity.byId("s/sign"), "paint", resource.ref("gold"))
      saver.save()
      project.shell("rm art/glass.png")
      local result = check()
      assert.equal(0, result.status)
      assert.matches(
        "art/glass.json:6:%d+: warning: value.texture refers to /art/glass.png, which does not",
        result.out
      )
      assert.matches('scene.json:%d+:%d+: warning: .*refers to the resource "gold", which does not exist', result.out)
    end)

    it("mends the paths of moved files, and nothing else", function()
      local street = vfs.read("/prefabs/street.json")
      asset.save("/art/set.json", { asset.ref("/art/glass.json") })
      project.shell("mkdir props && mv prefabs/lamp.json art/glass.json props/")
      assert.matches("names /prefabs/lamp.json, which has moved to /props/lamp.json", check().out)
      assert.equal(0, check("--fix", "--strict").status)
      assert.equal((street:gsub("/prefabs/lamp", "/props/lamp")), vfs.read("/prefabs/street.json"))
      assert.equal("/props/glass.json", asset.load("/art/set.json")[1]["$asset"])
    end)

    it("reports two files with one uid, and gives the unused copy a new one", function()
      local lamp = vfs.read("/prefabs/lamp.json")
      project.shell("cp prefabs/lamp.json prefabs/a_copy.json")
      local result = check()
      assert.equal(1, result.status)
      assert.matches("prefabs/a_copy.json:4:%d+: /prefabs/lamp.json has this uid too", result.out)
      assert.equal(0, check("--fix").status)
      assert.equal(lamp, vfs.read("/prefabs/lamp.json"))
    end)

    it("does not guess which of two files a moved reference means", function()
      project.shell("cp prefabs/lamp.json prefabs/a.json && mv prefabs/lamp.json prefabs/b.json")
      local result = check("--fix")
      assert.equal(1, result.status)
      assert.matches("/prefabs/a.json and /prefabs/b.json share its uid", result.out)
      assert.equal(vfs.read("/prefabs/a.json"), vfs.read("/prefabs/b.json"))
    end)

    it("finds an unused prefab with two roots, and a unique name that stands twice", function()
      local twin = { name = "Pivot", unique = true, parent = "r" }
      project.writeScene("/prefabs/two.json", { entities = { { id = "a" }, { id = "b" } } })
      project.writeScene("/prefabs/twins.json", { entities = { { id = "r" }, twin, twin } })
      local result = check()
      assert.matches("two.json:%d+:%d+: a prefab has one root entity", result.out)
      assert.matches("twins.json:%d+:%d+: warning: .* has this unique name too", result.out)
    end)
  end)

  describe("diorama uses", function()
    local function uses(path) return (project.diorama("uses", path).out:gsub(":%d+:%d+", "")) end

    it(
      "lists the direct users first, and then theirs",
      function()
        assert.equal(
          "art/glass.json: 1 reference\n"
            .. "prefabs/lamp.json: through art/glass.json\n"
            .. "prefabs/street.json: through prefabs/lamp.json\n"
            .. "scenes/main/scene.json: through prefabs/street.json\n",
          uses("art/glass.png")
        )
      end
    )

    it("takes a prefab's name, and a file that has moved or is gone", function()
      layers.active.player_config = { prefab = "lamp" }
      saver.save()
      assert.equal("prefabs/street.json: 2 instances\nscenes/main/scene.json: 1 instance\n", uses("lamp"))
      project.shell("mv prefabs/street.json road.json && rm art/glass.png")
      assert.equal("scenes/main/scene.json: 1 instance\n", uses("road.json"))
      assert.matches("^art/glass.json: 1 reference", uses("art/glass.png"))
    end)

    it("tells an unused file from a mistyped one, and names files that it could not search", function()
      vfs.write("/prefabs/broken.json", '{"format": "scene",')
      local unused, mistyped = project.diorama("uses", "main"), project.diorama("uses", "art/glas.png")
      assert.same({ 0, "", 1 }, { unused.status, unused.out, mistyped.status })
      assert.matches("prefabs/broken.json:1:%d+: .*this file was not searched", unused.err)
    end)
  end)
end)
