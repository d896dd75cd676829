local faults = require("spec.support.faults")
local lfs = require("@native::folders")
local project = require("spec.support.project")

local PATH, FOLDER = "/scenes/main/scene.json", "/scenes/main"

-- The scene is large enough to take several writes.
local EDIT = [[
  if vfs.exists("/scenes/main/scene.json") then loader.load("main") end
  entity.spawn("New", { id = "new", attributes = { text = ("x"):rep(300000) } })
  io.open("BEGIN")
  local saved, cause = pcall(saver.save, "main")
  io.open("END")
  print(saved and "saved" or "raised", layers.active.unsaved and "unsaved" or "clean", cause)
]]
local RUN_EDIT = "-e " .. project.quote(EDIT)
local OLD = '{"format": "scene", "version": 6, "entities": [{"id": "old"}]}'

local function content() return vfs.exists(PATH) and vfs.read(PATH) or nil end

local function permissions() return lfs.attributes(project.folder .. PATH, "permissions") end

local STARTS = {
  ["over an old file, beside what a killed save left"] = function()
    vfs.write(PATH, OLD)
    vfs.write(FOLDER .. "/.scene.json.saving", "half a fi")
    if permissions() ~= "rw-r-----" then
      project.shell("chmod 640 scenes/main/scene.json")
    end
  end,
  ["into a new folder"] = function() project.shell("rm -rf scenes") end,
}

local function mustRaise(call)
  return call.name:find("^write") or call.name == "fsync" or call.name:find("^rename") or call.name == "fchmod"
end

for situation, start in pairs(STARTS) do
  describe("a save " .. situation, function()
    project.eachSpec(before_each, after_each)

    local old, new, calls
    before_each(function()
      start()
      old = content()
      assert.matches("^saved\tclean", project.shell(faults.command(RUN_EDIT)).out)
      new, calls = content(), faults.marked()
    end)

    local function saveWith(call, fault)
      start()
      local result = project.shell(faults.command(RUN_EDIT, ("%s:%s:when=%d"):format(call.name, fault, call.nth)))
      assert(content() == old or content() == new, "the file is neither old nor new, for a fault in " .. call.line)
      assert(not old or permissions() == "rw-r-----", "the mode changed, for a fault in " .. call.line)
      return result
    end

    it("writes, syncs, closes, renames and syncs the folder, in that order", function()
      local names = {}
      for index, call in ipairs(calls) do
        names[index] = call.name
      end
      assert.matches("write write .*fsync close .*rename%w* open%w* fsync", table.concat(names, " "))
    end)

    it("leaves a whole file, and tells the truth, whichever system call fails", function()
      for index, call in ipairs(calls) do
        local result = saveWith(call, "error=EIO")
        assert.same({ 0, "" }, { result.status, result.err }, call.line)
        local endsTheWriting = call.name == "close"
          and calls[index + 1]
          and calls[index + 1].line:find("stat.*scene%.json")
          and calls[index - 1].name == "fsync"
        if mustRaise(call) or endsTheWriting or not result.out:find("^saved") then
          assert.matches("^raised\tunsaved\t.*/scenes/main/scene%.json was ", result.out, call.line)
          assert.equal(content() == new, result.out:find("was written, but may not survive") ~= nil, call.line)
        else
          assert(content() == new, "the save claimed success, for a fault in " .. call.line)
        end
        local stray = FOLDER .. "/.scene.json.saving"
        assert(not vfs.exists(stray) or vfs.read(stray) == "half a fi", "a file is left, for a fault in " .. call.line)
      end
    end)

    it("leaves a whole file wherever it is killed, and the next save clears up", function()
      for _, call in ipairs(calls) do
        assert.equal(128 + 9, saveWith(call, "signal=KILL").status, call.line)
        saver.save("main", { overwrite = true })
        assert.same({ "scene.json" }, vfs.list(FOLDER), call.line)
      end
    end)
  end)
end

