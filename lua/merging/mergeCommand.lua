-- `diorama merge`.

local conflictListing = require("@tools::merging.conflictListing")
local inputs = require("@tools::merging.inputs")
local merging = require("@builtin::assetTypes.scene.shared.merging")
local misuse = require("@builtin::support.misuse")
local scenes = require("@tools::cli.scenes")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local mergeCommand = {}

---Replaces a file, unless it has changed since it was read.
---@param path string
---@param world World
---@param digest string
function mergeCommand.write(path, world, digest)
  local builder <close> = writing.verbatim(world)
  writing.write(path, builder, writing.header(world), { expected = digest, advice = "run the command again" })
end

---Raises, with nothing written, unless all three versions are sound.
---@param base Document
---@param ours Document
---@param theirs Document
---@param path string Of the file that holds ours.
---@param shown string What the user calls that file.
---@return integer status
function mergeCommand.mergeInto(base, ours, theirs, path, shown)
  for _, version in ipairs({ ours, theirs, base }) do
    version:assertSound()
  end
  local isPrefab = ("/" .. shown):find("/prefabs/") ~= nil and not shown:find("/scene%.json$")
  local merged <close>, conflicts = merging.merge(base.world, ours.world, theirs.world, { prefab = isPrefab })
  mergeCommand.write(path, merged, ours.digest or misuse.fail("OURS must be a file"))
  if #conflicts == 0 then
    return 0
  end
  conflictListing.print(shown, merged)
  conflictListing.advise(shown)
  return 1
end

---@param args { base: string, ours: string, theirs: string }
---@return integer status
function mergeCommand.run(args)
  local merged, outcome = pcall(function()
    local base <close> = inputs.readBase(args.base)
    local ours <close> = inputs.read(args.ours)
    local theirs <close> = inputs.read(args.theirs)
    local path = scenes.path(args.ours)
    return mergeCommand.mergeInto(base, ours, theirs, path, scenes.shown(path))
  end)
  return merged and outcome or misuse.fail("%s\nNOT MERGED: %s holds none of their changes", outcome, args.ours)
end

return mergeCommand
