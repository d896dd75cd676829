-- Finds the prefab instances whose files have changed, and refreshes them.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local contents = require("@builtin::vfs.contents")
local document = require("@builtin::assetTypes.scene.shared.document")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local refresh = require("@builtin::assetTypes.scene.shared.prefabs.refresh")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local instances = {}

---@param world World
---@param visit fun(path: string)
function instances.eachFile(world, visit)
  local root = world:root()
  for _, digests in pairs(native.get(root, "notes", "prefabs") or {}) do
    for path in pairs(digests) do
      visit(path)
    end
  end
  for _, path in ipairs(native.keys(root, "notes", "missingPrefabs")) do
    visit(path)
  end
end

---@param digests table<string, string|false>
---@return string[]
local function changedAmong(digests)
  local changed = {}
  for path, digest in pairs(digests) do
    changed[#changed + 1] = contents.of(path).content ~= digest and path or nil
  end
  return changed
end

---@param root Entity An instance that has nothing from its prefab.
---@param search AssetSearch
---@return string[] paths Its prefab, if that is there now.
local function arrivals(root, search)
  local named, uid = sources.named(sources.referenceOf(root))
  local path = named and assetFiles.isJson(named) and assetFiles.resolve(named, uid, search).path
  return { path or nil }
end

---@param world World
---@return Entity[] roots Of the instances that are out of date.
---@return table<string, integer> counts How many of them each changed file has a say in.
function instances.stale(world)
  local roots, counts, verdicts, search = {}, {}, {}, {}
  local anyMissing = native.has(world:root(), "notes", "missingPrefabs")
  for _, root in ipairs(world:findAll({ flags = native.INSTANCE })) do
    local path, changed = native.get(root, "notes", "prefab", "path"), nil
    if path then
      local digests = native.getFrozen(root, "notes", "prefab", "digests")
      if not (verdicts[path] and values.equal(verdicts[path].digests, digests)) then
        verdicts[path] = { digests = digests, changed = changedAmong(values.copy(digests)) }
      end
      changed = verdicts[path].changed
    elseif anyMissing then
      changed = arrivals(root, search)
    end
    if changed and changed[1] then
      table.insert(roots, root)
      for _, file in ipairs(changed) do
        counts[file] = (counts[file] or 0) + 1
      end
    end
  end
  return roots, counts
end

---A load would leave the instances of a deleted prefab empty. One that has only moved is found.
---@param counts table<string, integer>
---@param problems Problem[]
local function refuseDeletions(counts, problems)
  for _, problem in ipairs(problems) do
    for _, path in
      ipairs((problem.kind == "missingPrefab" or problem.kind == "prefab") and tables.sortedKeys(counts) or {})
    do
      if not contents.of(path).content then
        misuse.fail("%s no longer exists; put it back, or load the scene again to go on without it", path)
      end
    end
  end
end

---What refreshing came to.
---@class Refreshed
---@field counts table<string, integer> As from `stale`.
---@field warnings string[]

---Refreshes the instances that are out of date, and `others`. If it raises, restore the world.
---@param world World
---@param label string What messages start with.
---@param others Entity[]?
---@return Refreshed
function instances.refresh(world, label, others)
  local roots, counts = instances.stale(world)
  local listed, warnings = tables.setOf(roots), {}
  for _, root in ipairs(others or {}) do
    roots[#roots + 1] = not listed[root] and root or nil
  end
  local problems = roots[1] and refresh.instances(world, roots, { label = label }) or {}
  refuseDeletions(counts, problems)
  for index, problem in ipairs(problems) do
    warnings[index] = document.describe(problem)
  end
  return { counts = counts, warnings = warnings }
end

return instances
