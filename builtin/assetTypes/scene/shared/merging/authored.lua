-- A live world as the unexpanded one that its file would hold, which is what comparisons take.

local document = require("@builtin::assetTypes.scene.shared.document")
local native = require("@native::entity")
local serialize = require("@builtin::assetTypes.scene.shared.saver.serialize")

local function ignore() end

---@param world World
---@param name string For messages.
---@param like World? An earlier result, unchanged. Comparing with that then costs little.
---@return Document
return function(world, name, like)
  local builder <close> = serialize.builder(world)
  local header = serialize.header(builder, world, ignore, ignore)
  local scene = document.around(builder:world(like), name)
  scene.records = scene.world:count()
  native.put(scene.world:root(), header, "extra")
  return scene
end
