local project = require("spec.support.project")

local diorama = project.diorama

local function lastLine(text) return text:match("([^\n]*)\n$") end

describe("diorama test", function()
  project.eachSpec(before_each, after_each)

  local function passes(count)
    local result = diorama("test")
    assert.equal(count .. " passed, 0 failed", lastLine(result.out), result.out .. result.err)
    assert.equal(0, result.status)
  end

  it("ends with the counts, where an error or a broken file is a failure", function()
    vfs.write("spec/a_spec.lua", "it('a', function() end) it('b', function() assert.is_true(false) end) pending('c')")
    vfs.write("spec/b_spec.lua", "it('d', function() entity.spwan() end)")
    vfs.write("spec/c_spec.lua", "not lua")
    local result = diorama("test")
    assert.equal("1 passed, 3 failed", lastLine(result.out))
    assert.equal(1, result.status)
    assert.matches('spec/b_spec.lua:1: entity has no field "spwan"', result.out, 1, true)
  end)

  it("fails when no spec ran", function()
    assert.equal(1, diorama("test").status)
    vfs.write("spec/a_spec.lua", "it('a', function() end)")
    local result = diorama("test", "--filter=nothing")
    assert.same({ 1, "0 passed, 0 failed" }, { result.status, lastLine(result.out) })
    assert.equal("error: no spec ran\n", result.err)
  end)

  it("hands busted its arguments, and leaves stdout to a format for machines", function()
    vfs.write("spec/a_spec.lua", "it('a #slow', function() end) it('b', function() end)")
    local result = diorama("test", "--tags=slow", "-o", "json")
    assert.equal(1, #json.decode(result.out).successes)
    assert.equal("1 passed, 0 failed\n", result.err)
    assert.same({ status = 0, out = "b\n", err = "" }, diorama("test", "--list", "--filter=b"))
    assert.equal(2, diorama("test", "--bogus").status)
    assert.equal(2, diorama("test", "-C", "spec").status)
  end)

  it("gives each file the same API, one empty layer, and only the project's definitions", function()
    vfs.write("components/Door.lua", 'component.define("Door", { fields = { open = "boolean" } })')
    for _, name in ipairs({ "a", "b" }) do
      vfs.write(
        ("spec/%s_spec.lua"):format(name),
        [[it("starts clean", function()
          assert.equal(saver, require("@builtin::assetTypes.scene.shared.saver"))
          assert.same({ { "main" }, {}, false }, { layers.list(), entity.findAll(), vfs.exists("scenes") })
          local e = entity.spawn("Gate", { components = { Lock = { code = "text" } } })
          assert.has_error(function() component.add(e, "Door", { open = 1 }) end)
          assert.equal(1, select(2, saver.save("main")).entities)
          component.remove(e, "Lock")
          component.define("Lock", { fields = { code = "integer" } })
          layers.create("hud")
        end)]]
      )
    end
    passes(2)
  end)

  it("lets specs load and save the real scenes, and leaves the disk alone", function()
    entity.spawn("Designer's Rock")
    local real = project.savedText("main")
    vfs.write("level.lua", 'entity.spawn(...) saver.save("main")')
    vfs.write(
      "spec/a_spec.lua",
      [[local testing = require("diorama.testing")
      before_each(testing.reset)
      for round = 1, 2 do
        it("edits", function()
          loader.load("main")
          entity.find("Designer's Rock").name = "Edited"
          loader.load((saver.save()))
          assert.is_not_nil(entity.find("Edited"))
          vfs.write("user://slot.txt", "1")
        end)
      end
      it("runs a script with the same ids each time", function()
        testing.run("level.lua", "Tree")
        local first = vfs.read("scenes/main/scene.json")
        testing.run("level.lua", "Tree")
        assert.equal(first, vfs.read("scenes/main/scene.json"))
        assert.equal(1, #entity.findAll({ name = "Tree" }))
      end)]]
    )
    passes(3)
    assert.equal(real, vfs.read("scenes/main/scene.json"))
    assert.is_false(vfs.exists(".data"))
  end)

  it("is what plain busted hands over to, with its arguments intact", function()
    vfs.write(".busted", project.sourceFile(".busted"))
    vfs.write("Makefile", "all:\n\tmkdir -p build && ln -sf $$(command -v diorama) build/diorama\n")
    vfs.write("spec/a_spec.lua", [[it("it's $HOME; a", function() entity.spawn() end) it("b", error)]])
    local result = project.shell("unset BUILD MAKEFLAGS; busted " .. project.quote("--filter=it's $HOME; a"))
    assert.same({ 0, "1 passed, 0 failed" }, { result.status, lastLine(result.out) })
    assert.equal(1, project.shell("unset BUILD MAKEFLAGS; busted").status)
  end)
end)

describe("diorama init", function()
  project.eachSpec(before_each, after_each)

  it("makes a project whose level saves cleanly and whose spec passes, also after a designer's edit", function()
    assert.matches("made new/my game/scenes/main.lua\n", diorama("init", "new/my game").out, 1, true)
    for _, words in ipairs({
      { "test" },
      { "run", "scenes/main.lua" },
      { "check", "--strict" },
      { "-e", 'loader.load("main") entity.find("Sun").name = "Moon" saver.save()' },
      { "test" },
    }) do
      local result = diorama("-C", "new/my game", table.unpack(words))
      assert.equal(0, result.status, result.out .. result.err)
    end
  end)

  it("gives an editor the API's stubs, by a path within the project", function()
    diorama("init", ".")
    local library = json.decode(vfs.read(".luarc.json"))["workspace.library"][1]
    assert.equal(project.sourceFile("lua/stubs/entity.lua"), vfs.read(library .. "/entity.lua"))
  end)

  it("never overwrites a file, nor writes through a link", function()
    vfs.write(".gitignore", "mine")
    project.shell("ln -s elsewhere .luarc.json")
    assert.equal(0, diorama("init", ".").status)
    assert.equal("mine", vfs.read(".gitignore"))
    assert.is_false(vfs.exists("elsewhere"))
    vfs.write("scenes/main.lua", "-- edited")
    assert.equal(". is a project already; its files were kept\n", diorama("init", ".").out)
    assert.equal("-- edited", vfs.read("scenes/main.lua"))
  end)

  it("adds only the settings to a project that has scenes of its own", function()
    saver.save("cave")
    diorama("init", ".")
    assert.same({ ".diorama", ".gitignore", ".luarc.json", "scenes" }, vfs.list())
    assert.same({ "cave" }, vfs.list("scenes"))
  end)

  it("refuses a file for a folder", function()
    vfs.write("notes", "")
    assert.same({ status = 1, out = "", err = "error: notes is not a folder\n" }, diorama("init", "notes"))
  end)
end)
