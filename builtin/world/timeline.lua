-- A row of moments, one of which is the present. The oldest are forgotten to keep memory bounded.

local timeline = { MOST_STEPS = 1000, MOST_BYTES = 256 << 20 }

---@class TimelineEntry Never changed, so that copies of a timeline share it.
---@field moment Moment
---@field label string? Of the step that led here.
---@field weight integer Of what only the moment before this one holds.

---@class Timeline
---@field entries TimelineEntry[]
---@field at integer The present.
---@field weight integer Of all entries but the first.
local Timeline = {}
Timeline.__index = Timeline

---@param moment Moment Taken over.
---@return Timeline
function timeline.new(moment)
  return setmetatable({ entries = { { moment = moment, weight = 0 } }, at = 1, weight = 0 }, Timeline)
end

---@return Moment
function Timeline:present() return self.entries[self.at].moment end

---Makes `now` the present: as a new step if it differs, which ends what could be redone.
---@param now Moment Taken over.
---@param label string?
function Timeline:advance(now, label)
  local entries = self.entries
  local present = entries[self.at]
  if present.moment:matches(now) then
    entries[self.at] = { moment = now, label = present.label, weight = present.weight }
    return present.moment:release()
  end
  while #entries > self.at do
    local undone = table.remove(entries)
    self.weight = self.weight - undone.weight
    undone.moment:release()
  end
  local weight = present.moment:weight(now)
  entries[#entries + 1], self.weight = { moment = now, label = label, weight = weight }, self.weight + weight
  while #entries > 2 and (#entries - 1 > timeline.MOST_STEPS or self.weight > timeline.MOST_BYTES) do
    table.remove(entries, 1).moment:release()
    self.weight = self.weight - entries[1].weight
  end
  self.at = #entries
end

---Restores the moment before or after the present one.
---@param direction -1|1
---@return boolean moved
---@return string? label Of the step that was crossed.
function Timeline:move(direction)
  local target = self.entries[self.at + direction]
  if not target then
    return false
  end
  target.moment:restore()
  local crossed = direction > 0 and target or self.entries[self.at]
  self.at = self.at + direction
  return true, crossed.label
end

---@return Timeline
function Timeline:copy()
  local entries = {}
  for index, entry in ipairs(self.entries) do
    entries[index] = entry
    entry.moment:hold()
  end
  return setmetatable({ entries = entries, at = self.at, weight = self.weight }, Timeline)
end

function Timeline:close()
  for _, entry in ipairs(self.entries) do
    entry.moment:release()
  end
  self.entries = {}
end

return timeline
