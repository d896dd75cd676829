---@type Command
return {
  summary = "What git calls after git-setup.",
  ownArguments = 1,
  declare = function(command)
    command:argument("JOB", "What git wants done."):choices({ "diff", "merge" }):target("job")
    command:argument("ARGS", "For diff, those of an external diff. For merge, %P %O %A %B."):args("*")
  end,
  run = function(args) return require("@tools::merging.gitDriver")[args.job](args.rest) end,
}
