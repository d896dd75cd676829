-- Doing work again whenever a file that it read changes. Files are watched by path and compared by
-- content, so one may be replaced, deleted or not there yet.

local files = require("@native::files")
local interruption = require("@tools::console.interruption")
local interrupts = require("@native::interrupts")
local lfs = require("@native::folders")
local mounts = require("@builtin::vfs.mounts")
local notices = require("@builtin::support.notices")
local stamps = require("@native::stamps")
local tables = require("@builtin::support.tables")
local terminal = require("@tools::cli.terminal")

local watching = {}

local POLL_MILLISECONDS = 100

---@class Watch
---@field seen table<string, { stamp: string?, content: string|false }> By real path.
local Watch = {}
Watch.__index = Watch

---@param file string
---@return string|false content A digest, or a folder's names; false if it cannot be read.
local function contentOf(file)
  local mode = lfs.attributes(file, "mode")
  if mode ~= "directory" then
    return mode == "file" and files.digest(file) or false
  end
  local names, opened, nextName, folder = {}, pcall(lfs.dir, file)
  if not opened then
    return false
  end
  for name in nextName, folder do
    names[name] = not name:find("^%.") or nil
  end
  return table.concat(tables.sortedKeys(names), "/")
end

---@return Watch
function watching.new() return setmetatable({ seen = {} }, Watch) end

---Watches a real file, or the names in a folder, for changes from now on.
---@param file string
---@param afresh boolean? Forgets what it held when it was first added, as after writing it oneself.
function Watch:addFile(file, afresh)
  if afresh or not self.seen[file] then
    local stamp = stamps.of(file)
    self.seen[file] = { stamp = stamp, content = contentOf(file) }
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
    local stamp = stamps.of(file)
    if not stamp or stamp ~= seen.stamp then
      local content = contentOf(file)
      changed[file] = content ~= seen.content or nil
      seen.stamp, seen.content = stamp, content
    end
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
