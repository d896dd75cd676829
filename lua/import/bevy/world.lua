-- A scene from Bevy's entities and resources, whether they were written in RON or in JSON.

local bevyComponents = require("@tools::import.bevy.components")
local builder = require("@tools::import.builder")
local data = require("@tools::import.data")
local tables = require("@builtin::support.tables")

local world = {}

---@class BevyEntity
---@field key string What other entities call it.
---@field place ImportPlace
---@field components table<string, any> By type, escaped.
---@field rest table? What else the file says of it.

---@class BevyNode: BevyEntity
---@field record table
---@field types table<string, string> The full names of Bevy's own components, by short name.
---@field parent BevyNode?
---@field isListed boolean? Whether its parent's Children has it.

---An entity as a key or a component writes it: `7`, `"7"`, `(7)` or `(parent: 7)`.
---@param value any
---@return string?
function world.keyOf(value)
  value = data.unwrapped(value)
  if data.isObject(value) then
    value = data.unwrapped(select(2, data.variantOf(value)))
  end
  return (type(value) == "string" or math.type(value) == "integer") and tostring(value) or nil
end

---A type without a module could be taken for one of the project's own, so it gets a namespace.
---@param scene ImportedScene
---@param node BevyNode
---@param namespace string
---@param known table<string, { name: string, short: string? }> What was worked out for each type.
local function fill(scene, node, namespace, known)
  local record, own = { id = scene:newId(node.key), components = {} }, {}
  node.record, node.types = record, {}
  for path, value in pairs(node.components) do
    known[path] = known[path]
      or { name = path:find("[:.]") and path or namespace .. "." .. path, short = bevyComponents.shortName(path) }
    local name, short = known[path].name, known[path].short
    if node.components[name] ~= nil and name ~= path then
      name = namespace .. "::" .. path
    end
    record.components[name] = value
    if short and (not node.types[short] or name < node.types[short]) then
      own[short], node.types[short] = value, name
    end
  end
  for short, absorbed in pairs(next(own) and bevyComponents.apply(record, own, scene.source) or {}) do
    if absorbed and node.types[short] then
      record.components[node.types[short]] = nil
    end
  end
  if node.rest then
    data.carry(record, "fields", node.rest)
  end
end

---@param source ImportSource
---@param node BevyNode
---@param byKey table<string, BevyNode>
local function followParent(source, node, byKey)
  local name = node.types.ChildOf or node.types.Parent
  node.parent = name and byKey[world.keyOf(node.record.components[name])]
  if node.parent then
    node.record.components[name] = nil
  elseif name then
    source:warn(node.place, "the parent of entity %s is not in the file; it is kept as a root", node.key)
  end
end

---The list orders the children, and gives a parent to those that name none. It is kept as a
---component only if it says something else too.
---@param node BevyNode
---@param byKey table<string, BevyNode>
---@param ordered BevyNode[] Gets the children.
local function followChildren(node, byKey, ordered)
  local listed = node.record.components[node.types.Children]
  if data.isList(listed) and data.isList(listed[1]) and listed[2] == nil then
    listed = listed[1]
  end
  local whole = data.isList(listed)
  for _, item in ipairs(whole and listed or {}) do
    local child = byKey[world.keyOf(item)]
    if child and not child.isListed and (child.parent or node) == node then
      child.parent, child.isListed, ordered[#ordered + 1] = node, true, child
    else
      whole = false
    end
  end
  if whole then
    node.record.components[node.types.Children] = nil
  end
end

---@param source ImportSource
---@param namespace string Also the top-level key for `rest`.
---@param entities BevyEntity[] In the order of the file.
---@param resources table<string, any>
---@param rest table The file's other fields.
---@return ImportedScene
function world.scene(source, namespace, entities, resources, rest)
  local scene, byKey, known = builder.scene(source), {}, {}
  local nodes = entities --[[@as BevyNode[] ]]
  scene.resources, scene.header.lighting = resources, bevyComponents.lighting(resources)
  scene:carry(namespace, rest)
  for position, node in ipairs(nodes) do
    if byKey[node.key] then
      source:fail(node.place, "the entity %s stands twice", node.key)
    end
    byKey[node.key] = node
    fill(scene, node, namespace, known)
    source:progress(0.5 + position / #nodes * 0.3)
  end
  for _, node in ipairs(nodes) do
    followParent(source, node, byKey)
  end
  local ordered = {}
  for _, node in ipairs(nodes) do
    if node.types.Children then
      followChildren(node, byKey, ordered)
    end
  end
  for _, node in ipairs(nodes) do
    ordered[#ordered + 1] = not node.isListed and node or nil
  end
  for _, node in ipairs(ordered) do
    node.record.parent = node.parent and node.parent.record.id
    node.record.components = tables.unlessEmpty(node.record.components)
    scene:add(node.record, node.place)
  end
  return scene
end

return world
