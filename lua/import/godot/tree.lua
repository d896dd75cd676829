-- The nodes of a scene, and the nodes inside its instances that it changes or hangs others on.
--
-- No instance is expanded. A node inside one gets a stand-in when a path first leads to it, and that
-- stand-in's `base` is the node in the instanced scene. Where that scene cannot be read, as with a
-- model, or has no such node, the stand-in has no base and is `unknown`.

local builder = require("@tools::import.builder")
local data = require("@tools::import.data")
local files = require("@tools::import.godot.files")
local tables = require("@builtin::support.tables")

local trees = {}

local DEEPEST = 64
local TOO_DEEP = ("scenes are instanced more than %d deep"):format(DEEPEST)

---How many trees are being built, each for an instance in the one before.
local building = 0

---@class GodotNode
---@field id string In this scene.
---@field name string
---@field parent GodotNode?
---@field holder GodotNode? Its parent once loaded: the instance's root, in place of an unknown parent.
---@field children table<string, GodotNode>? By name.
---@field file GodotFile That gave it its type.
---@field type string?
---@field section GodotSection? What this scene says of it.
---@field base GodotNode?
---@field instance GodotNode? For a stand-in, the root of its instance in this scene.
---@field unknown boolean?
---@field prefab table? For an instance's root, the reference to its file.
---@field scene GodotTree? That file, if it can be read.
---@field standIns table<GodotNode, GodotNode>? For an instance's root, by base.
---@field rank integer Orders it among the children of its holder.
---@field lostParent string? The path of a parent that the scene does not have.
---@field state GodotState?

---@class GodotTree
---@field file GodotFile
---@field root GodotNode?
---@field nodes GodotNode[] Those that have a section, in the order of the file.
---@field byPath table<string, GodotNode> The scene's own nodes.
---@field byUniqueId table<integer, GodotNode>
---@field byUniqueName table<string, GodotNode>
---@field depth integer 0 if it has no instance.
---@field finished boolean?
---@field cause any Why it could not be finished.
local Tree = {}
Tree.__index = Tree

---@param instance GodotNode
---@param base GodotNode?
---@return GodotNode?
local function standIn(instance, base)
  if not base or base == instance.base then
    return base and instance
  elseif not instance.standIns[base] then
    instance.standIns[base] = {
      id = instance.id .. "/" .. base.id,
      name = base.name,
      parent = standIn(instance, base.parent),
      holder = standIn(instance, base.holder),
      file = base.file,
      type = base.type,
      base = base,
      instance = instance,
      unknown = base.unknown,
      rank = base.rank,
    }
  end
  return instance.standIns[base]
end

---@param node GodotNode
---@param name string
---@param invent boolean? Makes an unknown node, if `node` is an instance or inside one and has no such child.
---@return GodotNode?
local function childOf(node, name, invent)
  local instance = node.prefab and node or node.instance
  local child = node.children and node.children[name]
  if child or not instance then
    return child
  end
  child = node.base and standIn(instance, childOf(node.base, name))
  if not child and invent then
    local id = node.id .. "/" .. data.name(name)
    child = { id = id, name = name, parent = node, file = node.file, instance = instance, unknown = true, rank = 0 }
  end
  if child then
    node.children = node.children or {}
    node.children[name] = child
  end
  return child
end

---Follows a path such as "../Arm/%Hand".
---@param start GodotNode?
---@param path string
---@param invent boolean?
---@return GodotNode?
function Tree:follow(start, path, invent)
  local node = start
  if start == self.root and self.byPath[path] then
    return self.byPath[path]
  end
  for step in path:gmatch("[^/]+") do
    if node and step == ".." then
      node = node.parent
    elseif node and step ~= "." then
      node = step:find("^%%") and self.byUniqueName[step:sub(2)] or childOf(node, step, invent)
    end
  end
  return node
end

---The node that a scene, or one that it inherits from, has given this `unique_id`.
---@param tree GodotTree?
---@param uniqueId any
---@return GodotNode?
local function identified(tree, uniqueId)
  local root = tree and tree.root
  return tree and tree.byUniqueId[uniqueId] or root and root.scene and standIn(root, identified(root.scene, uniqueId))
end

---Newer files say with ids, one for each scene on the way, what a path led to before it was renamed.
---@param tree GodotTree?
---@param ids any[]
---@param at integer
---@return GodotNode?
local function followIds(tree, ids, at)
  local node = identified(tree, ids[at])
  if not node or at == #ids then
    return node
  end
  local function inside(outer)
    local instance = outer.prefab and outer or outer.instance
    local base = outer.prefab and followIds(outer.scene, ids, at + 1)
      or not outer.prefab and outer.base and inside(outer.base)
    return instance and standIn(instance, base or nil)
  end
  return inside(node)
end

---The node that an attribute of a heading names.
---@param section GodotSection
---@param attribute string
---@param idAttribute string
---@return GodotNode?
function Tree:named(section, attribute, idAttribute)
  local path, ids = files.required(self.file, section, attribute), section.attributes[idAttribute]
  ids = type(ids) == "table" and ids["$PackedInt32Array"]
  return self:follow(self.root, path)
    or ids and ids[1] and followIds(self, ids, 1)
    or self:follow(self.root, path, true)
end

