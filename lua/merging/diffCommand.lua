-- `diorama diff`.

local changeListing = require("@tools::merging.changeListing")
local difference = require("@builtin::assetTypes.scene.shared.merging.difference")
local inputs = require("@tools::merging.inputs")
local json = require("@builtin::json")
local system = require("@native::system")

local diffCommand = {}

---@return boolean
local function wantsColour()
  local isShown = system.isTerminal(1) or os.getenv("GIT_PAGER_IN_USE") == "true"
  return isShown and (os.getenv("NO_COLOR") or "") == "" and os.getenv("TERM") ~= "dumb"
end

---Prints the differences, if there are any.
---@param before World
---@param after World
---@return boolean differ
function diffCommand.show(before, after)
  local changes = difference.between(before, after)
  if #changes > 0 then
    print(changeListing(changes, before, after, wantsColour()))
  end
  return #changes > 0
end

---@param args { before: string, after: string, json: boolean? }
---@return integer status
function diffCommand.run(args)
  local before <close> = inputs.read(args.before)
  before:assertSound()
  local after <close> = inputs.read(args.after)
  after:assertSound()
  if not args.json then
    return diffCommand.show(before.world, after.world) and 1 or 0
  end
  local changes = difference.between(before.world, after.world)
  print((json.encode({ changes = json.array(changes) }):gsub("\n$", "")))
  return #changes > 0 and 1 or 0
end

return diffCommand
