-- `world`: what concerns all layers at once.

local debugFiles = require("@builtin::world.debugFiles")
local history = require("@builtin::world.history")
local misuse = require("@builtin::support.misuse")

return misuse.strict("world", {
  transaction = history.transaction,
  undo = history.undo,
  redo = history.redo,
  debugSaveToDisk = debugFiles.save,
  debugLoadFromDisk = debugFiles.load,
})
