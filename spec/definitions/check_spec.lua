local project = require("spec.support.project")
local support = require("spec.support.definitions")

local MAIN = support.MAIN

describe("diorama check", function()
  project.eachSpec(before_each, after_each)

  -- Writes a scene with each record on a line of its own, from line 2 on.
  local function write(path, ...)
    vfs.write(path, '{"format": "scene", "version": 6, "entities": [\n' .. table.concat({ ... }, ",\n") .. "]}")
  end

  local function check(...)
    local result = project.diorama("check", ...)
    return result.status, support.lines(result.out), result
  end

  it("passes a sound project", function()
    write(MAIN, '{"id": "a", "components": {"Undefined": {"x": 1}}}')
    assert.same({ 0, { "checked 1 file: no problems" } }, { table.unpack({ check("--strict") }, 1, 2) })
  end)

  it("tells every problem of every file in one run, in order", function()
    vfs.write("/components/broken.lua", "\noops(")
    vfs.write("/components/t.lua", 'component.define("T", { validate = function() error("no luck", 0) end })')
    vfs.write("/scenes/a/scene.json", '{"format": "scene",\n<<<<<<< ours')
    write(
      MAIN,
      '{"id": "a", "components": {"Light": {"range": "far", "kind": 1}}}',
      '{"id": "a"}',
      '{"id": "b", "parent": "nobody"}',
      '{"id": "c", "position": [1, 2, 3], "components": {"T": {}}}'
    )
    local status, lines = check()
    support.assertMessages({
      "components/broken.lua:2:1: this definition failed to load",
      "scenes/a/scene.json:2:1: ",
      'scenes/main/scene.json:2:38: entity a: Light.range must be a number, not "far"',
      "scenes/main/scene.json:2:54: entity a: Light.kind must be one of",
      "scenes/main/scene.json:3:2: ",
      'scenes/main/scene.json:4:13: its parent "nobody" is not in the file',
      'scenes/main/scene.json:5:13: warning: entity c: "position" has no effect: it belongs inside "transform"',
      "scenes/main/scene.json:5:51: entity c: the definition of T failed: no luck",
      "checked 2 files: 7 errors, 1 warning",
    }, lines)
    assert.equal(1, status)
  end)

  it("fails on warnings only with --strict", function()
    write(MAIN, '{"id": "a", "attributes": {"_hidden": 1}}')
    assert.same({ 0, 1 }, { (check()), (check("--strict")) })
  end)

  describe("with a prefab that is used many times", function()
    before_each(function()
      write(
        "/prefabs/lamp.json",
        '{"id": "lamp"}',
        '{"id": "bulb", "parent": "lamp", "components": {"Light": {"range": -1}}}'
      )
      write("/prefabs/hall.json", '{"id": "hall"}', '{"id": "left", "parent": "hall", "prefab": "lamp"}')
      write("/scenes/other/scene.json", '{"id": "x", "prefab": "lamp", "components": {"Camera": {"fov": "x"}}}')
      write(
        MAIN,
        '{"id": "a", "prefab": "hall"}',
        '{"id": "b", "prefab": "lamp", "overrides": {"bulb": {"components": {"Light": {"color": 1}}}}}'
      )
    end)

    local inPrefab = "prefabs/lamp.json:3:59: entity bulb: Light.range must be at least 0"
    local inMain = "scenes/main/scene.json:3:79: entity b/bulb: Light.color must be a colour"

    it(
      "tells its problem once, at its own line",
      function()
        support.assertMessages({ inPrefab, inMain, "scenes/other/scene.json:2:", "3 errors" }, (select(2, check())))
      end
    )

    it(
      "keeps to a named scene and the prefabs that it uses",
      function() support.assertMessages({ inPrefab, inMain, "checked 3 files" }, (select(2, check("main")))) end
    )

    it(
      "agrees with a load",
      function() support.assertMessages({ inPrefab, inMain }, select(2, loader.load("main")).warnings) end
    )
  end)

  it("prints JSON", function()
    write(MAIN, '{"id": "a", "components": {"Light": {"range": "far"}}}')
    local status, _, result = check("--json")
    local problem = { file = "scenes/main/scene.json", line = 2, column = 38, severity = "error", kind = "invalid" }
    problem.message = 'entity a: Light.range must be a number, not "far"'
    assert.same({ files = 1, errors = 1, warnings = 0, problems = { problem } }, json.decode(result.out))
    assert.equal(1, status)
  end)

  it("fails for a scene that is not there", function()
    local status, lines = check("nowhere")
    assert.same({ 1, "scenes/nowhere/scene.json: the file does not exist" }, { status, lines[1] })
  end)

  it("lets no name drive the terminal", function()
    write(MAIN, '{"name": "\\u001b[2J\\nx", "components": {"Light": 1}}')
    local _, lines, result = check()
    assert.equal(2, #lines)
    assert.is_nil(result.out:find("\27"))
  end)

  describe("--fix", function()
    local pasted = { '{"id": "a", "name": "Hut", "note": [1], "attributes": {"_x": 1}}', '{"id": "b", "parent": "a"}' }

    it("gives a pasted subtree new ids, keeps it together, and drops nothing", function()
      write(MAIN, pasted[1], pasted[2], pasted[1], pasted[2])
      assert.matches('scene.json:4:2: .*duplicate id "a"; it also stands at line 2', select(3, check()).out)
      local status, lines = check("--fix")
      assert.equal(0, status)
      local records = json.decode(vfs.read(MAIN)).entities
      assert.equal(('scenes/main/scene.json:4:2: fixed: gave the copy the new id "%s"'):format(records[3].id), lines[1])
      assert.same(
        { "a", "b", "a", records[3].id },
        { records[1].id, records[2].id, records[2].parent, records[4].parent }
      )
      assert.same({ { 1 }, { _x = 1 } }, { records[3].note, records[3].attributes })
      assert.equal(4, select(2, loader.load("main")).entities)
    end)

    it("neither migrates nor expands the file", function()
      vfs.write("/components/health.lua", support.HEALTH)
      write("/prefabs/p.json", '{"id": "p"}', '{"id": "q", "parent": "p"}')
      write(MAIN, '{"id": "a", "components": {"Health": {"hp": 1}}}', '{"id": "a", "prefab": "p"}')
      assert.equal(0, (check("--fix")))
      local saved = json.decode(vfs.read(MAIN))
      assert.same({ 2, { hp = 1 } }, { #saved.entities, saved.entities[1].components.Health })
    end)

    it("leaves a file alone that holds something it could not write back", function()
      write(MAIN, pasted[1], pasted[1], '{"id": "c", "transform": {"position": "here"}}')
      local before = vfs.read(MAIN)
      assert.equal(1, (check("--fix")))
      assert.equal(before, vfs.read(MAIN))
    end)
  end)
end)
