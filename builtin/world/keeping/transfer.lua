-- Carries values from a layer's live world to its authored one. Runtime state stays behind.

local builders = require("@native::builder")
local changes = require("@builtin::world.changes")
local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local policy = require("@builtin::assetTypes.scene.shared.saver.policy")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

local transfers = {}

local TRANSFORM = tables.setOf({ "position", "rotation", "scale" })

---@class Transfer
---@field live World
---@field authored World
---@field builder Builder
---@field rule Rule
---@field written { e: Entity, type: string, before: Frozen? }[] Components, to validate at the end.
local Transfer = {}
Transfer.__index = Transfer

---@param layer LayerState
---@return Transfer
function transfers.new(layer)
  local world = layer.world
  local builder = builders.new(world, tables.merged(policy.forWorld(world), { dropReferences = false }))
  local self = { live = world, authored = layer.authored, builder = builder, written = {} }
  self.rule = registries.rule(world, "live")
  return setmetatable(self, Transfer)
end

function Transfer:__close() self.builder:close() end

---@param state table From changes.stateOf or changes.settingsOf.
---@return table authored A copy without runtime state.
function Transfer:cleaned(state)
  local cleaned = tables.merged(state)
  for _, bag in ipairs({ "components", "attributes", "resources" }) do
    cleaned[bag] = state[bag] and self.builder:clean(state[bag], bag == "components" and self.rule or nil)
  end
  return cleaned
end

---Gives a new authored entity the components and attributes of a live one.
---@param copy Entity
---@param e Entity
function Transfer:fill(copy, e)
  local state = self:cleaned(changes.stateOf(e))
  native.put(copy, tables.unlessEmpty(state.components), "components")
  native.put(copy, tables.unlessEmpty(state.attributes), "attributes")
end

---Refuses references that would lead nowhere after play.
---@param subject Entity|string
---@param value any
function Transfer:checkReferences(subject, value)
  local id = type(value) == "table" and value["$entity"]
  if type(id) == "string" and not self.authored:byId(id) then
    local target = self.live:byId(id)
    if target or id:find("^play%-%d") then
      local form = "world.keep: %s refers to %s, which was spawned in play; keep both in one list, or name a field"
      misuse.fail(form, subject, target or "an entity that is gone")
    end
  end
  for _, inner in pairs(type(value) == "table" and value or {}) do
    self:checkReferences(subject, inner)
  end
end

---Sets what is at a path in a field of an authored entity.
---@param e Entity
---@param field EntityField
---@param path string[]
---@param first integer The step of the path that is a key of the field.
---@param value any
local function put(e, field, path, first, value)
  ---@type any, any
  local set, removed = value, value == nil or nil
  for step = #path, first + 1, -1 do
    set, removed = set ~= nil and { [path[step]] = set } or nil, removed and { [path[step]] = removed }
  end
  native.put(e, recordDiff.apply(native.get(e, field, path[first]), set, removed), field, path[first])
end

---@param e Entity Of the authored world.
---@param live Entity
---@param change Change
function Transfer:write(e, live, change)
  local path, part, key = change.path, change.path[1], change.path[2]
  if part == "components" or part == "attributes" then
    if part == "components" then
      table.insert(self.written, { e = e, type = key, before = native.getFrozen(e, part, key) })
      for _, note in ipairs(#path == 2 and { "carried", "foreign" } or {}) do
        native.put(e, native.getFrozen(live, "notes", note, key), "notes", note, key)
      end
    end
    put(e, part, path, 2, change.after)
  elseif part == "connections" then
    native.put(e, change.after, "notes", part)
  elseif part == "unique" then
    e.unique = change.after == true
  else
    e[part] = change.after
  end
end

---@param path string[]
---@param prefix string[]
---@return boolean
local function startsWith(path, prefix)
  for depth, key in ipairs(prefix) do
    if path[depth] ~= key and not (depth == 1 and key == "transform" and TRANSFORM[path[1]]) then
      return false
    end
  end
  return true
end

---Raises if a request that brought no change names runtime state, or nothing at all.
---@param request KeepRequest
---@param sides { raw: table, clean: table }[]
local function explainNoChange(request, sides)
  local path, subject = request.path, request.live or "the scene"
  local exists = #path < 2
  for _, side in ipairs(sides) do
    if records.at(side.raw, path) ~= nil and records.at(side.clean, path) == nil then
      misuse.fail("world.keep: %s: %s is runtime state, which is never saved", subject, text.field(path))
    end
    exists = exists or records.at(side.raw, path) ~= nil
  end
  local definition = request.live and path[1] == "components" and registries.definitionFor(request.live, path[2])
  local fields = definition and definition.fields or {}
  if not exists and not (#path == 3 and fields[path[3]]) then
    local holder = records.at(sides[2].raw, table.move(path, 1, #path - 1, 1, {}))
    local hint = misuse.hint(path[#path], tables.merged(fields, recordDiff.isObject(holder) and holder or nil))
    misuse.fail("world.keep: %s has no %s%s", subject, text.field(path), hint)
  end
end

---Carries over the values that a request names, apart from the entity's place in the hierarchy.
---@param request KeepRequest
function Transfer:carry(request)
  local live, authored, sides = request.live, request.authored, {}
  for index, raw in ipairs({
    authored and changes.stateOf(authored) or changes.settingsOf(self.authored),
    live and changes.stateOf(live) or changes.settingsOf(self.live),
  }) do
    raw.parent = nil
    sides[index] = { raw = raw, clean = self:cleaned(raw) }
  end
  local carried = false
  for _, change in ipairs(recordDiff.changes(sides[1].clean, sides[2].clean)) do
    local part = change.path[1]
    if #change.path < #request.path and startsWith(request.path, change.path) then
      local form = "world.keep: %s: %s was added or removed in play, so it is kept whole"
      misuse.fail(form, live or "the scene", text.field(change.path))
    elseif startsWith(change.path, request.path) then
      carried = true
      self:checkReferences(("%s: %s"):format(live or "the scene", text.field(change.path)), change.after)
      if live and authored then
        self:write(authored, live, change)
      elseif part == "lighting" or part == "resources" then
        put(self.authored:root(), "extra", change.path, 1, change.after)
      elseif not request.optional then
        misuse.fail("world.keep: the %s cannot be kept; after play, set the layer's %s_config", part, part)
      end
    end
  end
  if not carried and not request.optional then
    explainNoChange(request, sides)
  end
end

---One field of a component may not suit the others as they are authored.
function Transfer:finish()
  local seen = {}
  for _, write in ipairs(self.written) do
    local e, key = write.e, write.e.id .. "\0" .. write.type
    local definition = not seen[key]
      and native.has(e, "components", write.type)
      and registries.definitionFor(e, write.type)
    seen[key] = true
    if definition and definition.watchesWrites then
      hooks.validateWrite(e, definition, write.before)
    end
  end
end

return transfers
