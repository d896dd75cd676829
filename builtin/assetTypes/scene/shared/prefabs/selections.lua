-- Which of an instance's overrides a call means: all, those of one entity, or that of one field.

local component = require("@builtin::scene.component")
local edits = require("@builtin::assetTypes.scene.shared.prefabs.edits")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

local isObject = recordDiff.isObject

local selections = {}

---@class Selection
---@field root Entity
---@field key string
---@field entity Entity? None for a child that is removed or gone.
---@field path string[]? Of the field, within an override.
---@field whole boolean

---@param target Entity|string
---@param caller string
---@return Selection
local function locate(target, caller)
  if type(target) == "string" and not layerStates.active.world:byId(target) then
    local rootId, key = target:match("^([^/]*)/(.+)$")
    local root = rootId and layerStates.active.world:byId(rootId)
    if not root or not native.has(root, "extra", "overrides", key) and key ~= ownership.ROOT_KEY then
      misuse.fail('%s: no entity and no override has the id "%s"', caller, target)
    end
    return { root = root, key = key, entity = key == ownership.ROOT_KEY and root or nil, whole = false }
  end
  local e = type(target) == "string" and layerStates.active.world:byId(target) or target --[[@as Entity]]
  if native.flags(e) & (native.OWNED | native.INSTANCE) == 0 then
    misuse.fail("%s: %s is not a prefab instance, nor a child that one supplies", caller, e)
  end
  local root, key = ownership.instanceOf(e)
  return { root = root, key = key, entity = e, whole = e == root }
end

---Calls `visit` with the path of each field, at any depth.
---@param tree table
---@param path string[]
---@param visit fun(path: string[])
local function eachField(tree, path, visit)
  for key, value in pairs(tree) do
    visit(tables.appended(path, key))
    if isObject(value) then
      eachField(value, tables.appended(path, key), visit)
    end
  end
end

---A path into a live component as it stands in a file.
---@param e Entity
---@param path string[]
---@return string[]
local function savedPath(e, path)
  local definition = registries.definitionFor(e, path[2])
  if definition and definition.whole then
    return { path[1], path[2], definition.whole }
  elseif definition and definition.byLiveName[path[3]] then
    return { path[1], path[2], definition.byLiveName[path[3]].saved, table.unpack(path, 4) }
  end
  return path
end

---The path of each field that the selected entity has, had or overrides, by the names that it goes by.
---@param selection Selection
---@return table<string, string[]>
local function fieldsOf(selection)
  local e, byName = selection.entity, {}
  local function add(path, meant)
    for _, name in ipairs({ text.path(path), text.field(path), path[1] == "transform" and path[2] or nil }) do
      byName[name] = byName[name] or meant or path
    end
  end
  local set, removed = overrides.halves(overrides.recorded(selection.root)[selection.key])
  local trees = { set, isObject(removed) and removed or {} }
  if e then
    local cleaner = edits.cleaner(native.worldOf(e))
    trees[3], trees[4] = edits.only(edits.authored(cleaner, e), e), edits.only(edits.supplied(cleaner, e), e)
    trees[3].name = ownership.isOwned(e) or nil
  end
  for _, tree in ipairs(trees) do
    eachField(tree, {}, add)
  end
  for _, name in ipairs(e and component.list(e) or {}) do -- for defaults, and live names
    ---@cast e Entity
    local value = component.get(e, name)
    eachField(isObject(value) and value or {}, { "components", name }, function(path) add(path, savedPath(e, path)) end)
  end
  return byName
end

local PLACEMENT = tables.setOf({ "name", "transform", "position", "rotation", "scale" })

---@param target Entity|string
---@param field string?
---@param caller string
---@return Selection
function selections.of(target, field, caller)
  local selection = locate(target, caller)
  if field == nil then
    return selection
  end
  misuse.expect(field, "string", caller .. ": the field")
  local fields, subject = fieldsOf(selection), selection.entity or ('"%s"'):format(target)
  selection.path, selection.whole = fields[field], false
  if selection.path then
    return selection
  elseif selection.entity == selection.root and PLACEMENT[field:match("^[^.]*")] then
    misuse.fail("%s: the name and transform of %s are its own, not its prefab's", caller, subject)
  end
  return misuse.fail('%s: %s has no field "%s"%s', caller, subject, field, misuse.hint(field, fields))
end

---Parts a tree into what is at `path`, nested as it was, and all else.
---@param tree any
---@param path string[]
---@param depth integer?
---@return any part
---@return any rest
function selections.take(tree, path, depth)
  local key = path[depth or 1]
  if key == nil then
    return tree, nil
  elseif not isObject(tree) or tree[key] == nil then
    return nil, tree
  end
  local part, left = selections.take(tree[key], path, (depth or 1) + 1)
  local rest = tables.merged(tree)
  rest[key] = left
  return part ~= nil and { [key] = part } or nil, tables.unlessEmpty(rest)
end

---The instance's overrides by key: those that the selection means, and the others.
---@param selection Selection
---@return table<string, table> chosen
---@return table<string, table> rest
function selections.split(selection)
  local all, key, path = edits.current(selection.root), selection.key, selection.path
  if selection.whole then
    return all, {}
  elseif not path then
    local chosen = { [key] = all[key] }
    all[key] = nil
    return chosen, all
  end
  local set, removed = overrides.halves(all[key])
  local chosenSet, otherSet = selections.take(set, path)
  local chosenRemoved, otherRemoved = selections.take(removed, path)
  all[key] = tables.unlessEmpty(tables.merged(otherSet, { removed = otherRemoved }))
  return { [key] = tables.unlessEmpty(tables.merged(chosenSet, { removed = chosenRemoved })) }, all
end

return selections
