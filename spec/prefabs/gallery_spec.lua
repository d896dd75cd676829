local project = require("spec.support.project")

describe("a gallery of two badges", function()
  project.eachSpec(before_each, after_each)

  local left, right
  before_each(function()
    local style = asset.save("/assets/badge_style.json", { color = { 0.18, 0.36, 0.95, 1 }, cornerRadius = 12 })
    local badge = entity.spawn("Badge", { components = { Tags = { tags = { "format_badges" } } } })
    entity.spawn("Panel", { parent = badge, components = { Panel = { size = { 112, 64 }, style = style } } })
    entity.spawn("Mount", { parent = badge })
    entity.spawn("Pivot", { parent = badge, position = { 56, 32, 0 } }).unique = true
    local button = entity.spawn("Remove", { parent = badge, components = { Button = { text = "×" } } })
    signal.connect(button, "pressed", badge, "destroy")
    prefab.create(badge, "badge")

    layers.active:clear()
    local showcase = entity.spawn("FormatShowcase")
    prefab.instantiate("badge", { name = "Left", parent = showcase, position = { 100, 190, 0 } })
    prefab.instantiate("badge", { name = "Right", parent = showcase, position = { 350, 190, 0 } }).scale =
      { 1.25, 1.25, 1 }
    loader.load(saver.save("showcase"))
    left, right = entity.find("Left"), entity.find("Right")
  end)

  local function styleOf(badge) return asset.load(component.get(badge:find("Panel"), "Panel").style) end

  it("has two instances, the right one larger", function()
    assert.same({ left, right }, entity.findAll({ tag = "format_badges" }))
    assert.same({ 1, 1.25 }, { left.scale.x, right.scale.x })
    assert.equal(3, #project.saved().entities)
  end)

  it("gives each its own pivot", function()
    assert.equal(left, left:find("%Pivot").parent)
    assert.equal(right, right:find("Remove"):find("%Pivot").parent)
    assert.same({ 156, 420 }, { left:find("%Pivot").worldPosition.x, right:find("%Pivot").worldPosition.x })
  end)

  it("shows a change to the shared style in both", function()
    styleOf(left).cornerRadius = 4
    assert.equal(4, styleOf(right).cornerRadius)
  end)

  it("removes only the badge whose button is pressed", function()
    signal.emit(right:find("Remove"), "pressed")
    assert.same({ left }, entity.findAll({ tag = "format_badges" }))
    assert.equal(4, #left:children())
  end)

  it("passes the check", function() assert.equal(0, project.diorama("check", "--strict").status) end)
end)
