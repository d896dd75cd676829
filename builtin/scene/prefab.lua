-- `prefab`: reusable parts, and how each instance differs from its prefab.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local refresh = require("@builtin::assetTypes.scene.shared.prefabs.refresh")
local selections = require("@builtin::assetTypes.scene.shared.prefabs.selections")
local unpacking = require("@builtin::assetTypes.scene.shared.prefabs.unpacking")

local apply = require("@builtin::assetTypes.scene.shared.prefabs.application")
local create = require("@builtin::assetTypes.scene.shared.prefabs.creation")
local pin = require("@builtin::assetTypes.scene.shared.prefabs.pinning")

require("@builtin::scene.entity") -- gives handles their methods

local prefab = { instantiate = require("@builtin::assetTypes.scene.shared.prefabs.instantiation") }

local WRITE_OPTIONS = { overwrite = "boolean" }

---A selection within an instance that is saved from its own record, as the player is not.
---@param target Entity|string
---@param field string?
---@param caller string
---@return Selection
local function authoredSelection(target, field, caller)
  local selection = selections.of(target, field, caller)
  local root = selection.root
  if native.flags(root) & native.SPAWNED ~= 0 then
    misuse.fail(
      "%s: %s is made by its spawner; its overrides are in the layer's %s_config",
      caller,
      root,
      root.id:sub(2)
    )
  end
  return selection
end

---@param root Entity
---@param name string
---@param options { overwrite: boolean? }?
---@return string path
function prefab.create(root, name, options)
  local path = paths.prefab(name)
  if not assetFiles.isJson(path) then
    misuse.fail('prefab.create: the name of a prefab\'s file ends in ".json", and %s does not', path)
  end
  create(root, path, misuse.options(options, WRITE_OPTIONS, "prefab.create").overwrite)
  return path
end

---@param target Entity|string
---@param field string?
---@return table<string, table>
function prefab.overrides(target, field) return (selections.split(selections.of(target, field, "prefab.overrides"))) end

---@param target Entity|string
---@param field string?
function prefab.pin(target, field)
  local selection = authoredSelection(target, field, "prefab.pin")
  layerStates.atomically(native.worldOf(selection.root), function() pin(selection) end)
end

---@param target Entity|string
---@param field string?
---@return boolean reverted
function prefab.revert(target, field)
  local selection = authoredSelection(target, field, "prefab.revert")
  local root, chosen, rest = selection.root, selections.split(selection)
  if not next(chosen) then
    return false
  end
  layerStates.atomically(native.worldOf(root), function()
    edits.record(root, rest)
    refresh.instances(native.worldOf(root), { root }, { label = "prefab.revert" })
  end)
  return true
end

---@param target Entity|string
---@param field string|{ overwrite: boolean? }|nil
---@param options { overwrite: boolean? }?
---@return string path
function prefab.apply(target, field, options)
  if type(field) == "table" and options == nil then
    return prefab.apply(target, nil, field)
  end
  local overwrite = misuse.options(options, WRITE_OPTIONS, "prefab.apply").overwrite
  return apply(authoredSelection(target, field --[[@as string?]], "prefab.apply"), overwrite)
end

---@param instances Entity|Entity[]
function prefab.unpack(instances)
  local roots, seen = {}, {}
  if instances == nil then
    misuse.fail("prefab.unpack: expected an instance or a list of them, got nil")
  end
  for _, e in ipairs(type(instances) == "table" and instances or { instances }) do
    local selection = authoredSelection(e, nil, "prefab.unpack")
    local root = selection.root
    if not selection.whole then
      misuse.fail("prefab.unpack: %s is only a part; prefab.unpack the instance, %s", e, root)
    end
    if roots[1] and native.worldOf(root) ~= native.worldOf(roots[1]) then
      misuse.fail("prefab.unpack: %s and %s are in different layers", roots[1], root)
    end
    roots[#roots + 1], seen[root] = not seen[root] and root or nil, true
  end
  if roots[1] then
    unpacking.unpack(native.worldOf(roots[1]), roots)
  end
end

return misuse.strict("prefab", prefab)
