-- Makes a prefab of an entity and all below it. The entity becomes an instance; if it was one
-- already, the new prefab is a variant.

local exporting = require("@builtin::assetTypes.scene.shared.prefabs.exporting")
local files = require("@builtin::assetTypes.scene.shared.prefabs.files")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local prefabs = require("@native::prefabs")
local publish = require("@builtin::assetTypes.scene.shared.prefabs.publishing")
local structure = require("@builtin::assetTypes.scene.shared.structure")
local tables = require("@builtin::support.tables")
local versions = require("@builtin::assetTypes.scene.shared.definitions.versions")
local worlds = require("@native::world")

local ADVICE = "choose another name, change it with prefab.apply, or replace it with { overwrite = true }"

---What an instance owns lies one prefab deeper once its root is that of a variant.
---@param export Export
local function handOverVariant(export)
  local root, ids, names = export.root, {}, {}
  local deeper = root.id .. "/" .. root.id .. "/"
  for _, e in ipairs(ownership.members(root)) do
    local segment = e.id:match("^[^/]*/([^/]*)")
    if segment then
      ids[root.id .. "/" .. segment] = deeper .. segment
    end
  end
  for _, name in ipairs(native.get(root, "notes", "prefab", "resources") or {}) do
    names[root.id .. "/" .. name] = deeper .. name
  end
  export:handOver(ids)
  prefabs.renameResources(native.worldOf(root), names)
end

---@param root Entity
---@param path string
---@return Export
local function exportAll(root, path)
  local draft = { format = structure.FORMAT, version = structure.VERSION, uid = files.uidFor(path), entities = {} }
  draft.componentVersions = tables.unlessEmpty(versions.recorded(native.worldOf(root)))
  draft.generator = worlds.script() and { script = worlds.script() }
  local export = exporting.new(root, draft)
  export:addEntities(exporting.authoredBelow(root))
  export:takeConnections()
  draft.entities[1].unique = nil -- that is a matter between the instance and its scene
  if native.flags(root) & native.INSTANCE ~= 0 then
    handOverVariant(export)
  else
    export:handOver()
  end
  native.put(root, { ["$asset"] = path, uid = draft.uid }, "extra", "prefab")
  native.setFlags(root, native.INSTANCE)
  return export
end

---A level script may replace what it wrote before, but not from under instances that it has made.
---One that is to go into the new prefab is a cycle, and is told as that.
---@param root Entity
---@param path string
local function refuseIfInUse(root, path)
  local world = native.worldOf(root)
  if not native.has(world:root(), "notes", "prefabs", path) then
    return
  end
  local inside = tables.setOf(world:findAll({ root = root, flags = native.INSTANCE }))
  for _, user in ipairs(world:findAll({ flags = native.INSTANCE })) do
    if not inside[user] and native.get(user, "notes", "prefab", "path") == path then
      misuse.fail("%s was not saved: it already exists, and %s is an instance of it; %s", path, user, ADVICE)
    end
  end
end

---@param root Entity
---@param path string
---@param overwrite boolean?
return function(root, path, overwrite)
  ownership.refuseIfOwned(root, "made a prefab")
  if native.flags(root) & native.SPAWNED ~= 0 then
    misuse.fail("%s is made by its spawner and cannot be made a prefab; name one in %s_config", root, root.id:sub(2))
  elseif not overwrite then
    refuseIfInUse(root, path)
  end
  -- Having seen the file is not enough: its instances hold none of what it would lose.
  local options = { overwrite = overwrite, expected = layerStates.UNSEEN, advice = ADVICE }
  publish(path, "prefab.create", options, function() return exportAll(root, path) end)
end
