local lfs = require("@native::folders")
local mounts = require("@builtin::vfs.mounts")
local project = require("spec.support.project")
local storage = require("@builtin::vfs.storage")

local MOUNTS = {
  ["a folder"] = function() vfs.mount("/", project.folder) end,
  ["memory"] = function() vfs.mount("/", "memory") end,
  ["a scratch copy of a folder"] = function() mounts.addScratch("/", project.folder) end,
}

for kind, mount in pairs(MOUNTS) do
  describe("the virtual file system, on " .. kind .. ",", function()
    project.eachSpec(before_each, after_each)
    before_each(mount)

    it("gives back any bytes, under every spelling of the path", function()
      assert.equal("/a/b c/é.bin", vfs.write("a//b c/./é.bin", "\0\255\r\n"))
      for _, path in ipairs({ "/a/b c/é.bin", "asset://a/b c/é.bin", "/a/x/../b c/é.bin" }) do
        assert.equal("\0\255\r\n", vfs.read(path))
      end
      assert.equal("", vfs.read(vfs.write("/empty", "")))
    end)

    it("lists folders in order, and tells what exists", function()
      for _, path in ipairs({ "/d/b", "/d/a/x", "/d/C", "/de" }) do
        vfs.write(path, "")
      end
      assert.same({ "C", "a", "b" }, vfs.list("/d/"))
      assert.same({ "d", "de" }, vfs.list())
      assert.same(
        { true, true, true, false },
        { vfs.exists("/"), vfs.exists("/d/a"), vfs.exists("/de"), vfs.exists("/x") }
      )
      assert.same({ "/d/C", "/d/a/x", "/d/b" }, storage.walk("/d"))
    end)

    it("does not take a file for a folder, or a folder for a file", function()
      vfs.write("/d/file", "kept")
      assert.matches("/d is a folder", project.failure(vfs.read, "/d"))
      assert.matches("/d was not saved: the path is a folder", project.failure(vfs.write, "/d", ""))
      assert.matches("/ was not saved: the path is a folder", project.failure(vfs.write, "/", ""))
      assert.matches("/d/file/x was not saved", project.failure(vfs.write, "/d/file/x", ""))
      assert.matches("/d/file is not a folder", project.failure(vfs.list, "/d/file"))
      assert.matches("/d/none does not exist", project.failure(vfs.read, "/d/none"))
      assert.equal("kept", vfs.read("/d/file"))
    end)

    it("saves and loads a scene", function()
      entity.spawn("Rock")
      assert.equal("/scenes/caves/deep/scene.json", (saver.save("caves/deep")))
      layers.active:clear()
      loader.load("asset://scenes/caves/deep/scene.json")
      assert.truthy(entity.find("Rock"))
    end)
  end)
end

describe("a path", function()
  project.eachSpec(before_each, after_each)

  -- The project is "inner", beside a folder whose name starts alike.
  before_each(function()
    project.writeScene("/inner-private/scene.json", {})
    project.shell("mkdir inner")
    vfs.mount("/", project.folder .. "/inner")
  end)

  local function assertShutOut(path, cause)
    local before = project.shell("find . -printf '%p %i %s\\n'").out
    assert.matches(cause, project.failure(vfs.read, path))
    assert.matches(cause, project.failure(vfs.write, path, "x"))
    assert.matches(cause, project.failure(loader.load, path))
    assert.matches(cause, project.failure(saver.save, path, { overwrite = true }))
    assert.equal(before, project.shell("find . -printf '%p %i %s\\n'").out)
  end

  it("cannot leave its mount by ..", function()
    for _, start in ipairs({ "../", "/../", "/a/../../", "asset://../", "user://../" }) do
      assertShutOut(start .. "inner-private/scene.json", "leaves its mount")
    end
    assert.matches("cannot be the name of a scene", project.failure(saver.save, "../../inner-private"))
  end)

  it("cannot leave its mount by a link", function()
    project.shell([[cd inner && ln -s ../inner-private folder && ln -s ../inner-private/scene.json file.json &&
      ln -s "$PWD/../new/scene.json" dangling.json && ln -s missing/../../new.json detour.json]])
    for _, path in ipairs({ "/folder/scene.json", "/folder/new/scene.json", "/file.json", "/dangling.json" }) do
      assertShutOut(path, "is a link that leaves its mount.*vfs%.mount")
    end
    assertShutOut("/detour.json", "No such file")
    assert.is_false(vfs.exists("/file.json"))
    assert.has_error(function() vfs.list("/folder") end)
    assert.same({}, storage.walk("/"))
  end)

  it("follows a link into a folder that is mounted too", function()
    project.shell("ln -s ../inner-private inner/folder")
    vfs.mount("private://", project.folder .. "/inner-private")
    finally(function() mounts.all()["private://"] = nil end)
    assert.equal(vfs.read("private://scene.json"), vfs.read("/folder/scene.json"))
  end)

  it("is refused with a NUL in it, or with nothing mounted at its start", function()
    assertShutOut("/a\0/../b.json", "NUL byte")
    assertShutOut("file://inner-private/scene.json", "nothing is mounted at file://")
    assert.matches("NUL byte", project.failure(vfs.mount, "x://", "inner\0x"))
  end)

  it("that looks absolute stays in the project", function()
    vfs.write(project.folder .. "/x", "")
    assert.is_nil(lfs.attributes(project.folder .. "/x"))
    assert.truthy(lfs.attributes(project.folder .. "/inner" .. project.folder .. "/x"))
  end)

  it("under user:// leads to the user's own folder", function()
    assert.equal(0, project.diorama("-e", 'saver.save("user://slot.json") loader.load("user://slot.json")').status)
    assert.truthy(lfs.attributes(project.folder .. "/.data/diorama/slot.json"))
  end)
end)

describe("a mount", function()
  project.eachSpec(before_each, after_each)

  it("inside the project shows in its listings, and takes the paths below it", function()
    vfs.mount("/mods/extra", "memory")
    finally(function() mounts.all()["/mods/extra/"] = nil end)
    vfs.write("/mods/extra/a", "")
    assert.same({ { "mods" }, { "extra" } }, { vfs.list("/"), vfs.list("/mods") })
    assert.same({ "/mods/extra/a" }, storage.walk("/"))
    assert.equal("", project.shell("ls").out)
  end)

  it("for scratch shows the folder's files, and never changes them", function()
    entity.spawn("Real")
    local real = project.savedText("main")
    mounts.addScratch("/", project.folder)
    entity.spawn("Scratch")
    assert.equal(2, #project.saved("main").entities)
    saver.save("other")
    assert.same({ "main", "other" }, vfs.list("/scenes"))
    assert.equal(real, project.shell("cat scenes/*/*").out)
    mounts.addScratch("/", project.folder)
    assert.equal(real, vfs.read("/scenes/main/scene.json"))
  end)

  it("is walked once, by real names, whatever links it holds", function()
    vfs.write("/scenes/a.json", "")
    vfs.write("/.hidden/b.json", "")
    project.shell("ln -s scenes alias && ln -s .. scenes/up && ln -s .hidden shown")
    assert.same({ "/scenes/a.json", "/shown/b.json" }, storage.walk("/"))
  end)
end)
