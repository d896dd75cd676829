local inspect = require("@tools::console.inspect")
local project = require("spec.support.project")

describe("the console prints", function()
  project.eachSpec(before_each, after_each)

  local show = inspect.value

  it(
    "numbers exactly",
    function()
      assert.equal(
        "{ 1, 1.0, 0.30000000000000004, 9007199254740993, inf, nan }",
        show({ 1, 1.0, 0.1 + 0.2, 9007199254740993, math.huge, 0 / 0 })
      )
    end
  )

  it(
    "tables as Lua, with sorted keys",
    function()
      assert.equal(
        '{ "a", [5] = true, b = json.null, ["end"] = {}, ["x y"] = json.array() }',
        show({ "a", [5] = true, ["x y"] = json.array(), b = json.null, ["end"] = {} })
      )
    end
  )

  it("a wide table with an item a line", function()
    local long = ("x"):rep(50)
    assert.equal(('{\n  a = { "%s" },\n  b = "%s",\n}'):format(long, long), show({ a = { long }, b = long }))
  end)

  it("any string inside a table so that it reads back, and cannot drive the terminal", function()
    math.randomseed(2)
    local pieces = { "\27[2J", "\0", "1", "\\", '"', "\n", "\r", "é", "\255", "\u{202E}", "\u{9B}", "日" }
    for _ = 1, 300 do
      local raw = ("...."):gsub(".", function() return pieces[math.random(#pieces)] end)
      local shown = show({ [raw] = raw })
      assert.same({ [raw] = raw }, load("return " .. shown)())
      assert.is_nil(shown:find("[\0-\9\11-\31\255]") or shown:find("\u{202E}") or shown:find("\u{9B}"))
    end
  end)

  it("a text of several lines as it is", function() assert.equal("a\n\\x1Bb", show("a\n\27b\n")) end)

  it("an entity with all that it holds", function()
    local gate = entity.spawn("Gate")
    local lever = entity.spawn("Le\nver", { id = "lever", parent = gate, position = { 2, 0, -1.5 }, temporary = true })
    component.add(lever, "Switch", { opens = gate, _held = true })
    attribute.set(lever, "team", "red")
    entity.spawn("Knob", { parent = lever })
    assert.equal(
      [[
entity "Le\x0Aver"  (temporary)
  id = "lever"
  parent = entity "Gate"
  position = vec3(2, 0, -1.5)
  rotation = quat(0, 0, 0, 1)
  scale = vec3(1, 1, 1)
  components
    Switch = { _held = true, opens = entity "Gate" }
  attributes
    team = "red"
  children = { entity "Knob" }]],
      show(lever)
    )
    entity.destroy(lever)
    assert.equal("entity (destroyed)", show(lever))
  end)

  it("layers, reports and functions", function()
    entity.spawn("A")
    assert.equal('layer "main": 1 entity, unsaved changes', show(layers.active))
    assert.equal('"/scenes/yard/scene.json", 1 entity', inspect.results(table.pack(saver.save("yard"))))
    assert.equal("{ function entity.spawn, function }", show({ entity.spawn, function() end }))
  end)

  it("only the start of what is huge, deep or endless", function()
    local list, wide, deep, loop = {}, {}, {}, {}
    for index = 1, 100000 do
      list[index], deep = index, { deep }
    end
    for _ = 1, 8 do
      wide = { wide, wide, wide, wide, wide, wide, wide, wide, wide, wide }
    end
    loop.self = loop
    assert.matches(" 100, %.%.%. 99900 more,\n}$", show(list))
    assert.is_true(#show(wide) < 20000)
    assert.equal(("{ "):rep(9) .. "..." .. (" }"):rep(9), show(deep))
    assert.equal("{ self = <cycle> }", show(loop))
    assert.equal('"' .. ("日"):rep(3333) .. '"... (20001 more bytes)', show(("日"):rep(10000)))
  end)
end)
