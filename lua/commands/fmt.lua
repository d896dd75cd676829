---@type Command
return {
  summary = "Put scene and prefab files in canonical layout. Nothing is dropped.",
  declare = function(command)
    command:argument("SCENE", "Names, files or folders; the whole project without any."):args("*"):target("scenes")
    command:flag("--check", "Change nothing, and exit with status 1 if a file is not in that layout.")
  end,
  run = function(args) return require("@tools::formatting").run(args.scenes, args.check) end,
}
