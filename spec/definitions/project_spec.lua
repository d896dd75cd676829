local project = require("spec.support.project")
local support = require("spec.support.definitions")

describe("a project's /components", function()
  project.eachSpec(before_each, after_each)

  local LOOT = 'component.define("Loot", { fields = { coins = { type = "integer", savedAs = "c" } } })'
  local EDIT = [[local _, report = loader.load("main")
    entity.find("Chest").name = "Chest"
    entity.spawn("More")
    saver.save()
    print(table.concat(report.warnings, "\n"))]]

  local function run(code)
    local result = project.diorama("-e", code)
    assert.equal(0, result.status, result.err)
    return result
  end

  local function saved() return json.decode(vfs.read(support.MAIN)) end

  for _, case in ipairs({ { "Loot", LOOT, "{ coins = 3 }" }, { "Health", support.HEALTH, "{ max = 3 }" } }) do
    local name, source, value = table.unpack(case)
    it("lose no value when the definition of " .. name .. " is broken and then deleted, and say so", function()
      vfs.write("/components/things.lua", source)
      run(('entity.spawn("Chest", { components = { %s = %s } }) saver.save()'):format(name, value))
      local first = saved()

      vfs.write("/components/things.lua", source .. " oops(")
      local broken = run(EDIT)
      assert.matches("warning: /components/things.lua:%d+:1: this definition failed to load", broken.err)
      assert.matches("the definition of " .. name .. " in /components/things.lua failed to load", broken.out)

      project.shell("rm -r components")
      assert.matches(name .. " was saved with a definition, version %d, that is missing here", run(EDIT).out)
      assert.same(first.entities[1], saved().entities[1])
      assert.same(first.componentVersions, saved().componentVersions)

      vfs.write("/components/things.lua", source)
      assert.equal("", run(EDIT).err)
    end)
  end

  it("name a broken definition to a scene that was saved before there was one", function()
    support.writeMain({ { Loot = { c = 1 }, Other = {} } })
    vfs.write("/components/loot.lua", "error('not yet')")
    local result = run('print(table.concat(select(2, loader.load("main")).warnings, "\\n"))')
    support.assertMessages(
      { "the definition of Loot in /components/loot.lua failed to load" },
      support.lines(result.out)
    )
  end)

  it("run past a broken file, in subfolders, and as Windows editors save them", function()
    vfs.write("/components/a.lua", "oops(")
    vfs.write("/components/deep/b.lua", "\239\187\191" .. support.HEALTH:gsub("\n", "\r\n"))
    vfs.write("/components/notes.txt", "not Lua")
    local result = run('print(component.get(entity.spawn("E", { components = { Health = {} } }), "Health").max)')
    assert.equal("100\n", result.out)
    support.assertMessages({ "/components/a.lua:1:1" }, support.lines(result.err))
  end)

  it("may require one another, but not define a type twice", function()
    vfs.write("/components/a.lua", 'require("components.b")')
    vfs.write("/components/b.lua", LOOT)
    vfs.write("/components/c.lua", 'require("components.b")')
    assert.equal("", run("").err)
    vfs.write("/components/d.lua", LOOT)
    assert.matches("/components/d.lua: Loot is defined in /components/%a.lua too", run("").err)
  end)
end)

describe("diorama migrate", function()
  project.eachSpec(before_each, after_each)

  local function health(value) return { Health = value } end

  local function read(path) return json.decode(vfs.read(path)) end

  local function fingerprint() return project.shell("cat $(find . -name '*.json' | sort)").out end

  before_each(function()
    vfs.write("/components/health.lua", support.HEALTH)
    project.writeScene("/prefabs/orc.json", { entities = { { id = "orc", components = health({ hp = 50 }) } } })
    project.writeScene("/scenes/plain/scene.json", { entities = { { id = "rock" } } })
    project.writeScene(support.MAIN, {
      editor = { zoom = 2 },
      player = { components = health({ hp = 9 }) },
      entities = {
        { id = "a", prefab = "orc", overrides = { ["."] = { components = health({ hp = 70 }) } } },
        { id = "b", name = "Troll", components = { Health = { hp = 5, _note = "x" }, Other = { hp = 1 } } },
      },
    })
  end)

  it("shows the changes, and with --dry-run writes none", function()
    local before = fingerprint()
    local result = project.diorama("migrate", "--dry-run")
    assert.same({
      "prefabs/orc.json: Health from version 1 to 2",
      "  - entity orc: Health.hp = 50",
      "  + entity orc: Health.max = 50",
      "scenes/main/scene.json: Health from version 1 to 2",
      "  - player: Health.hp = 9",
      "  + player: Health.max = 9",
      "  - entity a: override Health.hp = 70",
      "  + entity a: override Health.max = 70",
      '  - entity "Troll": Health.hp = 5',
      '  + entity "Troll": Health.max = 5',
      "would migrate 2 files",
    }, support.lines(result.out))
    assert.same({ 0, "", before }, { result.status, result.err, fingerprint() })
  end)

  it("covers scenes, prefabs, overrides and the player with one step, and drops nothing", function()
    local plain = vfs.read("/scenes/plain/scene.json")
    assert.equal(0, project.diorama("migrate").status)
    local main, orc = read(support.MAIN), read("/prefabs/orc.json")
    assert.same(health({ max = 50 }), orc.entities[1].components)
    assert.same(health({ max = 9 }), main.player.components)
    assert.same(health({ max = 70 }), main.entities[1].overrides["."].components)
    assert.same({ Health = { max = 5, _note = "x" }, Other = { hp = 1 } }, main.entities[2].components)
    assert.same(
      { { Health = 2 }, { Health = 2 }, { zoom = 2 } },
      { main.componentVersions, orc.componentVersions, main.editor }
    )
    assert.equal(plain, vfs.read("/scenes/plain/scene.json"))
    assert.equal("every file is up to date\n", project.diorama("migrate").out)
  end)

  it("migrates an override against the old values of its prefab", function()
    local step = "function(saved) return { max = saved.hp + (saved.bonus or 0) } end"
    vfs.write("/components/health.lua", ('component.define("Health", { version = 2, migrate = { %s } })'):format(step))
    project.writeScene(
      "/prefabs/orc.json",
      { entities = { { id = "orc", components = health({ hp = 50, bonus = 1 }) } } }
    )
    assert.equal(0, project.diorama("migrate").status)
    assert.same(health({ max = 71 }), read(support.MAIN).entities[1].overrides["."].components)
  end)

  it("warns of what a step leaves behind", function()
    vfs.write("/components/health.lua", (support.HEALTH:gsub("saved.hp, nil", "saved.hp, saved.hp")))
    assert.matches("once migrated, Health.hp is not in the definition", project.diorama("migrate", "--dry-run").err)
  end)

  for cause, spoil in pairs({
    ["a step raises"] = { "/components/health.lua", (support.HEALTH:gsub("saved.max,", "assert(saved.hp ~= 5) %0")) },
    ["a definition is broken"] = { "/components/other.lua", "oops(" },
    ["a scene cannot be read"] = { "/scenes/z/scene.json", "{" },
  }) do
    it("changes no file if " .. cause, function()
      vfs.write(table.unpack(spoil))
      local before = fingerprint()
      local result = project.diorama("migrate")
      assert.matches("no file was changed", result.err)
      assert.same({ 1, before }, { result.status, fingerprint() })
    end)
  end
end)
