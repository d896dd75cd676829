-- `asset`: files that scenes share by reference. Each is loaded once, and all users get one table.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local dataFiles = require("@builtin::assetTypes.scene.shared.dataFiles")
local loadedAssets = require("@builtin::assetTypes.scene.shared.loadedAssets")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local prefabs = require("@native::prefabs")
local references = require("@builtin::assetTypes.scene.shared.references")
local storage = require("@builtin::vfs.storage")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local worlds = require("@native::world")

local asset = {}

---Where each uid was last found, so that the project is not searched for a moved file every time.
---@type table<string, string>
local lastSeen = {}

---@param target string|AssetReference
---@param caller string
---@return string path The file that it means, which need not exist.
local function pathOf(target, caller)
  if type(target) == "string" then
    return mounts.normalize(target)
  elseif type(target) ~= "table" or type(target["$asset"]) ~= "string" then
    misuse.fail('%s: expected a path or { ["$asset"] = path }, got %s', caller, type(target))
  end
  local named, uid = mounts.normalize(target["$asset"]), target.uid
  if lastSeen[uid] and not storage.kind(named) and assetFiles.uidOf(lastSeen[uid]) == uid then
    return lastSeen[uid]
  end
  local place = assetFiles.resolve(named, uid, {})
  if place.rivals then
    misuse.fail("%s %s", named, assetFiles.absence(place))
  elseif uid then
    lastSeen[uid] = place.path
  end
  return place.path or named
end

---@param target string|AssetReference
---@return any
function asset.load(target) return loadedAssets.load(pathOf(target, "asset.load")) end

---@param target string|AssetReference
---@return AssetReference
function asset.ref(target)
  local path = pathOf(target, "asset.ref")
  return { ["$asset"] = path, uid = assetFiles.uidOf(path) }
end

---The keys around the value. A file that was loaded as plain JSON stays plain.
---@param path string
---@param known LoadedAsset?
---@return table?
local function envelopeFor(path, known)
  if known and not known.envelope and storage.kind(path) then
    return nil
  end
  local envelope = tables.merged(known and known.envelope)
  envelope.uid = assetFiles.uidOf(path) or envelope.uid or worlds.mintUid(path)
  return envelope
end

---@param path string
---@param value any
---@param known LoadedAsset?
---@param generator table?
---@return string bytes
---@return LoadedAsset fresh Without its digest.
local function encode(path, value, known, generator)
  if not assetFiles.isJson(path) then
    if type(value) ~= "string" then
      misuse.fail('%s was not saved: only a file named "*.json" can hold a %s', path, type(value))
    end
    return value, { value = value }
  end
  local frozen = prefabs.convert(nil, value, path, known and known.pristine)
  local copy = references.map(
    values.copy(frozen),
    function(reference)
      return reference["$entity"] and misuse.fail("%s was not saved: an asset cannot refer to an entity", path)
    end
  )
  local envelope = envelopeFor(path, known)
  local bytes = envelope and dataFiles.text(tables.merged(envelope, { value = frozen }), generator)
    or values.encode(frozen):gsub("\n?$", "\n", 1)
  local shared = known and rawequal(value, known.value) and value or copy
  return bytes, { value = shared, pristine = frozen, envelope = envelope }
end

---@param target string|AssetReference
---@param value any? The loaded value, with the changes made to it, by default.
---@param options { overwrite: boolean? }?
---@return AssetReference
function asset.save(target, value, options)
  options = misuse.options(options, { overwrite = "boolean" }, "asset.save")
  local path = pathOf(target, "asset.save")
  local known = loadedAssets.known(path)
  if value == nil then
    value = (known or misuse.fail("%s was not saved: it was never loaded, and no value was given", path)).value
  end
  local script = worlds.script() and { script = worlds.script() }
  local generator = script and not (known and known.fromDisk) and script or nil
  local bytes, fresh = encode(path, value, known, generator)
  storage.replace(path, {
    write = function(output)
      output:write(bytes)
      return true
    end,
    refusal = function(existing)
      if options.overwrite or known and known.digest == existing or script and dataFiles.isWorkOf(path, script) then
        return nil
      elseif known then
        return "it has changed on disk since it was last loaded or saved here; replace it with { overwrite = true }"
      end
      return "it already exists, and was not loaded here; load it first, or replace it with { overwrite = true }"
    end,
    done = function(digest)
      fresh.digest, fresh.fromDisk = digest, known and known.fromDisk
      loadedAssets.share(path, fresh)
    end,
  })
  return asset.ref(path)
end

return misuse.strict("asset", asset)
