local branches = require("spec.support.branches")
local project = require("spec.support.project")

local e = entity.byId

local function remodel()
  lights.setup({ clear_color = { 0, 0, 1, 1 } })
  entity.destroy(e("well"))
  entity.spawn("Rug", { id = "rug", parent = e("house"), attributes = { soft = true } })
  e("bed").parent = e("gate")
  e("lamp").name = "Lantern"
  component.set(e("lamp"), "Glow", { power = 1.0 })
  component.set(e("lever"), "Switch", { opens = e("house") })
  signal.connect(e("lever"), "pulled", e("gate"), "open")
end

local LISTING = [[
~ the scene
    lighting.clear_color: none -> [0, 0, 1, 1]
- Well (well)
~ House/Lantern (lamp)
    Glow.power: 1 -> 1.0
    renamed: "Lamp" -> "Lantern"
+ House/Rug (rug)
    attributes.soft: true
~ Gate/Bed (bed)
    moved: under House, after Lamp -> under Gate, first
~ Lever (lever)
    Switch.opens: <Gate (gate)> -> <House (house)>
    connected: pulled calls <Gate (gate)>.open
1 added, 1 removed, 4 changed
]]

describe("diorama diff", function()
  project.eachSpec(before_each, after_each)
  before_each(function() branches.base() end)

  local function diffOf(edit, ...)
    branches.edit("new", edit)
    return project.diorama("diff", "base", "new", ...)
  end

  it(
    "lists changes by name path with old and new values, and exits with 1",
    function() assert.same({ status = 1, out = LISTING, err = "" }, diffOf(remodel)) end
  )

  it("is silent, with status 0, when only the layout differs", function()
    vfs.write("/flat.json", json.encode(json.decode(vfs.read(branches.file("base"))), { compact = true }) .. "\r\n")
    assert.same({ status = 0, out = "", err = "" }, project.diorama("diff", "base", "flat.json"))
    assert.same({ changes = {} }, json.decode(project.diorama("diff", "--json", "base", "flat.json").out))
  end)

  it("gives the same as JSON", function()
    local result = diffOf(remodel, "--json")
    local changes, kinds = json.decode(result.out).changes, {}
    for index, change in ipairs(changes) do
      kinds[index] = change.kind
    end
    assert.equal(1, result.status)
    assert.equal("changed removed changed renamed added moved changed connected", table.concat(kinds, " "))
    local path = { "components", "Glow", "power" }
    assert.same(
      { kind = "changed", id = "lamp", name = "House/Lantern", path = path, before = 1, after = 1.0 },
      changes[3]
    )
    assert.same({ { parent = "house", after = "lamp" }, { parent = "gate" } }, { changes[6].before, changes[6].after })
  end)

  it("names only the sibling that was reordered", function()
    local listing = diffOf(function() e("well"):setParent(nil, { index = 1 }) end).out
    assert.matches("^~ Well %(well%)\n    reordered: [^\n]*after Lever %-> at the top level, first\n0 added", listing)
  end)

  it("shows a long value where it differs", function()
    local function heights(odd)
      local list = {}
      for index = 1, 2000 do
        list[index] = index == 1500 and odd or index
      end
      return { entities = { { id = "ground", attributes = { heights = list } } } }
    end
    branches.write(nil, heights(1500), heights(-7))
    local listing = project.diorama("diff", "ours", "theirs").out
    assert.matches("1499, 1500, 1501.* %-> .*1499, %-7, 1501", listing)
    assert.is_true(#listing < 400)
  end)

  it("keeps a name from driving the terminal", function()
    assert.matches("\\x1B[2J", diffOf(function() entity.spawn("\27[2J") end).out, 1, true)
  end)

  it("colours its output on a terminal, unless NO_COLOR is set", function()
    branches.edit("new", remodel)
    local command = "TERM=xterm NO_COLOR=%s script -qec 'diorama diff base new' /dev/null"
    assert.matches("\27[32m+ House/Rug (rug)\27[0m", project.shell(command:format("")).out, 1, true)
    assert.matches("\n+ House/Rug (rug)", project.shell(command:format("1")).out, 1, true)
  end)

  it("reads a version from a pipe", function()
    branches.edit("new", remodel)
    assert.equal(LISTING, project.shell("cat scenes/base/scene.json | diorama diff /dev/stdin new").out)
  end)

  it("names a file that it cannot read", function()
    vfs.write("/bad.json", "{\n,")
    assert.matches("^error: bad.json:2:1: ", project.diorama("diff", "base", "bad.json").err)
    assert.matches("scenes/gone/scene.json does not exist", project.diorama("diff", "gone", "base").err)
  end)
end)

describe("layer:diff()", function()
  project.eachSpec(before_each, after_each)

  it("shows the unsaved changes, and no runtime state", function()
    branches.base(function() layers.active.player_config = {} end)
    layers.active.player.position = { 5, 0, 0 }
    entity.spawn("Spark", { temporary = true })
    attribute.set(e("gate"), "_open", true)
    assert.equal(0, #layers.active:diff())
    assert.equal("no unsaved changes", tostring(layers.active:diff()))
    remodel()
    assert.equal(LISTING, tostring(layers.active:diff()) .. "\n")
    assert.equal("well", layers.active:diff()[2].id)
    layers.active:save()
    assert.equal(0, #layers.active:diff())
  end)

  it("shows all of a layer that was never saved", function()
    entity.spawn("Cart", { id = "cart" })
    assert.equal("+ Cart (cart)\n1 added, 0 removed, 0 changed", tostring(layers.active:diff()))
  end)
end)
