---@param file string
---@return string? file
---@return string? cause
local function gltfFile(file)
  if not require("@tools::export.container").kindOf(file) then
    return nil, ('the name after -o must end with .gltf or .glb, and "%s" does not'):format(file)
  end
  return file
end

---@type Command
return {
  summary = "Write a scene as glTF 2.0, for Blender and for engines.",
  declare = function(command)
    command:argument("SCENE", "A name or a file."):target("scene")
    command:option("-o --output", "The .gltf or .glb file to write."):argname("FILE"):count(1):convert(gltfFile)
    command:flag("--overwrite", "Also replace a file that is not an untouched export.")
  end,
  run = function(args) return require("@tools::export.command")(args) end,
}
