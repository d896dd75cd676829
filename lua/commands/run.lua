---@type Command
return {
  summary = "Run a level script. The same script saves the same bytes.",
  ownArguments = 1,
  declare = function(command)
    command:flag("--watch", "Run it again, from a clean world, whenever it or a file that it uses changes.")
    command:argument("FILE", "The script."):target("file")
    command:argument("ARGS", "Passed to the script, as `...` and `arg`."):args("*")
  end,
  run = function(args)
    require("@builtin::api").load(_G)
    local function run()
      require("@builtin::opening").open(".", true) -- only now, since each watched run loads its own definitions
      require("@tools::cli.terminal").announceSaves()
      require("@tools::cli.script").runLevel(args.file, args.rest)
    end
    if args.watch then
      require("@tools::cli.rerunning")(args.file, run)
    else
      run()
    end
  end,
}
