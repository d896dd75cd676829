local project = require("spec.support.project")
local tmux = require("spec.support.tmux")

describe("the console at a terminal", function()
  after_each(tmux.close)
  project.eachSpec(before_each, after_each)

  local enter, press, await = tmux.enter, tmux.press, tmux.await
  local QUESTION = 'Save the changes to "main"? [y]es, [n]o, [c]ancel:'

  local function start(command, prompt)
    press("clear; " .. (command or "diorama"), "Enter")
    return await("Ctrl-D leaves.\n" .. (prompt or "main>"))
  end

  local function open(command, prompt)
    tmux.open()
    return start(command, prompt)
  end

  local function expectStatus(status)
    await("$")
    enter("echo $?", status .. "\n$")
  end

  it("saves a moved light, but not where the player walked", function()
    lights.addPoint("Lamp", { position = { 0, 3, 0 } })
    layers.active.player_config = { transform = { position = { 0, 1, 0 } } }
    layers.active.camera_config = {}
    saver.save("yard")
    open("diorama yard", "yard>")
    enter("layers.active.player.position = { 9, 1, 9 }", "yard>")
    enter('entity.find("Lamp").position = { 4, 3, 0 }', "yard*>")
    enter("saver.save()", "saved /scenes/yard/scene.json: 1 entity; left out 2 spawner-made entities\nyard>")
    press("C-d")
    expectStatus(0)
    start("diorama yard", "yard>")
    enter('entity.find("Lamp").position, layers.active.player.position', "vec3(4, 3, 0), vec3(0, 1, 0)\nyard>")
    enter("#entity.findAll()", "3\nyard>")
    enter('_ = loader.load("/scenes/yard/scene.json")', "yard>")
  end)

  it("takes an entry over several lines, and drops it at Ctrl-C or Ctrl-D", function()
    open()
    enter("for i = 1, 2 do", "   >>")
    enter("print(i) end", "1\n2\nmain>")
    enter("if true then", "   >>")
    press("C-c")
    await(">> ^C\nmain>")
    enter("t = {", "   >>")
    press("C-d")
    await("\nmain>")
    enter("t", "nil\nmain>")
  end)

  it("edits UTF-8 by character, and keeps numbers and the order of strings", function()
    open()
    press('"Tür 日本語', "BSpace", '", 1.5, "a" < "B"', "Enter")
    await('\n"Tür 日本", 1.5, false\nmain>')
  end)

  it("completes with Tab, and lists the choices", function()
    entity.spawn("Tür links")
    entity.spawn("Tür rechts")
    saver.save("main")
    open()
    press("enti", "Tab", '.find("T', "Tab", "Tab")
    await('Tür links   Tür rechts\nmain> entity.find("Tür')
    press("r", "Tab", ").na", "Tab", "Enter")
    await('entity.find("Tür rechts").name\n"Tür rechts"\nmain>')
  end)

  it("keeps history for the next session, beside that of another console", function()
    open()
    enter('"ä" ..', "   >>")
    enter('"b"', '"äb"\nmain>')
    local file = project.folder .. "/.state/diorama/history"
    local other <close> = assert(io.open(file, "a"))
    assert(other:write("42\n") and other:flush())
    enter("exit", "$")
    start()
    press("Up", "Up", "Enter")
    await("\n42\nmain>")
    press("C-r", "ä", "Enter")
    await('\n"äb"\nmain>')
    assert.equal("600\n", project.shell("stat -c %a .state/diorama/history").out)
  end)

  it("works on when the history cannot be written", function()
    vfs.write(".state", "a file")
    open()
    press("1", "Enter")
    assert.matches("warning: the history will not be kept", await("\n1\nmain>"))
    enter("2", "2\nmain>")
  end)

  it("comes back from Ctrl-Z with the line as it was", function()
    open()
    press("1 + ")
    await("main> 1 +")
    press("C-z")
    await("$")
    enter("fg", "diorama\nmain> 1 +")
    press("3", "BSpace", "2", "Enter")
    await("1 + 2\n3\nmain>")
  end)

  it("starts a scene that does not exist, and writes it only when it is saved", function()
    saver.save("courtyard")
    assert.matches('did you mean "courtyard"?', open("diorama courtyrd", "courtyrd>"), 1, true)
    enter("exit", "$")
    assert.same({ "courtyard" }, vfs.list("/scenes"))
    assert.matches('did you mean the command "test"?', start("diorama tets", "tets>"), 1, true)
  end)

  describe("at Ctrl-C", function()
    it("stops the line, whatever it does, and takes back its changes", function()
      open()
      enter('kept = entity.spawn("Kept")', "main*>")
      enter('function spin() print("spinning") while true do end end', "main*>")
      for _, line in ipairs({
        "spin()",
        "while true do pcall(spin) end",
        "while true do xpcall(spin, spin) end",
        "xpcall(error, spin)",
        "while true do coroutine.resume(coroutine.create(spin)) end",
        "coroutine.wrap(function() while true do pcall(coroutine.wrap(spin)) end end)()",
        "local _ <close> = setmetatable({}, { __close = spin }); spin()",
        "setmetatable({}, { __tostring = spin })",
        'print("spinning") while true do pcall(entity.destroy, entity.spawn("X")) end',
        'while true do os.execute("echo spinning; exec sleep 60") end',
      }) do
        enter(line, "spinning")
        press("C-c")
        await("main*>")
        assert.matches("\n^C\nerror: interrupted\n", tmux.screen():match("^.*(\n^C.*)$"), 1, true)
      end
      enter("entity.findAll(), coroutine.wrap(function(a) return a end)(7)", '{ entity "Kept" }, 7\nmain*>')
    end)

    it("cancels a long save or load, and lets a short one finish whole", function()
      open()
      -- Reading an option of this table is a Ctrl-C that comes while Diorama's own code runs.
      enter('late = setmetatable({}, { __index = require("@native::interrupts").request })', "main>")
      enter('e = entity.spawn("A")', "main*>")
      press('saver.save("main", late)', "Enter")
      assert.matches("saved /scenes/main/scene.json: 1 entity\n\nerror: interrupted", await("\nmain>"))
      enter("for i = 1, 20000 do entity.spawn() end", "main*>")
      enter('saver.save("main", late)', "\nerror: interrupted\nmain*>")
      assert.same({ "scene.json" }, vfs.list("/scenes/main"))
      assert.equal(1, #json.decode(vfs.read("/scenes/main/scene.json")).entities)
      enter("saver.save()", "saved /scenes/main/scene.json: 20001 entities\nmain>")
      enter('e.name = "B"', "main*>")
      enter('loader.load("main", late)', "\nerror: interrupted\nmain*>")
      enter("e.name", '"B"\nmain*>')
    end)
  end)

  describe("with unsaved changes", function()
    before_each(function()
      open()
      enter('e = entity.spawn("Crate")', "main*>")
    end)

    it("asks at every way out, and stays unless the answer is yes or no", function()
      for line, answer in pairs({ exit = "c", ["quit()"] = "cancel", ["pcall(os.exit, 0) print(1)"] = "C" }) do
        enter(line, QUESTION)
        enter(answer, "main*>")
      end
      for _, key in ipairs({ "C-d", "C-c" }) do
        press("C-d")
        await(QUESTION)
        enter("maybe", QUESTION)
        press(key)
        await("\nmain*>")
      end
      enter("os.exit(3)", QUESTION)
      press("n", "Enter")
      expectStatus(3)
      assert.is_false(vfs.exists("/scenes"))
    end)

    it("saves each layer that the person wants saved", function()
      enter('layers.create("cave"); layers.activate("cave")', "cave>")
      enter('entity.spawn("Bat"); exit()', (QUESTION:gsub("main", "cave")))
      enter("y", "saved /scenes/cave/scene.json: 1 entity\n" .. QUESTION)
      enter("no", "$")
      assert.same({ "cave" }, vfs.list("/scenes"))
    end)

    it("stays open when that save is refused", function()
      saver.save("main")
      enter("exit", QUESTION)
      press("y", "Enter")
      assert.matches("error: /scenes/main/scene.json was not saved", await("\nmain*>"))
      enter("e.name", '"Crate"\nmain*>')
    end)

    it("asks nothing once they are undone", function()
      enter("world.undo()", 'true, "e = entity.spawn(\\"Crate\\")"\nmain>')
      enter("quit", "$")
    end)
  end)
end)
