-- Reloads the files that `asset` has loaded, into the tables that their users hold.

local contents = require("@builtin::vfs.contents")
local fields = require("@builtin::assetTypes.scene.shared.merging.fields")
local loadedAssets = require("@builtin::assetTypes.scene.shared.loadedAssets")
local misuse = require("@builtin::support.misuse")
local runs = require("@builtin::world.reloading.run")
local storage = require("@builtin::vfs.storage")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local values = require("@native::values")
local worlds = require("@native::world")

local assets = {}

---@param visit fun(path: string)
function assets.eachFile(visit)
  for _, known in pairs(loadedAssets.all()) do
    visit(known.path)
  end
end

local function noGroups() return false end

---The file's value, with the changes that were made to the shared one.
---@param run ReloadRun
---@param known LoadedAsset
---@param theirs any
---@return any
local function merged(run, known, theirs)
  local byField, found = {}, {}
  local value = fields.merge(values.copy(known.pristine), known.value, theirs, noGroups, function(path, _, own, other)
    byField[text.path(path)] = { path = path, ours = own, theirs = other }
    if run.prefer == "theirs" then
      return other
    end
    return own
  end)
  if next(byField) and not run.prefer then
    for index, field in ipairs(tables.sortedKeys(byField)) do
      found[index] = byField[field]
    end
    local nowhere <close> = worlds.new()
    runs.refuseConflicts(known.path, found, nowhere)
  end
  return value
end

---@param run ReloadRun
---@param known LoadedAsset
local function reload(run, known)
  local path = assert(known.path)
  local content <close>, cause = storage.open(path)
  if not content then
    return misuse.fail("%s %s", path, cause)
  end
  local fresh = loadedAssets.parse(path, content)
  if loadedAssets.hasUnsavedChanges(known) then
    fresh.value = merged(run, known, fresh.value)
  end
  fresh.digest, fresh.fromDisk = content:digest(), true
  loadedAssets.share(path, fresh)
  run:note(path)
end

---One whose file is gone stays as it is: there is no telling whether anything still uses it.
---@param run ReloadRun
function assets.reload(run)
  local all = loadedAssets.all()
  for _, identity in ipairs(tables.sortedKeys(all)) do
    local digest = contents.of(all[identity].path).content
    if digest and digest ~= all[identity].digest then
      run:try(reload, all[identity])
    end
  end
end

return assets
