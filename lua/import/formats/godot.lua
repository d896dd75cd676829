-- Godot's text scenes and resources, and Reckfell's, which differ by the names of their tags.

local builder = require("@tools::import.builder")
local content = require("@tools::import.godot.content")
local data = require("@tools::import.data")
local detaching = require("@tools::import.godot.detaching")
local files = require("@tools::import.godot.files")
local optics = require("@tools::import.godot.optics")
local tables = require("@builtin::support.tables")
local trees = require("@tools::import.godot.tree")

local NODES_PER_PROGRESS = 1000

---What the tree and the entity's own fields stand for, and the editor's means of finding a node again.
local NODE_ATTRIBUTES = tables.setOf({
  "name",
  "type",
  "parent",
  "instance",
  "groups",
  "node_paths",
  "index",
  "unique_id",
  "parent_id_path",
  "owner_uid_path",
})
local CONNECTION_ATTRIBUTES = tables.setOf({ "from", "signal", "to", "method", "from_uid_path", "to_uid_path" })

---@param resource GodotResource
---@return table
local function resourceValue(resource)
  return { type = content.typeName(resource.file, resource.type), properties = files.escaped(resource.properties) }
end

---@param file GodotFile
---@return table<string, table>
local function subResources(file)
  local byName = {}
  for name, resource in pairs(file.resources) do
    byName[name] = resourceValue(resource)
  end
  return byName
end

---A copy of a record or an override that also carries what only the node's heading says.
---@param holder table?
---@param node GodotNode
---@param file GodotFile
---@return table?
local function withHeading(holder, node, file)
  local section, rest = assert(node.section), {}
  for name, value in pairs(section.attributes) do
    rest[name] = not NODE_ATTRIBUTES[name] and value or nil
  end
  rest.parent = node.lostParent
  if not node.instance and node.parent and (node.parent.prefab or node.parent.instance) then
    rest.index = section.attributes.index -- among children that the instance supplies
  end
  if not next(rest) then
    return holder
  end
  rest = files.escaped(rest)
  if type(rest.instance_placeholder) == "string" then
    rest.instance_placeholder = files.refer(file, rest.instance_placeholder, nil, section.place)
  end
  holder = tables.merged(holder)
  holder.attributes = tables.merged(holder.attributes)
  holder.attributes["$carried"] = tables.merged(holder.attributes["$carried"], rest)
  return holder
end

---@param node GodotNode
---@param file GodotFile
---@return table
local function recordOf(node, file)
  local own = not node.prefab and withHeading(tables.merged(content.of(node)), node, file)
  local record = own or { prefab = node.prefab }
  record.transform = detaching.transform(node)
  record.id, record.name, record.parent = node.id, node.name, node.parent and node.parent.id
  record.unique = node.section.properties.unique_name_in_owner == true or nil
  return record
end

---@param scene ImportedScene
---@param tree GodotTree
local function addNodes(scene, tree)
  local file, records = tree.file, {}
  for index, node in ipairs(tree:inSavedOrder()) do
    records[node] = scene:add(recordOf(node, file), node.section.place)
    local clearColor = not scene.header.lighting and optics.clearColor(node, node.state.properties)
    if clearColor then
      scene.header.lighting = { clear_color = clearColor }
    end
    if index % NODES_PER_PROGRESS == 0 then
      file.source:progress(0.5 + index / #tree.nodes * 0.4)
    end
  end
  for _, node in ipairs(tree.nodes) do
    local instance = node.prefab and node or node.instance
    local override = instance and withHeading(content.override(node), node, file)
    if instance and override then
      records[instance].overrides = records[instance].overrides or {}
      records[instance].overrides[node.prefab and "." or node.id:sub(#instance.id + 2)] = override
    end
  end
end

---@param tree GodotTree
---@param section GodotSection
---@param side "from"|"to"
---@return string id
local function endOf(tree, section, side)
  local node = tree:named(section, side, side .. "_uid_path")
  if not node then
    tree.file.source:warn(section.place, 'there is no node "%s"; the connection is kept', section.attributes[side])
    return data.name(tostring(section.attributes[side]))
  end
  return node.id
end

---@param scene ImportedScene
---@param tree GodotTree
local function addConnections(scene, tree)
  local file = tree.file
  for _, section in ipairs(file.connections) do
    local signal, method = files.required(file, section, "signal"), files.required(file, section, "method")
    local from, to = endOf(tree, section, "from"), endOf(tree, section, "to")
    local connection = scene:connect(from, data.name(signal), to, data.name(method))
    if method == "queue_free" then
      connection.method, connection.sourceMethod = "destroy", method
    end
    for name, value in pairs(section.attributes) do
      if not CONNECTION_ATTRIBUTES[name] then
        connection[data.key(name)] = type(value) == "string" and data.text(value) or value
        scene:noteCarried("connection " .. name)
      end
    end
  end
end

---@param file GodotFile
---@return ImportedData
local function dataOf(file)
  local value = resourceValue(file.main)
  value.subresources, value[file.engine] = tables.unlessEmpty(subResources(file)), tables.unlessEmpty(file.carried)
  return builder.data(file.source, value, file.uid)
end

---@param file GodotFile
---@return ImportedScene
local function sceneOf(file)
  local scene, tree = builder.scene(file.source), trees.of(file)
  scene.header.uid, scene.header[file.engine] = file.uid, tables.unlessEmpty(file.carried)
  scene.resources = subResources(file)
  addNodes(scene, tree)
  addConnections(scene, tree)
  return scene
end

---@type ImportFormat
return {
  suffixes = { ".tscn", ".tres", ".escn", ".rscene", ".rprefab", ".rdata" },
  read = function(source)
    local file = files.open(source)
    local result = file.main and dataOf(file) or sceneOf(file)
    files.close(source)
    return result
  end,
}
