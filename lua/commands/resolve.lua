---@type Command
return {
  summary = "List the conflicts that a merge left, or settle them for one side.",
  declare = function(command)
    command:argument("SCENE", "Names or files; the whole project without any."):args("*"):target("scenes")
    command:mutex(command:flag("--ours", "Take our side."), command:flag("--theirs", "Take their side."))
    command
      :option("--only", "Keep to this conflict: its number in the list, or its entity's name or id. May be repeated.")
      :argname("WHICH")
      :count("*")
  end,
  run = function(args) return require("@tools::merging.resolveCommand")(args) end,
}
