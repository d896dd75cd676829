local project = require("spec.support.project")

describe("the tree", function()
  project.eachSpec(before_each, after_each)

  before_each(function()
    project.writeScene("/prefabs/lamp.json", {
      entities = {
        { id = "post", name = "Post" },
        { id = "bulb", name = "Bulb", parent = "post", components = { Light = {} } },
      },
    })
    project.writeScene("/scenes/main/scene.json", {
      entities = {
        { id = "gate", name = "Gate", components = { Door = {}, Alarm = {} } },
        { id = "lamp", name = "Lamp", parent = "gate", prefab = "lamp" },
        { id = "odd", name = "a\27[2J\nb", parent = "gate" },
        { id = "blank" },
      },
    })
  end)

  local WHOLE = [[
├─ Gate  [Alarm, Door]
│  ├─ Lamp  (prefab lamp)
│  │  └─ Bulb  [Light]  (from prefab)
│  └─ a\x1B[2J\x0Ab
└─ (unnamed)  #blank
]]

  local function tree(...)
    local result = project.diorama("tree", ...)
    assert.same({ 0, "" }, { result.status, result.err })
    return result.out
  end

  it(
    "shows components and expanded prefabs",
    function() assert.equal("scenes/main/scene.json: 5 entities\n" .. WHOLE, tree("main")) end
  )

  it("shows ids, the first levels, or one branch", function()
    assert.matches("\n├─ Gate  [Alarm, Door]  +3 below\n└─ ", tree("main", "--depth", "1"), 1, true)
    assert.equal(
      "Lamp  #lamp  (prefab lamp)\n└─ Bulb  #lamp/bulb  [Light]  (from prefab)\n",
      tree("scenes/main/scene.json", "--under", "Gate/Lamp", "--ids")
    )
  end)

  it("runs none of the project's code", function()
    vfs.write("/components/trap.lua", 'vfs.write("/ran", "")')
    tree("main")
    assert.is_false(vfs.exists("/ran"))
  end)

  it("warns of a missing prefab, and shows the rest", function()
    os.remove(project.folder .. "/prefabs/lamp.json")
    local result = project.diorama("tree", "main")
    assert.equal(0, result.status)
    assert.matches("^warning: .*/prefabs/lamp.json", result.err)
    assert.matches("Lamp  (prefab lamp)", result.out, 1, true)
  end)

  it("says what is wrong with its arguments", function()
    for message, case in pairs({
      ["does not exist"] = { 1, "nowhere" },
      ['did you mean "Gate"?'] = { 1, "main", "--under", "Gaet" },
      ["a whole number from 1 up"] = { 2, "main", "--depth", "0" },
    }) do
      local result = project.diorama("tree", table.unpack(case, 2))
      assert.same({ case[1], "" }, { result.status, result.out })
      assert.matches(message, result.err, 1, true)
    end
  end)

  it("keeps its lines short at the greatest depth", function()
    local parent
    for _ = 1, 4096 do
      parent = entity.spawn("Link", { parent = parent })
    end
    saver.save("chain")
    assert.equal(("   "):rep(24) .. "└─ <4096> Link", tree("chain"):match("([^\n]*)\n$"))
  end)

  it("shows the live scene at the console, up to a limit", function()
    local result = project.shell(
      "diorama",
      table.concat({
        "tree",
        'e = entity.spawn("Probe", { parent = entity.find("Bulb"), temporary = true })',
        'tree("Bulb")',
        "tree(layers.active, { limit = 1 })",
      }, "\n")
    )
    local branch = "Bulb  [Light]  (from prefab)\n└─ Probe  (temporary)\n"
    local start = "main: 6 entities\n├─ Gate  [Alarm, Door]\n"
    assert.equal("main: 5 entities\n" .. WHOLE .. branch .. start, result.out:match("^(.*)%.%.%. 5 more"))
  end)
end)
