---@type Command
return {
  summary = "Make git diff and merge this project's scenes by entity and field.",
  run = function() return require("@tools::merging.gitSetup")() end,
}
