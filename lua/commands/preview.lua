---@param file string
---@return string? file
---@return string? cause
local function pictureFile(file)
  if not require("@tools::preview.output").isPictureName(file) then
    return nil, ('the output must end in ".svg", and "%s" does not'):format(file)
  end
  return file
end

---@type Command
return {
  summary = "Draw a scene as an SVG picture.",
  declare = function(command)
    command:argument("SCENE", "A name or a file."):target("scene")
    command:option("-o --output", "The picture to write."):argname("F.svg"):count(1):convert(pictureFile)
    command
      :option("--view", "By default 2d for a flat scene, and otherwise iso.")
      :choices({ "iso", "top", "front", "2d" })
    command:option("--against", "Colour what was added, removed, moved and changed since OLD."):argname("OLD")
    command:flag("--watch", "Draw again whenever the scene or one of its prefabs is saved, until Ctrl-C.")
    command:flag("--overwrite", "Also replace a file that is not an earlier preview.")
  end,
  run = function(args) return require("@tools::preview.command")(args) end,
}
