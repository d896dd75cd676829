-- Component versions: what a file records in "componentVersions", and migrating older values.

local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local versions = {}

---A copy of a saved value, brought from version `from` up to the definition's. A step may change
---its argument in place and return nothing.
---@param definition Definition
---@param saved any
---@param from integer
---@return any
function versions.migrated(definition, saved, from)
  if not recordDiff.isObject(saved) then
    return saved
  end
  for version = from, definition.version - 1 do
    saved = values.copy(saved)
    saved = definition.migrate[version](saved) or saved
  end
  return values.copy(saved)
end

---@param world World
---@return table<string, integer>
function versions.recorded(world)
  local recorded = native.get(world:root(), "extra", "componentVersions") or {}
  for name, version in pairs(recorded) do
    recorded[name] = math.tointeger(version)
  end
  return recorded
end

---@param world World
---@param name string
---@param version integer
function versions.record(world, name, version)
  native.put(world:root(), version ~= 1 and version or nil, "extra", "componentVersions", name)
  registries.noteVersions(world)
end

---Migrates the components of the document's own records and blocks, and warns of versions that no
---definition can handle. Prefab instances are left to the caller.
---@param scene Document
---@return table<Definition, integer> outdated The version that each migrated type had.
function versions.upgrade(scene)
  local world, outdated = scene.world, {}
  local definitions, recorded = registries.of(world):all(), versions.recorded(world)
  registries.noteVersions(world)
  for _, name in ipairs(tables.sortedKeys(tables.merged(definitions, recorded))) do
    local definition, from = definitions[name], recorded[name] or 1
    if from > (definition and definition.version or 1) then
      local state = definition and ("its definition is version %d"):format(definition.version)
        or "has no definition here"
      local message = ("%s is saved at version %d, and %s; its values are kept untouched"):format(name, from, state)
      scene:report("warning", "definition", { "componentVersions", name }, message)
    elseif definition and from < definition.version then
      outdated[definition] = from
      for _, e in ipairs(world:findAll({ component = name })) do
        if not native.has(e, "extra", "prefab") then
          local saved = native.get(e, "components", name)
          local subject = ("%s: %s"):format(scene.path, e)
          native.put(
            e,
            conversion.guarded(subject, definition, versions.migrated, definition, saved, from),
            "components",
            name
          )
        end
      end
      for _, role in ipairs({ "player", "camera" }) do
        local saved = native.get(world:root(), "extra", role, "components", name)
        if saved ~= nil and not native.has(world:root(), "extra", role, "prefab") then
          saved = conversion.guarded(
            ("%s: %s"):format(scene.path, role),
            definition,
            versions.migrated,
            definition,
            saved,
            from
          )
          native.put(world:root(), saved, "extra", role, "components", name)
        end
      end
      versions.record(world, name, definition.version)
    end
  end
  return outdated
end

---@param used table<string, any>
---@param record any A record, a block or an override.
local function addTypes(used, record)
  if recordDiff.isObject(record) then
    for name in pairs(recordDiff.isObject(record.components) and record.components or {}) do
      used[name] = true
    end
    addTypes(used, record.removed)
    for _, override in pairs(recordDiff.isObject(record.overrides) and record.overrides or {}) do
      addTypes(used, override)
    end
  end
end

---"componentVersions" for a save: the versions above 1 of the types that the file will hold.
---@param world World
---@param header table
---@return table<string, integer>?
function versions.inUse(world, header)
  local current = versions.recorded(world)
  for name, definition in pairs(registries.governing(world)) do
    current[name] = not definition.runtimeOnly and definition.version or nil
  end
  for name, version in pairs(current) do
    current[name] = version > 1 and version or nil
  end
  if not next(current) then
    return nil
  end
  -- What prefab instances hold counts too, since an override of it may be saved at any time.
  local used = world:componentTypes(native.TEMPORARY)
  addTypes(used, header.player)
  addTypes(used, header.camera)
  for _, instance in ipairs(world:findAll({ extra = "overrides" })) do
    addTypes(used, native.get(instance, "extra"))
  end
  for name in pairs(current) do
    current[name] = used[name] and current[name] or nil
  end
  return tables.unlessEmpty(current)
end

return versions
