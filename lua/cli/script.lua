-- Running the user's own Lua files.

local files = require("@native::files")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local worlds = require("@native::world")

local script = {}

local RANDOM_SEED = 6

---Runs a level script so that it gives the same ids and random numbers every time.
---@param file string A real path.
---@param arguments string[]
function script.runLevel(file, arguments)
  local chunk, cause = loadfile(file, "t")
  local real = chunk and files.resolve(file)
  if not chunk or not real then
    return misuse.fail(cause or file .. " cannot be found")
  end
  -- A script outside the project goes by its name, so that no file comes to hold a machine's path.
  worlds.setScript(mounts.virtualPath(real) or real:match("[^/]*$"))
  math.randomseed(RANDOM_SEED)
  _G.arg = { [0] = file, table.unpack(arguments) }
  local _ <close> = setmetatable({}, { __close = function() worlds.setScript(nil) end })
  chunk(table.unpack(arguments))
end

return script
