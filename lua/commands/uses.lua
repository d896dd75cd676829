---@type Command
return {
  summary = "List the files that depend on a prefab or an asset.",
  declare = function(command) command:argument("PATH", "A file, even one that is gone, or a name."):target("path") end,
  run = function(args) require("@tools::uses")(args.path) end,
}
