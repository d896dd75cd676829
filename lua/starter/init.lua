-- Makes a new project from the .txt files beside this one, and a copy of the API's stubs.

local lfs = require("@native::folders")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local storage = require("@builtin::vfs.storage")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

local starter = {}

local MOUNT, STUBS = "starter://", ".diorama/stubs/"

---@return table<string, string> contents By path within the project.
local function templates()
  local contents = {}
  for module in pairs(package.preload) do
    local stub = module:match("^@text::stubs/(.*)$")
    local path = stub and STUBS .. stub or module:match("^@text::starter/(.*)%.txt$")
    if path then
      contents[path] = require(module)
    end
  end
  return contents
end

---The files of the example level only make sense together. The others are settings.
---@param path string
---@return boolean
local function isExample(path) return not path:find("^%.") end

---@param folder string A real folder, which need not exist.
function starter.create(folder)
  if (lfs.attributes(folder, "mode") or "directory") ~= "directory" then
    misuse.fail("%s is not a folder", folder)
  end
  mounts.add(MOUNT, folder == "memory" and "./memory" or folder)
  local function isTaken(path) return lfs.symlinkattributes(folder .. "/" .. path, "mode") ~= nil end

  local contents, hasOwnWork = templates(), isTaken("scenes")
  for path in pairs(contents) do
    hasOwnWork = hasOwnWork or isExample(path) and isTaken(path)
  end
  local made = {}
  for path, content in pairs(contents) do
    if not isTaken(path) and not (hasOwnWork and isExample(path)) then
      storage.write(MOUNT .. path, content)
      made[path:find(STUBS, 1, true) and STUBS or path] = true
    end
  end

  for _, path in ipairs(tables.sortedKeys(made)) do
    print(text.printable("made " .. mounts.asFolder(folder) .. path))
  end
  if hasOwnWork then
    print(text.printable(folder) .. " is a project already; its files were kept")
  else
    print(([[

Next, in %s:
  diorama run scenes/main.lua   build the level and save it
  diorama main                  open it at the console
  diorama test                  run its spec]]):format(text.printable(folder)))
  end
end

return starter
