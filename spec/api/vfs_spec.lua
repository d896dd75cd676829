local project = require("spec.support.project")

local refuses = project.refuses

describe("vfs", function()
  project.eachSpec(before_each, after_each)

  for place, target in pairs({ ["a folder"] = "/real", memory = false }) do
    describe("on " .. place, function()
      before_each(function() vfs.mount("mods://", target and project.folder .. target or "memory") end)

      it("writes any bytes, making folders, and reads them back", function()
        assert.equal("mods://a/b.bin", vfs.write("mods://a/./c/../b.bin", "\0\255\r\n"))
        assert.equal("\0\255\r\n", vfs.read("mods://a/b.bin"))
        assert.same({ true, false }, { vfs.exists("mods://a"), vfs.exists("mods://a/c") })
      end)

      it("lists a folder in order", function()
        for _, path in ipairs({ "b.txt", "a/deep.txt", "C.txt" }) do
          vfs.write("mods://" .. path, "")
        end
        assert.same({ "C.txt", "a", "b.txt" }, vfs.list("mods://"))
        refuses("is not a folder", vfs.list, "mods://b.txt")
      end)

      it("names a file that is missing, or is a folder", function()
        vfs.write("mods://a/b.txt", "")
        refuses("mods://none.txt does not exist", vfs.read, "mods://none.txt")
        refuses("is a folder", vfs.write, "mods://a", "")
      end)

      it("saves and loads a scene", function()
        entity.spawn("Rock")
        saver.save("mods://level.json")
        layers.active:clear()
        loader.load("mods://level.json")
        assert.equal("Rock", project.names(entity.findAll()))
      end)
    end)
  end

  it("spells the project folder three ways", function()
    vfs.write("notes.txt", "hello")
    assert.same({ "hello", "hello" }, { vfs.read("/notes.txt"), vfs.read("asset://notes.txt") })
    assert.equal("hello", project.shell("cat notes.txt").out)
  end)

  it("keeps user:// in the user's data folder", function()
    assert.equal(0, project.diorama("-e", 'vfs.write("user://slot.txt", "1")').status)
    assert.equal("1", vfs.read("/.data/diorama/slot.txt"))
  end)

  it("lets no path leave its mount, and knows no other mounts", function()
    refuses("leaves its mount", vfs.read, "/a/../../outside")
    refuses("nothing is mounted at dlc://", vfs.read, "dlc://a")
  end)
end)
