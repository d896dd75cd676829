---@type Command
return {
  summary = "Merge two versions of a scene into OURS. Status 1 on a conflict.",
  declare = function(command)
    command:argument("BASE", "What both started from; /dev/null if there is none."):target("base")
    command:argument("OURS", "One version. It is replaced by the result."):target("ours")
    command:argument("THEIRS", "The other version."):target("theirs")
  end,
  run = function(args) return require("@tools::merging.mergeCommand").run(args) end,
}
