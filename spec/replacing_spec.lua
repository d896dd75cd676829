local lfs = require("@native::folders")
local project = require("spec.support.project")

local PATH = "/scenes/main/scene.json"

local function status(path, what) return lfs.symlinkattributes(project.folder .. path, what) end

local function shell(command)
  local result = project.shell(command)
  assert(result.status == 0, result.err)
  return result.out
end

describe("replacing a file", function()
  project.eachSpec(before_each, after_each)

  local function editAndSave(options)
    entity.spawn("More")
    return saver.save("main", options)
  end

  it("leaves one with identical bytes alone", function()
    editAndSave()
    shell("touch -d 2001-01-01 scenes/main/scene.json")
    local before = status(PATH)
    local _, report = saver.save("main")
    assert.is_false(report.changed)
    assert.same({ before.ino, before.modification }, { status(PATH, "ino"), status(PATH, "modification") })
    assert.same({ "scene.json" }, vfs.list("/scenes/main"))
  end)

  it("keeps its mode, and gives a new file the umask's", function()
    shell([[umask 027; diorama -e 'saver.save("main")']])
    assert.equal("rw-r-----", status(PATH, "permissions"))
    loader.load("main")
    for mode, permissions in pairs({ [600] = "rw-------", [664] = "rw-rw-r--", [755] = "rwxr-xr-x" }) do
      shell(("chmod %d scenes/main/scene.json"):format(mode))
      editAndSave()
      assert.equal(permissions, status(PATH, "permissions"))
    end
  end)

  it("writes through symbolic links and keeps them, also when their target is not there yet", function()
    shell("mkdir -p scenes/main && ln -s ../../hop scenes/main/scene.json && ln -s levels/real.json hop")
    editAndSave()
    editAndSave()
    assert.same({ "link", "link" }, { status(PATH, "mode"), status("/hop", "mode") })
    assert.equal(2, #json.decode(vfs.read("/levels/real.json")).entities)
  end)

  it("knows one file under two names", function()
    editAndSave()
    shell("ln -s scenes/main/scene.json alias.json")
    entity.spawn("Another")
    saver.save("/alias.json")
    editAndSave()
    assert.equal(3, #json.decode(vfs.read("/alias.json")).entities)
  end)

  it("refuses a loop of links, a folder and a pipe", function()
    shell("ln -s b.json a.json && ln -s a.json b.json && mkdir folder.json && mkfifo pipe.json")
    for name, cause in pairs({ a = "symbolic links", folder = "is a folder", pipe = "is not a regular file" }) do
      assert.matches(cause, project.failure(saver.save, "/" .. name .. ".json", { overwrite = true }))
      assert.matches(cause, project.failure(loader.load, "/" .. name .. ".json"))
    end
    assert.same({ "a.json", "b.json", "folder.json", "pipe.json" }, vfs.list("/"))
  end)

  it("never writes through a link that stands where its temporary file goes", function()
    vfs.write("/notes.txt", "mine")
    shell("mkdir -p scenes/main && ln -s ../../notes.txt scenes/main/.scene.json.saving")
    editAndSave()
    assert.equal("mine", vfs.read("/notes.txt"))
    assert.same({ "scene.json" }, vfs.list("/scenes/main"))
  end)

  it("takes the longest name that a file can have", function()
    local path = "/" .. ("é"):rep(125) .. ".json"
    assert.equal(path, (saver.save(path)))
  end)

  it("refuses a read-only file, even with overwrite", function()
    local before = project.savedText("main")
    shell("chmod 444 scenes/main/scene.json")
    assert.matches("was not saved: the file is read%-only", project.failure(editAndSave, { overwrite = true }))
    assert.equal(before, vfs.read(PATH))
    assert.is_true(layers.active.unsaved)
    assert.same({ "scene.json" }, vfs.list("/scenes/main"))
  end)

  describe("as an ordinary user", function()
    local isRoot

    -- Root gives up its right to pass over permissions, and so becomes their plain owner.
    local function save()
      local command = [[diorama -e 'loader.load("main") entity.spawn("More") saver.save("main")']]
      return project.shell((isRoot and "setpriv --bounding-set=-all --inh-caps=-all " or "") .. command)
    end

    before_each(function()
      isRoot = shell("id -u") == "0\n"
      saver.save("main")
    end)

    it("refuses a file that only others may write, and a folder that is read-only", function()
      local before = vfs.read(PATH)
      shell("chmod 466 scenes/main/scene.json")
      assert.matches("the file is read%-only", save().err)
      shell("chmod 644 scenes/main/scene.json && chmod 555 scenes/main")
      assert.matches("making %.scene%.json%.saving beside it failed: Permission denied", save().err)
      shell("chmod 755 scenes/main")
      assert.equal(before, vfs.read(PATH))
    end)

    it("keeps the owner where it may, and otherwise still saves", function()
      shell("chmod 666 scenes/main/scene.json" .. (isRoot and " && chown 1234:5678 scenes/main/scene.json" or ""))
      local before = status(PATH)
      editAndSave()
      assert.same({ before.uid, before.gid }, { status(PATH, "uid"), status(PATH, "gid") })
      assert.equal("", save().err)
      assert.equal("rw-rw-rw-", status(PATH, "permissions"))
    end)
  end)
end)

for _, place in ipairs({ "on disk", "in memory" }) do
  describe("work " .. place .. " that this host has not seen", function()
    project.eachSpec(before_each, after_each)
    before_each(function()
      if place == "in memory" then
        vfs.mount("/", "memory")
        require("@builtin::assetTypes.scene.shared.writing").forget()
      end
    end)

    it("is not replaced unless the save says overwrite", function()
      local theirs = vfs.read(project.writeScene(PATH, { entities = { { id = "theirs" } } }))
      entity.spawn("Mine")
      local cause = project.failure(saver.save, "main")
      assert.matches("it already exists, and was not loaded here; .*overwrite = true", cause)
      assert.equal(theirs, vfs.read(PATH))
      saver.save("main", { overwrite = true })
      assert.equal("Mine", project.saved("main").entities[1].name)
    end)

    it("is not undone by a layer that loaded the file before another saved it", function()
      saver.save("main")
      layers.create("second"):load("main")
      entity.spawn("First")
      saver.save("main")
      assert.matches("has changed on disk", project.failure(saver.save, "main", { layer = "second" }))
    end)
  end)
end

describe("a level script", function()
  project.eachSpec(before_each, after_each)

  local function run(name, script)
    script = script or "level.lua"
    vfs.write(script, ('entity.spawn(%q) saver.save("main")'):format(name))
    return project.diorama("run", script)
  end

  local function assertKept(result, cause)
    assert.equal(1, result.status)
    assert.matches(cause .. "; .*overwrite = true", result.err)
    assert.not_matches("Second", vfs.read(PATH))
  end

  before_each(function() assert.equal(0, run("First").status) end)

  it("replaces what it last wrote, whatever became of the layout", function()
    vfs.write(PATH, "\u{FEFF}" .. vfs.read(PATH):gsub("\n", "\r\n"):gsub("  ", "\t"))
    assert.equal(0, run("Second").status)
    assert.matches("Second", vfs.read(PATH))
  end)

  it("does not replace a hand edit", function()
    vfs.write(PATH, (vfs.read(PATH):gsub("First", "Renamed")))
    assertKept(run("Second"), "it holds work that /level.lua did not write")
  end)

  it("does not replace a file with a merge conflict", function()
    vfs.write(PATH, "<<<<<<< ours\n" .. vfs.read(PATH))
    assertKept(run("Second"), "it holds work that /level.lua did not write")
  end)

  it(
    "does not replace another script's scene",
    function() assertKept(run("Second", "other.lua"), "it was written by /level.lua") end
  )

  it("loses its claim when a save changes the scene, and keeps it when one does not", function()
    loader.load("main")
    assert.equal("/level.lua", project.saved("main").generator.script)
    entity.spawn("By hand")
    assert.is_nil(project.saved("main").generator)
    assertKept(run("Second"), "it holds work that /level.lua did not write")
  end)

  it("gains no claim from a generator whose hash was deleted", function()
    local scene = json.decode(vfs.read(PATH))
    scene.generator.hash = nil
    loader.load(project.writeScene(PATH, scene))
    entity.spawn("By hand")
    saver.save("main")
    assertKept(run("Second"), "it holds work that /level.lua did not write")
  end)
end)
