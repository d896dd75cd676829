-- The differences between two scenes, as text for people.

local fields = require("@builtin::assetTypes.scene.shared.merging.fields")
local notices = require("@builtin::support.notices")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local text = require("@builtin::support.text")
local wording = require("@builtin::assetTypes.scene.shared.merging.wording")

local SIGNS = { added = "+", removed = "-" }
local COLOURS = { ["+"] = 32, ["-"] = 31, ["~"] = 33 }
local UNPLACED = { transform = { position = { 0, 0, 0 }, rotation = { 0, 0, 0, 1 }, scale = { 1, 1, 1 } } }

---What a new or a removed record holds, beyond its name and the default transform.
---@param id string
---@param record table
---@param world World
---@return string[]
local function contentLines(id, record, world)
  local lines = {}
  for _, field in ipairs(fields.changes(id, UNPLACED, record)) do
    if field.after ~= nil and field.path[1] ~= "name" then
      local target, label = wording.field(id, field.path)
      label = target == id and label or wording.namedField(world, id, field.path)
      lines[#lines + 1] = ("%s: %s"):format(label, wording.value(field.after, world))
    end
  end
  return lines
end

---@type table<string, fun(change: SceneChange, before: World, after: World): string[]>
local DETAILS = {}

function DETAILS.added(change, _, after) return contentLines(assert(change.id), change.after, after) end
function DETAILS.removed(change, before) return contentLines(assert(change.id), change.before, before) end
function DETAILS.changed(change, before, after)
  return {
    wording.change(change --[[@as Change]], before, after, change.id),
  }
end

function DETAILS.renamed(change, before, after)
  return { ("renamed: %s -> %s"):format(wording.pair(change.before, change.after, before, after)) }
end

function DETAILS.moved(change, before, after)
  return {
    ("%s: %s -> %s"):format(change.kind, wording.place(before, change.before), wording.place(after, change.after)),
  }
end

function DETAILS.connected(change, _, after) return { "connected: " .. wording.connection(change.after, after) } end
function DETAILS.disconnected(change, before)
  local connection = wording.connection(change.before, before)
  return { "disconnected: " .. connection }
end

DETAILS.reordered = DETAILS.moved

---@param changes SceneChange[]
---@param before World
---@param after World
---@param coloured boolean?
---@return string
return function(changes, before, after, coloured)
  local lines, counts, latest = {}, { ["+"] = 0, ["-"] = 0, ["~"] = 0 }, nil
  local counted = {}
  local function add(line, colour)
    line = text.printable(line)
    lines[#lines + 1] = coloured and colour and ("\27[%dm%s\27[0m"):format(colour, line) or line
  end
  for index, change in ipairs(changes) do
    notices.tell("progress", "listing", index / #changes)
    local sign, id = SIGNS[change.kind] or "~", change.id or records.SCENE
    local target = change.path and wording.field(id, change.path) or id
    if target ~= latest then
      local name = target == id and change.name or wording.name(after, target)
      add(("%s %s"):format(sign, wording.titled(name, change.id and target)), COLOURS[sign])
      latest = target
    end
    if not counted[target] then
      counted[target], counts[sign] = true, counts[sign] + 1
    end
    for _, line in ipairs(DETAILS[change.kind](change, before, after)) do
      add("    " .. line)
    end
  end
  add(("%d added, %d removed, %d changed"):format(counts["+"], counts["-"], counts["~"]))
  return table.concat(lines, "\n")
end
