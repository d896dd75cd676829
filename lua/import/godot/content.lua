-- What an entity holds for a node, and how that differs from what its instanced scene supplies.

local builtins = require("@tools::import.builtins")
local data = require("@tools::import.data")
local files = require("@tools::import.godot.files")
local flats = require("@tools::import.godot.flats")
local optics = require("@tools::import.godot.optics")
local placement = require("@tools::import.godot.placement")
local reading = require("@tools::import.godot.reading")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local solids = require("@tools::import.godot.solids")
local tables = require("@builtin::support.tables")

local content = {}

local NOTHING = {}
local IDENTITY = { position = { 0, 0, 0 }, rotation = { 0, 0, 0, 1 }, scale = { 1, 1, 1 } }

---@class GodotState A node with all that the scenes it comes from have set.
---@field properties table<string, any>
---@field groups any[]
---@field rectangle number[]? For a Control.
---@field record table? Its transform, components and attributes.
---@field taken table<string, true>? The properties that the record's own keys stand for.

---@param node GodotNode
---@return table<string, any>
local function ownProperties(node) return node.section and node.section.properties or NOTHING end

---@param node GodotNode
---@param inherited any[]
---@return any[]
local function groupsOf(node, inherited)
  local listed = node.section and node.section.attributes.groups
  if type(listed) ~= "table" then
    return inherited
  end
  local groups, seen = tables.appended(inherited), tables.setOf(inherited)
  for _, group in ipairs(reading.arguments(listed, "PackedStringArray", "PoolStringArray", "Array") or listed) do
    groups[#groups + 1] = not seen[group] and group or nil
    seen[group] = true
  end
  return groups
end

---@param node GodotNode
---@return GodotState
local function stateOf(node)
  if not node.state then
    local base = node.base and stateOf(node.base)
    local properties = ownProperties(node)
    if base then
      properties = next(properties) and tables.merged(base.properties, properties) or base.properties
    end
    local around = node.parent and stateOf(node.parent).rectangle
    local within = around and { around[3] - around[1], around[4] - around[2] } or node.file.viewport
    node.state = {
      properties = properties,
      groups = groupsOf(node, base and base.groups or NOTHING),
      rectangle = placement.rectangle(properties, within),
    }
  end
  return node.state
end

---@param file GodotFile
---@param type string
---@return string
function content.typeName(file, type) return file.engine .. "." .. data.name(type) end

---@param node GodotNode
---@return string
local function componentName(node)
  return content.typeName(node.file, node.type or node.file.engine == "godot" and "Node" or "Entity")
end

---Metadata become attributes, and the other properties the fields of the node's own component.
---@param properties table<string, any>
---@param taken table<string, true>
---@return table fields
---@return table attributes
local function split(properties, taken)
  local fields, attributes = {}, {}
  for name, value in pairs(properties) do
    if name:sub(1, 9) == "metadata/" then
      attributes[files.key(name:sub(10))] = value
    elseif not taken[name] then
      fields[files.key(name)] = value
    end
  end
  local legacy = properties.__meta__
  if recordDiff.isObject(legacy) and not data.isTagged(legacy) then
    fields[data.key("__meta__")], attributes = nil, tables.merged(legacy, attributes)
  end
  return fields, attributes
end

---The transform, components and attributes of a node, whichever scene set them. Do not change them.
---@param node GodotNode
---@return table
function content.of(node)
  local state = stateOf(node)
  if state.record then
    return state.record
  end
  local record, properties = {}, state.properties
  state.taken = placement.place(record, properties, state.rectangle)
  if not node.instance or ownProperties(node).unique_name_in_owner == nil then -- a record's own "unique" says it
    state.taken.unique_name_in_owner = true
  end
  local fields, attributes = split(properties, state.taken)
  local mesh, material = solids.of(node, properties)
  if not mesh and not material then
    mesh, material = flats.of(node, properties, state.rectangle)
  end
  if mesh and properties.visible == false then
    mesh.visible = false
  end
  record.attributes = record.attributes and tables.merged(record.attributes, attributes) or attributes
  record.components = {
    [componentName(node)] = (node.type or next(fields)) and fields or nil,
    Mesh = mesh,
    Material = material,
    Light = optics.light(node, properties),
    Camera = optics.camera(node, properties),
    Tags = state.groups[1] and { tags = state.groups },
  }
  builtins.fit(record)
  state.record = record
  return record
end

---@param record table
---@param withTransform boolean
---@return table
local function comparable(record, withTransform)
  local transform = withTransform and tables.merged(IDENTITY, record.transform) or nil
  return { transform = transform, components = record.components, attributes = record.attributes }
end

---The override for an instance's root or a node inside it.
---@param node GodotNode
---@return table?
function content.override(node)
  local record, isRoot = content.of(node), node.prefab ~= nil
  local base = node.base and comparable(content.of(node.base), not isRoot) or { components = {}, attributes = {} }
  if node.unknown then -- its transform is not known, so all of a stated one counts
    base.transform = nil
  end
  local set, removed =
    recordDiff.diff(base, comparable(record, not isRoot and (record.transform or base.transform) ~= nil))
  -- What the scene states stays an override, even where it equals the instanced scene's value.
  local fields, attributes = split(ownProperties(node), stateOf(node).taken or NOTHING)
  local stated = {
    components = next(fields) and { [componentName(node)] = fields },
    attributes = tables.unlessEmpty(attributes),
  }
  local override = recordDiff.apply(set or {}, stated)
  local mesh = fields.mesh and record.components.Mesh
  if mesh and mesh.source then -- two scenes' resources can have the same name
    override = recordDiff.apply(override, { components = { Mesh = { source = mesh.source } } })
  end
  override.removed = removed
  return tables.unlessEmpty(override)
end

return content
