-- `diorama [SCENE]`: reads entries, runs them, and asks before work is lost.

local copies = require("@tools::console.copies")
local entries = require("@tools::console.entries")
local evaluation = require("@tools::console.evaluation")
local history = require("@builtin::world.history")
local inputs = require("@tools::console.input")
local interruption = require("@tools::console.interruption")
local interrupts = require("@native::interrupts")
local layerStates = require("@builtin::scene.layerStates")
local leaving = require("@tools::console.leaving")
local opening = require("@tools::console.opening")
local rescue = require("@tools::console.rescue")
local system = require("@native::system")
local terminal = require("@tools::cli.terminal")
local text = require("@builtin::support.text")

---@return string first Such as "main*> ".
---@return string further As wide, for an entry's later lines.
local function prompts()
  local layer = layers.active
  local first = ("%s%s%s> "):format(
    text.printable(layer.scene and opening.shortName(layer.scene) or layer.name),
    leaving.hasUnsavedChanges(layer) and "*" or "",
    layerStates.playing() and " (play)" or ""
  )
  return first, (" "):rep(utf8.len(first) - 3) .. ">> "
end

local linesRead = 0

---All waiting between entries happens in the `input.read` here.
---@param input ConsoleInput
---@return ConsoleEntry?
---@return NoLine? reason
local function readEntry(input)
  local chunkName, prompt, further = "=line " .. linesRead + 1, "", ""
  if input.interactive then
    chunkName, prompt, further = "=console", prompts()
  end
  local reason
  local entry = entries.read(function(earlier)
    local function complete(before, after, columns)
      return require("@tools::console.completion").complete(table.concat(earlier) .. before, after, columns)
    end
    local function shownPrompt() return #earlier > 0 and further or prompt end
    local function idle()
      local following = require("@tools::console.following")
      return following.isDue()
          and function()
            following.reload()
            prompt, further = prompts()
            return shownPrompt()
          end
        or nil
    end
    local line
    line, reason = input.read(shownPrompt(), complete, idle)
    linesRead = linesRead + 1
    return line
  end, chunkName)
  if entry and reason and input.interactive then -- Ctrl-D too only drops an unfinished entry
    return nil, reason == "closed" and reason or "cancelled"
  end
  return entry, reason
end

---@param input ConsoleInput
---@return integer status
local function converse(input)
  local failed = false
  while not interrupts.ending() do
    local entry, reason = readEntry(input)
    if interrupts.ending() or reason == "closed" and input.interactive then
      break
    end
    leaving.status = (reason == "ended" or reason == "closed") and 0 or nil
    if entry and entry.typed:find("%S") then
      input.remember(entry.typed)
      failed = not evaluation.run(entry) or failed
    end
    local status = leaving.status
    if interrupts.ending() then
      break
    elseif status and not input.interactive then
      leaving.warnOfLosses()
      return status == 0 and failed and 1 or status
    elseif status and leaving.confirm(input) then
      return status
    end
  end
  rescue.write()
  interrupts.finishEnding()
  return 1
end

---@type Command
return {
  summary = "Open the console.",
  definitions = true,
  run = function(args)
    local interactive = system.isTerminal(0)
    local refusal = opening.open(args, interactive)
    if refusal then
      return refusal
    end
    history.clear()
    terminal.announceSaves()
    copies.watch()
    leaving.watchLoads()
    rawset(os, "exit", leaving.request)
    interruption.catchEnding()
    rescue.announce()
    if not interactive then
      return converse(inputs.fromPipe())
    end
    print("help() explains, tree() shows the scene, Tab completes, Ctrl-D leaves.")
    interruption.catch()
    return converse(inputs.fromTerminal())
  end,
}
