local project = require("spec.support.project")

describe("piped lines", function()
  project.eachSpec(before_each, after_each)

  local function console(lines, scene)
    return project.shell("diorama " .. (scene or ""), table.concat(lines, "\n") .. "\n")
  end

  local function prints(expected, lines) assert.same({ status = 0, out = expected, err = "" }, console(lines)) end

  it(
    "print their values, and no prompts",
    function()
      prints(
        '3\nnil\n"a", 2\n',
        { "1 + 2", "", "x = 1 -- a statement", "y", "-- a comment", '"a", 2', "(function() end)()" }
      )
    end
  )

  it(
    "may span lines",
    function() prints("3\n1\n2\na\nb\n", { "1 +", "2", "for i = 1, 2 do", "  print(i)", "end", "[[a", "b]]" }) end
  )

  it("may span thousands of lines, with brackets in their strings and comments", function()
    local lines = { "t = {", ("'}', -- end\n"):rep(3000), "[==[", "]] }", "]==], --[[", "( ]]", "}", "#t" }
    prints("3001\n", lines)
  end)

  it("may come with a BOM and CRLF, and without the last line break", function()
    local result = project.shell("diorama", "\239\187\191x = [[a\r\nb]]\r\n#x")
    assert.same({ status = 0, out = "3\n", err = "" }, result)
  end)

  it("go on after a failure, which names its line and makes the status 1", function()
    local result =
      console({ "function f()", '  error("inner")', "end", "f()", "x = = 1", '"open', "error({ 1 })", "7", "do" })
    assert.equal(1, result.status)
    assert.equal("7\n", result.out)
    assert.equal(
      table.concat({
        "error: line 2: inner",
        "error: line 5: unexpected symbol near '='",
        "error: line 6: unfinished string near '\"open'",
        "error: line 7: { 1 }",
        "error: line 10: 'end' expected (to close 'do' at line 1) near <eof>\n",
      }, "\n"),
      result.err
    )
  end)

  it("go on after endless recursion", function()
    local result = console({ "function f() return f() + 1 end f()", "7" })
    assert.same({ 1, "7\n" }, { result.status, result.out })
    assert.matches("stack overflow", result.err)
  end)

  it("are undone one by one, and one that fails changes nothing", function()
    local result = console({
      'entity.spawn("A"); entity.spawn("B")',
      'entity.spawn("C"); error("no")',
      "#entity.findAll()",
      "world.undo();",
      "#entity.findAll()",
    })
    assert.matches("^2\n.*0\n$", result.out)
    assert.equal("error: line 2: no\n  the line's changes were taken back\n", result.err)
  end)

  it("end at exit, with its status", function()
    assert.same({ status = 4, out = "1\n", err = "" }, console({ "1", "pcall(os.exit, 4) print(2)", "3" }))
    assert.same({ status = 0, out = "", err = "" }, console({ "quit", "3" }))
    assert.equal(1, console({ "error()", "exit()" }).status)
  end)

  it(
    "say what a save wrote and left out, once",
    function()
      prints("saved /scenes/main/scene.json: 1 entity; left out 1 temporary entity\n", {
        'entity.spawn("A"); entity.spawn("B", { temporary = true })',
        "saver.save()",
      })
    end
  )

  it("warn of changes that were never saved", function()
    local result = console({ 'e = entity.spawn("A")' })
    assert.same({ status = 0, out = "", err = 'warning: the changes to "main" were not saved\n' }, result)
  end)

  it("warn of a load that replaces unsaved changes, which undo brings back", function()
    saver.save("main")
    local lines = { '_ = loader.load("main")', 'e = entity.spawn("A")', '_ = layers.active:load("main")' }
    local result = console({ table.concat(lines, "\n"), "_ = world.undo()", "saver.save()" })
    assert.equal('warning: this replaced unsaved changes to "main"; world.undo() brings them back\n', result.err)
    assert.equal("saved /scenes/main/scene.json: 1 entity\n", result.out)
  end)

  describe("share their locals", function()
    it(
      "with later lines, and not with the globals",
      function()
        prints("1, 2, 3, 4, nil\n", {
          "local a, b = 1, 2",
          "local c <const> = 3; local function d() return 4 end",
          "a, b, c, d(), _G.a",
        })
      end
    )

    it(
      "with the closures that were made over them",
      function()
        prints("11, 11\n0, 12\n", {
          "local n = 0; local function count() n = n + 1; return n end",
          "n = 10",
          "count(), n",
          "local n = 0",
          "n, count()",
        })
      end
    )

    it(
      "only from the outermost block",
      function()
        prints('"global", nil\n', { 'x = "global"', "do local x, y = 1, 2 end", "local x_ = 'local y'", "x, y" })
      end
    )
  end)

  describe("with a misspelled global", function()
    it(
      "get the nearest name",
      function()
        assert.equal(
          'error: line 1: "entiy" is not defined; did you mean "entity"?\n',
          console({ "entiy.find('A')" }).err
        )
      end
    )

    it("get it also where nil does not fail", function()
      local result = console({ "local gate = 1", "x = gaet", "count = count or 0", "if VERBOSE then end" })
      assert.equal('warning: line 2: "gaet" is not defined; did you mean "gate"?\n', result.err)
    end)

    it("learn how to reach an entity by its name", function()
      entity.spawn("Lamp")
      saver.save("main")
      assert.matches('write entity.find("Lamp")', console({ "Lamp.position" }).err, 1, true)
    end)
  end)

  it("cannot break Diorama by reusing a built-in name", function()
    local result = console({
      'table = entity.spawn("Table")',
      "layers = 2",
      "table.name",
      "saver.save()",
      "layers = nil",
      "layers.list()",
    })
    assert.equal('"Table"\nsaved /scenes/main/scene.json: 1 entity\n{ "main" }\n', result.out)
    assert.matches('line 1: this hides the built-in "table"', result.err, 1, true)
  end)

  describe("that change a copy", function()
    before_each(function()
      attribute.set(lights.addPoint("Lamp"), "loot", { gold = { 1 } })
      layers.active.player_config = {}
      saver.save("main")
    end)

    local function warnings(lines)
      local result = console({ 'e = entity.find("Lamp")', table.concat(lines, "\n"), "saver.save()" })
      assert.equal(0, result.status)
      return result.err
    end

    it("are told how to write it back", function()
      assert.equal(
        'warning: line 2: this changed only a copy of the component "Light" of entity "Lamp"; '
          .. 'write it back with component.set(e, "Light", copy)\n',
        warnings({ 'component.get(e, "Light").range = 3; collectgarbage()' })
      )
      assert.matches('attribute "loot"', warnings({ 'table.insert(attribute.get(e, "loot").gold, 2)' }))
      assert.matches('resource "Sky"', warnings({ '_ = resource.set("Sky", {})', 'resource.get("Sky").hue = 1' }))
      assert.matches("layer.player_config = copy", warnings({ 'layers.active.player_config.name = "Hero"' }))
    end)

    it(
      "are told once, on the line that changes it",
      function()
        assert.matches("^warning: line 3: [^\n]*\n$", warnings({ 'c = component.get(e, "Light")', "c.range = 5", "c" }))
      end
    )

    it("are told in few words about a loop over many", function()
      local said = warnings({ 'for i = 1, 10000 do component.get(e, "Light").range = i end' })
      assert.equal(1, select(2, said:gsub("\n", "")))
    end)

    it(
      "are left alone when they use it",
      function()
        assert.equal(
          "",
          warnings({
            'c = component.get(e, "Light"); c.range = 1; component.set(e, "Light", c)',
            'c.range = 2; component.set(e, "Light", { range = c.range })',
            'c.range = 3; entity.spawn("Twin", { components = { Light = c } })',
            'for i = 4, 5 do component.edit(e, "Light", function(light) light.range = i end) end',
            'p = layers.active.player_config; p.name = "Hero"; layers.active.player_config = p',
          })
        )
      end
    )
  end)

  describe("open", function()
    it("a scene by name or by file, and main without one", function()
      entity.spawn("A")
      saver.save("main")
      for _, scene in ipairs({ "", "main", "scenes/main/scene.json", "scenes/main" }) do
        assert.equal('"main", 1\n', console({ "layers.active.scene, #entity.findAll()" }, scene).out)
      end
    end)

    it("a new scene, which is saved under its name", function()
      local result = console({ "saver.save()" }, "runway")
      assert.equal("saved /scenes/runway/scene.json: 0 entities\n", result.out)
      assert.equal('warning: there is no scene "runway" yet, so it starts empty\n', result.err)
    end)

    it("no broken scene, so that nothing can be saved over it", function()
      vfs.write("/scenes/main/scene.json", "{\n<<<<<<< ours\n")
      local result = console({ "saver.save(nil, { overwrite = true })" })
      assert.equal(1, result.status)
      assert.matches("merge conflict", result.err)
      assert.equal("{\n<<<<<<< ours\n", vfs.read("/scenes/main/scene.json"))
    end)

    it("no scene for a misspelled command or a script", function()
      local advised = { tets = 'did you mean the command "test"?', ["level.lua"] = "diorama run level.lua" }
      for word, advice in pairs(advised) do
        local result = console({}, word)
        assert.equal(2, result.status)
        assert.matches(advice, result.err, 1, true)
      end
    end)
  end)
end)
