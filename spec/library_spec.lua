local project = require("spec.support.project")

local BUILD = project.executable:match("^(.*)/")

describe("libdiorama", function()
  project.eachSpec(before_each, after_each)

  local program = os.tmpname()
  local built
  teardown(function() os.remove(program) end)

  local function run(case, environment)
    if not built then
      local source = project.quote(project.source .. "/spec/library/calls.c")
      built = project.shell(("cc %s -o %s $(pkg-config --cflags --libs diorama)"):format(source, program))
    end
    assert.equal("", built.err)
    local result = project.shell(("%s %s %s"):format(environment or "", program, case))
    assert.same({ status = 0, err = "" }, { status = result.status, err = result.err }, result.out)
    local lines = {}
    for line in result.out:gmatch("[^\n]+") do
      lines[#lines + 1] = line
    end
    return lines
  end

  before_each(function()
    local gate = entity.spawn("Gate", { id = "gate", position = { 10, 0, 0 }, scale = { 2, 2, 2 } })
    local lever = entity.spawn("Lever", { id = "lever", parent = gate, position = { 1, 0.5, 0 } })
    attribute.set(lever, "team", "red")
    component.add(lever, "Light")
    component.add(lever, "Switch", {
      on = true,
      big = 9007199254740993,
      delay = 0.5,
      label = "é",
      tint = { 1, 0.5, 0 },
      opens = gate,
      steps = { { delay = 1 }, { delay = 2 } },
      gone = json.null,
      empty = json.array(),
      ["a.b"] = 7,
    })
    entity.spawn("Rock", { id = "rock" })
    saver.save("main")
  end)

  it(
    "walks the hierarchy, with world transforms",
    function()
      assert.same({
        "gate - lever rock at 10 0 0 1 scale 2",
        "lever gate - - at 12 1 0 1 scale 2 Light Switch lit",
        "rock - - - at 0 0 0 1 scale 1",
        "1",
      }, run("walk"))
    end
  )

  it(
    "reads every kind of value, with defaults laid over",
    function()
      assert.same({
        "boolean 1",
        "integer 9007199254740993",
        "number 0.5",
        "string 2 é",
        "numbers 1 0.5 0",
        "entity gate",
        'json 28 [{"delay": 1}, {"delay": 2}]',
        "null",
        "json 2 []",
        "integer 2",
        "none",
        "integer 7",
        "string 5 point",
        "string 3 red",
        "numbers 12 1 0",
      }, run("reads"))
    end
  )

  it("follows a path into lists and defaults, and rounds no integer", function()
    vfs.write(
      "/components/route.lua",
      [[component.define("Route", { fields = {
        stops = { type = "list", of = { type = "object", fields = { wait = { type = "integer", default = 3 } } } },
        up = { type = "vec3", default = { 0, 1, 0 } },
        codes = "any",
      } })]]
    )
    component.add(entity.byId("rock"), "Route", { stops = { {}, { wait = 5 } }, codes = { 9007199254740993 } })
    saver.save("main")
    assert.same({
      "integer 5",
      "integer 3",
      "none",
      'json 11 {"wait": 3}',
      "integer 1",
      "json 18 [9007199254740993]",
      'entity "Rock": Route.stops[0].wait: lists are counted from 1',
      'json 13 [{"wait": 5}]',
    }, run("paths"))
  end)

  it("still answers for a handle whose layer is gone", function() assert.same({ "1", "0" }, run("dropped_layer")) end)

  it("writes values, and saves only what is authored", function()
    assert.same({}, run("writes"))
    local _, lever, made, rock = table.unpack(json.decode(vfs.read("/scenes/main/scene.json")).entities)
    assert.is_nil(rock)
    assert.is_nil(lever.attributes)
    assert.is_nil(lever.components.Light)
    assert.is_nil(lever.components.Switch.label)
    assert.equal(0.1 + 0.2, lever.components.Switch.steps[2].delay)
    assert.same({ "lever", { 1, 2, 0.5 }, { locked = false } }, { made.parent, made.transform.scale, made.attributes })
    local door = '{"code": -9223372036854775808, "keys": [], "lever": {"$entity": "lever"}}'
    assert.equal(door, json.encode(made.components.Door, { compact = true }))
  end)

  it("returns errors, and neither prints nor exits", function()
    local lines = run("errors")
    for index, expected in ipairs({
      "/scenes/nowhere/scene.json: the file does not exist",
      "/scenes/main/scene.json was not saved",
      'entity "Lever": Light.range must be a number, not "far"',
      "JSON:1:2: ",
      "dio_run:1: os.exit is not available",
      "this entity no longer exists",
      "this entity no longer exists",
      "1 0",
    }) do
      assert.matches(expected, lines[index], 1, true)
    end
  end)

  it(
    "calls the game's functions, and passes on warnings and prints",
    function()
      assert.same({
        "string 1 a",
        "numbers 1 2 3",
        'json 8 {"x": 1}',
        "none",
        "integer 42",
        "dio_run:2: it needs an argument",
        "heard print: said\t1.5",
        'heard warning: entity "A": attributes.b is saved as null, because the entity "b" does not exist',
      }, run("functions"))
    end
  )

  it("keeps two hosts apart", function()
    vfs.write("/second/.keep", "")
    assert.same({ "0 1", "integer 3", "1 there is no project folder missing", "1" }, run("two_hosts"))
    assert.equal("Elsewhere", json.decode(vfs.read("/second/scenes/main/scene.json")).entities[1].name)
  end)

  it("works alike under a decimal comma, and leaves the game's locale alone", function()
    assert.equal(0, project.shell("mkdir locales && localedef -i de_DE -f ISO-8859-1 locales/comma").status)
    assert.same({ "1.5 1,5" }, run("locale", 'LOCPATH="$PWD/locales" LC_ALL=comma'))
    assert.equal(vfs.read("/scenes/main/scene.json"), vfs.read("/scenes/copy/scene.json"))
  end)

  it("steps play mode, and polls for reloads", function()
    local rock = entity.byId("rock")
    component.add(rock, "Script", { source = "function update(dt) self.position = { dt, 0, 0 } end" })
    saver.save("main")
    rock.name = "Boulder"
    saver.save("/edited.json")
    assert.same({ "0", "numbers 0.5 0 0", "numbers 0 0 0", "1 Boulder" }, run("plays"))
  end)

  it("exports the header's functions and nothing else, and needs neither libedit nor cmark", function()
    local declared = {}
    for line in project.sourceFile("host/include/diorama.h"):gmatch("[^\n]+") do
      local name = not line:find("^static") and not line:find("^typedef") and line:match("^%a[^(]-(dio_[%w_]+)%(")
      declared[#declared + 1] = name or nil
    end
    table.sort(declared)
    for _, listing in ipairs({ "nm -D --defined-only %s/libdiorama.so", "nm -g --defined-only %s/libdiorama.a" }) do
      local exported = {}
      for name in project.shell(listing:format(project.quote(BUILD))).out:gmatch("%x+ %a (%S+)") do
        exported[#exported + 1] = name
      end
      table.sort(exported)
      assert.same(declared, exported)
    end
    local needed = project.shell(("ldd %s/libdiorama.so"):format(project.quote(BUILD))).out
    assert.matches("libcjson", needed)
    assert.not_matches("libedit", needed)
    assert.not_matches("cmark", needed)
  end)
end)

describe('require("diorama")', function()
  project.eachSpec(before_each, after_each)

  local function stock(source)
    local result = project.shell("lua5.4 -", source)
    assert.equal("", result.err)
    return result.out
  end

  it("saves and loads in stock Lua, and sets no global", function()
    local out = stock([[
      local d = require("diorama")
      d.entity.spawn("Crate", { id = "crate", position = d.vec3(1, 2, 3) })
      print(d.saver.save("main"))
      d.loader.load("main")
      print(d.entity.byId("crate").position, entity, lfs, getmetatable(_G))
    ]])
    assert.equal("/scenes/main/scene.json\t1 entity\nvec3(1, 2, 3)\tnil\tnil\tnil\n", out)
  end)

  it("opens a project with its definitions, and tells of warnings", function()
    vfs.write("/game/components/door.lua", 'component.define("Door", { fields = { open = "boolean" } })')
    project.writeScene("/game/scenes/main/scene.json", { entities = { { components = { Door = { open = 1 } } } } })
    local out = stock('local d = require("diorama"); d.open("game"); d.onWarning(print); loader.load("main")')
    assert.matches("Door.open must be true or false", out)
  end)

  it("passes on what a script prints", function()
    local out = stock([[
      local d = require("diorama")
      d.entity.spawn("Bell", { components = { Script = { source = "print('ding', self.name)" } } })
      d.world.play()
    ]])
    assert.equal("ding\tBell\n", out)
  end)

  it("serves a user's own busted suite, across spec files", function()
    for _, name in ipairs({ "a", "b" }) do
      vfs.write(
        ("/spec/%s_spec.lua"):format(name),
        [[
        local d = require("diorama")
        it("keeps null", function()
          assert.equal(0, #d.entity.findAll())
          local e = d.entity.spawn("E", { attributes = { x = d.json.null } })
          assert.equal(d.json.null, d.attribute.get(e, "x"))
          assert.equal(1, (e.position + { 1, 0, 0 }).x)
        end)
      ]]
      )
    end
    assert.matches("2 successes / 0 failures / 0 errors", project.shell('lua5.4 "$(command -v busted)"').out)
  end)
end)
