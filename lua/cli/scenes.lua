-- What SCENE and file arguments on the command line mean.

local files = require("@native::files")
local lfs = require("@native::folders")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local paths = require("@builtin::assetTypes.scene.shared.paths")

local scenes = {}

---The real folder behind each mount made here, by its prefix.
---@type table<string, string>
local outside = {}
local mounted = 0

---The virtual path of a real file or folder, which need not exist. Naming one outside the project
---mounts its folder.
---@param file string
---@return string
function scenes.virtualPath(file)
  local real, cause = files.resolve(file)
  if not real then
    return misuse.fail("%s %s", file, cause)
  elseif not mounts.virtualPath(real) then
    mounted = mounted + 1
    local prefix = ("file%d://"):format(mounted)
    outside[prefix] = lfs.attributes(real, "mode") == "directory" and mounts.asFolder(real) or real:match("^.*/")
    mounts.add(prefix, outside[prefix])
  end
  return mounts.normalize(assert(mounts.virtualPath(real)))
end

---The virtual path of a SCENE argument: a file, a scene's folder, a scene's name or a virtual path.
---@param argument string
---@return string
function scenes.path(argument)
  local mode = lfs.attributes(argument, "mode")
  if mode == "directory" and lfs.attributes(argument .. "/scene.json") then
    return scenes.virtualPath(argument .. "/scene.json")
  elseif mode and mode ~= "directory" or argument:find("^%.%.?/") then
    return scenes.virtualPath(argument)
  end
  return paths.scene(argument)
end

---A virtual path as a shell or an editor started in the project folder would take it.
---@param path string
---@return string
function scenes.shown(path)
  local prefix, rest = path:match("^(file%d+://)(.*)$")
  return outside[prefix] and outside[prefix] .. rest or (path:gsub("^/", ""))
end

return scenes
