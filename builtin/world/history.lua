-- Undo. The state of all layers is looked at before and after each step; where it differs from the
-- last look, the timeline grows. So changes made between steps become a step of their own.
--
-- Play has a timeline to itself, which ends with it. The timeline of edits sees authored state only.

local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local moments = require("@builtin::world.moments")
local timeline = require("@builtin::world.timeline")

local history = {}

---The innermost step that is under way.
---@type Step?
local within

---Records the state as the present.
---@param label string? What led to it.
---@return Timeline timeline The one that undo moves on now.
local function checkpoint(label)
  local timelines, playing = layerStates.history, layerStates.playing()
  if not timelines then
    timelines = { edits = timeline.new(moments.capture(true)) }
    layerStates.history = timelines
  end
  if timelines.play and (not playing or timelines.play:present().session ~= layerStates.session) then
    timelines.play:close()
    timelines.play = nil
  end
  if timelines.play then
    timelines.play:advance(moments.capture(), label)
  else
    timelines.edits:advance(moments.capture(true), label)
    timelines.play = playing and timeline.new(moments.capture()) or nil
  end
  return timelines.play or timelines.edits
end

---@class Step
---@field outer Step?
---@field isLine boolean The one kind of step in which undo and redo may be called.
---@field label string?
---@field before Moment
---@field timelines table? Copies from before its first undo or redo.
---@field succeeded boolean?
local Step = {}

---@param ... any
---@return any ...
function Step:succeed(...)
  self.succeeded = true
  return ...
end

---Closing the step, in place of catching its error, leaves the error and its traceback alone.
---@param cause any
function Step:__close(cause)
  local before <close> = self.before
  within = self.outer
  local restored, obstacle = true, nil
  if not self.succeeded then
    restored, obstacle = pcall(before.restore, before)
  end
  if self.timelines and restored and not self.succeeded then
    self.timelines, layerStates.history = layerStates.history, self.timelines
  end
  for _, unused in pairs(self.timelines or {}) do
    unused:close()
  end
  if not within and (self.succeeded or not restored) then
    checkpoint(self.label)
  end
  if not restored then
    error(("%s\nits changes could not be rolled back: %s"):format(cause, obstacle), 0)
  end
end

---@param isLine boolean
---@param label string?
---@return Step
local function begin(isLine, label)
  local step = { outer = within, isLine = isLine and not within, label = label, succeed = Step.succeed }
  step.before = within and moments.capture() or checkpoint():present():hold()
  within = setmetatable(step, Step)
  return step
end

---Runs a line of the console as one step. Unlike a transaction, it may undo and redo.
---@param label string?
---@param action function
---@param ... any
---@return any ...
function history.line(label, action, ...)
  local step <close> = begin(true, label)
  return step:succeed(action(...))
end

---@param action function
---@param ... any
---@return any ...
function history.transaction(action, ...)
  misuse.expect(action, "function", "world.transaction: the first argument")
  local step <close> = begin(false)
  return step:succeed(action(...))
end

---@param name string
---@param direction -1|1
---@return fun(): boolean, string?
local function mover(name, direction)
  return function()
    local timelines = layerStates.history
    if within and not within.isLine then
      misuse.fail("world.%s cannot be called inside a transaction; raise an error to roll it back", name)
    elseif within and timelines and not within.timelines then
      within.timelines = { edits = timelines.edits:copy(), play = timelines.play and timelines.play:copy() }
    end
    return checkpoint():move(direction)
  end
end

history.undo, history.redo, history.clear = mover("undo", -1), mover("redo", 1), layerStates.dropHistory

return history
