-- Component versions: what a file records in "componentVersions", and migrating older values.
--
-- A value whose version no definition here reaches is foreign. Its entity notes that version, since
-- a prefab's value may be at another one than the scene that it is in.

local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local progress = require("@builtin::assetTypes.scene.shared.definitions.progress")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local usage = require("@builtin::assetTypes.scene.shared.definitions.usage")
local values = require("@native::values")

local versions = {}

---@param definition Definition
---@param saved any
---@param from integer
---@param to integer
---@return any
local function stepped(definition, saved, from, to)
  saved = values.copy(saved)
  for version = from, to - 1 do
    saved = hooks.outcome(("migrate[%d]"):format(version), definition.migrate[version](saved), saved)
  end
  return to == definition.version and definition.savedRule:copy(saved) or values.copy(saved)
end

---A copy of a saved value, brought up from version `from`. A step may change its argument in place
---and return nothing. A value that is no object stays as it is unless the steps can take it.
---@param definition Definition
---@param saved any
---@param from integer
---@param to integer? The definition's version by default.
---@return any
function versions.migrated(definition, saved, from, to)
  to = to or definition.version
  if saved == nil or from >= to or values.isReference(saved) then
    return saved
  elseif recordDiff.isObject(saved) then
    return stepped(definition, saved, from, to)
  end
  local succeeded, migrated = pcall(stepped, definition, saved, from, to)
  if succeeded then
    return migrated
  end
  return saved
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
  native.put(world:root(), version, "extra", "componentVersions", name)
  registries.noteHeld({ [name] = version })
end

---@param e Entity
---@param name string
---@param version integer? Nil once a definition has reached the value.
function versions.markForeign(e, name, version)
  local flags = native.flags(e)
  native.put(e, version, "notes", "foreign", name)
  native.setFlags(e, flags, native.EDITED)
end

---Before a write to a foreign value with no definition: the scene takes on the value's version, so
---that the override is saved under it. Raises if the scene holds the type at another.
---@param e Entity
---@param name string
---@param version integer
function versions.adopt(e, name, version)
  local world = native.worldOf(e)
  local recorded = versions.recorded(world)[name]
  if usage.stored(world)[name] or recorded and recorded > 1 then
    local form = "%s: its prefab holds %s at version %d, and this scene at version %d; changing it needs the definition"
    misuse.fail(form, e, name, version, recorded or 1)
  end
  versions.record(world, name, version)
end

---What keeps a type that the file records, or holds, from being checked.
---@param name string
---@param definition Definition?
---@param recorded integer?
---@return string?
local function trouble(name, definition, recorded)
  local failedFile = registries.failed[name:lower()]
  if failedFile and not (definition and definition.file) then
    return ("the definition of %s in %s failed to load"):format(name, failedFile)
  elseif definition and (recorded or 1) > definition.version then
    return ("%s is saved at version %d, and its definition is version %d"):format(name, recorded, definition.version)
  elseif recorded and not definition then
    return ("%s was saved with a definition, version %d, that is missing here"):format(name, recorded)
  end
  return nil
end

---@param scene Document
---@param recorded table<string, integer>
local function warnOfDefinitions(scene, recorded)
  local definitions = registries.of(scene.world):all()
  local suspects = tables.merged(recorded, next(registries.failed) and usage.stored(scene.world) or nil)
  for _, name in ipairs(tables.sortedKeys(suspects)) do
    local message = trouble(name, definitions[name], recorded[name])
    if message then
      local holder = not recorded[name] and scene.world:findAll({ component = name })[1]
      local path = holder and { "entities", native.slot(holder), "components", name } or { "componentVersions", name }
      scene:report("warning", "definition", path, message .. "; its values are kept untouched")
    end
  end
end

