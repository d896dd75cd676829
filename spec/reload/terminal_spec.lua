local project = require("spec.support.project")
local reloads = require("spec.support.reloads")
local tmux = require("spec.support.tmux")

local enter, press, await = tmux.enter, tmux.press, tmux.await

describe("at a terminal,", function()
  after_each(tmux.close)
  project.eachSpec(before_each, after_each)

  describe("the console", function()
    local RELOADED = "reloaded /scenes/main/scene.json\n  Gate/Lever: Switch.delay: 2.0 -> 3.5\n"

    before_each(function()
      reloads.yard()
      tmux.open()
      press("diorama", "Enter")
      await("Ctrl-D leaves.\nmain>")
    end)

    it("reloads by itself, and keeps a half-typed line with its cursor", function()
      local long = ('#"%s" + 1'):format(("é"):rep(150))
      press(long, "Left")
      await(long)
      reloads.setDelay(3.5)
      await("Ctrl-D leaves.\n" .. RELOADED .. "main> " .. long)
      press("100", "Enter")
      await("+ 1001\n1301\nmain>")
      enter("world.undo()", 'true, "world.reload()"\nmain>')
    end)

    it("names a conflict once, and lets the person choose", function()
      enter('component.set(entity.find("Lever"), "Switch", { delay = 9.0 })', "main*>")
      reloads.setDelay(3.5)
      await('{ prefer = "ours" } keeps yours\nmain*>')
      vfs.write("/components/a.lua", "")
      await("keeps yours\nreloaded /components/a.lua\nmain*>")
      enter('world.reload({ prefer = "theirs" })', RELOADED:gsub("2%.0", "9.0") .. "main>")
    end)

    it("lets Ctrl-C stop a definition that loops", function()
      vfs.write("/components/a.lua", "print('looping') while true do end")
      await("looping")
      press("C-c")
      await("error: interrupted\nmain>")
      enter("1 + 1", "2\nmain>")
    end)

    local function assertRescued(scene)
      assert.equal(scene, vfs.read(reloads.SCENE))
      local path = project.shell("diorama").err:match('^warning: .* loader%.load%("(.-)"%)')
      loader.load(path)
      assert.equal("Gate Lever Crate Well", project.names(entity.findAll()))
      os.remove(project.folder .. path)
      assert.equal("", project.shell("diorama").err)
    end

    it("rescues unsaved changes when the terminal is closed", function()
      local scene = vfs.read(reloads.SCENE)
      enter('e = entity.spawn("Well")', "main*>")
      tmux.close()
      assertRescued(scene)
    end)

    it("rescues them at SIGTERM, without the line that was running", function()
      local scene = vfs.read(reloads.SCENE)
      enter('e = entity.spawn("Well")', "main*>")
      press('entity.spawn("Half") os.execute("kill $PPID") while true do end', "Enter")
      assert.matches("the unsaved changes are in /.diorama/rescued/main%-", await("Terminated\n$"))
      assertRescued(scene)
    end)

    it("leaves no file when nothing is unsaved", function()
      enter('io.popen("echo $PPID >pid"):close()', 'true, "exit", 0\nmain>')
      project.shell("kill $(cat pid)")
      await("Terminated\n$")
      assert.is_false(vfs.exists("/.diorama"))
    end)
  end)

  describe("diorama run --watch", function()
    local WAITING = "; waiting for a change, or Ctrl-C"

    local function start(source, first)
      vfs.write("/level.lua", source)
      tmux.open()
      press("diorama run --watch level.lua word", "Enter")
      await(first)
    end

    local function change(path, content, outcome)
      vfs.write(path, content)
      return await(path .. " changed; running again\n" .. outcome .. WAITING)
    end

    it("runs again, from a clean world, when the script or what it uses changes", function()
      local PREFAB = '{ "format": "scene", "version": 6, "entities": [{ "id": "a", "name": "%s" }] }'
      local DEFINITION = 'component.define("Loot", { fields = { gold = { type = "number", default = %d } } })'
      vfs.write("/prefabs/chest.json", PREFAB:format("Chest"))
      vfs.write("/components/loot.lua", DEFINITION:format(1))
      vfs.write("/sizes.lua", "return 1")
      vfs.write("/rules.json", "1")
      start(
        [[local e = prefab.instantiate("chest", { components = { Loot = {} } })
        local seen = { ..., e.name, component.get(e, "Loot").gold, (require("sizes")), asset.load("/rules.json") }
        print(table.concat(seen, " "), #entity.findAll() .. tostring(left))
        left = true]],
        "done" .. WAITING
      )
      local function printed(line) return line .. (" "):rep(8 - #line % 8) .. "1nil\ndone" end
      change("/prefabs/chest.json", PREFAB:format("Trunk"), printed("word Trunk 1 1 1"))
      change("/components/loot.lua", DEFINITION:format(2), printed("word Trunk 2 1 1"))
      change("/sizes.lua", "return 3", printed("word Trunk 2 3 1"))
      change("/rules.json", "4", printed("word Trunk 2 3 4"))
      press("C-c")
      await("$")
      enter("echo $?", "0\n$")
    end)

    it("survives a run that fails, exits or loops, and waits for a missing module", function()
      start("print('looping') while true do end", "looping")
      change("/level.lua", "os.exit(3)", "failed")
      change("/level.lua", "error('no')", "error: level.lua:1: no\nfailed")
      change("/level.lua", "print((pcall(require, 'later')))", "false\ndone")
      change("/later.lua", "", "true\ndone")
    end)

    it("takes no file that the script writes for a change, and saves what diorama run saves", function()
      local source = 'if vfs.exists("/scenes/main/scene.json") then end entity.spawn("%s") saver.save("main")'
      local SAVED = "saved /scenes/main/scene.json: 1 entity\ndone"
      start(source:format("A"), SAVED .. WAITING)
      change("/level.lua", source:format("B"), SAVED)
      assert.matches("^unchanged", project.diorama("run", "level.lua").out)
      reloads.edit(function(_, document) document.author = "Ada" end)
      local screen = change("/level.lua", "", "done")
      assert.equal(2, select(2, screen:gsub("running again", "")))
    end)
  end)
end)

describe("a console whose input is a pipe", function()
  project.eachSpec(before_each, after_each)

  it("rescues each layer at SIGTERM, even one that cannot be saved", function()
    local run = project.shell(
      "diorama",
      [[
      entity.spawn("Well")
      component.define("Bad", { beforeExport = function() error("no") end })
      layers.create("cave") layers.activate("cave") entity.spawn("Bat", { components = { Bad = {} } })
      os.execute("kill $PPID")
      saver.save()
    ]]
    )
    assert.equal(143, run.status)
    assert.is_false(vfs.exists("/scenes"))
    local notice = project.shell("diorama").err
    assert.matches('loader%.load%("/.diorama/rescued/main%-[%d-]+%.json"%)', notice)
    world.debugLoadFromDisk(notice:match('debugLoadFromDisk%("(.-)"%)'))
    assert.equal("Bat", project.names(entity.findAll()))
  end)
end)
