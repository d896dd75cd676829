-- Where lines come from: a person at a terminal, or a pipe.

local interrupts = require("@native::interrupts")
local terminal = require("@tools::cli.terminal")

local input = {}

---@class ConsoleInput
---@field interactive boolean
---@field read fun(prompt: string, complete: Completer?, idle: Idler?): string?, NoLine? Keeps the line break.
---@field remember fun(entry: string)

---@return string?
local function historyFile()
  local state, home = os.getenv("XDG_STATE_HOME"), os.getenv("HOME")
  if not state or not state:find("^/") then
    state = home and home .. "/.local/state"
  end
  return state and state .. "/diorama/history"
end

---@return ConsoleInput
function input.fromTerminal()
  local file = historyFile()
  local editor = require("@native::editor").open(file)
  return {
    interactive = true,
    read = function(prompt, complete, idle) return editor:read(prompt, complete, idle) end,
    remember = function(entry)
      local kept, cause = editor:remember(entry, file)
      if not kept then
        terminal.warn("the history will not be kept: " .. cause)
        file = nil
      end
    end,
  }
end

---@return ConsoleInput
function input.fromPipe()
  return {
    interactive = false,
    read = function()
      io.stdout:flush() -- a program at the other end may wait for the last result
      local line, cause = io.stdin:read("l")
      if interrupts.ending() then
        return nil, "closed"
      elseif not line then
        return nil, cause and error("reading standard input failed: " .. cause, 0) or "closed"
      end
      return line:gsub("^\239\187\191", ""):gsub("\r$", "") .. "\n"
    end,
    remember = function() end,
  }
end

return input
