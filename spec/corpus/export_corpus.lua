-- Exports of the examples, of every level in the corpus and of random scenes: Khronos's validator has
-- no error or warning for them, and importing them gives the same scenes.

local corpus = require("spec.support.corpus")
local exports = require("spec.support.exports")
local project = require("spec.support.project")
local storage = require("@builtin::vfs.storage")
local tables = require("@builtin::support.tables")

local function validate(folder)
  return project.shell(
    ("node %s %s/*"):format(project.quote(project.source .. "/spec/corpus/validate_gltf.js"), folder)
  )
end

local function scenesBelow(folder)
  local found = {}
  for _, path in ipairs(storage.walk(folder)) do
    found[#found + 1] = path:find("%.json$") and exports.document(path).format == "scene" and path or nil
  end
  return found
end

local function assertAllExport(paths)
  assert.is_true(#paths > 0)
  for number, path in ipairs(paths) do
    exports.run("export", path, "-o", ("exports/%d.gltf"):format(number))
    exports.run("export", path, "-o", ("exports/%d.glb"):format(number))
  end
  assert.same({ status = 0, out = #paths * 2 .. " validated\n", err = "" }, validate("exports"))
  for number in ipairs(paths) do
    local gltf = json.decode(vfs.read(("/exports/%d.gltf"):format(number)))
    vfs.write(("/exports/%d.gltf"):format(number), json.encode(exports.worn(gltf)))
  end
  exports.run("import", "exports", "-o", "back")
  for number, path in ipairs(paths) do
    for _, suffix in ipairs({ "gltf", "glb" }) do
      exports.assertSameScene(path, ("/back/%d.%s.json"):format(number, suffix), "uid")
    end
  end
end

-- Each Godot project is a source, and so is the folder of each other format.
local sources = {}
for _, path in ipairs(corpus.files(".", "")) do
  local folder = path:match("^%./(godot/[^/]+)/") or path:match("^%./([^/]+)/")
  if folder and folder ~= "json" and folder ~= "licenses" and folder ~= "godot" then
    sources[folder] = true
  end
end

describe("exports", function()
  project.eachSpec(before_each, after_each)

  for _, folder in ipairs(tables.sortedKeys(sources)) do
    it("are sound for the levels of " .. folder, function()
      exports.run("import", corpus.folder .. "/" .. folder, "-o", "out")
      assertAllExport(scenesBelow("/out"))
    end)
  end

  if next(sources) then
    it("are sound for the examples", function()
      assert.equal(0, project.shell(("cp -r %s/scenes ."):format(project.quote(project.source))).status)
      assertAllExport(scenesBelow("/scenes"))
    end)

    it("are sound for an empty scene, and for values that glTF forbids", function()
      project.writeScene("/random/empty.json", { entities = json.array() })
      for seed = 1, 30 do
        exports.writeRandomScene(("/random/%d.json"):format(seed), seed, 60)
      end
      assertAllExport(scenesBelow("/random"))
    end)

    it("would not pass with a fault", function()
      entity.spawn("Turned", { rotation = { 0, 90, 0 } })
      local gltf = exports.exported()
      gltf.nodes[1].rotation = { 0, 1, 0, 1 }
      vfs.write("/faulty/level.gltf", json.encode(gltf))
      assert.matches("ROTATION_NON_UNIT", validate("faulty").out)
    end)
  end
end)
