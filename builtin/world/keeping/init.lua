-- world.keep: carries chosen changes from the live world over to the authored one, all or nothing.

local changes = require("@builtin::world.changes")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local play = require("@builtin::world.play")
local snapshots = require("@native::snapshots")
local structure = require("@builtin::world.keeping.structure")
local tables = require("@builtin::support.tables")
local transfers = require("@builtin::world.keeping.transfer")

local keeping = {}

local PARTS = tables.setOf({
  "name",
  "parent",
  "position",
  "rotation",
  "scale",
  "temporary",
  "unique",
  "attributes",
  "connections",
  "transform",
})

---@class KeepRequest
---@field layer LayerState
---@field live Entity? Neither this nor `authored` for the scene's settings.
---@field authored Entity?
---@field path string[] Empty for everything.
---@field optional boolean? Where it is runtime state, it is passed over.

---@param e Entity
---@return KeepRequest
local function ofHandle(e)
  if native.exists(e) then
    local layer = layerStates.holding(native.worldOf(e))
    if layer and layer.authored then
      return { layer = layer, live = e, authored = layer.authored:byId(e.id), path = {} }
    end
  end
  for layer, kept in pairs(layerStates.session.kept) do
    for id, spawned in pairs(kept) do
      if spawned == e and layer.authored and layer.authored:byId(id) then
        return { layer = layer, authored = layer.authored:byId(id), path = {} }
      end
    end
  end
  for _, layer in ipairs(layerStates.all()) do
    local original = layer.authored and snapshots.counterpart(e, layer.authored)
    if original then
      return { layer = layer, authored = original, path = {} }
    end
  end
  return misuse.fail("world.keep: this entity no longer exists, and is not one that play has destroyed")
end

---@param change PlayChange
---@return KeepRequest
local function ofChange(change)
  local layer = layerStates.chosen(change.layer)
  local id = native.exists(change.entity) and change.entity.id or change.id
  local live, authored = id and layer.world:byId(id), id and assert(layer.authored):byId(id)
  if id and not (live and authored or live and change.kind == "spawned" or change.kind == "destroyed" and not live) then
    misuse.fail("world.keep: this change is out of date: %s", change)
  end
  local path = change.kind == "reordered" and { "parent" } or change.path or {}
  return (live or authored or not id) and { layer = layer, live = live, authored = authored, path = path }
    or misuse.fail("world.keep: this change is kept already: %s", change)
end

---@param request KeepRequest
---@param type string
---@param ... string
---@return string[]
local function pathOf(request, type, ...)
  for _, key in ipairs({ type, ... }) do
    misuse.expect(key, "string", "world.keep: a component's type or a field")
  end
  local live, authored = request.live, request.authored
  if not (live and authored) then
    local fate = live and "spawned" or "destroyed"
    return misuse.fail("world.keep: %s was %s in play, so it is kept whole; name no part of it", live or authored, fate)
  elseif native.has(live, "components", type) or native.has(authored, "components", type) then
    return { "components", type, ... }
  elseif not PARTS[type] then
    local known = tables.merged(PARTS, tables.setOf(native.keys(live, "components")))
    misuse.fail('world.keep: %s has no component or part "%s"%s', live, type, misuse.hint(type, known))
  end
  return type == "transform" and ... and { ... } or { type, ... }
end

---@param target any
---@param ... string
---@return KeepRequest[]
local function requestsFor(target, ...)
  if native.isHandle(target) then
    local request = ofHandle(target)
    request.path = ... and pathOf(request, ...) or {}
    return { request }
  elseif type(target) ~= "table" or ... ~= nil then
    misuse.fail(
      "world.keep takes an entity and perhaps a part of it, a change from world.changes(), or a list of those"
    )
  elseif changes.isChange(target) then
    return { ofChange(target) }
  end
  local requests = {}
  for index, item in ipairs(target) do
    requests[index] = native.isHandle(item) and ofHandle(item)
      or changes.isChange(item) and tables.merged(ofChange(item), { optional = true })
      or misuse.fail("world.keep: item %d of the list is neither an entity nor a change", index)
  end
  return requests
end

---What is new comes first, so that the rest can refer to it, and what is gone comes last.
---@param layer LayerState
---@param requests KeepRequest[]
---@return Entity[] copied Those that play had spawned.
local function keepAll(layer, requests)
  local transfer <close> = transfers.new(layer)
  local spawned, changed, destroyed, warnings = {}, {}, {}, {}
  for _, request in ipairs(requests) do
    local e = request.live or request.authored
    local obstacle, isEdit = structure.obstacle(request)
    if obstacle then
      local message = ("world.keep: %s cannot be kept: %s"):format(e, obstacle)
      if not request.optional then
        misuse.fail("%s", message)
      elseif isEdit then
        table.insert(warnings, message)
      end
    elseif request.live and not request.authored then
      table.insert(spawned, e)
    elseif request.authored and not request.live then
      table.insert(destroyed, e)
    else
      table.insert(changed, request)
    end
  end
  local copied, moved = structure.copy(transfer, spawned), tables.appended(spawned)
  for _, request in ipairs(changed) do
    local live, authored, part = request.live, request.authored, request.path[1]
    if live and authored and (part == "parent" or not part and structure.wasMoved(live, authored)) then
      table.insert(moved, live)
    end
  end
  structure.arrange(transfer.authored, moved)
  structure.christen(transfer, copied)
  for index, request in ipairs(changed) do
    transfer:carry(request)
    notices.tell("progress", "keeping", index / #changed)
  end
  transfer:finish()
  structure.destroy(layer, destroyed)
  notices.warn(warnings)
  return copied
end

---Keeps what is asked of each layer from the `index`th on. If one fails, all are put back.
---@param layers LayerState[]
---@param index integer
---@param byLayer table<LayerState, KeepRequest[]>
---@param session PlaySession
local function keepLayers(layers, index, byLayer, session)
  local layer = layers[index]
  local copied = layer
    and layerStates.atomically(layer.world, function()
      return layerStates.atomically(assert(layer.authored), function()
        local originals = keepAll(layer, byLayer[layer])
        keepLayers(layers, index + 1, byLayer, session)
        return originals
      end)
    end)
  for _, e in ipairs(copied or {}) do
    session.kept[layer] = session.kept[layer] or {}
    session.kept[layer][e.id] = e
  end
end

---@param target Entity|PlayChange|(Entity|PlayChange)[]
---@param ... string
function keeping.keep(target, ...)
  local session, layers, byLayer = play.session("world.keep"), {}, {}
  for _, request in ipairs(requestsFor(target, ...)) do
    if not byLayer[request.layer] then
      byLayer[request.layer], layers[#layers + 1] = {}, request.layer
    end
    table.insert(byLayer[request.layer], request)
  end
  keepLayers(layers, 1, byLayer, session)
end

return keeping
