-- The scene and prefab files that a command works on.

local document = require("@builtin::assetTypes.scene.shared.document")
local lfs = require("@native::folders")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local scenes = require("@tools::cli.scenes")
local storage = require("@builtin::vfs.storage")

local projectFiles = {}

local DECLARATION = '"format"%s*:%s*"scene"'

---Whether the file's own top level says that it is a scene. Broken JSON that says so anywhere does.
---@param path string
---@return boolean
local function declaresScene(path)
  local text <close> = storage.open(path)
  local content = text and text:string() or ""
  if content:find("^{%s*" .. DECLARATION) then
    return true
  elseif not content:find(DECLARATION) then
    return false
  end
  local candidate <close> = document.inspect(path)
  local first = candidate.problems[1]
  return not first or first.kind ~= "format"
end

---A file in a scene's or a prefab's place is one, however broken it is.
---@param path string
---@return boolean
local function isScene(path)
  return path:find("%.json$") ~= nil
    and (path:find("^/scenes/.+/scene%.json$") ~= nil or paths.isPrefab(path) or declaresScene(path))
end

---The virtual paths of all scenes and prefabs below a folder, in order. Hidden folders are skipped.
---@param folder string? The project by default.
---@return string[]
function projectFiles.scenes(folder)
  local found = {}
  for _, path in ipairs(storage.walk(folder or "/")) do
    found[#found + 1] = isScene(path) and path or nil
  end
  return found
end

---The files that SCENE arguments name, each once. A folder that is no scene's own stands for the
---scenes below it, and no argument for all of the project's.
---@param arguments string[]?
---@return string[]
function projectFiles.named(arguments)
  if not arguments or #arguments == 0 then
    return projectFiles.scenes()
  end
  local found, seen = {}, {}
  for _, argument in ipairs(arguments) do
    local named = { scenes.path(argument) }
    if storage.kind(named[1]) ~= "file" and lfs.attributes(argument, "mode") == "directory" then
      named = projectFiles.scenes(scenes.virtualPath(argument))
    end
    for _, path in ipairs(named) do
      found[#found + 1] = not seen[path] and path or nil
      seen[path] = true
    end
  end
  return found
end

return projectFiles
