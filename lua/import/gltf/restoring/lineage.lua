-- Which entity each node of an export is now. Copying a node in another tool copies its id, and a
-- prefab's child may have been taken out of its instance.

local tables = require("@builtin::support.tables")
local values = require("@native::values")

local lineage = {}

---@param node RestoredNode?
---@return string?
local function exportedId(node) return node and node.edited and node.note.record.id end

---Whether its parent is the one that it was exported with, or a copy of that.
---@param node RestoredNode
---@return boolean
function lineage.hasOldParent(node)
  local id = node.note.record.parent
  if not node.parent then
    return id == nil
  end
  return id ~= nil and id == exportedId(node.parent)
end

---@param node RestoredNode
---@return integer
local function likeness(node)
  local authored = node.note.record
  return (lineage.hasOldParent(node) and 4 or 0)
    + (node.edited.transform == authored.transform and 2 or 0)
    + (node.edited.name == authored.name and 1 or 0)
end

---Of the nodes that have one id, all but the least changed are copies.
---@param entities RestoredNode[]
local function markCopies(entities)
  local groups, byId = {}, {}
  for _, node in ipairs(entities) do
    local id = node.note.record.id
    if not byId[id] then
      byId[id] = { position = #groups + 1, order = node.note.order }
      groups[#groups + 1] = byId[id]
    end
    table.insert(byId[id], node)
  end
  table.sort(groups, function(a, b) return a.order < b.order or a.order == b.order and a.position < b.position end)
  for _, group in ipairs(groups) do -- parents first
    local original
    for _, node in ipairs(group) do
      node.isCopy = true
      local cameAlong = node.parent and node.parent.isCopy and lineage.hasOldParent(node)
      if not cameAlong and (not original or likeness(node) > likeness(original)) then
        original = node
      end
    end
    if original then
      original.isCopy = false
    end
  end
end

---Makes a prefab's child a member of the instance above it, if it still is one.
---@param node RestoredNode
---@return boolean
local function joinInstance(node)
  local id, parent = node.note.record.id, node.parent
  if not (parent and parent.missing and parent.missing[id]) or node.isCopy and not parent.isCopy then
    return false
  end
  parent.missing[id] = nil
  node.instance, node.key = parent.instance, id:match("/(.*)")
  node.id = node.instance.id .. "/" .. node.key
  return true
end

---Gives each node its `id`, and those of an instance their `instance`, `key` and `missing`.
---@param nodes RestoredNode[] Depth-first, without parts.
---@param mint fun(node: RestoredNode): string Another id each time.
---@return table<string, string> renamed The new ids of the entities that left their instances.
function lineage.trace(nodes, mint)
  local entities, taken, renamed = {}, {}, {}
  for _, node in ipairs(nodes) do
    if node.edited then
      entities[#entities + 1], taken[node.note.record.id] = node, true
    end
  end
  local function freshId(node)
    local id = mint(node)
    while taken[id] do
      id = mint(node)
    end
    return id
  end
  markCopies(entities)
  for _, node in ipairs(nodes) do
    local id = exportedId(node)
    local wasOwned = id and id:find("/", 1, true)
    if not (wasOwned and joinInstance(node)) then
      node.id = not wasOwned and not node.isCopy and id or freshId(node)
      local prefab = id and not wasOwned and node.edited.prefab
      node.instance = prefab and prefab ~= values.null and node or nil
      if id and wasOwned and not node.isCopy then
        renamed[id] = node.id
      end
    end
    node.missing = node.instance and node.note.supplied and tables.setOf(node.note.supplied)
    if id and node.isCopy then
      node.copied = node.parent and lineage.hasOldParent(node) and node.parent.copied or {}
      node.copied[id] = node.id
    end
  end
  return renamed
end

return lineage
