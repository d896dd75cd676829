-- The builtin modules never print. Whoever embeds them listens here.

local support = require("@native::support")

local notices = {}

---@class Listener
---@field warning fun(message: string)?
---@field saved fun(path: string, report: SaveReport)?
---@field progress fun(label: string, fraction: number)? An error in it cancels the work.
---@field printed fun(message: string, e: Entity)? A Script called print.
---@field read fun(path: string)? A file was read through the virtual file system.
---@field writing fun(path: string)? One is about to be written.

---@type Listener
notices.listener = support.listener

---@param event "warning"|"saved"|"progress"|"printed"|"read"|"writing"
---@param ... any
function notices.tell(event, ...)
  local handler = notices.listener[event]
  if handler then
    handler(...)
  end
end

local MOST_SHOWN = 20

---Passes on the first few warnings, and the number of the rest.
---@param messages string[]
function notices.warn(messages)
  for index = 1, math.min(#messages, MOST_SHOWN) do
    notices.tell("warning", messages[index])
  end
  if #messages > MOST_SHOWN then
    notices.tell("warning", ("and %d more; the returned report lists them all"):format(#messages - MOST_SHOWN))
  end
end

return notices
