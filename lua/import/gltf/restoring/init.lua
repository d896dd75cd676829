-- Imports a file that `diorama export` wrote as the scene that it was, with what other tools changed.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local container = require("@tools::export.container")
local content = require("@tools::import.gltf.content")
local edits = require("@tools::import.gltf.restoring.edits")
local lineage = require("@tools::import.gltf.restoring.lineage")
local looks = require("@tools::export.looks")
local notes = require("@tools::import.gltf.restoring.notes")
local prefabs = require("@tools::import.gltf.restoring.prefabs")
local records = require("@tools::import.gltf.restoring.records")
local tables = require("@builtin::support.tables")

---@class RestoredNode: GltfNode
---@field parent RestoredNode?
---@field note ExportNote Nil for a node that no export wrote.
---@field record table? What the scene file holds for it.
---@field transform table As the node has it now.
---@field noise WorldNoise?
---@field parts table<string, RestoredNode> By component.
---@field left table<string, true>? The components of its parts that became entities.
---@field edited table The exported record with the changes made since. Nil for any other node.
---@field isCopy boolean?
---@field copied table<string, string>? The new ids of all that was copied together with it.
---@field id string
---@field instance RestoredNode? The root of the prefab instance that it is, or is a member of.
---@field key string? Its key among that instance's overrides.
---@field missing table<string, true>? The ids of the children that its prefab supplied, and that are gone.

---Blender leaves out lights and cameras, with their nodes, unless it is asked for them.
---@param root GltfPart
---@param note SceneNote
---@return boolean lacksCameras
local function warnOfOmissions(root, note)
  local lacksCameras = note.hasCameras == true and not root:list("cameras")[1]
  local form = 'it was exported with %s and has none now; if Blender wrote it, tick "%s" there and export again'
  if note.hasLights and not root:extension(looks.LIGHTS):list("lights")[1] then
    root.file.source:warn(nil, form, "lights", "Punctual Lights")
  end
  if lacksCameras then
    root.file.source:warn(nil, form, "cameras", "Cameras")
  end
  return lacksCameras
end

---A copy must not take the uid of a file that is still there.
---@param scene ImportedScene
---@param search AssetSearch
local function keepUidUnique(scene, search)
  local uid = scene.header.uid
  for _, holder in ipairs(uid and assetFiles.index(search)[uid] or {}) do
    if holder ~= scene.source.output then
      scene.header.uid = scene.source:derivedUid()
    end
  end
end

---Blender lists siblings by name, so their order is the exported one. New ones come last.
---@param nodes RestoredNode[]
local function sortAsExported(nodes)
  local rank = {}
  for position, node in ipairs(nodes) do
    rank[node] = position
  end
  table.sort(nodes, function(a, b)
    local first, second = a.note and a.note.order or math.huge, b.note and b.note.order or math.huge
    return first < second or first == second and rank[a] < rank[b]
  end)
end

---@param root GltfPart
---@param nodes RestoredNode[]
---@param byBlender boolean
---@return RestoredNode[] entities All but the parts.
local function withEdits(root, nodes, byBlender)
  local isUntouched, entities = container.isUntouched(root.file.text), {}
  if not isUntouched then
    edits.find(nodes, byBlender, function(fraction) root.file.source:progress(0.2 + fraction * 0.5) end)
  end
  for _, node in ipairs(nodes) do
    node.edited = isUntouched and node.note and node.note.record or node.edited
    entities[#entities + 1] = (node.edited or not node.note) and node or nil
  end
  return entities
end

---@param root GltfPart
---@param scene ImportedScene
---@param nodes RestoredNode[] Depth-first.
---@param mint fun(node: GltfNode): string
---@return boolean isExport If not, nothing was done.
return function(root, scene, nodes, mint)
  local note, isExport = notes.ofScene(root), false
  for position, node in ipairs(nodes) do
    node.note = notes.ofNode(node.part) --[[@as ExportNote]]
    isExport = isExport or node.note ~= nil
    if isExport then
      scene.source:progress(position / #nodes * 0.2)
    end
  end
  if not isExport and not note then
    return false
  end
  note = note or { document = { uid = scene.header.uid } }
  local byBlender = tostring(root:object("asset"):get("generator")):find("Blender", 1, true) ~= nil
  local entities = withEdits(root, nodes, byBlender)
  local renamed = lineage.trace(entities, mint)
  local header = tables.merged(note.document)
  header.player, header.camera = nil, warnOfOmissions(root, note) and header.camera or nil
  header = records.make(entities, header, note.document, renamed)

  local search, recordOf = {}, content.reader(root)
  local supply = prefabs.supplier(scene.source, note.prefabs or {}, search)
  for _, role in ipairs({ "player", "camera" }) do
    supply(header[role] or {})
  end
  scene:restoreHeader(header)
  keepUidUnique(scene, search)
  if byBlender then
    sortAsExported(entities)
  end
  for _, node in ipairs(entities) do
    local place = root.file:place("nodes", node.index + 1)
    if not node.edited then
      scene:add(tables.merged(recordOf(node), { id = node.id, parent = node.parent and node.parent.id }), place)
    elseif node.record then
      supply(node.record)
      scene:restore(node.record, place)
    end
  end
  return true
end
