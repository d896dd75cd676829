-- What must hold of a merged file as a whole.

local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local document = require("@builtin::assetTypes.scene.shared.document")
local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local resolution = require("@builtin::assetTypes.scene.shared.merging.resolution")
local structure = require("@builtin::assetTypes.scene.shared.structure")
local tables = require("@builtin::support.tables")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local whole = {}

---@param world World
---@return boolean
local function hasOneRoot(world)
  local first = native.firstChild(world:root())
  return first ~= nil and select(2, native.neighbours(first)) == nil
end

---Whether there is one root now, and also once either side has won all the conflicts.
---@param world World
---@return boolean
local function keepsOneRoot(world)
  for _, side in ipairs({ "ours", "theirs" }) do
    local trial <close> = world:snapshot()
    if pcall(resolution.settle, trial, side) and not hasOneRoot(trial) then
      return false
    end
  end
  return hasOneRoot(world)
end

---@param world World
---@return table
local function contentOf(world)
  local content = tables.merged(writing.header(world), { entities = {} })
  for index, e in ipairs(world:findAll()) do
    content.entities[index] = native.record(e)
  end
  content.entities, content.generator = tables.unlessEmpty(content.entities), nil
  return content
end

---The writer drops a generator whose hash does not hold, so only two new ones need a closer look.
---@param merge Merge
---@return any
local function generatorOf(merge)
  local function claimOf(world) return native.get(world:root(), "extra", "generator") end
  local base, ours, theirs = claimOf(merge.base), claimOf(merge.ours.world), claimOf(merge.theirs.world)
  if recordDiff.equal(ours, theirs) or recordDiff.equal(base, theirs) then
    return ours
  elseif recordDiff.equal(base, ours) then
    return theirs
  end
  local builder <close> = writing.verbatim(merge.world)
  local hash = writing.bodyDigest(builder, writing.header(merge.world))
  local function holds(claim) return type(claim) == "table" and claim.hash == hash end
  if holds(ours) ~= holds(theirs) then
    return holds(ours) and ours or theirs
  end
  return nil
end

---Raises if the result would not load. The world itself rules out duplicate ids and cycles.
---@param merge Merge
---@param isPrefab boolean A file with a uid counts as one too.
function whole.check(merge, isPrefab)
  local world, ours, theirs = merge.world, merge.ours.world, merge.theirs.world
  isPrefab = isPrefab or native.has(world:root(), "extra", "uid")
  if isPrefab and hasOneRoot(ours) and hasOneRoot(theirs) and not keepsOneRoot(world) then
    world:restore(ours)
    local versions = { base = contentOf(merge.base), ours = contentOf(ours), theirs = contentOf(theirs) }
    conflicts.store(world, { tables.merged(versions, { kind = "root", name = "the scene" }) })
  end
  native.put(world:root(), writing.header(world), "extra")
  native.put(world:root(), generatorOf(merge), "extra", "generator")
  local result = document.around(world, "the merged scene")
  structure.check(result, {})
  result:assertSound()
end

return whole
