local project = require("spec.support.project")

local diorama = project.diorama

describe("the command line", function()
  project.eachSpec(before_each, after_each)

  it("tells its version", function() assert.matches("^diorama %d+%.%d+%.%d+\n$", diorama("--version").out) end)

  it("lists every command in --help, and each has its own", function()
    local help = diorama("--help").out
    assert.matches("\n   run ", help)
    for module in pairs(package.preload) do
      local command = module:match("^@tools::commands%.(.*)")
      if command then
        assert.matches("\n   " .. command .. " ", help, 1, true)
        local result = diorama(command, "--help")
        assert.same({ 0, "" }, { result.status, result.err })
        assert.matches("Usage: diorama " .. command, result.out, 1, true)
      end
    end
  end)

  it("exits with 2 on wrong usage, and says so on stderr", function()
    for _, words in ipairs({ { "--bogus" }, { "-e" }, { "-C" }, { "run" }, { "rnu", "level.lua" } }) do
      local result = diorama(table.unpack(words))
      assert.same({ 2, "" }, { result.status, result.out })
      assert.matches("Usage: .*\nerror: ", result.err)
    end
    assert.matches('did you mean "run"', diorama("rnu", "level.lua").err)
  end)

  it("-e runs a line, with results on stdout and errors on stderr", function()
    assert.same({ status = 0, out = "main\n", err = "" }, diorama("-e", "print(layers.active.name)"))
    assert.same({ status = 1, out = "", err = "error: -e:1: oh\n" }, diorama("-e", "error('oh')"))
    assert.equal(1, diorama("-e", "not lua").status)
  end)

  it("puts warnings on stderr, and still succeeds", function()
    local result =
      diorama("-e", "entity.spawn({ attributes = { a = entity.spawn({ temporary = true }) } }) saver.save()")
    assert.equal(0, result.status)
    assert.matches("^warning: .*saved as null", result.err)
  end)

  it(
    "fails when its results cannot be written",
    function() assert.equal(1, project.shell("diorama -e 'io.write(1)' >/dev/full").status) end
  )

  it("-C works as if started in that folder", function()
    vfs.write("game/level.lua", 'saver.save("main")')
    assert.equal(0, diorama("-C", "game", "run", "level.lua").status)
    assert.same({ true, false }, { vfs.exists("game/scenes/main/scene.json"), vfs.exists("scenes") })
    local missing = diorama("-C", "nowhere", "-e", "print(1)")
    assert.same({ 1, "" }, { missing.status, missing.out })
    assert.matches("nowhere", missing.err)
  end)

  describe("run", function()
    it("hands the script its arguments, options too", function()
      vfs.write("level.lua", "print(arg[0], #arg, ...)")
      assert.equal("level.lua\t3\ta b\t--help\t-C\n", diorama("run", "level.lua", "a b", "--help", "-C").out)
    end)

    it("finds the project's modules, and names each line that led to an error", function()
      vfs.write("lib/props.lua", "return function()\n  entity.spawn('Box', { position = 1 })\nend")
      vfs.write("level.lua", "local box = require('lib.props')\n\nbox()\nsaver.save()")
      local result = diorama("run", "level.lua")
      assert.equal(1, result.status)
      assert.matches(
        '^error: [./]*lib/props.lua:2: entity "Box": position .*\n  called from level.lua:3\n$',
        result.err
      )
      assert.is_false(vfs.exists("scenes"))
    end)

    it("takes a script with a byte order mark, a #! line and CRLF", function()
      vfs.write("level.lua", "\u{FEFF}#!/usr/bin/env -S diorama run\r\nprint(1)\r\n")
      assert.same({ status = 0, out = "1\n", err = "" }, diorama("run", "level.lua"))
    end)

    it("names a script that is missing or does not parse", function()
      vfs.write("broken.lua", "\nif")
      for file, message in pairs({ ["none.lua"] = "none.lua", ["broken.lua"] = "broken.lua:2:" }) do
        local result = diorama("run", file)
        assert.equal(1, result.status)
        assert.matches(message, result.err, 1, true)
      end
    end)
  end)
end)
