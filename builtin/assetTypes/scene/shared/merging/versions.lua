-- A file has one version for each component type, so values written at two versions cannot be mixed.

local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local fields = require("@builtin::assetTypes.scene.shared.merging.fields")
local recorded = require("@builtin::assetTypes.scene.shared.definitions.versions").recorded
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local versions = {}

---The paths at which either of two folded records holds a value of the type.
---@param name string
---@param a table?
---@param b table?
---@return string[][]
local function pathsOf(name, a, b)
  local paths = {}
  local function try(path)
    if records.at(a, path) ~= nil or records.at(b, path) ~= nil then
      table.insert(paths, path)
    end
  end
  try({ "components", name })
  for _, key in ipairs(tables.sortedKeys(tables.merged(records.overrides(a), records.overrides(b)))) do
    try({ "overrides", key, "components", name })
  end
  return paths
end

---@param world World
---@param name string
---@return boolean
local function holdsValues(world, name)
  if world:componentTypes()[name] then
    return true
  end
  local ids = { "@player", "@camera" }
  for _, e in ipairs(world:findAll({ extra = "overrides" })) do
    table.insert(ids, e.id)
  end
  for _, id in ipairs(ids) do
    if pathsOf(name, fields.fold(records.get(world, id)))[1] then
      return true
    end
  end
  return false
end

---The records that stay, and that may differ between the sides.
---@param merge Merge
---@return string[]
local function differingIds(merge)
  local ours, theirs = merge.ours, merge.theirs
  local ids = tables.merged(ours.edited, theirs.edited, ours.revived, theirs.revived)
  ids[records.SCENE] = nil
  for id in pairs(ids) do
    local inBoth = records.exists(ours.world, id) and records.exists(theirs.world, id)
    ids[id] = inBoth or ours.revived[id] or theirs.revived[id] or not records.exists(merge.base, id) or nil
  end
  return tables.sortedKeys(ids)
end

---Whether the merged file would hold a value of the type that only this side's version is right for.
---@param merge Merge
---@param side Side
---@param name string
---@param ids string[]
---@return boolean
local function contributes(merge, side, name, ids)
  local own = recorded(side.world)[name] or 1
  if own ~= (recorded(merge.base)[name] or 1) then
    return holdsValues(side.world, name)
  end
  for _, id in ipairs(ids) do
    local record = (side.edited[id] or side.other.revived[id]) and fields.fold(records.get(side.world, id)) or nil
    local hasBase = record and not side.other.revived[id] and not merge.doubts.fields[id]
    local old = hasBase and fields.fold(records.get(merge.base, id))
    for _, path in ipairs(pathsOf(name, record)) do
      if not recordDiff.equal(records.at(record, path), records.at(old, path)) then
        return true
      end
    end
  end
  return false
end

---Keeps our values of the type. The conflict lists each value that is not the same in all three.
---@param merge Merge
---@param name string
---@param ids string[]
local function dispute(merge, name, ids)
  local function summary(world)
    return { version = recorded(world)[name] or 1, values = setmetatable({}, values.arrayClass) }
  end
  local base, ours, theirs = summary(merge.base), summary(merge.ours.world), summary(merge.theirs.world)
  for _, id in ipairs(ids) do
    local mine, yours = merge.ours:record(id), merge.theirs:record(id)
    local old = mine and yours and fields.fold(records.get(merge.base, id)) -- else it is one side's alone
    for _, path in ipairs(pathsOf(name, mine, yours)) do
      local was = records.cleared(records.at(old, path), merge.isGone)
      local own = records.cleared(records.at(mine, path), merge.isGone)
      local other = records.cleared(records.at(yours, path), merge.isGone)
      if not (recordDiff.equal(own, other) and recordDiff.equal(own, was)) then
        table.insert(base.values, { entity = id, path = path, value = was })
        table.insert(ours.values, { entity = id, path = path, value = own })
        table.insert(theirs.values, { entity = id, path = path, value = other })
        for _, side in pairs({ mine and merge.ours, yours and merge.theirs }) do
          side:amend(id, path, own)
        end
      end
    end
  end
  local path = { "componentVersions", name }
  merge:conflict("version", records.SCENE, { path = path, base = base, ours = ours, theirs = theirs })
end

---Makes the sides agree on each type's version.
---@param merge Merge
function versions.reconcile(merge)
  local base, ours, theirs = recorded(merge.base), recorded(merge.ours.world), recorded(merge.theirs.world)
  local ids
  for _, name in ipairs(tables.sortedKeys(tables.merged(ours, theirs))) do
    local old, mine, yours = base[name] or 1, ours[name] or 1, theirs[name] or 1
    if mine ~= yours then
      ids = ids or differingIds(merge)
      local byUs, byThem = contributes(merge, merge.ours, name, ids), contributes(merge, merge.theirs, name, ids)
      local version = math.max(mine, yours)
      if byUs or byThem then
        version = byUs and mine or yours
      elseif old == mine or old == yours then
        version = old == mine and yours or mine
      end
      if byUs and byThem then
        dispute(merge, name, ids)
      end
      merge.ours:amend(records.SCENE, { "componentVersions", name }, version > 1 and version or nil)
      merge.theirs:amend(records.SCENE, { "componentVersions", name }, version > 1 and version or nil)
    end
  end
end

return versions
