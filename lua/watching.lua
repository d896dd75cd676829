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
---@field seen table<string, string|false> The content of each file, by its real path.
local Watch = {}
Watch.__index = Watch

---@return Watch
function watching.new() return setmetatable({ seen = {} }, Watch) end

---Watches a real file, or the names in a folder, for changes from now on.
---@param file string
---@param afresh boolean? Forgets what it held when it was first added, as after writing it oneself.
function Watch:addFile(file, afresh)
  if afresh or self.seen[file] == nil then
    self.seen[file] = contents.ofFile(file).content
  end
end

---The same for a virtual path. One in memory is passed over.
---@param path string Normalized.
---@param afresh boolean?
function Watch:add(path, afresh)
  local mount, inner = mounts.find(path)
  if mount.folder then
    self:addFile(mounts.asFolder(mount.folder) .. inner, afresh)
  end
end

---The real paths whose content differs from the last look, sorted.
---@return string[]
function Watch:changes()
  local changed = {}
  for file, seen in pairs(self.seen) do
    self.seen[file] = contents.ofFile(file).content
    changed[file] = self.seen[file] ~= seen or nil
  end
  return tables.sortedKeys(changed)
end

---Waits until something has changed and the writing has paused.
---@return string[]? changed Nil after Ctrl-C.
function Watch:wait()
  local changed = {}
  while not interrupts.requested() do
    stamps.sleep(POLL_MILLISECONDS)
    local latest = self:changes()
    if next(changed) and not latest[1] then
      return tables.sortedKeys(changed)
    end
    changed = tables.merged(changed, tables.setOf(latest))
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
      local watch = watching.new()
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
