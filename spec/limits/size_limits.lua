local capped = require("spec.support.capped")
local large = require("spec.support.largeScenes")
local lfs = require("@native::folders")
local project = require("spec.support.project")

local PATH, TWO_GIB, TEN_MILLION = "/scenes/main/scene.json", 1 << 31, 10000000
local COUNT = 'print(select(2, loader.load("main")).entities) '

local function run(code) return capped(code, 5120, 300) end

local function size() return lfs.attributes(project.folder .. PATH, "size") end

describe("the limit", function()
  project.eachSpec(before_each, after_each)

  it("of 2 GiB lets a file of that size be saved and loaded, and none that is larger", function()
    local build = [[
      local mebibyte = entity.spawn("E", { attributes = { text = ("x"):rep(1 << 20) } })
      for _ = 2, 2047 do entity.duplicate(mebibyte) end
      entity.spawn("Rest", { attributes = { text = ("x"):rep(%d) } })
      saver.save("main", { overwrite = true })]]
    assert.equal("", run(build:format(0)))
    local rest = TWO_GIB - size()
    assert.equal("", run(build:format(rest)))
    assert.equal(TWO_GIB, size())
    assert.equal("2048\n", run(COUNT))
    assert.matches("was not saved: the file would be larger than the limit of 2 GiB", run(build:format(rest + 1)))
    assert.same({ TWO_GIB, { "scene.json" } }, { size(), vfs.list("/scenes/main") })
  end)

  it("of 10 million entities holds for the records of a file, and for spawning", function()
    large.write(PATH, "{}" .. (",{}"):rep(TEN_MILLION - 1))
    assert.matches("^10000000\nfalse\t.*at most 10 million entities", run(COUNT .. "print(pcall(entity.spawn))"))
    large.write(PATH, "{}" .. (",{}"):rep(TEN_MILLION))
    assert.matches("scene%.json:1:%d+: a scene holds at most 10 million entities", run(COUNT))
  end)

  it("of 10 million entities lets prefabs expand to that many", function()
    large.powersOfTen(7)
    large.write(PATH, '{"prefab":"x7"}')
    assert.equal("10000000\n1\n", run(COUNT .. 'print(select(2, saver.save("copy")).entities)'))
  end)
end)