---@param node GodotNode
---@param section GodotSection
function Tree:instantiate(node, section)
  local source, reference = self.file.source, section.attributes.instance
  if not files.pathOf(reference) then
    source:fail(section.place, "instance= must be an ExtResource(...)")
  end
  node.prefab, node.standIns = reference, {}
  local file = files.behind(reference)
  if file and not file.nodeTag then
    source:fail(section.place, "%s is a resource, and only a scene can be instanced", file.source.shown)
  elseif file and file.tree and not file.tree.finished and not file.tree.cause then
    source:fail(section.place, "this instance of %s makes the scene contain itself", file.source.shown)
  elseif building > DEEPEST then
    source:fail(section.place, TOO_DEEP)
  end
  local usable, scene = pcall(trees.of, file)
  if file and usable then
    if not scene.root then
      source:fail(section.place, "%s has no node to instance", file.source.shown)
    elseif scene.depth >= DEEPEST then
      source:fail(section.place, TOO_DEEP)
    end
    node.scene, node.base, node.type, node.file = scene, scene.root, scene.root.type, scene.root.file
    self.depth = math.max(self.depth, scene.depth + 1)
  end
end

---A section without a type changes a node that is there already.
---@param section GodotSection
---@param parent GodotNode
---@param name string
---@return boolean changed
function Tree:change(section, parent, name)
  local instance, uniqueId = parent.prefab and parent or parent.instance, section.attributes.unique_id
  local node = childOf(parent, name)
    or instance and standIn(instance, identified(instance.scene, uniqueId))
    or childOf(parent, name, true)
  if node and node.section then
    node.section.properties = tables.merged(node.section.properties, section.properties)
    node.section.attributes = tables.merged(section.attributes, node.section.attributes)
  elseif node then
    node.section = section
    table.insert(self.nodes, node)
  end
  return node ~= nil
end

---@param section GodotSection
---@param newId fun(key: string|integer): string
function Tree:add(section, newId)
  local file, attributes = self.file, section.attributes
  local name, path, parent = files.required(file, section, "name"), ".", nil
  if (attributes.parent == nil) ~= (self.root == nil) then
    file.source:fail(section.place, 'the first [%s] is the root, and all others need parent="..."', section.tag)
  elseif self.root then
    parent = self:named(section, "parent", "parent_id_path")
    path = attributes.parent == "." and name or attributes.parent .. "/" .. name
  end
  local isNew = attributes.type or attributes.instance or attributes.instance_placeholder
  if parent and not isNew and self:change(section, parent, name) then
    return
  end
  local uniqueId = math.type(attributes.unique_id) == "integer" and attributes.unique_id or nil
  local node = { name = name, file = file, section = section, parent = parent or self.root, rank = #self.nodes + 1 }
  node.id = newId(uniqueId or self.root and path:gsub("/", ".") or "root")
  if self.root and not parent then
    node.lostParent = attributes.parent
    file.source:warn(
      section.place,
      'there is no parent "%s"; as in the engine, "%s" goes under the root',
      attributes.parent,
      name
    )
  end
  if attributes.instance then
    self:instantiate(node, section)
  else
    node.type = attributes.type and files.required(file, section, "type")
      or attributes.instance_placeholder and "InstancePlaceholder"
  end
  if node.parent then
    node.holder = node.parent.unknown and node.parent.instance or node.parent
    node.parent.children = node.parent.children or {}
    node.parent.children[name] = node
  end
  self.root, self.byPath[path] = self.root or node, node
  self.byUniqueId[uniqueId or false] = uniqueId and node
  if section.properties.unique_name_in_owner == true then
    self.byUniqueName[name] = node
  end
  table.insert(self.nodes, node)
end

---A property that holds nodes, and not mere paths, gets entity references.
---@param node GodotNode
---@param value any
---@return any
function Tree:withEntities(node, value)
  if type(value) ~= "table" or value["$asset"] or value["$resource"] then
    return value
  end
  local path = value["$NodePath"]
  if type(path) == "string" then
    local target = path:find("^[^/:][^:]*$") and self:follow(node, path)
    return target and not target.unknown and { ["$entity"] = target.id } or value
  end
  local copy = setmetatable({}, getmetatable(value))
  for key, inner in pairs(value) do
    copy[key] = self:withEntities(node, inner)
  end
  return copy
end

function Tree:build()
  local newId = builder.idMinter()
  for _, section in ipairs(self.file.nodes) do
    self:add(section, newId)
  end
  for _, node in ipairs(self.nodes) do
    if not node.instance then -- what an instanced scene supplies comes before what this one adds
      node.rank = self.depth << 32 | node.rank
    end
    local properties, names = node.section.properties, node.section.attributes.node_paths
    for _, name in ipairs(type(names) == "table" and names["$PackedStringArray"] or {}) do
      properties[name] = self:withEntities(node, properties[name])
    end
  end
end

---Raises if the scene's nodes do not make a tree.
---@param file GodotFile
---@return GodotTree
function trees.of(file)
  if not file.tree then
    local tree = { file = file, nodes = {}, byPath = {}, byUniqueId = {}, byUniqueName = {}, depth = 0 }
    file.tree = setmetatable(tree, Tree)
    building = building + 1
    tree.finished, tree.cause = pcall(tree.build, tree)
    building = building - 1
  end
  return file.tree.finished and file.tree or error(file.tree.cause, 0)
end

---The scene's own nodes in the order in which a save lists them: depth-first, through instances.
---@return GodotNode[]
function Tree:inSavedOrder()
  local held, listed, ordered = {}, {}, {}
  for _, own in ipairs(self.nodes) do
    local node = not own.instance and own or nil
    while node and node.holder and not listed[node] do
      listed[node], held[node.holder] = true, held[node.holder] or {}
      table.insert(held[node.holder], node)
      node = node.holder
    end
  end
  local function visit(node)
    ordered[#ordered + 1] = not node.instance and node or nil
    if held[node] then
      table.sort(held[node], function(a, b) return a.rank < b.rank end)
      for _, child in ipairs(held[node]) do
        visit(child)
      end
    end
  end
  if self.root then
    visit(self.root)
  end
  return ordered
end

return trees
