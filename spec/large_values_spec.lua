local project = require("spec.support.project")

describe("many keys or siblings", function()
  project.eachSpec(before_each, after_each)

  it("keeps attributes and fields that are set, changed and removed one at a time", function()
    math.randomseed(11)
    local e, expected = entity.spawn("Map", { components = { Tiles = {} } }), {}
    for step = 1, 6000 do
      local key = "k" .. math.random(3000)
      assert.equal(expected[key], attribute.get(e, key))
      if step % 1000 == 0 then
        saver.save("main") -- from here on, the value is shared with a snapshot
      end
      if step % 400 == 0 then
        expected[key] = nil
        attribute.remove(e, key)
        component.edit(e, "Tiles", function(tiles) tiles[key] = nil end)
      else
        expected[key] = step
        attribute.set(e, key, step)
        component.set(e, "Tiles", { [key] = step })
      end
    end
    attribute.set(e, "last", 1)
    component.set(e, "Tiles", { last = 1 })
    expected.last = 1
    local record = project.saved("main").entities[1]
    assert.same(expected, record.attributes)
    assert.same(expected, record.components.Tiles)
    local keys = attribute.list(e)
    local sorted = table.move(keys, 1, #keys, 1, {})
    table.sort(sorted)
    assert.same(sorted, keys)
  end)

  it("knows the order of siblings after thousands of inserts at one place", function()
    local parent = entity.spawn("Parent")
    for number = 1, 3000 do
      entity.spawn("N" .. number % 200):setParent(parent, { index = math.min(number, 3) })
    end
    local byName = {}
    for _, child in ipairs(parent:children()) do
      byName[child.name] = byName[child.name] or {}
      table.insert(byName[child.name], child)
    end
    for name, inOrder in pairs(byName) do
      assert.same(inOrder, entity.findAll({ name = name }))
      assert.equal(inOrder[1], entity.find(name))
    end
  end)
end)
