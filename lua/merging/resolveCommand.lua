-- `diorama resolve`.

local conflictListing = require("@tools::merging.conflictListing")
local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local document = require("@builtin::assetTypes.scene.shared.document")
local files = require("@native::files")
local mergeCommand = require("@tools::merging.mergeCommand")
local misuse = require("@builtin::support.misuse")
local projectFiles = require("@tools::projectFiles")
local resolution = require("@builtin::assetTypes.scene.shared.merging.resolution")
local scenes = require("@tools::cli.scenes")
local tables = require("@builtin::support.tables")
local terminal = require("@tools::cli.terminal")
local text = require("@builtin::support.text")
local writing = require("@builtin::assetTypes.scene.shared.writing")

---@param conflict Conflict
---@param which string
---@return boolean
local function isAbout(conflict, which)
  return conflicts.isSound(conflict)
    and (
      conflict.entity == which
      or conflicts.subject(conflict) == which
      or ("/" .. conflict.name):sub(-#which - 1) == "/" .. which
    )
end

---@param listed Conflict[]
---@param only string[]
---@return table<integer, true>?
local function chosenNumbers(listed, only)
  local numbers = {}
  for _, which in ipairs(only) do
    local wanted, found = which:find("^%d%d?%d?%d?%d?%d?%d?$") and tonumber(which), false
    for number, conflict in ipairs(listed) do
      if number == wanted or not wanted and isAbout(conflict, which) then
        numbers[number], found = true, true
      end
    end
    if not found then
      misuse.fail('--only %s: there is no such conflict; "diorama resolve" lists them', which)
    end
  end
  return next(numbers) and numbers or nil
end

---@param path string
---@param scene Document
---@param side "ours"|"theirs"
---@param only string[]
local function settle(path, scene, side, only)
  local listed = conflicts.of(scene.world)
  local consequences = resolution.settle(scene.world, side, chosenNumbers(listed, only))
  local result <close> = document.parse(files.text(writing.text(scene.world)), scene.path .. " as it would be")
  result:assertSound() -- the entries may have been edited by hand
  mergeCommand.write(path, scene.world, assert(scene.digest))
  local settled = text.count(#listed - #conflicts.of(scene.world), "conflict")
  print(text.printable(("%s: settled %s for %s"):format(scene.path, settled, side)))
  for _, consequence in ipairs(consequences) do
    print(text.printable("  " .. consequence))
  end
end

---@param arguments string[]
---@return { path: string, scene: Document }[] conflicted
---@return boolean allSound
local function conflictedAmong(arguments)
  local found, allSound = {}, true
  for _, path in ipairs(projectFiles.named(arguments)) do
    local scene = document.inspect(path)
    scene.path = scenes.shown(path)
    if scene:isBroken() then
      terminal.error(document.describe(tables.merged(scene:locatedProblems()[1], { file = scene.path })))
      scene:close()
      allSound = false
    elseif #conflicts.of(scene.world) > 0 then
      table.insert(found, { path = path, scene = scene })
    else
      scene:close()
    end
  end
  return found, allSound
end

---@param args { scenes: string[], ours: boolean?, theirs: boolean?, only: string[] }
---@return integer status
return function(args)
  local side = args.ours and "ours" or args.theirs and "theirs" or nil
  if #args.only > 0 and not side then
    terminal.error("--only needs --ours or --theirs")
    return 2
  end
  local conflicted, allSound = conflictedAmong(args.scenes)
  if #args.only > 0 and #conflicted ~= 1 then
    misuse.fail("--only needs one file with conflicts, and there are %d; name the scene", #conflicted)
  end
  local remaining = {}
  for _, file in ipairs(conflicted) do
    local scene <close> = file.scene
    if side then
      local settled, cause = pcall(settle, file.path, scene, side, args.only)
      if not settled then
        misuse.fail("%s is unchanged: %s", scene.path, cause)
      end
    end
    if #conflicts.of(scene.world) > 0 then
      conflictListing.print(scene.path, scene.world)
      table.insert(remaining, scene.path)
    end
  end
  if #remaining > 0 then
    conflictListing.advise(#remaining == 1 and remaining[1] or "SCENE")
  elseif #conflicted == 0 and allSound then
    print("no conflicts")
  end
  return (not allSound or not side and #remaining > 0) and 1 or 0
end
