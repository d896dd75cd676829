local completion = require("@tools::console.completion")
local project = require("spec.support.project")
local scope = require("@tools::console.scope")

describe("Tab", function()
  project.eachSpec(before_each, after_each)

  before_each(function()
    local gate = entity.spawn("Gate", { id = "gate-1" })
    entity.spawn("Lever", { parent = gate, components = { Switch = { delay = 1 } }, attributes = { team = "red" } })
    entity.spawn("Lamp", { components = { Light = {}, Tags = { tags = { "lit" } } } })
    scope.compile('local lever, shed = entity.find("Lever"), { tools = { { saw = 1 } }, ["a b"] = 1 }\n', "=console")()
  end)

  -- Each case is a line in which "|" is the cursor, with what Tab must add after it.
  local function completes(cases)
    for _, case in ipairs(cases) do
      local before, insertion = case:match("^(.*)|(.*)$")
      assert.equal(case, before .. "|" .. (completion.complete(before, "", 80) or ""), insertion)
    end
  end

  local function listed(before, columns) return (select(2, completion.complete(before, "", columns or 200))) end

  it(
    "completes globals, locals, commands and keywords",
    function()
      completes({ "enti|ty", "x = lev|er", "hel|p(", "tostr|ing(", "functi|on", "if a then pairs(sh|ed", "nothing|" })
    end
  )

  it(
    "completes the members of modules and values",
    function()
      completes({
        "entity.sp|awn(",
        "entity.fi|nd",
        "saver.serialize.|record(",
        "layers.a|ctiv",
        "lever.pos|ition",
        "lever:setP|arent(",
        "lever.parent.position:no|rmalized(",
        "layers.active:sa|ve(",
        "layers.active.player_|config",
        "shed.tools[1].s|aw",
        '("a"):upp|er(',
        "lever.nothing.x|",
      })
    end
  )

  it("offers methods after a colon, and properties after a dot", function()
    completes({ "lever:p|", "lever.chi|" })
    assert.equal("x  y  z", listed("lever.position."))
  end)

  it(
    "sees through the calls that only look",
    function()
      completes({
        'entity.find("Gate"):find("Lever").na|me',
        'entity.find"Gate":children()[1].sc|ale',
        'entity.findAll{ component = "Light" }[1].te|mporary',
        'component.get(lever, "Switch").d|elay',
      })
    end
  )

  it("runs nothing else", function()
    scope.compile('local trap = setmetatable({}, { __index = function() entity.spawn("Ran") end })\n', "=console")()
    completes({ 'entity.spawn("Ran").na|', "trap.a.b|", 'entity.find(entity.spawn("Ran").name).na|' })
    assert.is_nil(entity.find("Ran"))
  end)

  it(
    "completes names and paths of entities in strings",
    function()
      completes({
        'entity.find("Ga|te"',
        "entity.find'Le|ver'",
        'entity.find("Gate/|Lever"',
        'entity.find("/L|amp"',
        'lever.parent:find("|Lever"',
        'entity.byId("gate|-1"',
        'if e.name == "La|mp"',
        '-- entity.find("Ga|',
      })
    end
  )

  it("completes what else a string may be", function()
    saver.save("caves/deep")
    layers.create("overlay")
    completes({
      'component.get(lever, "|Switch"',
      'component.add(lever, "Mat|erial"',
      'entity.findAll({ component = "Sw|itch"',
      'entity.findAll({ tag = "|lit"',
      'attribute.get(lever, "|team"',
      'loader.load("|caves/deep"',
      'layers.active:save("c|aves/deep"',
      'layers.activate("o|verlay"',
      'vfs.read("/sc|enes/',
      'help("entity.sp|awn"',
      'shed["a| b"',
    })
  end)

  it(
    "completes the keys of options and components",
    function()
      completes({
        'entity.spawn("A", { pos|ition = ',
        'entity.spawn("A", { position = { 1, 2, 3 }, parent = lev|er',
        'lights.addPoint("A", { ran|ge = ',
        'entity.spawn("A", { components = { Light = { inten|sity = ',
        'component.set(lever, "Switch", { |delay = ',
        "lever:setParent(nil, { k|eepWorld = ",
        'saver.save("a", {\n  ov|erwrite = ',
      })
    end
  )

  it("spells a name so that it is valid Lua, and splits no character", function()
    for _, name in ipairs({ 'Say "hi"\27', "Xä", "Xö" }) do
      entity.spawn(name)
    end
    completes({ 'entity.find("Sa|y \\"hi\\"\\x1B"', 'entity.find("X|' })
    assert.equal("Xä  Xö", listed('entity.find("X'))
  end)

  it(
    "adds no quote where one follows",
    function() assert.equal("te", completion.complete('entity.find("Ga', '")', 80)) end
  )

  it("indents at the start of a line", function() completes({ "|  ", "do\n  |  " }) end)

  it("lists in columns, and only the first hundred", function()
    assert.equal("Gate   Lever\nLamp", listed('entity.find("', 15))
    for index = 1, 150 do
      entity.spawn("N" .. index)
    end
    assert.matches("\n%.%.%. 50 more$", listed('entity.find("N'))
  end)
end)
