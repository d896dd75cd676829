-- Makes overrides of the values that entities have now, so that they no longer follow the prefab.

local component = require("@builtin::scene.component")
local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local native = require("@native::entity")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local selections = require("@builtin::assetTypes.scene.shared.prefabs.selections")
local tables = require("@builtin::support.tables")

---A default is not stored until it is set.
---@param e Entity
---@param path string[]
local function storeDefault(e, path)
  local definition = path[1] == "components" and path[3] and registries.definitionFor(e, path[2])
  local pairing = definition and definition.bySavedName[path[3]]
  local value = pairing and pairing.live and component.get(e, path[2])
  if pairing and recordDiff.isObject(value) and not native.has(e, "components", path[2], pairing.live) then
    component.set(e, path[2], { [pairing.live] = value[pairing.live] })
  end
end

---@param selection Selection
return function(selection)
  local root, path = selection.root, selection.path
  local all, cleaner = overrides.recorded(root), edits.cleaner(native.worldOf(root))
  for _, e in ipairs(selection.whole and ownership.members(root) or { selection.entity }) do
    storeDefault(e, path or {})
    local pinned = selections.take(edits.only(edits.authored(cleaner, e), e), path or {}) or {}
    pinned.components, pinned.attributes = tables.unlessEmpty(pinned.components), tables.unlessEmpty(pinned.attributes)
    for name in pairs(pinned.components or {}) do
      registries.definitionFor(e, name, true) -- raises for a value whose version is beyond it
    end
    local _, key = ownership.instanceOf(e)
    all[key] = tables.unlessEmpty(recordDiff.apply(all[key], pinned))
  end
  native.put(root, tables.unlessEmpty(all), "extra", "overrides")
end
