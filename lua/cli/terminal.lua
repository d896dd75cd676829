-- What the command line prints apart from results: warnings, errors and progress, on stderr.

local notices = require("@builtin::support.notices")
local system = require("@native::system")
local text = require("@builtin::support.text")

local terminal = {}

-- Each frame costs more to reach than the last, and a stack overflow has 200,000.
local MOST_CALLERS, MOST_FRAMES = 10, 200
local QUIET_SECONDS, REDRAW_SECONDS = 1, 0.1

---@type { label: string, fraction: number, started: number, drawn: number? }?
local work

function terminal.clearProgress()
  if work and work.drawn then
    io.stderr:write("\r\27[K")
  end
  work = nil
end

---Shows how far work has come, once it has taken a second. 1 ends it.
---@param label string
---@param fraction number
function terminal.progress(label, fraction)
  local now = system.now()
  if fraction >= 1 or work and (work.label ~= label or fraction < work.fraction) then
    terminal.clearProgress()
  end
  if fraction < 1 then
    work = work or { label = label, fraction = fraction, started = now }
    work.fraction = fraction
    if now >= (work.drawn and work.drawn + REDRAW_SECONDS or work.started + QUIET_SECONDS) then
      io.stderr:write(("\r\27[K%s %d%%"):format(text.printable(label), math.floor(fraction * 100)))
      work.drawn = now
    end
  end
end

---@param prefix string
---@param message string
local function say(prefix, message)
  terminal.clearProgress()
  io.stdout:flush()
  io.stderr:write(prefix, text.printable(message, true), "\n")
end

---@param message string
function terminal.warn(message) say("warning: ", message) end

---@param message string
function terminal.error(message) say("error: ", message) end

---An xpcall handler that adds the callers in the user's own files, beyond the one in the message.
---@param cause any
---@return string
function terminal.withTraceback(cause)
  local lines, level = { tostring(cause) }, 2
  local frame = debug.getinfo(level, "Sl")
  while frame and #lines <= MOST_CALLERS and level <= MOST_FRAMES do
    local place = ("%s:%d"):format(frame.short_src, frame.currentline)
    if frame.source:find("^@") and not lines[1]:find(place .. ":", 1, true) then
      lines[#lines + 1] = "  called from " .. place
    end
    level = level + 1
    frame = debug.getinfo(level, "Sl")
  end
  return table.concat(lines, "\n")
end

---Shows what the builtin modules have to tell.
function terminal.listen()
  notices.listener.warning = terminal.warn
  function notices.listener.printed(message) print(text.printable(message, true)) end
  notices.listener.progress = system.isTerminal(2) and terminal.progress or nil
end

---Makes each save say on stdout what it wrote and left out.
function terminal.announceSaves()
  function notices.listener.saved(path, report)
    print(text.printable(("%s %s: %s"):format(report.changed and "saved" or "unchanged", path, report)))
  end
end

return terminal
