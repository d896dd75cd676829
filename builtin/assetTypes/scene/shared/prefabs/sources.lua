-- Reads the prefab files that a scene uses, and measures them before anything is expanded.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local document = require("@builtin::assetTypes.scene.shared.document")
local native = require("@native::entity")
local paths = require("@builtin::assetTypes.scene.shared.paths")

local sources = { MOST_ENTITIES = 10000000 }

local DEEPEST = 64

---@class PrefabSource
---@field document Document
---@field count integer Its entities once expanded.
---@field depth integer 1 if it holds no instance.
---@field uses table<string, true> The paths of all prefabs inside it, at any depth.
---@field template World? The expanded prefab, once it is needed.
---@field original World? The document's world before migration.

---@class PrefabContext What one load knows about prefab files.
---@field byPath table<string, PrefabSource>
---@field resolved table<string, { path: string?, rivals: string[]? }>
---@field search AssetSearch
---@field chain string[] The files being read, outermost first.

---@param outermost string The path of the scene.
---@return PrefabContext
function sources.newContext(outermost) return { byPath = {}, resolved = {}, search = {}, chain = { outermost } } end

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

---@param context PrefabContext
---@param path string
---@return PrefabSource
local function read(context, path)
  local prefab = document.inspect(path)
  local source = { document = prefab, count = prefab.world:count(), depth = 1, uses = {} }
  local roots = #native.children(prefab.world:root())
  if not prefab:isBroken() and roots ~= 1 then
    prefab:report("fatal", "prefab", { "entities" }, ("a prefab has one root entity, and this has %d"):format(roots))
  end
  table.insert(context.chain, path)
  for _, e in ipairs(prefab:isBroken() and {} or prefab.world:findAll({ extra = "prefab" })) do
    local inner = sources.find(context, prefab, e, native.get(e, "extra", "prefab"))
    if inner then
      source.count = math.min(source.count + inner.count - 1, sources.MOST_ENTITIES + 1)
      source.depth = math.max(source.depth, inner.depth + 1)
      source.uses[inner.document.path] = true
      for used in pairs(inner.uses) do
        source.uses[used] = true
      end
    end
  end
  table.remove(context.chain)
  return source
end

---@param context PrefabContext
---@param scene Document
---@param path string
---@param complain fun(severity: "fatal"|"error"|"warning", message: string)
---@return PrefabSource?
local function measured(context, scene, path, complain)
  for position, outer in ipairs(context.chain) do
    if outer == path then
      return complain(
        "fatal",
        ("a prefab contains itself: %s -> %s"):format(table.concat(context.chain, " -> ", position), path)
      )
    end
  end
  local known = context.byPath[path]
  if #context.chain + (known and known.depth or 1) - 1 > DEEPEST then
    return complain("fatal", ("prefabs are nested more than %d deep at %s"):format(DEEPEST, path))
  end
  local source = known or read(context, path)
  context.byPath[path] = source
  if not source.document:isBroken() then
    return source
  end
  local problems = source.document:locatedProblems()
  if known then -- its problems were passed on already, though perhaps to another file
    return not scene:isBroken() and complain("fatal", ("the prefab %s cannot be used"):format(path)) or nil
  end
  table.move(problems, 1, #problems, #scene.problems + 1, scene.problems)
  return nil
end

---The prefab that a record names. Where there is none to use, the scene gets a problem.
---@param context PrefabContext
---@param scene Document
---@param e Entity? The instance. Without one, nothing is reported about the reference itself.
---@param reference any
---@return PrefabSource?
function sources.find(context, scene, e, reference)
  local function complain(severity, message, kind)
    if e then
      scene:reportOn(severity, kind or "prefab", e, { "prefab" }, message)
    end
  end
  local path, uid = sources.named(reference)
  if not path then
    return complain("error", '"prefab" must be the name of a prefab, or {"$asset": path}')
  end
  local key = uid and path .. "\0" .. uid or path
  local place = context.resolved[key]
  if not place then
    place = {}
    place.path, place.rivals = assetFiles.resolve(path, uid, context.search)
    context.resolved[key] = place
  end
  if place.rivals then
    return complain(
      "error",
      ("its prefab %s has moved, and %s share its uid"):format(path, table.concat(place.rivals, " and "))
    )
  elseif not place.path then
    return complain(
      "warning",
      ("its prefab %s is missing; the instance and its overrides are kept"):format(path),
      "missingPrefab"
    )
  elseif not place.path:find("%.json$") then
    return nil -- a model or the like: there is nothing to expand
  end
  return measured(context, scene, place.path, complain)
end

return sources
