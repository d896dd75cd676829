-- The drivers that git calls, from the top of the repository and with temporary files. What is no
-- scene gets git's own treatment, line by line.

local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local diffCommand = require("@tools::merging.diffCommand")
local git = require("@tools::merging.git")
local inputs = require("@tools::merging.inputs")
local lfs = require("@native::folders")
local mergeCommand = require("@tools::merging.mergeCommand")
local opening = require("@builtin::opening")
local scenes = require("@tools::cli.scenes")
local terminal = require("@tools::cli.terminal")
local text = require("@builtin::support.text")

local gitDriver = {}

local WRONG_USAGE = 2

---The project may lie anywhere in the repository. It matters only for its prefabs.
---@param file string
local function openProjectOf(file)
  local folder = file:match("^(.*)/")
  while folder and lfs.attributes(folder .. "/prefabs", "mode") ~= "directory" do
    folder = folder:match("^(.*)/")
  end
  opening.open(folder or ".")
end

---Git would leave ours in place, looking like any merged file. This makes `check` fail on it.
---@param file string
---@param cause string
local function markUnmerged(file, cause)
  local ours <close> = inputs.read(file)
  if not ours:isBroken() then
    local listed = conflicts.of(ours.world)
    table.insert(
      listed,
      { kind = "unmerged", name = "the scene", ours = "all of this file", theirs = text.printable(cause) }
    )
    conflicts.store(ours.world, listed)
    mergeCommand.write(scenes.path(file), ours.world, assert(ours.digest))
  end
end

---@param args string[] The file's name, then the files that hold the base, ours and theirs.
---@return integer status
function gitDriver.merge(args)
  if #args ~= 4 then
    terminal.error("git-driver merge takes %P %O %A %B; run diorama git-setup")
    return WRONG_USAGE
  end
  local name, baseFile, ourFile, theirFile = table.unpack(args)
  openProjectOf(name)
  local merged, outcome = pcall(function()
    local base <close> = inputs.readBase(baseFile, name .. " (base)")
    local ours <close> = inputs.read(ourFile, name .. " (ours)")
    local theirs <close> = inputs.read(theirFile, name .. " (theirs)")
    if inputs.areData(base, ours, theirs) then
      return git.run("merge-file", "-Lours", "-Lbase", "-Ltheirs", "--", ourFile, baseFile, theirFile) and 0 or 1
    end
    return mergeCommand.mergeInto(base, ours, theirs, scenes.path(ourFile), name)
  end)
  if merged then
    return outcome
  end
  terminal.error(("%s\nNOT MERGED: %s holds none of their changes"):format(outcome, name))
  markUnmerged(ourFile, tostring(outcome))
  return 1
end

---@param file string
---@param mode string
---@param label string
---@return Document? scene Nil for anything but a sound scene, or the absence of one.
local function sceneIn(file, mode, label)
  if mode == "120000" then -- a link
    return nil
  end
  local readable, scene = pcall(inputs.read, file, label)
  return readable and not scene:isBroken() and scene or nil
end

---Always succeeds, or git would stop at this file.
---@param args string[] The name; the file, hash and mode of each version; after a rename, the new name.
---@return integer status
function gitDriver.diff(args)
  local name, oldFile, _, oldMode, newFile, _, newMode, newName = table.unpack(args)
  if not name or oldFile and not newMode then
    terminal.error("git-driver diff takes the arguments of an external diff; run diorama git-setup")
    return WRONG_USAGE
  elseif not oldFile then
    print(text.printable(("%s is not merged yet; see diorama resolve"):format(name)))
    return 0
  end
  print(text.printable(("diff --diorama a/%s b/%s"):format(name, newName or name)))
  if oldMode ~= newMode then
    print(
      oldMode == "." and "new file" or newMode == "." and "deleted file" or ("mode %s -> %s"):format(oldMode, newMode)
    )
  end
  openProjectOf(newName or name)
  local before <close> = sceneIn(oldFile, oldMode, name)
  local after <close> = sceneIn(newFile, newMode, name)
  if not (before and after) then
    git.run("--no-pager", "diff", "--no-index", "--no-ext-diff", "--", oldFile, newFile)
  elseif not diffCommand.show(before.world, after.world) then
    print("the scene is the same")
  end
  return 0
end

return gitDriver
