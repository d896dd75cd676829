-- layer:preview(path): a picture of what the layer holds now.

local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local output = require("@tools::preview.output")
local preview = require("@tools::preview")
local views = require("@tools::preview.views")

---@param layer LayerState
---@param path string
---@param options { view: string?, overwrite: boolean? }?
---@return string path
---@return PreviewReport report
return function(layer, path, options)
  misuse.expect(path, "string", "preview: the path")
  options = misuse.options(options, { view = "string", overwrite = "boolean" }, "preview")
  if options.view and not views.named[options.view] then
    misuse.fail('preview: the view must be "iso", "top", "front" or "2d", not "%s"', options.view)
  elseif not output.isPictureName(path) then
    misuse.fail('preview: the path must end in ".svg", and "%s" does not', path)
  end
  path = mounts.normalize(path)
  local picture, report = preview.draw(layer.world, { title = layer.scene or layer.name, view = options.view })
  output.write(path, picture, options.overwrite, "pass { overwrite = true }")
  return path, report
end
