-- glTF 2.0, as text or binary: each node becomes an entity.

local builder = require("@tools::import.builder")
local carried = require("@tools::import.gltf.carried")
local content = require("@tools::import.gltf.content")
local file = require("@tools::import.gltf.file")
local hierarchy = require("@tools::import.gltf.hierarchy")
local restore = require("@tools::import.gltf.restoring")

---A name outlasts a new export better than an index does.
---@param node GltfNode
---@return string
local function keyOf(node)
  local name = node.part:get("name")
  return type(name) == "string" and name ~= "" and name or "node-" .. node.index
end

---@param source ImportSource
---@return ImportedScene
local function read(source)
  local root, scene = file.open(source), builder.scene(source)
  local depthFirst, asListed = hierarchy.of(root)
  if restore(root, scene, depthFirst, function(node) return scene:newId(keyOf(node)) end) then
    return scene
  end
  local recordOf = content.reader(root)
  for position, node in ipairs(asListed) do
    node.record = recordOf(node)
    node.record.id = scene:newId(keyOf(node))
    source:progress(position / #asListed * 0.7)
  end
  scene.header.gltf = carried.of(root, scene, asListed)
  for _, node in ipairs(depthFirst) do
    node.record.parent = node.parent and node.parent.record.id
    scene:add(node.record, root.file:place("nodes", node.index + 1))
  end
  return scene
end

---@type ImportFormat
return { suffixes = { ".gltf", ".glb" }, read = read }
