-- Reads the prefab files that a scene uses, and measures them before anything is expanded.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local document = require("@builtin::assetTypes.scene.shared.document")
local files = require("@native::files")
local native = require("@native::entity")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local storage = require("@builtin::vfs.storage")
local values = require("@native::values")

local sources = { MOST_ENTITIES = 10000000 }

local DEEPEST = 64

---@class PrefabSource
---@field document Document
---@field count integer Its entities once expanded.
---@field depth integer 1 if it holds no instance.
---@field files table<string, string|false> The digest of each file that has a say in it, at any depth.
---@field template World? The expanded prefab, once it is needed.
---@field expanded boolean? Whether that has been tried.

---@class PrefabContext What one load knows about prefab files.
---@field byPath table<string, PrefabSource>
---@field search AssetSearch
---@field chain string[] The files being read, outermost first.
---@field cycles table<string, string> What to say of each file that was found to contain itself.
---@field pending table<string, string> Text that stands in for files which are about to be written.

---@param outermost string The path of the scene.
---@param pending table<string, string>?
---@return PrefabContext
function sources.newContext(outermost, pending)
  return { byPath = {}, search = {}, chain = { outermost }, cycles = {}, pending = pending or {} }
end

---The path and the uid that a record's "prefab" names: an asset reference, or a name or path.
---@param reference any
---@return string? path
---@return string? uid
function sources.named(reference)
  if type(reference) == "string" then
    local valid, path = pcall(paths.prefab, reference)
    return valid and path or nil
  elseif type(reference) == "table" and type(reference["$asset"]) == "string" then
    return reference["$asset"], type(reference.uid) == "string" and reference.uid or nil
  end
  return nil
end

---What the entity's record has under "prefab". Null counts as none.
---@param e Entity
---@return any
function sources.referenceOf(e)
  local reference = native.get(e, "extra", "prefab")
  if reference == values.null then
    return nil
  end
  return reference
end

---Adds the files that have a say in what a reference leads to.
---@param digests table<string, string|false> False for a file that is not there.
---@param source PrefabSource?
---@param place AssetPlace?
function sources.addFiles(digests, source, place)
  if place and place.named and place.named ~= place.path then
    digests[place.named] = storage.digest(place.named) or false
  end
  for path, digest in pairs(source and source.files or {}) do
    digests[path] = digest
  end
end

---@param prefab Document As it stands.
function sources.checkRoots(prefab)
  local roots = #native.children(prefab.world:root())
  if not prefab:isBroken() and roots ~= 1 then
    prefab:report("fatal", "prefab", { "entities" }, ("a prefab has one root entity, and this has %d"):format(roots))
  end
  local dot = prefab.world:byId(".")
  if dot and dot.parent then
    prefab:reportOn(
      "fatal",
      "prefab",
      dot,
      { "id" },
      'in a prefab, "." stands for the root and cannot be a child\'s id'
    )
  end
end

---@param context PrefabContext
---@param path string
---@return PrefabSource
local function read(context, path)
  local pending = context.pending[path]
  local prefab = pending and document.parse(files.text(pending), path) or document.inspect(path)
  local source = { document = prefab, count = prefab.world:count(), depth = 1, files = { [path] = prefab.digest } }
  sources.checkRoots(prefab)
  table.insert(context.chain, path)
  local seen = {}
  for _, e in ipairs(prefab:isBroken() and {} or prefab.world:findAll({ extra = "prefab" })) do
    local inner, place = sources.find(context, prefab, e, sources.referenceOf(e), true)
    if inner then
      source.count = math.min(source.count + inner.count - 1, sources.MOST_ENTITIES + 1)
      source.depth = math.max(source.depth, inner.depth + 1)
    end
    if place and not seen[place] then
      seen[place] = true
      sources.addFiles(source.files, inner, place)
    end
  end
  table.remove(context.chain)
  return source
end

---@param context PrefabContext
---@param path string?
---@return string? message Nil unless the file is among those being read.
local function cycleThrough(context, path)
  for position, outer in ipairs(context.chain) do
    if outer == path then
      local chain = table.concat(context.chain, " -> ", position)
      context.cycles[outer] = ("a prefab contains itself: %s -> %s"):format(chain, outer)
      return context.cycles[outer]
    end
  end
  return nil
end

---Reads a prefab, once for each context. The first scene to ask gets a broken one's problems.
---@param context PrefabContext
---@param scene Document
---@param path string
---@return PrefabSource?
---@return string? refusal What else is to be said, if it cannot be used.
local function usable(context, scene, path)
  local known = context.byPath[path]
  if #context.chain + (known and known.depth or 1) - 1 > DEEPEST then
    return nil, ("prefabs are nested more than %d deep at %s"):format(DEEPEST, path)
  end
  local source = known or read(context, path)
  context.byPath[path] = source
  if not source.document:isBroken() then
    return source
  elseif known then
    return nil, not scene:isBroken() and ("the prefab %s cannot be used"):format(path) or nil
  end
  local problems = source.document:locatedProblems()
  table.move(problems, 1, #problems, #scene.problems + 1, scene.problems)
  return nil
end

---@param context PrefabContext
---@param reference any
---@return AssetPlace?
local function placeOf(context, reference)
  local path, uid = sources.named(reference)
  if context.pending[path] then
    return { named = path, path = path }
  end
  return path and assetFiles.resolve(path, uid, context.search)
end

---The prefab that a record names. Where there is none to use, the scene gets a problem.
---@param context PrefabContext
---@param scene Document
---@param e Entity? The instance. Without one, nothing is reported about the reference itself.
---@param reference any
---@param fatalOnly boolean? For a caller that will ask again.
---@return PrefabSource? source Nil also for a file, such as a model, that has nothing to expand.
---@return AssetPlace? place
function sources.find(context, scene, e, reference, fatalOnly)
  local place = placeOf(context, reference)
  local source, severity, kind = nil, "fatal", "prefab"
  local message = place and not place.rivals and cycleThrough(context, place.path or place.named)
  if not place then
    severity, message = "error", '"prefab" must be the name of a prefab, or {"$asset": path}'
  elseif place.rivals then
    severity, message = "error", ("its prefab %s %s"):format(place.named, assetFiles.absence(place))
  elseif not message and not place.path then
    severity, kind = "warning", "missingPrefab"
    message = ("its prefab %s is missing; the instance and its overrides are kept"):format((sources.named(reference)))
  elseif not message and assetFiles.isJson(place.path) then
    source, message = usable(context, scene, place.path)
  end
  if e and message and (severity == "fatal" or not fatalOnly) then
    scene:reportOn(severity, kind, e, { "prefab" }, message)
  end
  return source, place
end

return sources
