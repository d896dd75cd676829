-- Each limit from both sides. The sides that need gigabytes are in spec/limits/, for `make limits`.

local capped = require("spec.support.capped")
local large = require("spec.support.largeScenes")
local project = require("spec.support.project")

local PATH = "/scenes/main/scene.json"
local ROUND_TRIP = 'loader.load("main") saver.save("copy") loader.load("copy") print(#entity.findAll())'

local function run(code) return capped(code, 512, 20) end

local function nested(levels) return ("["):rep(levels) .. ("]"):rep(levels) end

describe("the limit", function()
  project.eachSpec(before_each, after_each)

  it("of 128 levels holds for a value that Lua sets or decodes", function()
    local nest = "local v = {} for _ = 2, %d do v = { v } end "
    local set = 'attribute.set(entity.spawn("E"), "a", v) saver.save("main", { overwrite = true }) ' .. ROUND_TRIP
    assert.equal("1\n", run(nest:format(128) .. set))
    for _, levels in ipairs({ 129, 200000 }) do
      assert.matches('"E".* nested more than 128 deep', run(nest:format(levels) .. set))
    end
    assert.equal(1, #json.decode(nested(128)))
    assert.matches("1:129: values are nested more than 128 deep", project.failure(json.decode, nested(129)))
  end)

  for place, parts in pairs({
    ["an attribute"] = { '{"attributes":{"deep":%s}}', "" },
    ["a component"] = { '{"components":{"deep":%s}}', "" },
    ["an override"] = { '{"prefab":"p","overrides":{".":{"attributes":{"deep":%s}}}}', "" },
    ["an unknown key of a record"] = { '{"deep":%s}', "" },
    ["a resource"] = { "{}", '"resources":{"deep":%s},' },
    ["the player"] = { "", '"player":{"attributes":{"deep":%s}},' },
    ["an unknown key of the file"] = { "{}", '"deep":%s,' },
  }) do
    it("of 128 levels holds for " .. place .. " in a file", function()
      large.write("/prefabs/p.json", '{"id":"root"}')
      local function outcome(levels)
        large.write(PATH, parts[1]:format(nested(levels)), parts[2]:format(nested(levels)))
        return run(ROUND_TRIP)
      end
      assert.equal("1\n", outcome(128))
      assert.matches('scene%.json:1:%d+: .*"deep" is nested more than 128 deep', outcome(129))
      assert.matches("scene%.json:1:%d+: values are nested more than 128 deep", outcome(1000000))
    end)
  end

  it("of 4,096 levels holds for a hierarchy in a file", function()
    local function outcome(levels)
      large.write(PATH, '{"id":"0"},' .. large.repeated(levels - 1, '{"id":"#","parent":"^"}'))
      return run(ROUND_TRIP)
    end
    assert.equal("4096\n", outcome(4096))
    assert.matches("scene%.json:1:%d+: the hierarchy is more than 4096 deep", outcome(4097))
    assert.matches("the hierarchy is more than 4096 deep", outcome(70000))
  end)

  it("of 4,096 levels holds for a hierarchy that Lua builds", function()
    local chain = 'local e for _ = 1, 4095 do e = entity.spawn("E", { parent = e }) end '
    local pair = 'local top = entity.spawn("Top") entity.spawn("Below", { parent = top }) '
    assert.equal("4096\n", run(chain .. 'entity.spawn("Last", { parent = e }) saver.save("main") ' .. ROUND_TRIP))
    assert.matches("4096", run(chain .. 'entity.spawn("Past", { parent = entity.spawn("Last", { parent = e }) })'))
    assert.matches("4096", run(chain .. pair .. "top.parent = e"))
  end)

  it("of 64 levels holds for prefabs", function()
    large.write("/prefabs/p1.json", '{"id":"root"}')
    for level = 2, 65 do
      local records = ('{"id":"root"},{"id":"inner","parent":"root","prefab":"p%d"}'):format(level - 1)
      large.write(("/prefabs/p%d.json"):format(level), records)
    end
    large.write(PATH, '{"prefab":"p64"}')
    assert.equal("64\n", run(ROUND_TRIP))
    for _, records in ipairs({ '{"prefab":"p65"}', '{"prefab":"p30"},{"prefab":"p65"}' }) do
      large.write(PATH, records)
      assert.matches("^error: .*%.json:1:%d+: .*64", run(ROUND_TRIP))
    end
  end)

  it("of 10 million entities is seen before any prefab is expanded", function()
    large.powersOfTen(20)
    large.write(PATH, '{"prefab":"x3"}')
    assert.equal("1000\n", run(ROUND_TRIP))
    for _, records in ipairs({ '{"prefab":"x7"},{}', '{"prefab":"x20"}' }) do
      large.write(PATH, records)
      assert.matches("^error: .*%.json:1:%d+: .*more than 10 million entities", run(ROUND_TRIP))
    end
  end)

  it("of 2 GiB is seen before the file is read", function()
    large.write(PATH, "")
    project.shell(("truncate -s %d scenes/main/scene.json"):format((1 << 31) + 1))
    assert.matches("scene%.json: the file is larger than the limit of 2 GiB", run(ROUND_TRIP))
  end)
end)

describe("below the limits, a host copes with", function()
  project.eachSpec(before_each, after_each)

  local MANY = 100000

  it("100,000 siblings of one name, without ids", function()
    large.write(PATH, '{"id":"top"}' .. (',{"name":"Rock","parent":"top"}'):rep(MANY))
    assert.equal(MANY + 1 .. "\n", run(ROUND_TRIP))
  end)

  it("100,000 keys in one object", function()
    large.write(PATH, ('{"attributes":{%s}}'):format(large.repeated(MANY, '"k#":1')))
    assert.equal("1\n", run(ROUND_TRIP))
  end)

  it("30,000 warnings in one object", function()
    large.write(PATH, ('{"attributes":{%s}}'):format(large.repeated(30000, '"_k#":1')))
    assert.equal("30000\n", run('print(#select(2, loader.load("main")).warnings)'))
  end)

  it("30,000 copies of one id", function()
    large.write(PATH, '{"id":"a"}' .. (',{"id":"a"}'):rep(30000))
    assert.matches("duplicate id.*and 29990 more", run(ROUND_TRIP))
  end)
end)
