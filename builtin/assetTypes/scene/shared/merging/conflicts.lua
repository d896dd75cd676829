-- A file's unsettled conflicts: the top-level list "conflicts". The rest of the file is a sound
-- scene that holds ours wherever the sides disagree, and whatever only one of them deleted.

local native = require("@native::entity")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local values = require("@native::values")
local wording = require("@builtin::assetTypes.scene.shared.merging.wording")

local conflicts = {}

---@class Place
---@field entity string?
---@field parent string? None at the top level.
---@field after string? The sibling before it; none if it is first.

---docs/git.md says what the three values are for each kind. A missing one means "no value".
---@class Conflict
---@field kind string A key of TOPICS or FIELD_TOPICS.
---@field entity string? None for the scene's own settings.
---@field name string
---@field path string[]? Within the record.
---@field version integer? Of the component that the field is in, if above 1.
---@field base any
---@field ours any
---@field theirs any
---@field removes string[]? The entities that go if a deletion is chosen.
---@field returns Place[]? Where those that it spares go then.

local TOPICS = {
  parent = "its parent",
  order = "the order of its children",
  cycle = "the two sides' moves form a parent cycle",
  deleted = "deleted on one side, in use on the other",
  prefab = "its prefab was replaced on one side, and relied on by the other",
  unique = "another entity has its unique name",
  connections = "its connections",
  root = "a prefab has one root entity, and the sides differ on which",
  unmerged = "NOT MERGED: the file holds none of their changes",
}
local FIELD_TOPICS = { field = "%s", added = "%s, added on both sides", version = "%s, and the values of that type" }

---@param world World
---@return Conflict[]
function conflicts.of(world)
  local listed = native.get(world:root(), "extra", "conflicts")
  if listed == nil or listed == values.null then
    return setmetatable({}, values.arrayClass)
  end
  return getmetatable(listed) == values.arrayClass and listed or { listed }
end

---@param world World
---@param list Conflict[]
function conflicts.store(world, list) native.put(world:root(), #list > 0 and list or nil, "extra", "conflicts") end

---@param list any
---@return boolean
local function isPath(list)
  for _, key in ipairs(type(list) == "table" and list or {}) do
    if type(key) ~= "string" then
      return false
    end
  end
  return type(list) == "table" and #list > 0
end

---False for an entry that a hand edit has left beyond understanding.
---@param entry any
---@return boolean
function conflicts.isSound(entry)
  if type(entry) ~= "table" or type(entry.name) ~= "string" or type(entry.entity or "") ~= "string" then
    return false
  end
  return isPath(entry.path) and FIELD_TOPICS[entry.kind] ~= nil
    or (entry.path == nil or isPath(entry.path)) and TOPICS[entry.kind] ~= nil
end

---The type of the component that a conflict's field is in.
---@param conflict Conflict
---@return string?
function conflicts.componentOf(conflict)
  local path = conflict.entity and conflict.path or {}
  local start = path[1] == "overrides" and 3 or 1
  return path[start] == "components" and path[start + 1] or nil
end

---The id of what a conflict is about, which for an override is the prefab's child.
---@param conflict Conflict
---@return string target
---@return string? field
function conflicts.subject(conflict)
  local id = conflict.entity or records.SCENE
  if conflict.path then
    return wording.field(id, conflict.path)
  end
  return id
end

---`Gate/Lever (lever): Switch.delay`
---@param conflict Conflict
---@return string
function conflicts.title(conflict)
  if not conflicts.isSound(conflict) then
    return 'a damaged entry of "conflicts"'
  end
  local target, field = conflicts.subject(conflict)
  local topic = TOPICS[conflict.kind] or FIELD_TOPICS[conflict.kind]:format(field)
  return ("%s: %s"):format(wording.titled(conflict.name, conflict.entity and target), topic)
end

---Makes each conflict a problem of the document.
---@param scene Document
---@param severity "warning"? They are errors by default.
function conflicts.report(scene, severity)
  for index, conflict in ipairs(conflicts.of(scene.world)) do
    local message = ("unsettled merge conflict (see diorama resolve): %s"):format(conflicts.title(conflict))
    scene:report(severity or "error", "conflict", { "conflicts", index }, message)
  end
end

return conflicts
