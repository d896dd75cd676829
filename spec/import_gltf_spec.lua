-- Importing glTF 2.0.

local imports = require("spec.support.imports")
local project = require("spec.support.project")

local function gltf(members) return '{"asset": {"version": "2.0"}, ' .. members .. "}" end

local function glb(text, version)
  text = text .. (" "):rep(-#text % 4)
  local chunks = ("<I4c4"):pack(#text, "JSON") .. text .. ("<I4c4"):pack(4, "BIN") .. "\r\n\255\0"
  return ("<c4I4I4"):pack("glTF", version or 2, 12 + #chunks) .. chunks
end

local YARD = gltf([[
"scene": 1,
"scenes": [{"nodes": [5]}, {"nodes": [4, 0]}],
"nodes": [
  {"name": "Yard", "children": [3, 1, 2], "translation": [1, 2, 3],
   "extras": {"_secret": 1, "id": 18446744073709551615}},
  {"name": "Crate", "mesh": 0, "matrix": [0, 0, -2, 0, 0, 3, 0, 0, 4, 0, 0, 0, 5, 6, 7, 1]},
  {"name": "Crate", "mesh": 0, "skin": 0, "extras": [1], "extensions": {"KHR_node_visibility": {"visible": false}}},
  {"name": "Lamp", "camera": 1, "extensions": {"KHR_lights_punctual": {"light": 0}}},
  {"camera": 0},
  {"name": "Spare", "mesh": 1}
],
"meshes": [
  {"primitives": [{"attributes": {"POSITION": 0, "_HEAT": 0}}, {"attributes": {"POSITION": 1}, "material": 0}]},
  {"primitives": [{"attributes": {"POSITION": 2}}]}
],
"accessors": [
  {"min": [-1, 0, -1], "max": [1, 1, 1]},
  {"min": [0, 0, 0], "max": [3, 2, 1]},
  {"min": [-127, -127, 0], "max": [127, 127, 0], "normalized": true, "componentType": 5120}
],
"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "roughnessFactor": 0.5}}],
"cameras": [
  {"type": "perspective", "perspective": {"yfov": 1.5707963, "znear": 0.5}},
  {"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 3, "znear": 0, "zfar": 9}}
],
"extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 40, "spot": {}}]}},
"skins": [{"joints": [0]}]
]])

describe("importing glTF", function()
  project.eachSpec(before_each, after_each)

  it("makes each node an entity, with the opening scene first", function()
    local scene = imports.one("yard.gltf", YARD)
    imports.assertSound(nil, { "yard.gltf" })
    assert.equal("node-4 Yard(Lamp Crate Crate) Spare", imports.outline(scene))
    assert.same({ "Yard", "Crate", "Crate-2", "Lamp", "node-4", "Spare" }, scene.gltf.nodes)
    local crate = entity.byId("Crate")
    imports.assertNear({ 6, 8, 10 }, crate.worldPosition)
    imports.assertNear({ 0, math.sqrt(0.5), 0, math.sqrt(0.5) }, crate.rotation)
    imports.assertNear({ 2, 3, 4 }, crate.scale, 0)
  end)

  it("maps meshes with their bounds, materials, cameras and lights", function()
    imports.one("yard.gltf", YARD)
    local function get(id, type) return component.get(entity.byId(id), type) end
    local model = { ["$asset"] = "/source/yard.gltf" }
    assert.same({ primitive = "box", size = { 4, 2, 2 }, offset = { 1, 1, 0 }, source = model }, get("Crate", "Mesh"))
    assert.same({ color = { 1, 0, 0, 1 }, metallic = 1, roughness = 0.5 }, get("Crate", "Material"))
    assert.is_false(get("Crate-2", "Mesh").visible)
    assert.same({ primitive = "box", size = { 2, 2, 0 }, visible = false, source = model }, get("Spare", "Mesh"))
    assert.same({ 90, 0.5 }, { get("node-4", "Camera").fov, get("node-4", "Camera").near })
    assert.same({ "orthographic", 6 }, { get("Lamp", "Camera").projection, get("Lamp", "Camera").size })
    local spot = { kind = "spot", color = { 1, 1, 1 }, intensity = 40, innerAngle = 0, outerAngle = 45 }
    assert.same(spot, get("Lamp", "Light"))
  end)

  it("keeps extras, and all that has no counterpart", function()
    local scene = imports.one("yard.gltf", YARD)
    imports.assertJson('{"$_secret": 1, "id": {"$number": "18446744073709551615"}}', scene.entities[2].attributes)
    local rest = component.get(entity.byId("Crate-2"), "gltf.Node")
    assert.same({ 0, 0, { 1 } }, { rest.mesh, rest.skin, rest.extras })
    assert.same({ { joints = { 0 } } }, scene.gltf.skins)
    assert.equal(0, scene.gltf.meshes[1].primitives[1].attributes["$_HEAT"])
  end)

  it("carries a matrix with shear", function()
    local scene = imports.one("a.gltf", gltf('"nodes": [{"matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 4,0,0,1]}]'))
    assert.same({ 1, 0, 0, 1, 1, 0, 0, 0, 1, 4, 0, 0 }, scene.entities[1].attributes["$carried"].matrix)
    assert.same({ 4, 0, 0 }, scene.entities[1].transform.position)
  end)

  it("reads the binary container as it reads the text", function()
    local binary, text = imports.one("yard.glb", glb(YARD)), imports.one("yard.gltf", YARD)
    assert.equal(json.encode(text.entities):gsub("yard%.gltf", "yard.glb"), json.encode(binary.entities))
  end)

  it("refers to the files of the project, and leaves other URIs as text", function()
    local uris = { "art/red%20brick.png", "../../secret.png", "file:///secret.png", "data:image/png;base64,AAAA" }
    local scene = imports.one("a.gltf", gltf(('"images": [{"uri": "%s"}]'):format(table.concat(uris, '"}, {"uri": "'))))
    assert.same({
      { uri = { ["$asset"] = "/source/art/red brick.png" } },
      { uri = uris[2] },
      { uri = uris[3] },
      { uri = { ["$embedded"] = { ["$asset"] = "/source/a.gltf" } } },
    }, scene.gltf.images)
  end)

  it("names the place and the cause of a fault", function()
    local chain = {}
    for index = 1, 4097 do
      chain[index] = ('{"children": [%d]},\n'):format(index)
    end
    imports.assertRefused(".gltf", {
      ["[]"] = ':1:1: this is not glTF: it has no "asset"',
      ['{"asset": {"version": "1.0"}}'] = ':1:12: /asset/version must be "2.0"',
      [gltf('\n"nodes": [{}, {"mesh": 0}]')] = ":2:16: /nodes/1/mesh must be an index into the meshes",
      [gltf('\n"nodes": [{"scale": [1]}]')] = ":2:12: /nodes/0/scale must be a list of 3 numbers",
      [gltf('\n"nodes": [{"children": [0]}]')] = ":2:11: /nodes/0 has no root above it",
      [gltf('\n"nodes": [{"children": [1, 1]}, {}]')] = ":2:28: /nodes/0/children/1 is node 1, which is a child",
      [gltf('\n"nodes": [18446744073709551615,]')] = ":2:31: ",
      [gltf('"nodes": [' .. table.concat(chain) .. "{}]")] = ":4097:1: ",
    })
  end)

  it(
    "refuses a container that is not whole",
    function()
      imports.assertRefused(".glb", {
        [glb(YARD):sub(1, 100)] = ": the file is cut short",
        [glb(YARD, 1)] = ": glTF 2 can be imported, and this container has version 1",
        [YARD] = ": this is not a binary glTF file",
        ["version https://git-lfs.github.com/spec/v1\n"] = ": this is a Git LFS pointer",
      })
    end
  )
end)
