-- Runs one entry as one step for undo, and says what came of it.

local commands = require("@tools::console.commands")
local copies = require("@tools::console.copies")
local history = require("@builtin::world.history")
local inspect = require("@tools::console.inspect")
local interruption = require("@tools::console.interruption")
local layerStates = require("@builtin::scene.layerStates")
local leaving = require("@tools::console.leaving")
local names = require("@tools::console.names")
local scope = require("@tools::console.scope")
local tables = require("@builtin::support.tables")
local terminal = require("@tools::cli.terminal")

local evaluation = {}

---Turns places in chunks into ones that mean something to the person.
---@param entry ConsoleEntry
---@param message string
---@return string
local function placed(entry, message)
  if entry.chunkName == "=console" then
    return entry.typed:find("\n") and message or (message:gsub("^console:1: ", ""))
  end
  local first, offset, rest = message:match("^line (%d+):(%d+): (.*)$")
  if first then
    return ("line %d: %s"):format(first + offset - 1, rest)
  end
  return ("%s: %s"):format(entry.chunkName:sub(2), message)
end

---@param entry ConsoleEntry
---@return table results
local function call(entry)
  local command = commands[entry.typed:match("^%s*(%l+)%s*$")]
  local results = table.pack(scope.compile(entry.source, entry.chunkName)())
  if command and rawequal(results[1], command) then -- a command's bare name calls it
    return table.pack(command())
  end
  return results
end

---Raises unless the entry ran to its end, or to a call of `exit`.
---@param entry ConsoleEntry
---@return table? results
local function step(entry)
  local world = layerStates.active.world
  local before <close> = world:snapshot()
  local outcome, result = interruption.guard(call, entry)
  if outcome == "done" or leaving.status then
    return outcome == "done" and result or nil
  end
  error({ outcome = outcome, message = result, changed = not world:untouched(before) })
end

---@param results table?
local function show(results)
  local announced = results and names.metafield(results[2], "__name") == "save report"
  if results and results.n > 0 and not announced then
    print(inspect.results(results))
  end
end

---@param entry ConsoleEntry
---@param failure { outcome: string?, message: any, changed: boolean? }
---@param remarks table<string, string> On globals. One that explains the failure is taken out.
local function reportFailure(entry, failure, remarks)
  local message = tostring(failure.message)
  local place, name = message:match("^(.-)attempt to .- a nil value %(global '([%w_]+)'%)$")
  if remarks[name] then
    message, remarks[name] = place .. remarks[name], nil
  end
  if failure.outcome == "stopped" then
    io.stderr:write("\n") -- the terminal has echoed ^C
  end
  terminal.error(placed(entry, message) .. (failure.changed and "\n  the line's changes were taken back" or ""))
end

---@param entry ConsoleEntry
---@return boolean succeeded
function evaluation.run(entry)
  if not entry.source then
    terminal.error(placed(entry, assert(entry.cause)))
    return false
  end
  local succeeded, result = pcall(history.line, entry.typed, step, entry)
  local failure = not succeeded and (type(result) == "table" and result or { message = result })

  local remarks, warnings = {}, {}
  local outcome, cause = interruption.guard(function()
    remarks, warnings = scope.takeRemarks(), copies.takeWarnings()
    show(succeeded and result or nil)
  end)
  failure = failure or outcome ~= "done" and { outcome = outcome, message = cause }
  if failure then
    reportFailure(entry, failure, remarks)
  end
  for _, name in ipairs(tables.sortedKeys(remarks)) do
    terminal.warn(placed(entry, remarks[name]))
  end
  for _, warning in ipairs(succeeded and warnings or {}) do
    terminal.warn(placed(entry, warning))
  end
  return not failure
end

return evaluation
