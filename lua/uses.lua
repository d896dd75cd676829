-- `diorama uses`: who depends on a file, directly or through others.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local dependencies = require("@tools::dependencies")
local document = require("@builtin::assetTypes.scene.shared.document")
local lfs = require("@native::folders")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local native = require("@native::entity")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local scenes = require("@tools::cli.scenes")
local storage = require("@builtin::vfs.storage")
local terminal = require("@tools::cli.terminal")
local text = require("@builtin::support.text")

---How one file uses another.
---@class Use: Problem At its first mention.
---@field instances integer
---@field references integer

---A mesh may give its model as a plain path.
---@param file Document
---@return Mention[]
local function mentionsIn(file)
  local mentions = dependencies.mentionsIn(file)
  for _, e in ipairs(file.world:findAll({ component = "Mesh" })) do
    local source = native.get(e, "components", "Mesh", "source")
    if type(source) == "string" then
      table.insert(mentions, { named = source, path = { "entities", native.slot(e), "components", "Mesh", "source" } })
    end
  end
  return mentions
end

---@return table<string, Use[]> By the file that is used.
local function projectUses()
  local byTarget, search = {}, {}
  local function visit(file)
    local own = {}
    file.problems = {}
    for _, mention in ipairs(mentionsIn(file)) do
      local place = assetFiles.resolve(mention.named, mention.uid, search)
      for _, target in ipairs(place.rivals or { place.path or place.named }) do
        if not own[target] then
          own[target] = { file = file.path, path = mention.path, instances = 0, references = 0 }
          byTarget[target] = byTarget[target] or {}
          table.insert(byTarget[target], own[target])
          table.insert(file.problems, own[target])
        end
        local count = mention.isPrefab and "instances" or "references"
        own[target][count] = own[target][count] + 1
      end
    end
    file:locatedProblems()
  end
  dependencies.eachFile(visit, function(problem)
    problem.file, problem.message = scenes.shown(problem.file), problem.message .. "; this file was not searched"
    terminal.warn(document.describe(problem))
  end)
  return byTarget
end

---@param argument string
---@return string path
local function targetOf(argument)
  if lfs.attributes(argument, "mode") == "file" then
    return scenes.virtualPath(argument)
  end
  local path = mounts.normalize(argument)
  if storage.kind(path) == "file" or path:find("%.[^/]*$") and not storage.kind(paths.prefab(argument)) then
    return path
  end
  local scene = paths.scene(argument)
  return not storage.kind(paths.prefab(argument)) and storage.kind(scene) == "file" and scene or paths.prefab(argument)
end

---@param use Use
---@param through string?
local function printUse(use, through)
  local counts = {}
  counts[#counts + 1] = use.instances > 0 and text.count(use.instances, "instance") or nil
  counts[#counts + 1] = use.references > 0 and text.count(use.references, "reference") or nil
  use.message = through and "through " .. scenes.shown(through) or table.concat(counts, ", ")
  use.file = scenes.shown(use.file)
  print(text.printable(document.describe(use)))
end

---@param argument string
return function(argument)
  local target, uses = targetOf(argument), projectUses()
  local reached, seen = { target }, { [target] = true }
  for _, used in ipairs(reached) do -- the list grows on the way, so the nearest users come first
    for _, use in ipairs(uses[used] or {}) do
      if not seen[use.file] then
        seen[use.file] = true
        table.insert(reached, use.file)
        printUse(use, used ~= target and used or nil)
      end
    end
  end
  if #reached == 1 and storage.kind(target) ~= "file" then
    misuse.fail("%s does not exist, and nothing uses it", scenes.shown(target))
  elseif #reached == 1 then
    io.stderr:write(text.printable(("nothing uses %s"):format(scenes.shown(target))), "\n")
  end
end
