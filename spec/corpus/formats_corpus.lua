-- Real files of glTF, Bevy and beet, and the examples in Eresh's and beet's own writings.

local corpus = require("spec.support.corpus")
local imports = require("spec.support.imports")
local project = require("spec.support.project")

local function occurrences(text, pattern) return select(2, text:gsub(pattern, "")) end

local function having(scene, type)
  local count = 0
  for _, record in ipairs(scene.entities) do
    count = count + (record.components and record.components[type] and 1 or 0)
  end
  return count
end

local function sound(path)
  local source, name = corpus.folder .. "/" .. path, path:match("[^/]*$")
  assert.equal("", imports.succeed(source).err)
  imports.assertSound(source, { name })
  for _, warning in ipairs(project.warnings) do
    assert.not_matches("will not be saved", warning)
  end
  return imports.result(name)
end

describe("the corpus", function()
  project.eachSpec(before_each, after_each)

  for _, path in ipairs(corpus.files("gltf", "%.gl[tb]f?$")) do
    it("imports " .. path, function()
      local scene, expected = sound(path), imports.expected()[path]
      local lights = (scene.gltf.extensions or {}).KHR_lights_punctual or { lights = {} }
      assert.equal(expected.nodes, #scene.entities)
      assert.same({ expected.lights, expected.light_nodes }, { #lights.lights, having(scene, "Light") })
      assert.same({ expected.cameras, expected.camera_nodes }, { #(scene.gltf.cameras or {}), having(scene, "Camera") })
    end)
  end

  for _, path in ipairs(corpus.files("bevy", "%.scn%.ron$")) do
    it("imports " .. path, function()
      local scene = sound(path)
      assert.equal(occurrences(corpus.read(path), "%scomponents: {"), #scene.entities)
      assert.equal("joe", scene.entities[1].name)
    end)
  end

  for _, path in ipairs(corpus.files("beet", "%.json$")) do
    it("imports " .. path, function()
      local scene, text, children = sound(path), corpus.read(path), 0
      for _, record in ipairs(scene.entities) do
        children = children + (record.parent and 1 or 0)
      end
      assert.equal(occurrences(text, '"components":'), #scene.entities)
      assert.equal(occurrences(text, '::Parent":') + occurrences(text, '::ChildOf":'), children)
    end)
  end

  for _, path in ipairs(corpus.files("beet", "%.bsx$")) do
    it("imports " .. path, function()
      local tags = occurrences(corpus.read(path):gsub("<!%-%-.-%-%->", ""), "<%a")
      assert.equal(tags, #sound(path).entities)
    end)
  end

  for _, path in ipairs(corpus.files("../seeds", "^beet%-scenes%.txt$")) do
    it("imports the examples of " .. path, function()
      local page = corpus.read(path)
      local record = imports.one("a.json", page:match("\n(%b{})\n"))
      assert.equal("Bob(1)", imports.outline(record))
      assert.same({ ["bevy_ecs::Time"] = 393933892 }, record.resources)
      local guestbook = "CallOnReady(Router(Route(h1 p)))"
      assert.equal(guestbook, imports.outline((imports.one("b.bsx", page:match("<CallOnReady.*</CallOnReady>")))))
      assert.matches(guestbook, imports.outline((imports.one("c.md", page))), 1, true)
      imports.assertSound(nil, { "a.json", "b.bsx", "c.md" })
    end)
  end

  for _, path in ipairs(corpus.files("../seeds", "^eresh%-scene%-file%.txt$")) do
    it("imports the example of " .. path, function()
      local scene, warnings = imports.one("a.scene.ron", corpus.read(path):match("\n(%b())"))
      imports.assertSound(nil, { "a.scene.ron" })
      assert.same({ "Cube Directional Light", "" }, { imports.outline(scene), warnings })
      assert.equal("/source/assets/cube.glb", scene.entities[1].components.Mesh.source["$asset"])
      local sun = { kind = "directional", color = { 1, 1, 1 }, intensity = 2, castShadows = true }
      assert.same(sun, scene.entities[2].components.Light)
    end)
  end
end)
