-- Reloads one layer's scene and prefabs, all or nothing.

local compare = require("@native::compare")
local difference = require("@builtin::assetTypes.scene.shared.merging.difference")
local document = require("@builtin::assetTypes.scene.shared.document")
local follow = require("@builtin::world.reloading.following")
local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local incomingOf = require("@builtin::world.reloading.incoming")
local instances = require("@builtin::world.reloading.instances")
local layerStates = require("@builtin::scene.layerStates")
local notices = require("@builtin::support.notices")
local play = require("@builtin::world.play")
local replays = require("@builtin::world.reloading.replay")
local runs = require("@builtin::world.reloading.run")
local snapshots = require("@native::snapshots")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local wording = require("@builtin::assetTypes.scene.shared.merging.wording")
local writing = require("@builtin::assetTypes.scene.shared.writing")

---Changes the layer's world, which holds the authored state.
---@param layer LayerState
---@param incoming Incoming?
---@return Refreshed
local function update(layer, incoming)
  local refreshed
  hooks.attachingAfter(
    function()
      refreshed = incoming and follow(layer.world, incoming) or instances.refresh(layer.world, layer.path or layer.name)
    end
  )
  return refreshed
end

---The authored state takes the live one's place while it is updated, so that hooks run once and
---find what they expect. What that changed is then done to the live state too.
---@param layer LayerState
---@param incoming Incoming?
---@return Refreshed
local function updateInPlay(layer, incoming)
  local world, before = layer.world, assert(layer.authored)
  local played <close> = world:snapshot()
  world:restore(before)
  local refreshed = update(layer, incoming)
  local after <close> = world:snapshot()
  local lists, added = compare.worlds(before, after), {}
  for _, id in ipairs(lists.added) do
    added[id] = world:byId(id)
  end

  world:restore(played)
  replays.new(before, after, world, lists):all()
  for id, e in pairs(added) do
    snapshots.rebind(e, id) -- a hook may have kept the handle
  end
  for path, count in pairs(instances.refresh(world, layer.path or layer.name).counts) do -- those that play made
    refreshed.counts[path] = (refreshed.counts[path] or 0) + count
  end
  local kept = play.session("world.reload").kept
  kept[layer] = tables.merged(kept[layer], added)
  before:restore(after)
  return refreshed
end

---@param change SceneChange
---@param incoming Incoming
---@return string
local function describe(change, incoming)
  local before, after, name, detail = incoming.ours, incoming.merged, change.name, change.kind
  if change.path then
    local target = change.id and wording.field(change.id, change.path)
    name = target and wording.name(after, target) or name
    detail = wording.change(change --[[@as Change]], before, after, change.id)
  elseif change.kind == "moved" or change.kind == "reordered" then
    detail = "now " .. wording.place(after, change.after)
  end
  return ("%s: %s"):format(name, detail)
end

---Notes that the layer has seen the file as it is now.
---@param layer LayerState
---@param incoming Incoming
---@param isNews boolean Whether the file may say anything that it did not before.
local function settle(layer, incoming, isNews)
  if isNews and layer.origin then
    layer.origin:leave() -- undoing this forgets the new file too, so that a save will not replace it
  end
  layer.baseline:restore(incoming.hasEdits and incoming.file.world or layerStates.authoredWorld(layer))
  layer.baselineDigest = nil
  writing.remember(incoming.file.path, incoming.file.digest, layer)
end

---@param run ReloadRun
---@param layer LayerState
return function(run, layer)
  local incoming <close> = incomingOf(layer)
  local changes, listing = {}, ""
  if incoming then
    incoming:read(layer, run.prefer)
    changes = difference.between(incoming.ours, incoming.merged)
    listing = runs.itemized(changes, function(change) return describe(change, incoming) end)
  elseif not (instances.stale(layer.world)[1] or layer.authored and instances.stale(layer.authored)[1]) then
    return
  end
  local refreshed = layerStates.atomically(
    layer.world,
    function() return (layer.authored and updateInPlay or update)(layer, incoming) end
  )

  local where, warnings = #layerStates.all() > 1 and (' in layer "%s"'):format(text.printable(layer.name)) or "", {}
  if incoming then
    settle(layer, incoming, incoming.hasEdits or changes[1] ~= nil)
    run.changes[layer.name] = changes
    run:note(incoming.file.path, where .. (changes[1] and listing or ": nothing new"))
    for index, problem in ipairs(incoming.file:locatedProblems()) do
      warnings[index] = document.describe(problem)
    end
  end
  for _, path in ipairs(tables.sortedKeys(refreshed.counts)) do
    run:note(path, ("%s: %s"):format(where, text.count(refreshed.counts[path], "instance")))
  end
  notices.warn(incoming and warnings or refreshed.warnings) -- the file's include its prefabs'
end
