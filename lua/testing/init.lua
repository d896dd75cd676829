-- Runs busted inside the host.

local isolation = require("@tools::testing.isolation")
local terminal = require("@tools::cli.terminal")

local testing = {}

local WRONG_USAGE = 2

---After each spec file, busted forgets the modules that were loaded during it. The host's modules
---hold the layers, so requiring one again must give the same one.
local function keepHostModules()
  for name, open in pairs(package.preload) do
    local module
    package.preload[name] = function(...)
      module = module or open(...) or true
      return module
    end
  end
end

---Calls `subscribe` with the busted instance that the runner is about to make. `--helper` would do,
---but there is only one of those, and it is the user's.
---@param subscribe fun(busted: table)
local function onStart(subscribe)
  local newBusted = require("busted.core")
  package.loaded["busted.core"] = function()
    local busted = newBusted()
    subscribe(busted)
    return busted
  end
end

---Each spec file starts from one empty layer, with the project's own files and definitions.
---@param busted table
local function isolateFiles(busted)
  local restoreDefinitions
  -- A subscriber's second result lets the event go on to the others.
  busted.subscribe({ "file", "start" }, function()
    isolation.reset()
    restoreDefinitions = isolation.keepDefinitions()
    return nil, true
  end)
  busted.subscribe({ "file", "end" }, function()
    restoreDefinitions()
    return nil, true
  end)
end

---Counts the outcomes, and ends the run with "N passed, N failed".
---@param busted table
---@param tally { passed: integer, failed: integer }
---@param stream file*
local function keepTally(busted, tally, stream)
  busted.subscribe({ "test", "end" }, function(_, _, status)
    if status == "success" then
      tally.passed = tally.passed + 1
    end
    return nil, true
  end)
  for _, event in ipairs({ "failure", "error" }) do
    busted.subscribe({ event }, function()
      tally.failed = tally.failed + 1
      return nil, true
    end)
  end
  busted.subscribe({ "exit" }, function()
    if tally.passed + tally.failed == 0 then
      terminal.error("no spec ran")
    end
    stream:write(("%d passed, %d failed\n"):format(tally.passed, tally.failed))
    return nil, true
  end)
end

---@param words string[] busted's arguments.
---@return integer status
function testing.run(words)
  if not package.searchpath("busted.runner", package.path) then
    terminal.error("busted is not installed for Lua 5.4; on Debian and Ubuntu it is the package lua-busted")
    return 1
  end
  package.preload["diorama.testing"] = function() return require("@tools::testing.helpers") end
  keepHostModules()
  _G.arg = { [0] = "diorama test", table.unpack(words) }

  local parser = require("busted.modules.cli")({ standalone = false })
  parser:set_name("diorama test")
  local options, complaint = parser:parse(arg)
  if not options then
    io.stderr:write(complaint, "\n")
    return WRONG_USAGE
  elseif options.directory ~= "./" then
    terminal.error("the project folder goes before the command: diorama -C DIR test")
    return WRONG_USAGE
  end

  isolation.reset() -- for a helper, which runs before any spec file
  onStart(isolateFiles)
  local tally = { passed = 0, failed = 0 }
  if not options.list then
    -- Formats such as JSON and TAP keep stdout to themselves.
    local stream = options.output:find("Terminal$") and io.stdout or io.stderr
    onStart(function(busted) keepTally(busted, tally, stream) end)
  end
  require("busted.runner")({ standalone = false }) -- exits with 1 if anything failed
  return (options.list or tally.passed > 0) and 0 or 1
end

return testing
