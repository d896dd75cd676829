-- What the host knows about each layer. All content is in the layer's world, where a snapshot
-- captures it: the document's own keys are the root's "extra", and bookkeeping is in "notes".

local misuse = require("@builtin::support.misuse")
local tables = require("@builtin::support.tables")
local worlds = require("@native::world")

local layerStates = {}

---In `known`: what the layer holds now was never loaded from that file, nor saved to it.
layerStates.UNSEEN = ""

---@class LayerState
---@field name string
---@field world World Always the same one, so that handles outlast a restore.
---@field authored World? During play: the world as it was authored.
---@field baseline World The authored world as last loaded or saved.
---@field baselineDigest string? Of what saving the baseline would write; found when first needed.
---@field scene string? The name last loaded or saved.
---@field path string? Its file.
---@field known table<string, string> The digest of each file as this layer last loaded or saved it.
---@field facade Layer? What users hold.
---@field origin Origin? Set while undo could bring back what the layer holds now.
---@field behaviours Behaviours? Its running scripts.

---@type table<string, LayerState>
layerStates.byName = {}

---@type PlaySession?
layerStates.session = nil

---@type { edits: Timeline, play: Timeline? }?
layerStates.history = nil

---@return boolean
function layerStates.playing()
  for _, layer in pairs(layerStates.byName) do
    if layer.authored then
      return true
    end
  end
  return false
end

---@param name string
---@return LayerState
function layerStates.create(name)
  local world = worlds.new()
  local layer = { name = name, world = world, baseline = world:snapshot(), known = {} }
  layer.authored = layerStates.playing() and world:snapshot() or nil
  layerStates.byName[name] = layer
  return layer
end

layerStates.active = layerStates.create("main")

---@param layer LayerState
function layerStates.stopBehaviours(layer)
  if layer.behaviours then
    layer.behaviours:close()
    layer.behaviours = nil
  end
end

function layerStates.dropHistory()
  for _, timeline in pairs(layerStates.history or {}) do
    timeline:close()
  end
  layerStates.history = nil
end

---Back to how the host starts: one empty layer, no play and no history.
function layerStates.reset()
  layerStates.dropHistory()
  for name, layer in pairs(layerStates.byName) do
    layerStates.stopBehaviours(layer)
    layerStates.byName[name] = nil
  end
  layerStates.session, layerStates.active = nil, layerStates.create("main")
end

---@return LayerState[] layers By name.
function layerStates.all()
  local layers = {}
  for index, name in ipairs(tables.sortedKeys(layerStates.byName)) do
    layers[index] = layerStates.byName[name]
  end
  return layers
end

---The layer that a caller means: by name, by its public object, or the active one for nil.
---@param choice string|Layer|nil
---@return LayerState
function layerStates.chosen(choice)
  if choice == nil then
    return layerStates.active
  end
  local name = type(choice) == "table" and choice.name or choice
  misuse.expect(name, "string", "a layer's name")
  return layerStates.byName[name]
    or misuse.fail('there is no layer "%s"%s', name, misuse.hint(name, layerStates.byName))
end

---@param world World
---@return LayerState? layer Nil for a world that a tool made for itself.
function layerStates.holding(world)
  for _, layer in pairs(layerStates.byName) do
    if layer.world == world or layer.authored == world or layer.baseline == world then
      return layer
    end
  end
  return nil
end

---The world that a save writes.
---@param layer LayerState
---@return World
function layerStates.authoredWorld(layer) return layer.authored or layer.world end

---Notes that another scene takes the place of the layer's content.
---@param layer LayerState
function layerStates.renew(layer)
  layerStates.stopBehaviours(layer)
  if layer.origin then
    layer.origin:leave()
  end
end

---Notes that the layer now matches a file. After a load, call it before `known` changes.
---@param layer LayerState
---@param scene string
---@param path string
---@param bodyDigest string? Of what a save wrote; nil after a load.
function layerStates.settle(layer, scene, path, bodyDigest)
  if not bodyDigest then
    layerStates.renew(layer)
  elseif layer.origin then
    layer.origin:noteSave()
  end
  layer.baseline:restore(layerStates.authoredWorld(layer))
  layer.scene, layer.path, layer.baselineDigest = scene, path, bodyDigest
end

---@param layer LayerState
---@param action string
function layerStates.refuseDuringPlay(layer, action)
  if layer.authored then
    misuse.fail("cannot %s during play; call world.stop() first", action)
  end
end

---Runs `change`, and puts the world back as it was if that raises.
---@param world World
---@param change fun(): any?
---@return any
function layerStates.atomically(world, change)
  local before <close> = world:snapshot()
  local succeeded, result = pcall(change)
  if not succeeded then
    world:restore(before)
    error(result, 0)
  end
  return result
end

return layerStates
