-- Undo. The state of all layers is looked at before and after each step; where it differs from the
-- last look, the timeline grows. So changes made between steps become a step of their own.
--
-- Play has a timeline to itself, which ends with it. The timeline of edits sees authored state only.

local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local moments = require("@builtin::world.moments")
local timeline = require("@builtin::world.timeline")

local history = {}

---What is under way: nothing, a line of the console, or a transaction.
---@type "line"|"transaction"|nil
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
---@field outer "line"|"transaction"|nil
---@field label string?
---@field before Moment
---@field timelines table? Copies from before a line, since a line may undo and redo.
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

---@param kind "line"|"transaction"
---@param label string?
---@return Step
local function begin(kind, label)
  local step = { outer = within, label = label, succeed = Step.succeed }
  step.before = within and moments.capture() or checkpoint():present():hold()
  if kind == "line" and not within then
    local timelines = assert(layerStates.history)
    step.timelines = { edits = timelines.edits:copy(), play = timelines.play and timelines.play:copy() }
  end
  within = within == "transaction" and within or kind
  return setmetatable(step, Step)
end

---Runs a line of the console as one step. Unlike a transaction, it may undo and redo.
---@param label string?
---@param action function
---@param ... any
---@return any ...
function history.line(label, action, ...)
  local step <close> = begin("line", label)
  return step:succeed(action(...))
end

---@param action function
---@param ... any
---@return any ...
function history.transaction(action, ...)
  misuse.expect(action, "function", "world.transaction: the first argument")
  local step <close> = begin("transaction")
  return step:succeed(action(...))
end

---@param name string
---@param direction -1|1
---@return fun(): boolean, string?
local function mover(name, direction)
  return function()
    if within == "transaction" then
      misuse.fail("world.%s cannot be called inside a transaction; raise an error to roll it back", name)
    end
    return checkpoint():move(direction)
  end
end

history.undo, history.redo, history.clear = mover("undo", -1), mover("redo", 1), layerStates.dropHistory

return history
