---@type Command
return {
  summary = "Run a level script. The same script saves the same bytes.",
  definitions = true,
  ownArguments = 1,
  declare = function(command)
    command:argument("FILE", "The script."):target("file")
    command:argument("ARGS", "Passed to the script, as `...` and `arg`."):args("*")
  end,
  run = function(args)
    local script = require("@tools::cli.script")
    require("@tools::cli.terminal").announceSaves()
    script.runLevel(args.file, args.rest)
  end,
}
