-- When definitions change, the values that layers already hold go back to their saved form under
-- the old definition, are migrated, and come to life under the new one.

local conversion = require("@builtin::assetTypes.scene.shared.definitions.conversion")
local layerStates = require("@builtin::scene.layerStates")
local native = require("@native::entity")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")

local rebinding = {}

---@param world World
---@param name string
---@param old Definition? The one that governed the values.
---@param new Definition?
local function rebindType(world, name, old, new)
  local from = old and old.version or versions.recorded(world)[name] or 1
  new = new and new.version >= from and new or nil
  if (old and old.converts) or (new and (new.converts or new.version > from)) then
    for _, e in ipairs(world:findAll({ component = name })) do
      local value, carried = native.get(e, "components", name), nil
      if old and old.converts then
        local withoutExport = tables.merged(old, { beforeExport = false })
        value = conversion.guarded(
          e,
          old,
          conversion.toSaved,
          withoutExport,
          e,
          value,
          native.get(e, "notes", "carried", name)
        )
      end
      if new then
        value = conversion.guarded(e, new, versions.migrated, new, value, from)
      end
      if new and new.converts then
        value, carried = conversion.guarded(e, new, conversion.toLive, new, value, world)
      end
      conversion.store(e, name, value, carried)
    end
  end
  if new and new.version > from then
    require("@builtin::assetTypes.scene.shared.prefabs.migration").upgradeLive(world, new, from)
  end
  if (new and new.version or from) ~= (versions.recorded(world)[name] or 1) then
    versions.record(world, name, new and new.version or from)
  end
end

---Makes a change to the registries, all or nothing.
---@param change fun()
---@param undo fun()
function rebinding.around(change, undo)
  local affected = {}
  for _, layer in ipairs(layerStates.all()) do
    for _, world in ipairs({ layer.world, layer.baseline, layer.authored }) do
      if world:count() > 0 then
        local entry = { layer = layer, world = world, before = world:snapshot() }
        entry.known, entry.governing = registries.of(world):all(), registries.governing(world)
        affected[#affected + 1] = entry
      end
    end
  end
  change()
  registries.revision = registries.revision + 1
  local succeeded, cause = pcall(function()
    for _, entry in ipairs(affected) do
      local now = registries.of(entry.world):all()
      for _, name in ipairs(tables.sortedKeys(tables.merged(entry.known, now))) do
        if now[name] ~= entry.known[name] then
          rebindType(entry.world, name, entry.governing[name], now[name])
        end
      end
    end
  end)
  for _, entry in ipairs(affected) do
    if not succeeded then
      entry.world:restore(entry.before)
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
