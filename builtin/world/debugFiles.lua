-- Debug snapshots: every layer with all its runtime state, under a format that is no scene's.

local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local native = require("@native::entity")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local storage = require("@builtin::vfs.storage")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local worlds = require("@native::world")

local debugFiles = { FORMAT = "snapshot" }

local VERSION = 1
local DAMAGED = "%s: this debug snapshot is damaged"

---@param path string
---@return table? document
---@return string? cause
local function read(path)
  local text <close>, trouble = storage.open(path)
  if not text then
    return nil, ("%s %s"):format(path, trouble)
  end
  local document, cause, line, column = text:decode(true)
  if document == nil then
    return nil, ("%s:%d:%d: %s"):format(path, line, column, cause)
  elseif type(document) ~= "table" or document.format ~= debugFiles.FORMAT then
    return nil, ("%s is not a debug snapshot; a scene opens with loader.load"):format(path)
  end
  return document
end

---The key of the layer's scene file in `known`. A snapshot can name a mount that this host lacks.
---@param layer LayerState
---@return string?
local function sceneFile(layer)
  local mounted, file = pcall(mounts.identity, layer.path)
  return layer.path and mounted and file or nil
end

---@param path string
---@return string path
function debugFiles.save(path)
  path = mounts.normalize(path)
  local document = { format = debugFiles.FORMAT, version = VERSION, active = layerStates.active.name, layers = {} }
  for name, layer in pairs(layerStates.byName) do
    document.layers[name] = {
      scene = layer.scene,
      digest = layer.known[sceneFile(layer)],
      world = layer.world:dump(),
      authored = layer.authored and layer.authored:dump(),
    }
  end
  storage.replace(path, {
    write = function(output)
      output:write(values.encode(document))
      output:write("\n")
      return true
    end,
    refusal = function() return not read(path) and "it is not a debug snapshot; choose another path" or nil end,
  })
  return path
end

---@param world World
---@return boolean
local function hasSoundSettings(world)
  local settings = native.get(world:root(), "extra")
  if type(settings) ~= "table" then
    return settings == nil
  end
  for _, key in ipairs({ "lighting", "player", "camera", "resources", "componentVersions" }) do
    if settings[key] ~= nil and type(settings[key]) ~= "table" then
      return false
    end
  end
  return true
end

---@param path string
---@param dump any
---@return World
local function revive(path, dump)
  local world = worlds.new()
  if type(dump) ~= "table" or world:adopt(dump, true)[1] or not hasSoundSettings(world) then
    misuse.fail(DAMAGED, path)
  end
  registries.noteVersions(world)
  return world
end

---@class RevivedLayer
---@field world World
---@field authored World?
---@field scene string?
---@field digest string? Of the scene's file, as the layer knew it.

---@param path string
---@param name any
---@param saved any
---@return RevivedLayer
local function reviveLayer(path, name, saved)
  local sound = type(name) == "string" and type(saved) == "table" and type(saved.digest or "") == "string"
  if not sound or saved.scene ~= nil and not pcall(paths.scene, saved.scene) then
    misuse.fail(DAMAGED, path)
  end
  return {
    world = revive(path, saved.world),
    authored = saved.authored and revive(path, saved.authored),
    scene = saved.scene,
    digest = saved.digest,
  }
end

---Makes the layer stand for the file that its new content came from, as that file was then. A save
---can then replace neither another scene nor later work on this one.
---@param layer LayerState
---@param revived RevivedLayer
local function assignScene(layer, revived)
  local sameFile = layer.scene == revived.scene and layer.known[sceneFile(layer)] == revived.digest
  if not sameFile then
    local empty <close> = worlds.new()
    native.put(empty:root(), true, "notes", "unknown") -- so a reload has nothing to merge from
    layer.baseline:restore(empty)
    layer.scene, layer.path, layer.baselineDigest = revived.scene, revived.scene and paths.scene(revived.scene), nil
  end
  for file in pairs(layer.known) do
    layer.known[file] = layerStates.UNSEEN
  end
  local file = sceneFile(layer)
  if file then
    layer.known[file] = revived.digest or layerStates.UNSEEN
  end
end

---During play this is one more thing that happens in play: the authored worlds stay as they are.
---Otherwise, a snapshot that was taken during play resumes it.
---@param path string
function debugFiles.load(path)
  path = mounts.normalize(path)
  local document, cause = read(path)
  if not document or document.version ~= VERSION or type(document.layers) ~= "table" then
    return misuse.fail(cause or path .. " is a debug snapshot of another version")
  end
  local byName, wasPlaying, takenInPlay = {}, layerStates.playing(), false
  for name, saved in pairs(document.layers) do
    byName[name] = reviveLayer(path, name, saved)
    takenInPlay = takenInPlay or byName[name].authored ~= nil
  end
  for _, name in ipairs(tables.sortedKeys(tables.merged(layerStates.byName, byName))) do
    local layer = layerStates.byName[name] or layerStates.create(name)
    local revived = byName[name] or { world = worlds.new() }
    local content <close> = revived.world
    if wasPlaying then
      layerStates.stopBehaviours(layer)
    else
      layerStates.renew(layer)
      layer.authored = takenInPlay and (revived.authored or content:snapshot()) or nil
      assignScene(layer, revived)
    end
    layer.world:swap(content)
  end
  layerStates.active = layerStates.byName[document.active] or layerStates.active
end

return debugFiles
