-- The records that a scene file holds for the nodes of an export. A change to what a prefab supplied
-- becomes an override, and one to the player or the camera goes into its block.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local lineage = require("@tools::import.gltf.restoring.lineage")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local records = {}

local ROLES = { ["@player"] = "player", ["@camera"] = "camera" }

---@param record table An instance's, with overrides that it shares with no other.
---@param key string
---@param override table?
local function amend(record, key, override)
  if override then
    record.overrides = recordDiff.isObject(record.overrides) and record.overrides or {}
    local earlier = record.overrides[key]
    record.overrides[key] = overrides.compose(recordDiff.isObject(earlier) and earlier or nil, override)
  end
end

---@param node RestoredNode
---@return table? override
local function changesOf(node)
  if node.edited == node.note.record then
    return nil
  end
  local set, removed = recordDiff.diff(node.note.record, node.edited)
  return tables.unlessEmpty(tables.merged(set, { removed = removed }))
end

---@param node RestoredNode
---@return string?
local function parentOf(node)
  local awaited = lineage.hasOldParent(node) and node.note.awaits
  if not node.parent then
    return awaited or nil
  end
  return node.parent.id .. (awaited and awaited:match("/.*") or "")
end

---@param node RestoredNode One that no prefab owns.
---@param block table? The player's or the camera's, as authored.
---@return table
local function ownRecord(node, block)
  local changes = (block or node.instance) and changesOf(node)
  local record = tables.merged(block or node.edited)
  if block and changes then
    local own = node.instance and { name = changes.name, transform = changes.transform } or changes
    record = recordDiff.apply(record, overrides.halves(own))
  end
  if node.instance then
    if not block then
      record.components, record.attributes = nil, nil
    end
    record.overrides = values.copy(record.overrides)
    amend(record, ownership.ROOT_KEY, changes and overrides.contentOf(changes) or nil)
  elseif node.note.record.id:find("/", 1, true) then -- what its own prefab supplied is part of it now
    local named = sources.named(record.prefab)
    record.overrides, record.prefab = nil, named and not assetFiles.isJson(named) and record.prefab or nil
  end
  if node.id ~= node.note.record.id then
    record.unique = nil
  end
  record.id, record.parent = node.id, parentOf(node)
  return record
end

---Gives a `record` to each node of an exported entity that has one in a scene file.
---@param nodes RestoredNode[] Depth-first.
---@param header table Gets the blocks of the player and the camera.
---@param authored table The exported header.
---@param renamed table<string, string>
---@return table header
function records.make(nodes, header, authored, renamed)
  for _, node in ipairs(nodes) do
    if node.key then
      amend(node.instance.record, node.key, changesOf(node))
    elseif node.edited then
      node.record = ownRecord(node, authored[ROLES[node.id]])
    end
    for id in pairs(node.missing or {}) do
      amend(node.instance.record, id:match("/(.*)") or id, { removed = true })
    end
  end
  local frozen = {}
  ---@param value table
  ---@param ids table<string, string>?
  ---@return table
  local function following(value, ids)
    if not ids or not next(ids) then
      return value
    end
    frozen[ids] = frozen[ids] or values.freeze(ids)
    return values.renameReferences(value, frozen[ids])
  end
  header = following(header, renamed)
  for _, node in ipairs(nodes) do
    local record, role = node.record and following(following(node.record, node.copied), renamed), ROLES[node.id]
    node.record = not role and record or nil
    if role then
      if node.parent then
        node.part.file.source:warn(node.part:place(), "the %s cannot have a parent, and stays at the top", role)
      end
      header[role], record.id, record.parent = record, nil, nil
    end
  end
  return header
end

return records
