-- Brings live instances in line with their prefabs as the files are now, and with their overrides.
--
-- Each instance is expanded afresh in a rehearsal, and the live one follows that by id. Handles stay
-- valid; runtime fields, temporary and added entities and the scene's own connections stay. What
-- hung on a child that is gone waits for its return, as after a load.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local connections = require("@builtin::assetTypes.scene.shared.connections")
local definitions = require("@builtin::assetTypes.scene.shared.definitions")
local document = require("@builtin::assetTypes.scene.shared.document")
local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local expansion = require("@builtin::assetTypes.scene.shared.prefabs.expansion")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local prefabs = require("@native::prefabs")
local references = require("@builtin::assetTypes.scene.shared.references")
local rehearse = require("@builtin::assetTypes.scene.shared.prefabs.rehearsal")
local runtimeState = require("@builtin::assetTypes.scene.shared.prefabs.runtimeState")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")
local tables = require("@builtin::support.tables")
local template = require("@builtin::assetTypes.scene.shared.prefabs.template")

local refresh = {}

local PROGRESS_STEP = 1024
local SUPPLIED_NOTES = tables.merged(template.NOTES, { carried = true, foreign = true }) -- these go with components

---Puts `e` where its model stands. The model's parent and elder siblings have been placed.
---@param e Entity
---@param model Entity
local function place(e, model)
  local world, elder = native.worldOf(e), native.neighbours(model)
  local parent = world:byId(model.parent.id) --[[@as Entity]]
  local occupant
  if elder then
    occupant = select(2, native.neighbours(world:byId(elder.id) --[[@as Entity]]))
  else
    occupant = native.firstChild(parent)
  end
  native.move(e, parent, occupant)
end

---@param e Entity
---@param model Entity
local function takeNotes(e, model)
  local own = {}
  for _, key in ipairs(native.keys(e, "notes")) do
    own[key] = not SUPPLIED_NOTES[key] and native.getFrozen(e, "notes", key) or nil
  end
  native.put(e, native.getFrozen(model, "notes"), "notes")
  for key, note in pairs(own) do
    native.put(e, note, "notes", key)
  end
end

---Makes an entity equal to its model, with components in their saved form.
---@param e Entity
---@param model Entity
---@param isRoot boolean Its name, place and record's other keys are the scene's.
---@param keeper RuntimeKeeper
local function follow(e, model, isRoot, keeper)
  local fields, elsewhere = prefabs.differences(e, model)
  if elsewhere and not isRoot then
    place(e, model)
    fields.parent = true -- a move ends any waiting
  end
  for field in pairs(fields) do
    local isContent = field == "components" or field == "attributes"
    if isContent then
      keeper:remember(e, field --[[@as "components"|"attributes"]])
    end
    if isContent or field ~= "notes" and not isRoot then
      native.put(e, native.getFrozen(model, field), field)
    end
  end
  if fields.notes then
    takeNotes(e, model)
  end
end

---Destroys the members that their prefabs no longer supply, and keeps all that the scene has of them.
---@param world World
---@param gone Entity[]
local function retire(world, gone)
  local isGone, ids = tables.setOf(gone), {}
  for index, e in ipairs(gone) do
    ids[index] = e.id
    for _, child in ipairs(native.children(e)) do
      if not isGone[child] then
        native.move(child, (ownership.instanceOf(e)))
        native.put(child, e.id, "parent")
      end
    end
  end
  connections.park(world, gone)
  references.keepUnresolved(world, ids)
  for _, e in ipairs(gone) do
    if native.exists(e) then
      native.destroy(e)
    end
  end
end

---@param scene Document
---@param root Entity
---@param rehearsal Rehearsal
---@param keeper RuntimeKeeper
---@param gone Entity[] Gets those that are to be retired.
local function refreshOne(scene, root, rehearsal, keeper, gone)
  local world, modelWorld = scene.world, rehearsal.scene.world
  local before, stays = ownership.members(root), {}
  for _, model in ipairs(modelWorld:findAll({ root = modelWorld:byId(root.id) })) do
    local e = world:byId(model.id) or world:spawn(nil, { parent = root }, model.id)
    follow(e, model, e == root, keeper)
    stays[e] = true
  end
  for _, e in ipairs(before) do
    if not stays[e] then
      table.insert(gone, e)
      native.put(e, nil, "components") -- so that nothing brings them to life twice
    end
  end
  if rehearsal.needsLua then
    definitions.bringToLife(scene, root)
  end
  keeper:restore()
  for e in pairs(stays) do
    native.setFlags(e, e == root and native.INSTANCE or native.OWNED, native.EDITED)
  end
end

---@class RefreshOptions
---@field label string What messages start with.
---@field pending table<string, string>? Text that stands in for files which are about to be written.

---Refreshes instances; their edits so far count as overrides. If it raises, because a prefab cannot
---be used or a definition's Lua fails, the caller must restore the world.
---@param world World
---@param roots Entity[]
---@param options RefreshOptions
---@return Problem[] problems None is fatal.
function refresh.instances(world, roots, options)
  local scene, instances = document.around(world, options.label), {}
  for index, root in ipairs(roots) do
    edits.settle(root)
    local prefab, overrides = native.getFrozen(root, "extra", "prefab"), native.getFrozen(root, "extra", "overrides")
    instances[index] = { id = root.id, name = root.name, prefab = prefab, overrides = overrides }
  end
  local rehearsal = rehearse(world, instances, sources.newContext(options.label, options.pending))
  local _ <close> = rehearsal.scene
  scene.problems = rehearsal.scene.problems
  for _, use in ipairs(rehearsal.uses) do
    expansion.noteUse(world, use)
  end

  local keeper, gone = runtimeState.keeper(world), {}
  for index, root in ipairs(roots) do
    refreshOne(scene, root, rehearsal, keeper, gone)
    if index % PROGRESS_STEP == 0 or index > PROGRESS_STEP and index == #roots then
      notices.tell("progress", "updating instances", index / #roots)
    end
  end
  retire(world, gone)
  expansion.attachWaiting(scene, not roots[2] and roots[1] or nil)
  connections.distribute(document.around(world, options.label)) -- what it finds wrong is not new
  keeper:attachNew()
  return scene.problems
end

---The instances that any of these files has a say in, and those whose prefab was missing.
---@param world World
---@param paths table<string, true>
---@return Entity[]
function refresh.dependents(world, paths)
  local found = {}
  for _, root in ipairs(world:findAll({ flags = native.INSTANCE })) do
    local files = native.get(root, "notes", "prefab", "files")
    local depends = not files and assetFiles.isJson(sources.named(sources.referenceOf(root)) or "")
    for _, path in ipairs(files or {}) do
      depends = depends or paths[path]
    end
    found[#found + 1] = depends and root or nil
  end
  return found
end

return refresh
