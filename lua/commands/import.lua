---@type Command
return {
  summary = "Convert another engine's scenes: one file, or a whole project.",
  declare = function(command)
    command:argument("SOURCE", "A file or a folder."):target("source")
    command:option("-o --output", "Each source file x.ext becomes DIR/x.ext.json."):argname("DIR"):count(1)
    command:flag("--overwrite", "Also replace files that were edited since they were imported.")
  end,
  run = function(args) return require("@tools::import.command")(args) end,
}
