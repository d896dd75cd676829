-- `diorama preview`. No project code runs.

local expanded = require("@tools::cli.expanded")
local inputs = require("@tools::merging.inputs")
local output = require("@tools::preview.output")
local preview = require("@tools::preview")
local scenes = require("@tools::cli.scenes")
local text = require("@builtin::support.text")

---@param path string
---@return string
local function titleOf(path) return path:match("([^/]+)/scene%.json$") or (path:match("[^/]*$"):gsub("%.json$", "")) end

---@class PreviewArguments
---@field scene string
---@field output string
---@field view string?
---@field against string?
---@field watch boolean?
---@field overwrite boolean?

---@param args PreviewArguments
---@param against World?
---@return string path Of the picture.
local function draw(args, against)
  local scene <close> = expanded.open(args.scene)
  local picture, report =
    preview.draw(scene.world, { title = titleOf(scene.path), view = args.view, against = against })
  local path = scenes.virtualPath(args.output)
  local changed = output.write(path, picture, args.overwrite, "add --overwrite")
  print(("%s %s: %s"):format(changed and "drew" or "unchanged", text.printable(args.output), report))
  return path
end

---@param args PreviewArguments
return function(args)
  local old <close> = args.against and expanded.from(inputs.readBase(args.against)) or nil -- once: it may be a pipe
  if args.watch then
    require("@tools::watching").loop(function(watch) watch:add(draw(args, old and old.world), true) end)
  else
    draw(args, old and old.world)
  end
end
