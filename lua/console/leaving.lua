-- Leaving the console without losing work.

local interruption = require("@tools::console.interruption")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local terminal = require("@tools::cli.terminal")
local text = require("@builtin::support.text")

local leaving = {}

---The exit status that the running line has asked for.
---@type integer?
leaving.status = nil

---Ends the running line, after which the console asks its question. It takes the place of os.exit.
---@param status any
function leaving.request(status)
  if status == nil or type(status) == "boolean" then
    status = status == false and 1 or 0
  end
  leaving.status = math.tointeger(status) or misuse.fail("the exit status must be a whole number or a boolean")
  interruption.stop()
end

---A layer's definitions have a say in this, and they may fail or be stopped.
---@param layer Layer
---@return boolean
function leaving.hasUnsavedChanges(layer)
  local outcome, unsaved = interruption.guard(function() return layer.unsaved end)
  return outcome ~= "done" or unsaved
end

---@return Layer[]
local function unsavedLayers()
  local found = {}
  for _, name in ipairs(layers.list()) do
    local layer = assert(layers.get(name))
    found[#found + 1] = leaving.hasUnsavedChanges(layer) and layer or nil
  end
  return found
end

---@param layer Layer
---@return string
local function describe(layer)
  local scene = layer.scene or layer.name
  local isOnlyLayer = #layerStates.all() == 1
  return (isOnlyLayer or scene == layer.name) and ('"%s"'):format(scene) or ('"%s" (%s)'):format(scene, layer)
end

function leaving.warnOfLosses()
  for _, layer in ipairs(unsavedLayers()) do
    terminal.warn(("the changes to %s were not saved"):format(describe(layer)))
  end
end

---Makes a load say so when it replaces unsaved changes, of which leaving would then know nothing.
function leaving.watchLoads()
  local load = loader.load
  rawset(loader, "load", function(name, options)
    local layer = assert(layers.get(layerStates.chosen(type(options) == "table" and options.layer or nil).name))
    local replaced = layer.unsaved and describe(layer)
    local path, report = load(name, options)
    if replaced then
      terminal.warn(("this replaced unsaved changes to %s; world.undo() brings them back"):format(replaced))
    end
    return path, report
  end)
end

local ANSWERS = { y = "yes", yes = "yes", n = "no", no = "no", c = "cancel", cancel = "cancel" }

---@param input ConsoleInput
---@param layer Layer
---@return "yes"|"no"|"cancel"
local function ask(input, layer)
  local question = text.printable(("Save the changes to %s? [y]es, [n]o, [c]ancel: "):format(describe(layer)))
  while true do
    local line = input.read(question) or "cancel"
    local answer = ANSWERS[line:lower():match("^%s*(.-)%s*$")]
    if answer then
      return answer
    end
  end
end

---Offers to save each layer that needs it. Only a typed "no" gives up changes.
---@param input ConsoleInput
---@return boolean mayLeave
function leaving.confirm(input)
  for _, layer in ipairs(unsavedLayers()) do
    local answer = ask(input, layer)
    if answer == "cancel" then
      return false
    elseif answer == "yes" then
      local outcome, cause = interruption.guard(layer.save, layer)
      if outcome ~= "done" then
        terminal.error(cause)
        return false
      end
    end
  end
  return true
end

return leaving
