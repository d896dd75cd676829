local project = require("spec.support.project")

local SCENE = "/scenes/main/scene.json"

describe("a level script", function()
  project.eachSpec(before_each, after_each)

  local function run(source, file)
    vfs.write(file or "level.lua", source .. '\nsaver.save("main")')
    return project.diorama("run", file or "level.lua")
  end

  local function idsAfter(source, file)
    project.shell("rm -rf scenes")
    assert.equal("", run(source, file).err)
    local ids = {}
    for index, record in ipairs(json.decode(vfs.read(SCENE)).entities) do
      ids[index] = record.id
    end
    return ids
  end

  local CRATES = 'for i = 1, 3 do entity.spawn("Crate", { position = { math.random(), 0, 0 } }) end\n'

  describe("mints ids", function()
    it("and random numbers that are the same on every run, wherever the project is", function()
      run(CRATES .. 'entity.duplicate(entity.find("Crate"))')
      project.shell("mkdir moved && cp level.lua moved && diorama -C moved run ./level.lua")
      assert.equal(vfs.read(SCENE), vfs.read("/moved" .. SCENE))
    end)

    it("that one more prop, or a temporary namesake, does not shift", function()
      local ids = idsAfter(CRATES)
      local more = idsAfter('entity.spawn("Barrel") entity.spawn("Crate", { temporary = true })\n' .. CRATES)
      assert.same(ids, { table.unpack(more, 2) })
    end)

    it(
      "that another script's do not meet",
      function() assert.are_not.equal(idsAfter(CRATES)[1], idsAfter(CRATES, "other.lua")[1]) end
    )

    it("that skip those in use", function()
      local ids = idsAfter(CRATES)
      local taken = idsAfter(('entity.spawn("Old", { id = %q })\n'):format(ids[1]) .. CRATES)
      assert.same(ids, { table.unpack(taken, 1, 3) })
      assert.equal(4, #taken)
    end)

    it("unlike any other code, whose ids are random", function()
      local line = 'io.write(entity.spawn("Crate").id)'
      local first = project.diorama("-e", line).out
      assert.matches("^%w+$", first)
      assert.are_not.equal(first, project.diorama("-e", line).out)
    end)

    it("unless it gives one, which cannot be empty or hold / or @", function()
      assert.same({ "north gate" }, idsAfter('entity.spawn("Gate", { id = "north gate" })'))
      for _, id in ipairs({ "", "a/b", "@player", 7 }) do
        project.refuses("id", entity.spawn, "Gate", { id = id })
      end
    end)
  end)

  it("says what it saved, or that nothing changed", function()
    assert.equal("saved " .. SCENE .. ": 3 entities\n", run(CRATES).out)
    assert.equal("unchanged " .. SCENE .. ": 3 entities\n", run(CRATES).out)
  end)

  it("signs its scene, and may replace it after being edited", function()
    run(CRATES)
    assert.equal("/level.lua", json.decode(vfs.read(SCENE)).generator.script)
    assert.equal(0, run('entity.spawn("Barrel")').status)
    assert.equal("Barrel", project.names(json.decode(vfs.read(SCENE)).entities))
  end)

  it("keeps its claim through a load and a save that change nothing", function()
    run(CRATES)
    local written = vfs.read(SCENE)
    loader.load("main")
    assert.equal(written, project.savedText())
  end)

  for work, change in pairs({
    ["a designer's save"] = function()
      loader.load("main")
      entity.find("Crate").name = "Moved"
      assert.is_nil(project.saved().generator)
    end,
    ["an edit by hand"] = function() vfs.write(SCENE, (vfs.read(SCENE):gsub("Crate", "Chest", 1))) end,
    ["another script's scene"] = function() idsAfter(CRATES, "other.lua") end,
  }) do
    it("replaces " .. work .. " only with overwrite", function()
      run(CRATES)
      change()
      local kept, result = vfs.read(SCENE), run(CRATES)
      assert.equal(1, result.status)
      assert.matches("overwrite = true", result.err)
      assert.equal(kept, vfs.read(SCENE))
      assert.equal(0, run(CRATES .. 'saver.save("main", { overwrite = true })').status)
      assert.are_not.equal(kept, vfs.read(SCENE))
    end)
  end

  it("does not sign a scene that it loaded and changed", function()
    run(CRATES)
    assert.equal(0, run('loader.load("main") entity.spawn("Barrel")', "patch.lua").status)
    assert.is_nil(json.decode(vfs.read(SCENE)).generator)
  end)

  it("may use the name of a standard global for something else", function()
    local result = run('table, type, next = entity.spawn("Table"), "chair", 2 component.add(table, "Seat", { n = 1 })')
    assert.equal("", result.err)
    assert.equal("Table", json.decode(vfs.read(SCENE)).entities[1].name)
  end)

  it("keeps the API under a strict mode of its own", function()
    local strict = 'setmetatable(_G, { __index = function(_, name) error("undeclared: " .. name) end })'
    assert.equal(1, #idsAfter(strict .. ' entity.spawn("Rock", { position = vec3(1, 2, 3) })'))
  end)
end)

describe("the courtyard", function()
  project.eachSpec(before_each, after_each)

  local COMMITTED = "scenes/courtyard/scene.json"

  it("is committed as its script saves it, and a second run leaves it alone", function()
    vfs.write("scenes/courtyard.lua", project.sourceFile("scenes/courtyard.lua"))
    local first = project.diorama("run", "scenes/courtyard.lua")
    assert.equal("", first.err)
    assert.matches("^saved .* left out %d+ temporary entities, 2 spawner%-made entities, %d+ runtime", first.out)
    assert(project.sourceFile(COMMITTED) == vfs.read(COMMITTED), "the committed scene is out of date; run `make run`")
    assert.matches("^unchanged ", project.diorama("run", "scenes/courtyard.lua").out)
  end)

  it("reopens with a moved light moved, and one player and one camera where they were authored", function()
    vfs.write(COMMITTED, project.sourceFile(COMMITTED))
    local layer = layers.active
    layer:load("courtyard")
    local spawn = layer.player.position
    entity.find("Fountain Light").position = { 1, 7, 0 }
    layer.player.position = spawn + { 5, 0, -5 }
    layer:load((layer:save()))
    assert.equal(vec3(1, 7, 0), entity.find("Fountain Light").position)
    assert.equal(spawn, layer.player.position)
    assert.equal("Player", project.names(entity.findAll({ component = "CharacterController" })))
    assert.equal("Camera", project.names(entity.findAll({ component = "Camera" })))
    assert.equal(entity.find("Portcullis"), component.get(entity.find("Gate/Lever"), "Switch").opens)
    assert.same({}, project.warnings)
  end)
end)