describe("a save", function()
  project.eachSpec(before_each, after_each)
  before_each(function() vfs.write(PATH, OLD) end)

  local function assertRefused(result, cause)
    assert.matches("^raised\tunsaved\t.*scene%.json was not saved: " .. cause, result.out)
    assert.equal(OLD, content())
    assert.same({ "scene.json" }, vfs.list(FOLDER))
  end

  it(
    "onto a full disk raises, keeps the old file, and leaves the scene unsaved",
    function()
      assertRefused(
        project.shell(faults.command(RUN_EDIT, "write:error=ENOSPC:when=2")),
        "writing failed: No space left"
      )
    end
  )

  it(
    "past the size that files may have does the same",
    function()
      assertRefused(project.shell("trap '' XFSZ; ulimit -f 8; diorama " .. RUN_EDIT), "writing failed: File too large")
    end
  )

  it("goes on after a signal interrupts a write", function()
    assert.matches("^saved\tclean", project.shell(faults.command(RUN_EDIT, "write:error=EINTR:when=1")).out)
    assert.equal(300000, #json.decode(content()).entities[2].attributes.text)
  end)

  it("can be tried again after it failed, wherever the sync failed", function()
    for nth = 1, 2 do
      vfs.write(PATH, OLD)
      local again = "-e " .. project.quote(EDIT .. 'saver.save("main") print(layers.active.unsaved)')
      assert.matches("^raised.*\nfalse\n$", project.shell(faults.command(again, "fsync:error=EIO:when=" .. nth)).out)
      assert.equal(2, #json.decode(content()).entities)
    end
  end)

  it("does not replace what another program wrote while it was under way", function()
    local result = project.shell(faults.pausedInSave(RUN_EDIT, "sed -i s/old/git/ scenes/main/scene.json"))
    assert.matches("^raised\tunsaved\t.*another program changed the file during the save", result.out)
    assert.equal(OLD:gsub("old", "git"), content())
  end)

  it("that starts while another is under way waits, and is then told that it lost", function()
    local second = [[diorama -e 'loader.load("main") entity.spawn("Late") saver.save("main")' & late=$!
      until grep -qE -- "-> FLOCK .* $late " /proc/locks || ! kill -0 $late; do sleep 0.01; done]]
    local result = project.shell(faults.pausedInSave(RUN_EDIT, second))
    assert.matches("^saved\tclean", result.out)
    assert.matches("waiting for another process that is saving .*was not saved: it has changed on disk", result.err)
    assert.equal("new", json.decode(content()).entities[2].id)
    assert.same({ "scene.json" }, vfs.list(FOLDER))
  end)

  it("loses nothing when several processes keep adding to one scene", function()
    vfs.write(
      "/add.lua",
      [[
      for _ = 1, 15 do
        repeat
          loader.load("main")
          entity.spawn((...), { id = ... .. #entity.findAll() })
          local saved, cause = pcall(saver.save, "main")
          assert(saved or cause:find("it has changed on disk"), cause)
        until saved
      end
    ]]
    )
    assert.equal("", project.shell("for name in a b c d; do diorama run add.lua $name & done; wait").err)
    assert.equal(1 + 4 * 15, #json.decode(content()).entities)
    assert.same({ "scene.json" }, vfs.list(FOLDER))
  end)
end)

describe("a load", function()
  project.eachSpec(before_each, after_each)

  it("gives the new scene or leaves the open one, whichever system call fails", function()
    vfs.write(PATH, OLD)
    local arguments = "-e "
      .. project.quote([[
      local open, load = entity.spawn("Open"), loader.load
      io.open("BEGIN")
      local loaded = pcall(load, "main")
      io.open("END")
      print(loaded, entity.exists(open), entity.byId("old") ~= nil)
    ]])
    project.shell(faults.command(arguments))
    for _, call in ipairs(faults.marked()) do
      local result = project.shell(faults.command(arguments, ("%s:error=EIO:when=%d"):format(call.name, call.nth)))
      assert.equal(call.name == "close" and "true\tfalse\ttrue\n" or "false\ttrue\tfalse\n", result.out, call.line)
    end
  end)
end)
