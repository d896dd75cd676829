-- The functions that only the console has; lua/stubs/console.lua describes them.

local layerStates = require("@builtin::scene.layerStates")
local leaving = require("@tools::console.leaving")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")

local commands = {}

local TREE_OPTIONS = { depth = "number", ids = "boolean", limit = "number" }
local TREE_LIMIT = 200

---@param ... any
function commands.help(...) print(require("@tools::console.help").page(...)) end

---@param root any
---@param options TreeOptions?
function commands.tree(root, options)
  local tree = require("@tools::console.tree")
  local isLayer = require("@tools::console.names").classOf(root) == "Layer"
  if options == nil and type(root) == "table" and not isLayer then
    root, options = nil, root
  end
  options = misuse.options(options, TREE_OPTIONS, "tree")
  if options.depth and options.depth < 1 then
    misuse.fail("tree: depth must be 1 or more, not %s", options.depth)
  end
  local layer = layerStates.chosen(isLayer and root or nil)
  local view = { depth = options.depth, ids = options.ids, limit = options.limit or TREE_LIMIT }
  if not isLayer then
    view.root = type(root) == "string" and tree.find(layer.world, root) or root
  end
  local unshown = tree.print(view.root and native.worldOf(view.root) or layer.world, layer.scene or layer.name, view)
  if unshown > 0 then
    print(('... %d more; try tree("Name"), tree({ depth = 1 }) or tree({ limit = math.huge })'):format(unshown))
  end
end

commands.exit, commands.quit = leaving.request, leaving.request

return commands
