---@param word string
---@return integer? depth
---@return string? cause
local function depthOf(word)
  local depth = math.tointeger(tonumber(word))
  if not depth or depth < 1 then
    return nil, ('--depth must be a whole number from 1 up, not "%s"'):format(word)
  end
  return depth
end

---@param args { scene: string, under: string?, depth: integer?, ids: boolean? }
local function run(args)
  local scenes = require("@tools::cli.scenes")
  local tree = require("@tools::console.tree")

  local scene <close> = require("@tools::cli.expanded").open(args.scene)
  local root = args.under and tree.find(scene.world, args.under)
  tree.print(scene.world, scenes.shown(scene.path), { root = root, depth = args.depth, ids = args.ids })
end

---@type Command
return {
  summary = "Show a scene's hierarchy, with its prefabs expanded.",
  declare = function(command)
    command:argument("SCENE", "A name or a file."):target("scene")
    command:option("--depth", "Show only the first N levels."):argname("N"):convert(depthOf)
    command:option("--under", "Show only this entity, by name or path, and what is under it."):argname("PATH")
    command:flag("--ids", "Show each entity's id.")
  end,
  run = run,
}
