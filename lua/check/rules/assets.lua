-- Asset references that lead to no file, or to one that has moved, and files that share a uid.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local dataFiles = require("@builtin::assetTypes.scene.shared.dataFiles")
local dependencies = require("@tools::dependencies")
local document = require("@builtin::assetTypes.scene.shared.document")
local native = require("@native::entity")
local sharedUids = require("@tools::check.sharedUids")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

---@class AssetPass
---@field search AssetSearch
---@field reached string[] The JSON files that the checked ones lead to.
---@field seen table<string, true>

---@type table<CheckRun, AssetPass>
local passes = setmetatable({}, { __mode = "k" })

---@param run CheckRun
---@return AssetPass
local function passOf(run)
  passes[run] = passes[run] or { search = {}, reached = {}, seen = {} }
  return passes[run]
end

---@param pass AssetPass
---@param path string
local function reach(pass, path)
  if not pass.seen[path] and assetFiles.isJson(path) then
    pass.seen[path] = true
    table.insert(pass.reached, path)
  end
end

---A load reports a missing prefab itself.
---@param file Document
---@param run CheckRun
local function checkMentions(file, run)
  local pass = passOf(run)
  for _, mention in ipairs(dependencies.mentionsIn(file)) do
    local place = assetFiles.resolve(mention.named, mention.uid, pass.search)
    local subject = (mention.entity and ("%s: "):format(mention.entity) or "") .. text.field(mention.field)
    if place.path then
      reach(pass, place.path)
    end
    if place.path and place.path ~= place.named then
      local form = "%s names %s, which has moved to %s (diorama check --fix mends the path)"
      run:report("warning", "moved", file.path, mention.path, form:format(subject, mention.named, place.path))
    elseif not place.path and not mention.isPrefab then
      local message = ("%s refers to %s, which %s"):format(subject, mention.named, assetFiles.absence(place))
      run:report(place.rivals and "error" or "warning", "asset", file.path, mention.path, message)
    end
  end
end

---@param path string
---@param run CheckRun
local function checkDataFile(path, run)
  local file <close> = document.inspect(path)
  local first = file.problems[1]
  if dependencies.isDataFile(file) then
    local problem = dataFiles.problem(native.get(file.world:root(), "extra"))
    if problem then
      run:report("error", "asset", path, { "version" }, problem)
    end
    checkMentions(file, run)
  elseif first and first.kind == "syntax" then
    run:add(first)
  end
end

---@param run CheckRun
local function checkProject(run)
  local pass, checked = passOf(run), tables.setOf(run.files)
  for _, path in ipairs(run.files) do
    reach(pass, path)
  end
  for _, holders in pairs(run.everything and assetFiles.index(pass.search) or {}) do
    for _, path in ipairs(holders) do
      reach(pass, path)
    end
  end
  for _, path in ipairs(pass.reached) do -- the list grows on the way
    if not checked[path] then
      checkDataFile(path, run)
    end
  end
  sharedUids.report(run, pass.reached, pass.search)
end

---Looks for moved files once for all the fixes of one document.
---@type table<Document, AssetSearch>
local searches = setmetatable({}, { __mode = "k" })

---@type CheckRule
return {
  read = checkMentions,
  project = checkProject,
  fixes = {
    moved = function(file, problem)
      searches[file] = searches[file] or {}
      local place
      dependencies.change(file, problem.path, function(reference)
        place = assetFiles.resolve(reference["$asset"], reference.uid, searches[file])
        return tables.merged(reference, { ["$asset"] = place.path })
      end)
      return ("changed %s to %s"):format(place.named, place.path)
    end,
    copiedUid = sharedUids.renew,
  },
}
