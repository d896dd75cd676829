-- `diorama -e CODE`

local script = require("@tools::cli.script")

---@type Command
return {
  summary = "Run a line of Lua.",
  definitions = true,
  run = function(args)
    script.findProjectModules()
    assert(load(args.code, "=-e", "t"))()
  end,
}
