-- Debug snapshots: every layer with all its runtime state, under a format that is no scene's.

local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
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

---@param path string
---@return string path
function debugFiles.save(path)
  path = mounts.normalize(path)
  local document = { format = debugFiles.FORMAT, version = VERSION, active = layerStates.active.name, layers = {} }
  for name, layer in pairs(layerStates.byName) do
    document.layers[name] = {
      scene = layer.scene,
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

---@param path string
---@param dump any
---@return World
local function revive(path, dump)
  local world = worlds.new()
  if type(dump) ~= "table" or world:adopt(dump, true)[1] then
    misuse.fail(DAMAGED, path)
  end
  registries.noteVersions(world)
  return world
end

---Makes the layer stand for the scene that its new content came from, so that a save without a
---name cannot write that content over another scene.
---@param layer LayerState
---@param scene string?
local function assignScene(layer, scene)
  if layer.scene ~= scene then
    local empty <close> = worlds.new()
    layer.baseline:restore(empty)
    layer.scene, layer.path, layer.baselineDigest = scene, scene and paths.scene(scene), nil
  end
end

---@param path string
function debugFiles.load(path)
  path = mounts.normalize(path)
  local document, cause = read(path)
  if not document or document.version ~= VERSION or type(document.layers) ~= "table" then
    return misuse.fail(cause or path .. " is a debug snapshot of another version")
  end
  local revived = {}
  for name, saved in pairs(document.layers) do
    saved = type(name) == "string" and type(saved) == "table" and saved or {}
    revived[name] = {
      scene = saved.scene,
      world = revive(path, saved.world),
      authored = saved.authored and revive(path, saved.authored),
    }
    if saved.scene ~= nil and not pcall(paths.scene, saved.scene) then
      misuse.fail(DAMAGED, path)
    end
  end
  for _, name in ipairs(tables.sortedKeys(tables.merged(layerStates.byName, revived))) do
    local layer = layerStates.byName[name] or layerStates.create(name)
    local content <close> = revived[name] and revived[name].world or worlds.new()
    layerStates.renew(layer)
    layer.world:swap(content)
    layer.authored = revived[name] and revived[name].authored
    assignScene(layer, revived[name] and revived[name].scene)
  end
  layerStates.active = layerStates.byName[document.active] or layerStates.active
end

return debugFiles
