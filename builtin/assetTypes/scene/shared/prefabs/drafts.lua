-- Carries overrides out in a prefab's document, given as plain values.

local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local references = require("@builtin::assetTypes.scene.shared.references")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local ROOT_KEY = ownership.ROOT_KEY

local drafts = {}

---@param record table Changed in place.
---@param override table
---@param parts string[]
local function patch(record, override, parts)
  local removed = recordDiff.isObject(override.removed) and override.removed or {}
  for _, part in ipairs(parts) do
    record[part] = recordDiff.apply(record[part], override[part], removed[part])
  end
end

---@param record table That of an instance; changed in place.
---@param key string
---@param override table? Nil takes the key's override away.
local function overrideWithin(record, key, override)
  local all = recordDiff.isObject(record.overrides) and record.overrides or {}
  all[key] = override and overrides.compose(all[key], override)
  record.overrides = tables.unlessEmpty(all)
end

---@param draft table
---@return table<string, table> records By id, and the root by its key too.
function drafts.recordsOf(draft)
  local records = { [ROOT_KEY] = draft.entities[1] }
  for _, record in ipairs(draft.entities) do
    records[record.id] = record
  end
  return records
end

---Makes the prefab have what an instance's override gave it.
---@param records table<string, table>
---@param key string
---@param override table
function drafts.change(records, key, override)
  local id, inner = key:match("^([^/]*)/?(.*)$")
  local record = records[id]
  if inner ~= "" then
    return overrideWithin(record, inner, override)
  elseif key ~= ROOT_KEY then
    patch(record, override, { "name", "transform" })
  end
  if record.prefab == nil or record.prefab == values.null then
    patch(record, override, { "components", "attributes" })
  elseif overrides.contentOf(override) then
    overrides.absorbContent(record)
    overrideWithin(record, ROOT_KEY, overrides.contentOf(override))
  end
end

---Takes entities out of the prefab, with their connections. References to them become null.
---@param draft table
---@param gone table<string, "top"|"below"> By key: those removed, and all that was below them.
function drafts.remove(draft, gone)
  local records, kept, connections = drafts.recordsOf(draft), {}, {}
  for key, how in pairs(gone) do
    local id, inner = key:match("^([^/]*)/(.*)$")
    if id then
      overrideWithin(records[id], inner, how == "top" and { removed = true } or nil)
    end
  end
  local function nullIfGone(reference) return gone[reference["$entity"]] and values.null or nil end
  for _, record in ipairs(draft.entities) do
    kept[#kept + 1] = not gone[record.id] and references.map(record, nullIfGone) or nil
  end
  for _, connection in ipairs(draft.connections or {}) do
    local ends = type(connection) == "table" and connection or {}
    if not gone[references.entityId(ends.from)] and not gone[references.entityId(ends.to)] then
      table.insert(connections, connection)
    end
  end
  draft.entities, draft.connections = kept, connections
  draft.resources = references.map(draft.resources, nullIfGone)
end

return drafts
