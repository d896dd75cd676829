-- A live world as the unexpanded one that its file would hold, which is what comparisons take.

local document = require("@builtin::assetTypes.scene.shared.document")
local files = require("@native::files")
local misuse = require("@builtin::support.misuse")
local serialize = require("@builtin::assetTypes.scene.shared.saver.serialize")

local function ignore() end

---@param world World
---@param name string For messages.
---@return Document
return function(world, name)
  local builder <close> = serialize.builder(world)
  local output <close> = files.toMemory()
  local written, cause = builder:write(serialize.header(builder, world, ignore, ignore), output)
  if not written then
    misuse.fail("%s: %s", name, cause)
  end
  local scene = document.parse(files.text(output:string()), name)
  scene:assertSound()
  return scene
end
