-- Opens a project, the same way for the command line, the C library and the Lua module.

local lfs = require("@native::folders")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")

local opening = {}

---Whether the project's own code may run, now or when it changes.
opening.withDefinitions = false

---@param folder string A real folder, which becomes "/".
---@param withDefinitions boolean? Runs the project's /components/*.lua, which need the API's globals.
function opening.open(folder, withDefinitions)
  misuse.expect(folder, "string", "the project folder")
  if lfs.attributes(folder, "mode") ~= "directory" then
    misuse.fail("there is no project folder %s", folder)
  end
  mounts.add("/", folder:find("^/") and folder or "./" .. folder) -- a folder may be called "memory"
  opening.withDefinitions = withDefinitions == true
  if withDefinitions then -- the project's own code will run, and may require its own modules
    local modules = folder == "." and folder or mounts.find("/").folder
    package.path = ("%s/?.lua;%s/?/init.lua;%s"):format(modules, modules, package.path)
  end
  if withDefinitions and lfs.attributes(folder .. "/components") then
    require("@builtin::assetTypes.scene.shared.definitions.project").load()
  end
end

return opening
