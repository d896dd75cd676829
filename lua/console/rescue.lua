-- Keeps unsaved changes when the console must end and cannot ask.

local layerStates = require("@builtin::scene.layerStates")
local opening = require("@tools::console.opening")
local serialize = require("@builtin::assetTypes.scene.shared.saver.serialize")
local storage = require("@builtin::vfs.storage")
local terminal = require("@tools::cli.terminal")
local unsaved = require("@builtin::assetTypes.scene.shared.saver.changes")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local rescue = {}

-- Hidden, so that no command takes its files for the project's own.
local FOLDER, SNAPSHOT = "/.diorama/rescued", ".snapshot.json"
local LONGEST_NAME = 60

---@param name string
---@param ending string
---@return string
local function unusedPath(name, ending)
  local plain = name:gsub("%.json$", ""):gsub("[^%w_]+", "-"):gsub("^%-", ""):sub(-LONGEST_NAME)
  local stem, copy = ("%s/%s-%s"):format(FOLDER, plain, os.date("%Y%m%d-%H%M%S")), 1
  local path = stem .. ending
  while storage.kind(path) do
    copy = copy + 1
    path = ("%s-%d%s"):format(stem, copy, ending)
  end
  return path
end

local function ignore() end

---@param layer LayerState
---@param path string
local function writeScene(layer, path)
  local world = layerStates.authoredWorld(layer)
  local builder <close> = serialize.builder(world)
  writing.write(path, builder, serialize.header(builder, world, ignore, ignore), {})
end

---A layer that a definition keeps from being saved goes into a debug snapshot, which needs none.
---@param layer LayerState
---@return string path
local function keep(layer)
  local name = layer.scene and opening.shortName(layer.scene) or layer.name
  storage.write(FOLDER .. "/.gitignore", "*\n")
  local path = unusedPath(name, ".json")
  return pcall(writeScene, layer, path) and path or world.debugSaveToDisk(unusedPath(name, SNAPSHOT))
end

---Writes each layer that has unsaved changes to a file of its own.
function rescue.write()
  local messages = {}
  for _, layer in ipairs(layerStates.all()) do
    if unsaved.pending(layer) then
      local kept, result = pcall(keep, layer)
      table.insert(messages, (kept and "the unsaved changes are in " or "the unsaved changes are lost: ") .. result)
    end
  end
  for _, message in ipairs(messages) do -- last, since a terminal may block
    terminal.warn(message)
  end
end

local NOTICE = 'a console ended with unsaved changes; %s("%s") opens them, and deleting that file ends this notice'

---Says where earlier consoles have left changes.
function rescue.announce()
  local listed, names = pcall(storage.list, FOLDER)
  for _, name in ipairs(listed and names or {}) do
    if name:find("%.json$") then
      local opener = name:sub(-#SNAPSHOT) == SNAPSHOT and "world.debugLoadFromDisk" or "loader.load"
      terminal.warn(NOTICE:format(opener, FOLDER .. "/" .. name))
    end
  end
end

return rescue
