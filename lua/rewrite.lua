-- Writes a document that a tool has changed back to its file, with nothing dropped.

local structure = require("@builtin::assetTypes.scene.shared.structure")
local writing = require("@builtin::assetTypes.scene.shared.writing")

---Raises if the file has changed since the document was read.
---@param scene Document In which nothing is expanded or converted.
---@return boolean changed
return function(scene)
  structure.restoreSetAside(scene.world)
  local builder <close> = writing.verbatim(scene.world)
  local options = { expected = scene.digest, advice = "run the command again" }
  return (writing.write(scene.path, builder, writing.header(scene.world), options))
end
