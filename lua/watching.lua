-- Doing work again whenever a file that it read changes. Files are watched by path and compared by
-- content, so one may be replaced, deleted or not there yet.

local contents = require("@builtin::vfs.contents")
local interruption = require("@tools::console.interruption")
local interrupts = require("@native::interrupts")
local mounts = require("@builtin::vfs.mounts")
local notices = require("@builtin::support.notices")
local stamps = require("@native::stamps")
local tables = require("@builtin::support.tables")
local terminal = require("@tools::cli.terminal")

local watching = {}

local POLL_MILLISECONDS = 100

---@class Watch
---@field changed table<string, true> What any look has found changed, by real path.
---@field private seen table<string, string|false> The content of each file.
---@field private ignored table<string, true>
local Watch = {}
Watch.__index = Watch

---Watches a real file, or the names in a folder, unless it is watched already.
---@param file string
---@param content string|false What it held when it was read.
function Watch:addSeen(file, content)
  if self.seen[file] == nil and not self.ignored[file] then
    self.seen[file] = content
  end
end

---Never watches a real file, even if it was added before.
---@param file string
function Watch:ignore(file)
  self.ignored[file], self.seen[file], self.changed[file] = true, nil, nil
end

---Watches a virtual path from now on. One in memory is passed over.
---@param path string Normalized.
---@param afresh boolean? Forgets what it held when it was first added, as after writing it oneself.
function Watch:add(path, afresh)
  local mount, inner = mounts.find(path)
  local file = mount.folder and mounts.asFolder(mount.folder) .. inner
  if file and (afresh or self.seen[file] == nil) then
    self.seen[file] = contents.ofFile(file).content
  end
end

---@return boolean any Whether a file has changed since the last look.
function Watch:look()
  local any = false
  for file, seen in pairs(self.seen) do
    self.seen[file] = contents.ofFile(file).content
    if self.seen[file] ~= seen then
      self.changed[file], any = true, true
    end
  end
  return any
end

---Waits until something has changed and the writing has paused.
---@return string[]? changed Nil after Ctrl-C.
function Watch:wait()
  while not interrupts.requested() do
    stamps.sleep(POLL_MILLISECONDS)
    if not self:look() and next(self.changed) then
      return tables.sortedKeys(self.changed)
    end
  end
  return nil
end

---Calls `action`, and again whenever a file changes that it read through the virtual file system or
---added to its watch. Its errors are shown, and the watching goes on. Returns at Ctrl-C.
---@param action fun(watch: Watch, changed: string[]?)
function watching.loop(action)
  local listener = notices.listener.read
  interruption.catch()
  local outcome, cause = interruption.guard(function()
    local changed
    repeat
      local watch = setmetatable({ changed = {}, seen = {}, ignored = {} }, Watch)
      function notices.listener.read(path) watch:add(path) end
      local succeeded, failure = xpcall(action, terminal.withTraceback, watch, changed)
      notices.listener.read = listener
      terminal.clearProgress()
      if not succeeded and not interrupts.requested() then
        terminal.error(tostring(failure))
      end
      io.stdout:flush()
      changed = watch:wait()
    until not changed
  end)
  if outcome == "failed" then
    error(cause, 0)
  end
end

return watching
