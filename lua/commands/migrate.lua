---@type Command
return {
  summary = "Upgrade the project's files to the versions of its component definitions.",
  declare = function(command) command:flag("--dry-run", "Show the changes, and write nothing."):target("dryRun") end,
  run = function(args) return require("@tools::migrate")(args.dryRun) end,
}
