-- Loops that run a definition's own Lua for each of many entities tell how far they have come.

local notices = require("@builtin::support.notices")

local progress = {}

local STEP = 2048

---As `ipairs`.
---@generic T
---@param label string
---@param list T[]
---@return fun(): integer?, T
function progress.over(label, list)
  local index = 0
  return function()
    index = index + 1
    if index > #list then
      if #list >= STEP then
        notices.tell("progress", label, 1)
      end
      return nil
    elseif index % STEP == 0 then
      notices.tell("progress", label, index / #list)
    end
    return index, list[index]
  end
end

return progress
