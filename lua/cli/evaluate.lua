-- `diorama -e CODE`

---@type Command
return {
  summary = "Run a line of Lua.",
  definitions = true,
  run = function(args) assert(load(args.code, "=-e", "t"))() end,
}
