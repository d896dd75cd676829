---@type Command
return {
  summary = "Run the project's specs under busted, inside the host.",
  definitions = true,
  ownArguments = 0,
  declare = function(command)
    command
      :argument("ARGS", "Passed to busted: spec files or folders, --filter=PATTERN, --tags=TAGS, --list and the rest.")
      :args("*")
  end,
  run = function(args) return require("@tools::testing").run(args.rest) end,
}
