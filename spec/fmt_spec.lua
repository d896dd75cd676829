local faults = require("spec.support.faults")
local project = require("spec.support.project")
local random = require("spec.support.randomValues")
local randomWorld = require("spec.support.randomWorld")

local PATH = "/scenes/main/scene.json"
local UNTIDY = '{"entities":[{"id":"a"}],"version":6,"format":"scene"}'

local function squeeze(path) vfs.write(path, (vfs.read(path):gsub("\n *", ""))) end

describe("diorama fmt", function()
  project.eachSpec(before_each, after_each)

  it("gives the bytes that the saver gave", function()
    local saved = {}
    for seed = 1, 5 do
      randomWorld.roundTrip(seed)
    end
    layers.active:clear()
    entity.spawn("Bulb", { parent = entity.spawn("Post") })
    saver.save("/prefabs/lamp.json")
    loader.load(project.writeScene(PATH, { entities = { { id = "z", prefab = "lamp" } } }))
    local post = entity.byId("z")
    attribute.set(post:find("Bulb"), "lit", true)
    layers.active.player_config = {}
    signal.connect(post, "lit", entity.spawn("Torch", { parent = layers.active.player }), "flare")
    signal.connect(entity.spawn("Moth", { id = "a", parent = post:find("Bulb") }), "hit", post, "flicker")
    saver.save("main")
    for _, path in ipairs(require("@tools::projectFiles").scenes()) do
      saved[path] = vfs.read(path)
      squeeze(path)
    end
    local scene = json.decode(saved[PATH])
    scene.connections = { scene.connections[2], scene.connections[1] }
    project.writeScene(PATH, scene)
    assert.equal(0, project.diorama("fmt").status)
    assert.truthy(saved["/prefabs/lamp.json"])
    for path, text in pairs(saved) do
      assert.equal(text, vfs.read(path))
    end
  end)

  it("drops nothing that a save would", function()
    local source =
      [[{"format": "scene", "version": 6, "uid": null, "lighting": {}, "resources": {"_r": 1}, "camera": null,
      "player": {"name": null, "attributes": {"_a": 1}}, "componentVersions": {"Gone": 3}, "later": null,
      "connections": [7, {"from": {"$entity": "ghost"}}],
      "entities": [{"id": "a", "name": null, "parent": null, "components": {}, "attributes": null, "note": null, PLACE},
        {"id": "b", "parent": "@camera", "prefab": "absent", "overrides": {"x": {"attributes": {"_b": []}}}, PLACE,
         "components": {"Light": {"_lit": true, "intensity": "high"}}, "attributes": {"to": {"$entity": "ghost"}}}]}]]
    source =
      source:gsub("PLACE", '"transform": {"position": [0, -0.0, 1.0], "rotation": [0, 90, 0], "scale": [1, 1, 1]}')
    vfs.write(PATH, source)
    assert.same({ status = 0, out = "formatted scenes/main/scene.json\n", err = "" }, project.diorama("fmt"))
    assert.is_nil(random.difference(json.decode(source), json.decode(vfs.read(PATH))))
    assert.same({ status = 0, out = "", err = "" }, project.diorama("fmt", "--check"))
  end)

  it("writes out the ids and transforms that a load would give", function()
    loader.load(project.writeScene(PATH, { entities = { { name = "Child", parent = "p" }, { id = "p" } } }))
    project.diorama("fmt", "main")
    assert.equal(project.savedText("copy"), vfs.read(PATH))
  end)

  it("neither drops a generator nor renews its claim to an edited file", function()
    vfs.write("/level.lua", 'entity.spawn("Rock") saver.save("main")')
    project.diorama("run", "level.lua")
    local edited = vfs.read(PATH):gsub("Rock", "Edit")
    for _, source in ipairs({ edited, (edited:gsub(',%s*"hash": "%x+"', "")) }) do
      squeeze(vfs.write(PATH, source))
      project.diorama("fmt")
      assert.equal(source, vfs.read(PATH))
      assert.equal(1, project.diorama("run", "level.lua").status)
    end
  end)

  it("with --check names the files, exits with 1, and changes none", function()
    saver.save("tidy")
    vfs.write(PATH, UNTIDY)
    local expected = { status = 1, out = "scenes/main/scene.json is not in canonical layout\n", err = "" }
    assert.same(expected, project.diorama("fmt", "--check"))
    assert.equal(UNTIDY, vfs.read(PATH))
    assert.equal(0, project.diorama("fmt", "--check", "tidy").status)
  end)

  it("finds scenes wherever they are, and no other JSON", function()
    for _, path in ipairs({ PATH, "/prefabs/a/b.json", "/imported/x.tscn.json", "/.cache/y.json", "/notes.txt" }) do
      vfs.write(path, UNTIDY)
    end
    vfs.write("/scenes/main/data.json", '{"inner": {"format": "scene"}}')
    vfs.write("/package.json", "{ // no scene")
    local out = "formatted imported/x.tscn.json\nformatted prefabs/a/b.json\nformatted scenes/main/scene.json\n"
    assert.same({ status = 0, out = out, err = "" }, project.diorama("fmt"))
  end)

  it("takes names, files and folders, also outside the project", function()
    for _, path in ipairs({ "/game/scenes/a/scene.json", "/game/scenes/b/scene.json", "/game/c/d.json", "/e.json" }) do
      vfs.write(path, UNTIDY)
    end
    local result = project.diorama("-C", "game", "fmt", "a", "scenes/a/scene.json", "c", "../e.json")
    assert.matches("^formatted scenes/a/scene.json\nformatted c/d.json\nformatted /.*/e.json\n$", result.out)
  end)

  it("names a broken or missing file, leaves it, and goes on", function()
    local broken = UNTIDY:gsub('{"id":"a"}', "%0,%0")
    vfs.write("/scenes/broken/scene.json", broken)
    vfs.write(PATH, UNTIDY)
    local result = project.diorama("fmt", "broken", "absent", "main")
    assert.same({ 1, "formatted scenes/main/scene.json\n" }, { result.status, result.out })
    assert.matches(
      "^error: scenes/broken/scene.json:1:26: duplicate id.*absent/scene.json: the file does not",
      result.err
    )
    assert.equal(broken, vfs.read("/scenes/broken/scene.json"))
  end)

  it("runs none of the project's code", function()
    vfs.write("/components/trap.lua", "os.exit(7)")
    vfs.write(PATH, UNTIDY)
    assert.equal(0, project.diorama("fmt").status)
  end)

  it("does not replace a file that changed after it was read", function()
    vfs.write(PATH, UNTIDY)
    local result = project.shell([[
      exec 9> scenes/main/.scene.json.saving && flock 9
      diorama fmt 9>&- & fmt=$!
      until grep -qE -- "-> FLOCK .* $fmt " /proc/locks || ! kill -0 $fmt; do sleep 0.01; done
      echo >> scenes/main/scene.json && exec 9>&- && wait $fmt]])
    assert.equal(1, result.status)
    assert.matches("it changed while it was being formatted", result.err)
    assert.equal(UNTIDY .. "\n", vfs.read(PATH))
  end)

  it("leaves the file as it was when the disk is full", function()
    vfs.write(PATH, UNTIDY)
    assert.matches("No space left", project.shell(faults.command("fmt", "write:error=ENOSPC:when=1")).err)
    assert.equal(UNTIDY, vfs.read(PATH))
  end)
end)
