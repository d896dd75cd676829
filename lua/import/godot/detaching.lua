-- In the engine, a node with no place of its own, such as a plain Node or a CanvasLayer, passes no
-- transform on to its children. Here every entity does, so such a node undoes those above it.

local content = require("@tools::import.godot.content")
local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local tables = require("@builtin::support.tables")
local worlds = require("@native::world")

local detaching = {}

local PLACELESS = tables.setOf({
  "AnimationPlayer",
  "AnimationTree",
  "AudioStreamPlayer",
  "CanvasLayer",
  "Entity",
  "MultiplayerSpawner",
  "Node",
  "ParallaxBackground",
  "SubViewport",
  "Timer",
  "Tween",
  "Viewport",
  "WorldEnvironment",
})

---An entity that has the node's transform within its scene.
---@param world World
---@param node GodotNode
---@return Entity
local function placed(world, node)
  local chain, e = { node }, nil
  while not PLACELESS[chain[#chain].type] and chain[#chain].parent do
    table.insert(chain, chain[#chain].parent)
  end
  for index = #chain, 1, -1 do
    e = world:spawn(nil, tables.merged(content.of(chain[index]).transform, { parent = e }))
  end
  return e
end

---The transform for the record of one of a scene's own nodes.
---@param node GodotNode
---@return table?
function detaching.transform(node)
  local stated = content.of(node).transform
  if not (PLACELESS[node.type] and node.parent and (node.children or node.prefab)) then
    return stated
  end
  local world <close> = worlds.new()
  local e = placed(world, node)
  local before = native.record(e).transform
  -- Under a scale of zero, or past the limit of depth, there is nothing that undoes it.
  local moved = pcall(function() native.move(e, placed(world, node.parent), nil, true) end)
  local after = native.record(e).transform
  return moved and not recordDiff.equal(before, after) and after or stated
end

return detaching
