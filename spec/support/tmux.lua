-- A terminal for specs: a shell in tmux, in the current spec's project folder.

local project = require("spec.support.project")
local system = require("@native::system")

local tmux = {}

local PATIENCE_SECONDS = 60

local function command(...)
  local words = { "tmux -u -f /dev/null -S .tmux" }
  for _, word in ipairs({ ... }) do
    words[#words + 1] = project.quote(word)
  end
  return project.shell(table.concat(words, " "))
end

function tmux.screen()
  local captured = command("capture-pane", "-p", "-J", "-S", "-").out
  return (captured:gsub(" +\n", "\n"):gsub("\n+$", ""))
end

-- Waits until the text on the screen ends with `ending`, and returns all of it.
function tmux.await(ending)
  local deadline = system.now() + PATIENCE_SECONDS
  while true do
    local screen = tmux.screen()
    if screen:sub(-#ending) == ending then
      return screen
    elseif system.now() > deadline then
      error(("the screen never ended with:\n%s\nit shows:\n%s"):format(ending, screen), 2)
    end
    os.execute("sleep 0.01")
  end
end

-- Each argument is a key's name in tmux, such as "Tab" or "C-c", or else text.
function tmux.press(...) assert(command("send-keys", "--", ...).status == 0) end

-- Types a line, and waits for what must follow it.
function tmux.enter(line, reply)
  tmux.press(line, "Enter")
  return tmux.await(line .. "\n" .. reply)
end

function tmux.open()
  local shell = "exec 9>.running; flock -s 9; exec env PS1='$ ' HISTFILE= LC_ALL=C bash --norc --noprofile"
  local started = command("new-session", "-d", "-x", "100", "-y", "40", shell)
  assert(started.status == 0, started.err)
  tmux.await("$")
end

-- Closes the terminal, and waits for all that ran in it: each of those has inherited the lock.
function tmux.close()
  command("kill-server")
  assert(project.shell(("flock -w %d .running true"):format(PATIENCE_SECONDS)).status == 0)
end

return tmux
