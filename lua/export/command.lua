-- `diorama export`. No project code runs.

local container = require("@tools::export.container")
local expanded = require("@tools::cli.expanded")
local export = require("@tools::export")
local misuse = require("@builtin::support.misuse")
local scenes = require("@tools::cli.scenes")
local terminal = require("@tools::cli.terminal")
local text = require("@builtin::support.text")

---@param shown ExportContents
---@return string
local function summary(shown)
  local counts = {
    text.count(shown.world:count(), "entity", "entities"),
    text.count(shown.meshes.count, "mesh", "meshes"),
    text.count(shown.materials.count, "material"),
    text.count(shown.lights.count, "light"),
    text.count(shown.cameras.count, "camera"),
  }
  local unseen = {}
  unseen[#unseen + 1] = shown.ambient > 0 and text.count(shown.ambient, "ambient light") or nil
  unseen[#unseen + 1] = shown.models > 0 and text.count(shown.models, "mesh from a file", "meshes from files") or nil
  return table.concat(counts, ", ") .. (unseen[1] and "\nonly in extras: " .. table.concat(unseen, ", ") or "")
end

---@param args { scene: string, output: string, overwrite: boolean? }
return function(args)
  local path, scenePath = scenes.virtualPath(args.output), scenes.path(args.scene)
  if path == scenePath then
    misuse.fail("%s is the scene itself", args.output)
  elseif container.kindOf(path) ~= container.kindOf(args.output) then
    misuse.fail("%s is a link to %s, which is another kind of file", args.output, scenes.shown(path))
  end
  local scene <close> = expanded.open(args.scene)
  local name = scenePath:match("([^/]+)/scene%.json$") or scenePath:match("[^/]*$"):gsub("%.json$", "")
  local changed, shown = export.write(scene.world, path, { name = text.printable(name), overwrite = args.overwrite })
  terminal.clearProgress()
  print(("%s %s: %s"):format(changed and "exported" or "unchanged", text.printable(args.output), summary(shown)))
end
