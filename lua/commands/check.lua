---@type Command
return {
  summary = "Report every problem in the project's scenes and prefabs.",
  declare = function(command)
    command:argument("SCENE", "Names or files; the whole project without any."):args("*"):target("scenes")
    command:flag("--strict", "Exit with status 1 on warnings too.")
    command:flag("--json", "Print the problems as JSON.")
    command:flag("--fix", "Mend what is safe to mend, such as a pasted duplicate id.")
  end,
  run = function(args) return require("@tools::check.command")(args) end,
}
