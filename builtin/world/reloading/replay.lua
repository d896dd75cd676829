-- Makes the changes between two worlds in a third, field by field. All else that the third holds
-- stays: runtime state, and what play has changed.

local arrangements = require("@builtin::world.reloading.arrangement")
local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local patched = require("@builtin::world.reloading.patched")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local snapshots = require("@native::snapshots")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local wiring = require("@builtin::assetTypes.scene.shared.merging.wiring")

local replays = {}

local PROGRESS_STEP = 1024
local TRANSFORM = { "position", "rotation", "scale" }
local GROUPS = tables.setOf({ "lighting", "resources", "componentVersions" })

---@param e Entity?
---@param ... any A field, and keys within it.
---@return any
local function at(e, ...) return e and native.get(e, ...) end

---@param old Entity?
---@param new Entity
---@param ... any
---@return boolean
local function differs(old, new, ...)
  return not values.equal(old and native.getFrozen(old, ...), native.getFrozen(new, ...))
end

---@param old Entity?
---@param new Entity
---@param field EntityField
---@return string[] keys Under which the two differ.
local function changedKeys(old, new, field)
  local changed = {}
  if differs(old, new, field) then
    for _, key in ipairs(native.keys(new, field)) do
      changed[#changed + 1] = differs(old, new, field, key) and key or nil
    end
    for _, key in ipairs(old and native.keys(old, field) or {}) do
      changed[#changed + 1] = not native.has(new, field, key) and key or nil
    end
  end
  return changed
end

replays.changedKeys = changedKeys

---@param e Entity
---@param old Entity?
---@param new Entity
---@param field EntityField
---@param key string
local function patch(e, old, new, field, key)
  if differs(old, e, field, key) then
    native.put(e, patched(at(e, field, key), at(old, field, key), at(new, field, key)), field, key)
  else
    native.put(e, native.getFrozen(new, field, key), field, key)
  end
end

---The name, the transform, the flags and the record's other keys. The player and the camera follow
---a new starting place only if they have not left the old one.
---@param e Entity
---@param old Entity?
---@param new Entity
function replays.outline(e, old, new)
  local had, has = old and native.flags(old) or 0, native.flags(new)
  if differs(old, new, "name") then
    native.put(e, new.name, "name")
  end
  for _, part in ipairs(TRANSFORM) do
    if differs(old, new, part) and not (had & native.SPAWNED ~= 0 and differs(old, e, part)) then
      native.put(e, native.getFrozen(new, part), part)
    end
  end
  for _, key in ipairs(changedKeys(old, new, "extra")) do
    patch(e, old, new, "extra", key)
  end
  native.setFlags(e, has & ~had, had & ~has & ~native.EDITED)
end

---@param e Entity
---@param old Entity?
---@param new Entity
function replays.attributes(e, old, new)
  for _, key in ipairs(changedKeys(old, new, "attributes")) do
    patch(e, old, new, "attributes", key)
  end
end

---Gives an entity the new connections, and after them those that were never among the old ones.
---@param e Entity
---@param old Connection[]?
---@param new Connection[]?
function replays.connections(e, old, new)
  local own, all = wiring.without(wiring.without(at(e, "notes", "connections"), old), new), new or {}
  native.put(e, tables.unlessEmpty(table.move(own, 1, #own, #all + 1, all)), "notes", "connections")
end

---@class Replay
---@field before World
---@field after World
---@field world World
---@field lists WorldComparison
---@field private cleaner Cleaner?
local Replay = {}
Replay.__index = Replay

---@param before World
---@param after World
---@param world World
---@param lists WorldComparison Of the first two.
---@return Replay
function replays.new(before, after, world, lists)
  return setmetatable({ before = before, after = after, world = world, lists = lists }, Replay)
end

---Calls `visit` for each added or changed entity that the world has.
---@param visit fun(e: Entity, old: Entity?, new: Entity)
function Replay:each(visit)
  local done, total = 0, #self.lists.added + #self.lists.changed
  for _, ids in ipairs({ self.lists.added, self.lists.changed }) do
    for _, id in ipairs(ids) do
      local e = self.world:byId(id)
      if e then
        visit(e, self.before:byId(id), assert(self.after:byId(id)))
      end
      done = done + 1
      if done % PROGRESS_STEP == 0 then
        notices.tell("progress", "reloading", done / total)
      end
    end
  end
end

---A component after a change between two live values. A converter may derive runtime fields from
---the saved ones. Those follow, unless something has set them since.
---@param e Entity
---@param name string
---@param old any
---@param new any
---@return any
function Replay:component(e, name, old, new)
  local current, definition = at(e, "components", name), registries.definitionFor(e, name)
  if not (definition and definition.converts) or old == nil or new == nil then
    return patched(current, old, new)
  end
  self.cleaner = self.cleaner or edits.cleaner(self.world)
  local function authored(value)
    return self.cleaner.builder:clean({ [name] = value }, registries.rule(self.world, "live"))[name]
  end
  local oldAuthored, newAuthored = authored(old), authored(new)
  return patched(patched(current, old, new, true), oldAuthored, newAuthored)
end

---The scene's own keys.
---@param skipped string?
function Replay:settings(skipped)
  local root, old, new = self.world:root(), self.before:root(), self.after:root()
  for _, key in ipairs(changedKeys(old, new, "extra")) do
    if GROUPS[key] then -- one that is emptied in the file may still hold runtime keys
      local group = patched(at(root, "extra", key) or {}, at(old, "extra", key) or {}, at(new, "extra", key) or {})
      native.put(root, tables.unlessEmpty(group), "extra", key)
    elseif key ~= skipped then
      patch(root, old, new, "extra", key)
    end
  end
end

---@param e Entity
---@param old Entity?
---@param new Entity
local function replayNotes(e, old, new)
  for _, key in ipairs(changedKeys(old, new, "notes")) do
    if key == "connections" then
      replays.connections(e, at(old, "notes", key), at(new, "notes", key))
    else
      patch(e, old, new, "notes", key)
    end
  end
end

---Replays everything between a live world and a later state of it.
function Replay:all()
  local arrangement = arrangements.begin(self.after, self.world, self.lists)
  self:settings()
  replayNotes(self.world:root(), self.before:root(), self.after:root())
  for _, new in ipairs(snapshots.reflagged(self.after, self.before)) do
    local e = self.world:byId(new.id)
    if e then
      replayNotes(e, self.before:byId(new.id), new)
    end
  end
  self:each(function(e, old, new)
    if not (old and snapshots.counterpart(new, self.before)) then
      replayNotes(e, old, new)
    end
    replays.outline(e, old, new)
    replays.attributes(e, old, new)
    for _, name in ipairs(changedKeys(old, new, "components")) do
      native.put(
        e,
        self:component(e, name, at(old, "components", name), at(new, "components", name)),
        "components",
        name
      )
    end
  end)
  arrangement:finish()
end

return replays
