---@type Command
return {
  summary = "Show how two scenes differ, by entity and field. Status 1 if they do.",
  declare = function(command)
    command:argument("A", "The old scene: a name or a file."):target("before")
    command:argument("B", "The new one."):target("after")
    command:flag("--json", "Print the changes as JSON.")
  end,
  run = function(args) return require("@tools::merging.diffCommand").run(args) end,
}
