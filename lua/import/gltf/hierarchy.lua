-- The nodes of a glTF file as one forest.

local hierarchy = {}

---@class GltfNode
---@field index integer From 0, as the file counts.
---@field part GltfPart
---@field parent GltfNode?
---@field children GltfNode[]
---@field shown boolean Whether the scene that the file opens with displays it.
---@field record table Its entity's, once there is one.

---@param part GltfPart
---@param key string Of a list of node indexes.
---@param nodes GltfNode[]
---@return GltfNode[]
local function listed(part, key, nodes)
  local found = {}
  for position, index in ipairs(part:list(key)) do
    found[position] = nodes[part:positionOf({ key, position }, index, #nodes, "nodes")]
  end
  return found
end

---@param root GltfPart
---@return GltfNode[]
local function linked(root)
  local nodes = {}
  for position, part in ipairs(root:objects("nodes")) do
    nodes[position] = { index = position - 1, part = part }
  end
  for _, node in ipairs(nodes) do
    node.children = listed(node.part, "children", nodes)
    for position, child in ipairs(node.children) do
      if child.parent then
        local message = ("is node %d, which is a child of node %d already"):format(child.index, child.parent.index)
        node.part:fail({ "children", position }, message)
      end
      child.parent = node
    end
  end
  return nodes
end

---@param node GltfNode
---@return boolean
local function isHidden(node)
  return node.part.json.extensions ~= nil and node.part:extension("KHR_node_visibility"):get("visible") == false
end

---Every node, whichever scene it is in. Those of the opening scene come first.
---@param root GltfPart
---@return GltfNode[] depthFirst
---@return GltfNode[] asListed
function hierarchy.of(root)
  local nodes, ordered, opening = linked(root), {}, {}
  local scene = root:follow("scene", "scenes") or root:objects("scenes")[1]
  local starts = scene and listed(scene, "nodes", nodes) or {}
  for _, node in ipairs(starts) do
    opening[node] = true
  end
  local showsAll = not starts[1]
  for _, start in ipairs(table.move(nodes, 1, #nodes, #starts + 1, starts)) do
    local pending = { not start.parent and start.shown == nil and start or nil }
    while pending[1] do
      local node = table.remove(pending)
      local above = node.parent and node.parent.shown or not node.parent and showsAll
      node.shown = (above or opening[node] == true) and not isHidden(node)
      ordered[#ordered + 1] = node
      for position = #node.children, 1, -1 do
        pending[#pending + 1] = node.children[position]
      end
    end
  end
  for _, node in ipairs(nodes) do
    if node.shown == nil then
      node.part:fail({}, "has no root above it: the nodes' children form a cycle")
    end
  end
  return ordered, nodes
end

return hierarchy
