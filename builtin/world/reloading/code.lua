-- Reloads Lua: the project's definitions, and the files of the scripts that are running.

local contents = require("@builtin::vfs.contents")
local document = require("@builtin::assetTypes.scene.shared.document")
local misuse = require("@builtin::support.misuse")
local notices = require("@builtin::support.notices")
local opening = require("@builtin::opening")
local project = require("@builtin::assetTypes.scene.shared.definitions.project")
local sources = require("@builtin::world.behaviours.sources")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

local code = {}

---The folders of the definitions, as last found.
local folders = {}

---@param visit fun(path: string)
function code.eachDefinitionFile(visit)
  if opening.withDefinitions then
    visit(project.FOLDER)
    for _, folder in ipairs(folders) do
      visit(folder)
    end
    for path in pairs(project.digests) do
      visit(path)
    end
  end
end

---All files run again, since one may require another. One that fails, or is gone, leaves the types
---that it defined as they were.
---@param run ReloadRun
function code.reloadDefinitions(run)
  if not opening.withDefinitions then
    return
  end
  local changed, gone = {}, tables.merged(project.digests)
  local present, holders = project.files()
  folders = holders
  for _, path in ipairs(present) do
    changed[path], gone[path] = contents.of(path).content ~= project.digests[path] or nil, nil
  end
  for _, path in ipairs(tables.sortedKeys(gone)) do
    project.digests[path] = nil
    notices.tell("warning", ("%s is gone; what it defined holds until Diorama is started again"):format(path))
  end
  for _, problem in ipairs(next(changed) and project.load(true) or {}) do
    changed[problem.file] = nil
    table.insert(run.refusals, "not reloaded: " .. document.describe(problem))
  end
  for _, path in ipairs(tables.sortedKeys(changed)) do
    run:note(path)
  end
end

---@param layer LayerState
---@param visit fun(path: string)
function code.eachScriptFile(layer, visit)
  for path in pairs(layer.behaviours and layer.behaviours.files or {}) do
    visit(path)
  end
end

---A file that does not compile leaves its scripts running as they are.
---@param run ReloadRun
---@param behaviours Behaviours
---@param path string
local function restart(run, behaviours, path)
  local source = sources.reader()({ ["$asset"] = path })
  local chunk, cause = nil, source.problem
  if source.text then
    chunk, cause = load(source.text, "=" .. path, "t", {})
  end
  if not chunk then
    misuse.fail(assert(cause))
  end
  run:note(path, (": %s will start anew"):format(text.count(behaviours:restart(path), "script")))
end

---@param run ReloadRun
---@param layer LayerState
function code.restartScripts(run, layer)
  local files = layer.behaviours and layer.behaviours.files or {}
  for _, path in ipairs(tables.sortedKeys(files)) do
    if contents.of(path).content ~= files[path] then
      run:try(restart, layer.behaviours, path)
    end
  end
end

return code
