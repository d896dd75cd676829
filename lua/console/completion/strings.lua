-- What may stand in a string, by the function or option that it is for.

local context = require("@tools::console.completion.context")
local layerStates = require("@builtin::scene.layerStates")
local mounts = require("@builtin::vfs.mounts")
local native = require("@native::entity")
local opening = require("@tools::console.opening")
local reference = require("@tools::console.reference")
local storage = require("@builtin::vfs.storage")
local tables = require("@builtin::support.tables")

local strings = {}

---Each gets the text so far and the arguments before it, and may list a candidate more than once.
---@alias StringSource fun(typed: string, ...: any): string[]

---@param entities Entity[]
---@param valuesOf fun(e: Entity): string[]
---@return string[]
local function gathered(entities, valuesOf)
  local found = {}
  for _, e in ipairs(entities) do
    for _, value in ipairs(valuesOf(e)) do
      found[#found + 1] = value
    end
  end
  return found
end

---@type StringSource
local function entityNames(typed, root)
  local world = native.exists(root) and native.worldOf(root) or layerStates.active.world
  root = native.exists(root) and root or nil
  local path = typed:match("^(.*)/")
  local entities
  if path then
    local parent = path == "" and world:root() or world:find(path, root)
    entities = parent and native.children(parent) or {}
  else
    entities = world:findAll({ root = root })
  end
  return gathered(
    entities,
    function(e) return { e ~= root and e.name and (path and path .. "/" or "") .. e.name or nil } end
  )
end

---@type StringSource
local function entityIds()
  return gathered(entity.findAll(), function(e) return { e.id } end)
end

---The types that are defined or in use.
---@return string[]
function strings.componentTypes()
  local used = layerStates.active.world:componentTypes()
  return tables.sortedKeys(tables.merged(layers.active.registry:all(), used))
end

---@type StringSource
local function ownComponents(_, e) return entity.exists(e) and component.list(e) or strings.componentTypes() end

---@type StringSource
local function attributeKeys(_, e) return gathered(entity.exists(e) and { e } or entity.findAll(), attribute.list) end

---@type StringSource
local function tags()
  return gathered(entity.findAll({ component = "Tags" }), function(e) return component.get(e, "Tags").tags end)
end

---@type StringSource
local function prefabNames()
  local found = {}
  for _, path in ipairs(storage.walk("/prefabs")) do
    found[#found + 1] = path:match("^/prefabs/(.*)%.json$")
  end
  return found
end

---@type StringSource
local function filePaths(typed)
  local folder, found = typed:match("^.*/") or "", {}
  for index, name in ipairs(storage.list(mounts.normalize(folder == "" and "/" or folder)) or {}) do
    found[index] = folder .. name .. (storage.kind(mounts.normalize(folder .. name)) == "folder" and "/" or "")
  end
  return found
end

---@type StringSource
local function sceneNames(typed) return typed:find("^/") and filePaths(typed) or opening.sceneNames() end

---@type StringSource
local function layerNames() return layers.list() end

---By a function's name or its module's, and the name of the parameter in the stub.
---@type table<string, StringSource>
local BY_PARAMETER = {
  ["entity.find nameOrPath"] = entityNames,
  ["Entity:find path"] = entityNames,
  ["tree root"] = entityNames,
  ["entity.byId id"] = entityIds,
  ["component.add type"] = strings.componentTypes,
  ["component.has type"] = strings.componentTypes,
  ["component type"] = ownComponents,
  ["attribute key"] = attributeKeys,
  ["layers name"] = layerNames,
  ["loader name"] = sceneNames,
  ["saver name"] = sceneNames,
  ["Layer name"] = sceneNames,
  ["prefab name"] = prefabNames,
  ["resource name"] = function() return resource.list() end,
  ["help topic"] = function() return tables.sortedKeys(require("@tools::console.help").topics()) end,
  ["asset target"] = filePaths,
  path = filePaths,
  folder = filePaths,
}

---@type table<string, StringSource>
local BY_OPTION = {
  component = strings.componentTypes,
  attribute = attributeKeys,
  layer = layerNames,
  tag = tags,
  prefab = prefabNames,
}

---The parameter that the cursor is at, in a call of the API.
---@param bracket Bracket
---@return StubDetail?
function strings.parameterAt(bracket)
  local entry = reference.entries[bracket.callee]
  return entry and entry.parameters[bracket.count + (entry.name:find(":") and 0 or 1)]
end

---@param bracket Bracket
---@param typed string
---@return string[] candidates Entities' names where nothing else is known to fit.
function strings.candidates(bracket, typed)
  if bracket.symbol == "[" then
    local keys = {}
    for key in pairs(context.memberNames(bracket.subject)) do
      keys[#keys + 1] = type(key) == "string" and key or nil
    end
    return keys
  end
  local parameter, source = strings.parameterAt(bracket), BY_OPTION[bracket.key]
  if parameter and bracket.callee then
    source = BY_PARAMETER[bracket.callee .. " " .. parameter.name]
      or BY_PARAMETER[bracket.callee:match("^%w*") .. " " .. parameter.name]
      or BY_PARAMETER[parameter.name]
  end
  if source then
    return source(typed, table.unpack(bracket.arguments, 1, bracket.count))
  end
  return entityNames(typed)
end

return strings
