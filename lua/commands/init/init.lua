-- `diorama init`. It has a folder because lua/commands/init.lua would be the module of lua/commands itself.

---@type Command
return {
  summary = "Make a starter project: a level script, a spec, and completion for editors.",
  declare = function(command)
    command:argument("DIR", "The project's folder. Files that are there already are kept."):target("folder")
  end,
  run = function(args) require("@tools::starter").create(args.folder) end,
}
