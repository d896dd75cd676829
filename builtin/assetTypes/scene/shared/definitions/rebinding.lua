-- When definitions change, the values that layers already hold go back to their saved form under
-- the old definition, are migrated, and come to life under the new one.

local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local forms = require("@builtin::assetTypes.scene.shared.definitions.forms")
local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local layerStates = require("@builtin::scene.layerStates")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local usage = require("@builtin::assetTypes.scene.shared.definitions.usage")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")

local rebinding = {}

---@param e Entity
---@param name string
---@param old Definition? The one that governs the value.
---@param new Definition? The one that is to.
---@param from integer The value's version.
local function rebindValue(e, name, old, new, from)
  local value, carried = native.get(e, "components", name), nil
  if old and old.converts then -- nothing is being exported, so nothing may be omitted
    local keeping = tables.merged(old, { beforeExport = false })
    value = hooks.guarded(e, old, forms.toSaved, keeping, e, value, native.get(e, "notes", "carried", name))
  end
  if new then
    value = hooks.guarded(e, new, versions.migrated, new, value, from)
    versions.markForeign(e, name, nil)
  end
  if new and new.converts then
    value, carried = hooks.guarded(e, new, forms.toLive, new, value, native.worldOf(e))
  end
  conversion.store(e, name, value, carried)
end

---@param world World
---@param name string
---@param old Definition? The one that governed the world's values.
---@param new Definition?
local function rebindType(world, name, old, new)
  local recorded = versions.recorded(world)[name]
  local from = old and old.version or recorded or 1
  new = new and new.version >= from and new or nil
  local to = new and new.version or from
  if new and to > 1 then
    local migration = require("@builtin::assetTypes.scene.shared.prefabs.migration")
    if to > from then
      migration.upgradeLive(world, new, from)
    end
    migration.upgradeBases(world, new, from)
  end
  local reshapes = old and old.converts or new and new.converts or to > from
  for _, e in ipairs(world:findAll({ component = name, note = not reshapes and "foreign" or nil })) do
    local foreign = native.get(e, "notes", "foreign", name)
    if not foreign then
      rebindValue(e, name, old, new, from)
    elseif new and foreign <= new.version then
      rebindValue(e, name, nil, new, foreign)
    end
  end
  if to ~= (recorded or 1) and (recorded or world:componentTypes()[name] or usage.stored(world)[name]) then
    versions.record(world, name, to)
  end
end

---Brings a world's values from the definitions that held then to those that hold now. May raise,
---half done.
---@param world World
---@param known table<string, Definition> What `registries.of(world):all()` was.
---@param governing table<string, Definition> What `registries.governing(world)` was.
function rebinding.catchUp(world, known, governing)
  local now = registries.of(world):all()
  for _, name in ipairs(tables.sortedKeys(tables.merged(known, now))) do
    if now[name] ~= known[name] then
      rebindType(world, name, governing[name], now[name])
    end
  end
end

---Warns of values that break a definition which is new to the world. They are kept.
---@param world World
---@param known table<string, Definition>
local function warnOfBreaches(world, known)
  local changed, warnings = {}, {}
  for name, definition in pairs(registries.governing(world)) do
    changed[name] = known[name] ~= definition or nil
  end
  for _, finding in ipairs(next(changed) and registries.rule(world, "live"):checkComponents(world) or {}) do
    local e, name = assert(finding.entity), tostring(finding.path[2])
    if changed[name] and registries.definitionFor(e, name) then
      table.insert(warnings, ("%s: %s %s"):format(e, text.field(finding.path), finding.detail))
    end
  end
  notices.warn(warnings)
end

---@return { layer: LayerState, world: World, before: World, known: table, governing: table }[]
local function filledWorlds()
  local filled = {}
  for _, layer in ipairs(layerStates.all()) do
    for _, world in ipairs({ layer.world, layer.baseline, layer.authored }) do
      if world:count() > 0 then
        local entry = { layer = layer, world = world, before = world:snapshot() }
        entry.known, entry.governing = registries.of(world):all(), registries.governing(world)
        table.insert(filled, entry)
      end
    end
  end
  return filled
end

---Makes a change to the registries, all or nothing.
---@param change fun()
---@param undo fun()
function rebinding.around(change, undo)
  local affected = filledWorlds()
  change()
  registries.revision = registries.revision + 1
  local succeeded, cause = pcall(function()
    for _, entry in ipairs(affected) do
      rebinding.catchUp(entry.world, entry.known, entry.governing)
    end
  end)
  for _, entry in ipairs(affected) do
    if not succeeded then
      entry.world:restore(entry.before)
    elseif entry.world == entry.layer.world then
      warnOfBreaches(entry.world, entry.known)
    end
    entry.layer.baselineDigest = nil
    entry.before:close()
  end
  if not succeeded then
    undo()
    registries.revision = registries.revision + 1
    error(cause, 0)
  end
end

return rebinding
