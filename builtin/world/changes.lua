-- What play has changed: the live worlds against the authored ones.

local compare = require("@native::compare")
local layerStates = require("@builtin::scene.layerStates")
local native = require("@native::entity")
local play = require("@builtin::world.play")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local snapshots = require("@native::snapshots")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local values = require("@native::values")

local changes = {}

local LONGEST_VALUE, MOST_LINES = 60, 200

---The parts of an entity that play can change, as plain values.
---@param e Entity
---@return table
function changes.stateOf(e)
  return {
    name = e.name,
    parent = e.parent and { ["$entity"] = e.parent.id },
    position = native.get(e, "position"),
    rotation = native.get(e, "rotation"),
    scale = native.get(e, "scale"),
    temporary = e.temporary,
    unique = native.get(e, "extra", "unique"),
    components = native.get(e, "components") or {},
    attributes = native.get(e, "attributes") or {},
    connections = native.get(e, "notes", "connections"),
  }
end

---The same for the scene itself.
---@param world World
---@return table
function changes.settingsOf(world)
  local root = world:root()
  return {
    lighting = native.get(root, "extra", "lighting") or {},
    resources = native.get(root, "extra", "resources") or {},
    player = native.get(root, "extra", "player"),
    camera = native.get(root, "extra", "camera"),
  }
end

---@param value any
---@param world World
---@return string
local function shown(value, world)
  local target = type(value) == "table" and type(value["$entity"]) == "string" and world:byId(value["$entity"])
  local full = value == nil and "nothing" or target and tostring(target) or values.encode(value, true)
  local cut = utf8.offset(full, LONGEST_VALUE)
  return cut and cut + 3 <= #full and full:sub(1, cut - 1) .. "..." or full
end

local Change = { __name = "change" }

---@param self PlayChange
---@return string
function Change.__tostring(self)
  local layer = layerStates.byName[self.layer]
  local subject = layer == layerStates.active and self.label or ('%s of layer "%s"'):format(self.label, self.layer)
  if self.kind ~= "changed" then
    return text.printable(("%s: %s"):format(subject, self.kind))
  end
  local world = (layer or layerStates.active).world
  local before, after = shown(self.before, world), shown(self.after, world)
  return text.printable(("%s: %s %s -> %s"):format(subject, text.field(self.path), before, after))
end

local Changes = { __name = "changes" }

---@param self PlayChange[]
---@return string
function Changes.__tostring(self)
  local lines = {}
  for index = 1, math.min(#self, MOST_LINES) do
    lines[index] = tostring(self[index])
  end
  lines[#lines + 1] = #self > MOST_LINES and ("and %d more"):format(#self - MOST_LINES) or nil
  return lines[1] and table.concat(lines, "\n") or "play has changed nothing"
end

---@param value any
---@return boolean
function changes.isChange(value) return getmetatable(value) == Change end

---@param layer LayerState
---@param list PlayChange[]
local function addLayer(layer, list)
  local live, authored = layer.world, assert(layer.authored)
  local function add(kind, e, fields)
    fields.kind, fields.layer, fields.label = kind, layer.name, e and tostring(e) or "the scene"
    fields.id, fields.entity = e and e.id, kind ~= "destroyed" and e or nil
    list[#list + 1] = setmetatable(fields, Change)
  end
  ---One change stands for a whole subtree.
  local function addTops(kind, ids, world)
    local among = tables.setOf(ids)
    for _, id in ipairs(ids) do
      local e = assert(world:byId(id))
      if not (e.parent and among[e.parent.id]) then
        add(kind, e, {})
      end
    end
  end

  for _, change in ipairs(recordDiff.changes(changes.settingsOf(authored), changes.settingsOf(live))) do
    add("changed", nil, change)
  end
  local found, seen = compare.worlds(authored, live), {}
  local function addFields(e)
    local original = not seen[e] and (snapshots.counterpart(e, authored) or authored:byId(e.id))
    seen[e] = true
    for _, change in ipairs(original and recordDiff.changes(changes.stateOf(original), changes.stateOf(e)) or {}) do
      add("changed", e, change)
    end
  end
  for _, ids in ipairs({ found.changed, found.moved }) do
    for _, id in ipairs(ids) do
      addFields(live:byId(id))
    end
  end
  for _, e in ipairs(snapshots.reflagged(live, authored)) do
    addFields(e)
  end
  for _, id in ipairs(found.reordered) do
    add("reordered", live:byId(id), {})
  end
  addTops("spawned", found.added, live)
  addTops("destroyed", found.removed, authored)
end

---@return PlayChange[]
function changes.list()
  play.session("world.changes")
  local list = {}
  for _, layer in ipairs(layerStates.all()) do
    if layer.authored and not layer.world:untouched(layer.authored) then
      addLayer(layer, list)
    end
  end
  return setmetatable(list, Changes)
end

return changes
