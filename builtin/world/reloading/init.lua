-- Brings in what has changed on disk. The definitions, each asset, each layer and each script come
-- in whole or not at all, and one that cannot does not hold up the others.
--
-- What is out of date is told by digests that are kept with the content, so undo cannot confuse it.

local assets = require("@builtin::world.reloading.assets")
local code = require("@builtin::world.reloading.code")
local contents = require("@builtin::vfs.contents")
local instances = require("@builtin::world.reloading.instances")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local notices = require("@builtin::support.notices")
local reloadLayer = require("@builtin::world.reloading.layer")
local runs = require("@builtin::world.reloading.run")

local reloading = {}

---@param prefer "ours"|"theirs"|nil
---@return ReloadRun
local function bringIn(prefer)
  local run = runs.new(prefer)
  run:try(code.reloadDefinitions) -- first, since a scene may need them
  assets.reload(run)
  for _, layer in ipairs(layerStates.all()) do
    run:try(reloadLayer, layer)
    code.restartScripts(run, layer)
  end
  return run
end

---@param options { prefer: "ours"|"theirs"|nil }?
---@return ReloadReport
function reloading.reload(options)
  local prefer = misuse.options(options, { prefer = "string" }, "world.reload").prefer
  if prefer and prefer ~= "ours" and prefer ~= "theirs" then
    misuse.fail('world.reload: prefer is "ours" for the edits made here or "theirs" for the file, not "%s"', prefer)
  end
  local run = bringIn(prefer)
  if run.refusals[1] then
    misuse.fail(table.concat(run.refusals, "\n"))
  end
  return run:report()
end

---@type table<string, Sighting>
local lastSeen = {}

---Whether a file has been touched since `poll` last acted.
local due = false

---What `poll` said when it last acted, and need not say again.
---@type table<string, true>
local told = {}

---Looks at the files that the host's content came from.
---@return boolean touched Whether one is new, or has been touched since the last look.
---@return boolean due Whether `poll` has anything to look into.
function reloading.look()
  local seen, touched = {}, false
  local function see(path)
    if not seen[path] then
      seen[path] = contents.of(path)
      touched = touched or seen[path] ~= lastSeen[path]
    end
  end
  code.eachDefinitionFile(see)
  assets.eachFile(see)
  for _, layer in pairs(layerStates.byName) do
    if layer.path then
      see(layer.path)
    end
    instances.eachFile(layer.world, see)
    code.eachScriptFile(layer, see)
  end
  lastSeen, due = seen, due or touched
  return touched, due
end

---Reloads if a file has been touched. What cannot come in is a warning, given once.
---@return ReloadReport? report Nil if nothing was reloaded.
function reloading.poll()
  if not select(2, reloading.look()) then
    return nil
  end
  due = false
  local run, earlier = bringIn(), told
  told = {}
  for _, refusal in ipairs(run.refusals) do
    told[refusal] = true
    if not earlier[refusal] then
      notices.tell("warning", refusal)
    end
  end
  local report = run:report()
  return report.files[1] and report or nil
end

return reloading
