-- Real Godot projects, and the examples of Reckfell's own manual.

local corpus = require("spec.support.corpus")
local imports = require("spec.support.imports")
local project = require("spec.support.project")
local tables = require("@builtin::support.tables")

-- A section for a node is a record, or an override of a node inside an instance.
local function countsOf(scene)
  local counts = {
    nodes = #scene.entities,
    instances = 0,
    connections = #(scene.connections or {}),
    ext_resources = #tables.sortedKeys(scene.godot.external),
    sub_resources = #tables.sortedKeys(scene.resources),
  }
  for _, record in ipairs(scene.entities) do
    counts.instances = counts.instances + (record.prefab and 1 or 0)
    for key in pairs(record.overrides or {}) do
      counts.nodes = counts.nodes + (key == "." and 0 or 1)
    end
  end
  return counts
end

local byProject = {}
for _, path in ipairs(corpus.files("godot", "%.t[sr][ce][ns]$")) do
  local folder, name = path:match("^(godot/[^/]+)/(.*)$")
  byProject[folder] = tables.appended(byProject[folder] or {}, name)
end

describe("the Godot corpus", function()
  project.eachSpec(before_each, after_each)

  for _, folder in ipairs(tables.sortedKeys(byProject)) do
    it("imports " .. folder, function()
      local source, expected = corpus.folder .. "/" .. folder, imports.expected()
      imports.succeed(source)
      for _, name in ipairs(byProject[folder]) do
        local result = imports.result(name)
        assert.equal(name:find("%.tres$") and "asset" or "scene", result.format)
        for column, count in pairs(result.format == "scene" and countsOf(result) or {}) do
          assert.equal(expected[folder .. "/" .. name][column], count, name .. ": " .. column)
        end
      end
      imports.assertSound(source, byProject[folder])
      for _, warning in ipairs(project.warnings) do
        assert.not_matches("will not be saved", warning)
        assert.not_matches("%.tscn%.json is missing", warning)
      end
    end)
  end

  if byProject["godot/3d_ik"] then
    it("reads a Transform3D row by row", function()
      imports.succeed(corpus.folder .. "/godot/3d_ik/fps/fps_example.tscn")
      imports.load("fps_example.tscn")
      local wall = entity.findAll({ name = "Wall10" })[1]
      assert.same({ 23.0003, 8.00032, 3.00049 }, { wall.position.x, wall.position.y, wall.position.z })
      imports.assertNear({ 0, math.sin(math.rad(27.5)), 0, math.cos(math.rad(27.5)) }, wall.rotation)
      imports.assertNear({ 1, 4, 4 }, wall.scale, 0)
    end)
  end

  if byProject["godot/networking_websocket_chat"] then
    it("changes the right nodes of an inherited scene", function()
      imports.succeed(corpus.folder .. "/godot/networking_websocket_chat")
      imports.load("server.tscn")
      local buttons = entity.find("Server/Panel/VBoxContainer/Connect")
      assert.is_false(component.get(buttons:find("Host"), "godot.LineEdit").visible)
      assert.is_nil(component.get(buttons:find("Listen"), "godot.Button").visible)
    end)
  end

  for _, path in ipairs(corpus.files("../seeds", "^reckfell%-format%.txt$")) do
    it("imports the examples of " .. path, function()
      local manual = corpus.read(path)
      local style, badge, level =
        manual:match('(%[reckfell_resource.-)(; This comment.-queue_free"%])(.-)using Reckfell')
      local files = {
        ["Assets/BadgeStyle.rdata"] = style,
        ["Actors/Badge.rprefab"] = badge,
        ["Levels/FormatShowcase.rscene"] = level,
      }
      imports.write(files)
      assert.equal("", imports.succeed().err)
      imports.assertSound(nil, tables.sortedKeys(files))
      imports.load("Levels/FormatShowcase.rscene")
      assert.same({}, project.warnings)
      assert.equal(2, #entity.findAll({ tag = "format_badges" }))
      imports.assertNear(
        { 350 + 56 * 1.25, -190 - 32 * 1.25, 0 },
        entity.find("FormatShowcase/Right/Pivot").worldPosition
      )
      local panel = entity.find("FormatShowcase/Left/Panel")
      assert.same({ 112, 64, 0 }, component.get(panel, "Mesh").size)
      assert.same({ 0.18, 0.36, 0.95, 1 }, component.get(panel, "Material").color)
      assert.equal("×", component.get(entity.find("FormatShowcase/Left/Remove"), "reckfell.Button").text)
    end)
  end
end)
