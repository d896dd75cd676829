-- One reload: what came in, and what could not.

local conflicts = require("@builtin::assetTypes.scene.shared.merging.conflicts")
local misuse = require("@builtin::support.misuse")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local wording = require("@builtin::assetTypes.scene.shared.merging.wording")

local runs = {}

local MOST_LINES = 20

---@class ReloadRun
---@field prefer "ours"|"theirs"|nil
---@field refusals string[]
---@field changes table<string, SceneChange[]>
---@field private files table<string, true>
---@field private lines string[]
local Run = {}
Run.__index = Run

---@param prefer "ours"|"theirs"|nil
---@return ReloadRun
function runs.new(prefer)
  return setmetatable({ prefer = prefer, refusals = {}, changes = {}, files = {}, lines = {} }, Run)
end

---Calls `part(run, ...)`. If that raises, it counts as a refusal.
---@param part function
---@param ... any
function Run:try(part, ...)
  -- In a coroutine, the message does not start with the place of the user's call.
  local succeeded, cause = pcall(coroutine.wrap(part), self, ...)
  if not succeeded then
    table.insert(self.refusals, "not reloaded: " .. tostring(cause))
  end
end

---The first few of a list, a line each.
---@generic T
---@param list T[]
---@param describe fun(item: T): string
---@return string
function runs.itemized(list, describe)
  local lines = {}
  for index = 1, math.min(#list, MOST_LINES) do
    lines[index] = "\n  " .. text.printable(describe(list[index]))
  end
  return table.concat(lines) .. (#list > MOST_LINES and ("\n  and %d more"):format(#list - MOST_LINES) or "")
end

---@param path string
---@param detail string? To follow the path.
function Run:note(path, detail)
  self.files[path] = true
  table.insert(self.lines, ("reloaded %s%s"):format(text.printable(path), detail or ""))
end

local CLASH = "%s and the unsaved edits disagree:%s\n"
  .. 'world.reload({ prefer = "theirs" }) takes the file\'s side there, and { prefer = "ours" } keeps yours'

---Raises for the changes that both sides made.
---@param path string
---@param found (Conflict|{ path: string[], ours: any, theirs: any })[] Without a name, for an asset.
---@param world World For the names of entities.
function runs.refuseConflicts(path, found, world)
  misuse.fail(
    CLASH,
    path,
    runs.itemized(found, function(conflict)
      local title = conflict.name and conflicts.title(conflict) or text.path({ "value", table.unpack(conflict.path) })
      if conflict.kind == "deleted" then
        return ("%s (deleted %s)"):format(title, type(conflict.ours) == "table" and "in the file" or "here")
      elseif conflict.name and conflict.kind ~= "field" and conflict.kind ~= "added" then
        return title
      end
      return ("%s is %s here and %s in the file"):format(
        title,
        wording.pair(conflict.ours, conflict.theirs, world, world)
      )
    end)
  )
end

---@return ReloadReport
function Run:report()
  local shown = self.lines[1] and table.concat(self.lines, "\n") or "nothing has changed on disk"
  local report = { files = tables.sortedKeys(self.files), changes = self.changes }
  return setmetatable(report, { __name = "reload report", __tostring = function() return shown end })
end

return runs
