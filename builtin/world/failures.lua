-- The record of a script that was stopped.

local text = require("@builtin::support.text")

local failures = {}

local Failure = { __name = "script failure" }

---@param self ScriptFailure
---@return string
function Failure.__tostring(self)
  local place = self.file and self.file .. (self.line and ":" .. self.line or "") or self.line and "line " .. self.line
  return ("%s: its script was stopped%s: %s"):format(self.label, place and " at " .. place or "", self.message)
end

local Failures = { __name = "script failures" }

---Each has been a warning already.
---@param self ScriptFailure[]
---@return string
function Failures.__tostring(self) return text.count(#self, "script") .. " failed" end

---@return ScriptFailure[] empty
function failures.list() return setmetatable({}, Failures) end

---@param script Behaviour
---@param cause string As the sandbox gives it, perhaps after a place.
---@param line integer? Of the innermost frame; 0 or nil if there is none.
---@return ScriptFailure
function failures.new(script, cause, line)
  local named, rest = cause:match("^script:(%d+): (.*)")
  local message = (rest or cause):gsub("^library:%d+: ", ""):gsub("^%[diorama%] [%w.]+:%d+: ", "")
  line = named and math.tointeger(tonumber(named)) or line ~= 0 and line or nil
  local fields = { entity = script.entity, label = script.label, file = script.file, line = line, message = message }
  return setmetatable(fields, Failure)
end

return failures
