-- `world`: what concerns all layers at once.

local debugFiles = require("@builtin::world.debugFiles")
local misuse = require("@builtin::support.misuse")

return misuse.strict("world", {
  debugSaveToDisk = debugFiles.save,
  debugLoadFromDisk = debugFiles.load,
})