---@param scene Document
---@param definition Definition
---@param from integer
local function upgradeRecords(scene, definition, from)
  local root, name = scene.world:root(), definition.name
  local function upgrade(owner, report, ...)
    local succeeded, saved = pcall(versions.migrated, definition, native.get(owner, ...), from)
    if not succeeded then
      report(hooks.failure(definition, saved))
    elseif saved ~= nil then
      native.put(owner, saved, ...)
    end
  end
  for _, e in progress.over("migrating " .. name, scene.world:findAll({ component = name })) do
    if not native.has(e, "extra", "prefab") then
      local function report(message) scene:reportOn("fatal", "hook", e, { "components", name }, message) end
      upgrade(e, report, "components", name)
    end
  end
  for _, role in ipairs({ "player", "camera" }) do
    if not native.has(root, "extra", role, "prefab") then
      local function report(message)
        scene:report("fatal", "hook", { role, "components", name }, role .. ": " .. message)
      end
      upgrade(root, report, "extra", role, "components", name)
    end
  end
end

---@param definition Definition
local function hasMigrations(definition) return definition.version > 1 end

---Migrates the components of the document's own records and blocks, and warns of definitions that
---are missing or too old. Prefab instances are left to the caller. A step that raises is a fatal
---problem.
---@param scene Document
---@return table<Definition, integer> outdated The version that each migrated type had.
function versions.upgrade(scene)
  local world, outdated = scene.world, {}
  local definitions, recorded = registries.of(world):all(), versions.recorded(world)
  registries.noteHeld(recorded)
  warnOfDefinitions(scene, recorded)
  for name, version in pairs(recorded) do
    if version > (definitions[name] and definitions[name].version or 1) then
      for _, e in ipairs(world:findAll({ component = name })) do
        versions.markForeign(e, name, version)
      end
    end
  end
  local used
  for _, definition in ipairs(registries.passing(world, hasMigrations)) do
    local from = recorded[definition.name] or 1
    used = used or from < definition.version and usage.stored(world)
    if from < definition.version and used[definition.name] then
      outdated[definition] = from
      upgradeRecords(scene, definition, from)
      versions.record(world, definition.name, definition.version)
    end
  end
  return outdated
end

---A prefab's foreign value that has become the scene's own cannot be saved under another version.
---@param world World
---@param builder Builder
---@param current table<string, integer>
local function refuseMixedVersions(world, builder, current)
  for _, e in ipairs(registries.mayLag(world) and world:findAll({ note = "foreign" }) or {}) do
    local own = native.flags(e) & native.INSTANCE == 0 and not builder:omission(e)
    for name, version in pairs(own and native.get(e, "notes", "foreign") or {}) do
      if version ~= (current[name] or 1) and native.has(e, "components", name) then
        local form = "%s cannot be saved: its %s came from a prefab at version %d, and this scene holds version %d; %s"
        misuse.fail(form, e, name, version, current[name] or 1, "update the definition, or remove the component")
      end
    end
  end
end

---A project's own definition is recorded at version 1 too, so that a load can tell when it is gone.
---@param definition Definition
local function isRecorded(definition)
  return not definition.runtimeOnly and (definition.version > 1 or definition.file ~= nil)
end

---"componentVersions" for a save, which covers the types that the file will hold.
---@param world World
---@param header table
---@param builder Builder
---@return table<string, integer>?
function versions.inUse(world, header, builder)
  local current, governing, wanted = versions.recorded(world), registries.governing(world), {}
  for _, definition in ipairs(registries.passing(world, isRecorded)) do
    current[definition.name] = definition.version
  end
  for name in pairs(current) do
    wanted[name] = governing[name] or true
    if governing[name] and governing[name].runtimeOnly then
      current[name], wanted[name] = nil, nil
    end
  end
  refuseMixedVersions(world, builder, current)
  local used = next(wanted) and usage.written(wanted, world, header, builder) or {}
  for name in pairs(current) do
    current[name] = used[name] and current[name] or nil
  end
  return tables.unlessEmpty(current)
end

return versions
