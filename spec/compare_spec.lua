local compare = require("@native::compare")
local layerStates = require("@builtin::scene.layerStates")
local project = require("spec.support.project")

describe("comparing a world with its snapshot", function()
  project.eachSpec(before_each, after_each)

  it("finds each kind of difference, however few pages hold it", function()
    local world, e = layerStates.active.world, entity.byId
    for number = 0, 999 do
      entity.spawn("Crate", { id = "e" .. number, parent = number >= 10 and e("e" .. number % 10) or nil })
    end
    local before <close> = world:snapshot()
    e("e500").name = "Barrel"
    e("e601").parent = e("e2")
    e("e903"):setParent(e("e3"), { index = 1 })
    entity.destroy(e("e304"))
    entity.spawn("Cart", { id = "cart" })
    assert.same(
      { added = { "cart" }, removed = { "e304" }, changed = { "e500" }, moved = { "e601" }, reordered = { "e903" } },
      compare.worlds(before, world)
    )

    world:restore(before)
    world:rename({ e9 = "stack" })
    local renamed = compare.worlds(before, world)
    assert.same({ { "stack" }, { "e9" }, 99 }, { renamed.added, renamed.removed, #renamed.moved })
  end)
end)
