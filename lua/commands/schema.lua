---@type Command
return {
  summary = "Write a JSON Schema of scene files, with the project's components.",
  declare = function(command)
    command:option("-o --output", "Write it to FILE, not to standard output."):argname("FILE")
  end,
  run = function(args) return require("@tools::schema")(args.output) end,
}
