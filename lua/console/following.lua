-- Reloads while the console waits at its prompt.

local history = require("@builtin::world.history")
local interruption = require("@tools::console.interruption")
local reloading = require("@builtin::world.reloading")
local terminal = require("@tools::cli.terminal")

local following = {}

local MOST_WAITS = 5

local waits = 0

---Whether it is time to reload: files have changed, and the writing has paused or gone on for long.
---@return boolean
function following.isDue()
  local touched, due = reloading.look()
  waits = due and waits + 1 or 0
  return due and (not touched or waits > MOST_WAITS)
end

---Reloads as one step for undo, and says what came in.
function following.reload()
  waits = 0
  local outcome, result = interruption.guard(history.line, "world.reload()", reloading.poll)
  if outcome ~= "done" then
    terminal.error(result)
  elseif result then
    print(result)
  end
  io.stdout:flush()
end

return following
