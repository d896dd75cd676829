-- Files that share a uid, as a copy of a prefab does with its original.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local dependencies = require("@tools::dependencies")
local native = require("@native::entity")
local worlds = require("@native::world")

local sharedUids = {}

---For each of these uids, how the project's references spell the path.
---@param uids table<string, string[]>
---@return table<string, table<string, true>>?
local function spellings(uids)
  local byUid, complete = {}, true
  dependencies.eachFile(function(file)
    for _, mention in ipairs(dependencies.mentionsIn(file)) do
      if uids[mention.uid] then
        byUid[mention.uid] = byUid[mention.uid] or {}
        byUid[mention.uid][assetFiles.resolve(mention.named, nil, {}).named or mention.named] = true
      end
    end
  end, function() complete = false end)
  return complete and byUid or nil
end

---The files that can get a new uid with no reference coming to mean another file.
---@param holders string[]
---@param named table<string, true> The paths in the references that have their uid.
---@return table<string, true>
local function renewable(holders, named)
  local free, unmatched = {}, 0
  for _ in pairs(named) do
    unmatched = unmatched + 1
  end
  for index, path in ipairs(holders) do
    unmatched = unmatched - (named[path] and 1 or 0)
    free[path] = not named[path] and (index > 1 or next(named) ~= nil) or nil
  end
  return unmatched == 0 and free or {}
end

---Reports those of the project's shared uids that any of these files has.
---@param run CheckRun
---@param paths string[]
---@param search AssetSearch
function sharedUids.report(run, paths, search)
  local shared = {}
  for _, path in ipairs(paths) do
    local uid = assetFiles.uidOf(path)
    local holders = uid and path:find("^/") and assetFiles.index(search)[uid]
    if uid and holders and holders[2] then
      shared[uid] = holders
    end
  end
  local named = next(shared) and spellings(shared)
  for uid, holders in pairs(shared) do
    local free = named and renewable(holders, named[uid] or {}) or {}
    for index, path in ipairs(holders) do
      local message = ('%s has this uid too, "%s"'):format(holders[index == 1 and 2 or 1], uid)
      if free[path] then
        run:report("error", "copiedUid", path, { "uid" }, message .. " (diorama check --fix gives this file a new one)")
      elseif not next(free) then
        run:report(
          "error",
          "uid",
          path,
          { "uid" },
          message .. "; change it in one of them, and in the references to that"
        )
      end
    end
  end
end

---@type CheckFix
function sharedUids.renew(file)
  local uid = worlds.mintUid(file.path)
  native.put(file.world:root(), uid, "extra", "uid")
  return ('gave this file the new uid "%s"'):format(uid)
end

return sharedUids
