local project = require("spec.support.project")

describe("the vault", function()
  project.eachSpec(before_each, after_each)

  before_each(
    function() project.shell("mkdir scenes && cp -r " .. project.quote(project.source) .. "/scenes/vault* scenes") end
  )

  it("is what its level script saves", function()
    local source = project.quote(project.source .. "/scenes/vault")
    local run = project.shell("rm -r scenes/vault/scene.json scenes/vault/prefabs && diorama run scenes/vault.lua")
    assert.same({ 0, "" }, { run.status, run.err })
    assert.same({ status = 0, out = "", err = "" }, project.shell("diff -r scenes/vault " .. source))
    assert.equal(0, project.diorama("run", "scenes/vault.lua").status)
    assert.equal(0, project.diorama("check", "--strict", "vault").status)
  end)

  describe("in play", function()
    local player, gate, guard

    local function wait(seconds)
      for _ = 1, seconds * 60 do
        assert.same({}, world.step(1 / 60))
      end
    end

    local function walkTo(x, z)
      attribute.set(player, "goal", { x, player.position.y, z })
      repeat
        wait(0.1)
      until not attribute.get(player, "goal")
    end

    before_each(function()
      loader.load("vault")
      player, gate, guard = layers.active.player, entity.find("Gate"), entity.find("Guard")
      assert.same({}, world.play())
    end)

    it("gives its gold to a player who slips past the guard and pulls the lever", function()
      local authored = vfs.read("/scenes/vault/scene.json")
      walkTo(-5, 3)
      walkTo(-5, -3)
      signal.emit(player, "use", player)
      wait(2.1)
      assert.equal(2.5, gate:find("Bars").position.y)
      walkTo(0, -5)
      walkTo(0, -8)
      assert.same({ 100 }, { attribute.get(player, "gold"), attribute.get(player, "caught") })
      assert.is_nil(entity.find("Treasure"))

      world.stop()
      assert.equal(0, gate:find("Bars").position.y)
      assert.equal(authored, project.savedText())
      assert.same({}, project.warnings)
    end)

    it("keeps the gate shut and the gold safe for a player who is out of the lever's reach", function()
      signal.emit(player, "use", player)
      walkTo(-5, 3)
      walkTo(-5, -5)
      walkTo(0, -8)
      assert.same({ 0, 0 }, { gate:find("Bars").position.y, attribute.get(player, "gold") })
    end)

    it("has a guard who walks his round, and sends back a player in his way", function()
      walkTo(3, 3.5)
      wait(2)
      walkTo(3, 0)
      wait(2)
      assert.equal(1, attribute.get(player, "caught"))
      assert.equal(vec3(0, 0.875, 5), player.position)
      world.stop()
      world.play()
      wait(4)
      assert.is_true(guard.position:distance({ 3, 0, -2 }) < 0.1)
      wait(8)
      assert.is_true(guard.position:distance({ -3, 0, -2 }) < 0.1)
    end)
  end)
end)
