-- What a browser shows while the pointer rests on an entity.

local native = require("@native::entity")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local svg = require("@tools::preview.svg")
local text = require("@builtin::support.text")
local tree = require("@tools::console.tree")
local values = require("@native::values")

local hover = {}

local MOST_LINES, MOST_CHARACTERS, MOST_ANCESTORS, MOST_ENTITIES = 16, 160, 4, 6

---@param item Item
---@return string
function hover.name(item)
  local name = item.entity.name
  return name and name ~= "" and name or "#" .. item.entity.id
end

---@param item Item
---@return string
local function pathOf(item)
  local names, ancestor = { svg.shown(hover.name(item), 80) }, item.parent
  while ancestor and #names <= MOST_ANCESTORS do
    table.insert(names, 1, #names < MOST_ANCESTORS and svg.shown(hover.name(ancestor), 24) or "…")
    ancestor = ancestor.parent
  end
  return table.concat(names, " / ")
end

---@param value any
---@return string
local function shown(value) return value == nil and "nothing" or (values.encode(value, true):gsub("\n$", "")) end

---@param e Entity
---@return table
local function recordOf(e)
  local record = native.record(e)
  record.connections = native.get(e, "notes", "connections")
  return record
end

---@param item Item
---@param lines string[]
local function addChanges(item, lines)
  local changes = item.before and recordDiff.changes(recordOf(item.before.entity), recordOf(item.entity)) or {}
  lines[#lines + 1] = item.status == "was" and "where it was"
    or item.status == "moved" and not changes[1] and "moved with its parent"
    or item.status
  for index = 1, math.min(#changes, MOST_LINES) do
    local change = changes[index]
    local before = svg.shown(shown(change.before), MOST_CHARACTERS // 3)
    lines[#lines + 1] = ("  %s: %s → %s"):format(text.field(change.path), before, shown(change.after))
  end
end

---@param item Item
---@param mostLines integer
---@return string
local function describe(item, mostLines)
  local e = item.entity
  local lines = { pathOf(item) .. tree.marks(e) }
  if item.status then
    addChanges(item, lines)
  end
  lines[#lines + 1] = ("id %s, position %s"):format(e.id, shown(native.getFrozen(e, "position")))
  local more = math.max(0, #lines - mostLines)
  for _, field in ipairs({ "components", "attributes" }) do
    for _, key in ipairs(native.keys(e, field)) do
      if #lines < mostLines then
        lines[#lines + 1] = key .. (field == "components" and " " or " = ") .. shown(native.getFrozen(e, field, key))
      else
        more = more + 1
      end
    end
  end
  for index, line in ipairs(lines) do
    lines[index] = index <= mostLines and svg.shown(line, MOST_CHARACTERS) or nil
  end
  lines[#lines + 1] = more > 0 and ("and %d more"):format(more) or nil
  return table.concat(lines, "\n")
end

---The `title` element for the entities in one place.
---@param list Item[]
---@return string
function hover.title(list)
  local parts = {}
  for index = 1, math.min(#list, MOST_ENTITIES) do
    parts[index] = describe(list[index], #list > 2 and MOST_LINES // 3 or MOST_LINES)
  end
  parts[#parts + 1] = #list > #parts and ("and %d more here"):format(#list - #parts) or nil
  return "<title>" .. svg.text(table.concat(parts, "\n\n")) .. "</title>"
end

return hover
