-- `world`: what concerns all layers at once.

local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local play = require("@builtin::world.play")

---A function of a module that is loaded when first called.
---@param module string
---@param name string
---@return function
local function from(module, name)
  return function(...) return require("@builtin::world." .. module)[name](...) end
end

return misuse.strict("world", {
  play = play.start,
  step = play.step,
  stop = play.stop,
  playing = layerStates.playing,
  changes = from("changes", "list"),
  keep = from("keeping", "keep"),
  transaction = from("history", "transaction"),
  undo = from("history", "undo"),
  redo = from("history", "redo"),
  reload = from("reloading", "reload"),
  debugSaveToDisk = from("debugFiles", "save"),
  debugLoadFromDisk = from("debugFiles", "load"),
})
