-- beet's scenes in JSON. An entity is a map of components, or holds that map under "components".

local data = require("@tools::import.data")
local jsonFile = require("@tools::import.jsonFile")
local tables = require("@builtin::support.tables")
local world = require("@tools::import.bevy.world")

---The key of the map of entities.
---@param value any
---@return string?
local function holderIn(value)
  if not data.isObject(value) then
    return nil
  end
  return data.isObject(value.entities) and "entities" or data.isObject(value.nodes) and "nodes" or nil
end

---@param entity table
---@return table
local function componentsOf(entity) return data.isObject(entity.components) and entity.components or entity end

---Other programs have "entities" and "nodes" too, but no Rust types in them, nor resources beside.
---@param value any
---@return boolean
local function isScene(value)
  local holder = holderIn(value)
  if not holder then
    return false
  elseif data.isObject(value.resources) and #tables.sortedKeys(value) == 2 then
    return true
  end
  for _, entity in pairs(value[holder]) do
    for name in pairs(data.isObject(entity) and componentsOf(entity) or {}) do
      if name:find("::", 1, true) or name:find("^org%.bevy%.") then
        return true
      end
    end
  end
  return false
end

---A broken file counts if it starts as a scene does, so that it gets its error.
---@param source ImportSource
---@return boolean
local function recognizes(source)
  local bytes = source:bytes()
  if not bytes:find('"entities"%s*:%s*{') and not bytes:find('"nodes"%s*:%s*{') then
    return false
  end
  local valid, file = pcall(jsonFile.read, source, source:text())
  if valid then
    return isScene(file.value)
  end
  local firstKey = source:text():match('^%s*{%s*"(%l+)"%s*:%s*{')
  return firstKey == "resources" or (firstKey == "entities" or firstKey == "nodes") and bytes:find("::") ~= nil
end

---@param file JsonFile
---@param holder string
---@param key string
---@return BevyEntity
local function entityOf(file, holder, key)
  local fields, place = file:data(file.value[holder][key]), file:place(holder, key)
  if not data.isPlainObject(fields) then
    file.source:fail(place, "an entity must be an object of components")
  end
  local components = componentsOf(fields)
  if components == fields then
    return { key = key, place = place, components = components }
  end
  fields.components = nil
  return { key = key, place = place, components = components, rest = tables.unlessEmpty(fields) }
end

---@param source ImportSource
---@return ImportedScene
local function read(source)
  local file = jsonFile.read(source, source:text())
  local holder = holderIn(file.value)
  if not holder then
    local format = data.isObject(file.value) and file.value.format
    local isOurs = format == "scene" or format == "asset"
    local cause = isOurs and "this is one of Diorama's own files already"
      or 'this is not a beet scene: it has no map of "entities"'
    return source:fail(file:place(), cause)
  end
  local entities, rest = {}, tables.merged(file.value)
  for position, key in ipairs(file:keysInOrder(holder)) do
    entities[position] = entityOf(file, holder, key)
  end
  local resources = data.isObject(rest.resources) and rest.resources or nil
  rest[holder], rest.resources = nil, not resources and rest.resources or nil
  return world.scene(source, "beet", entities, file:data(resources or {}), file:data(rest))
end

---@type ImportFormat
return { suffixes = { ".json" }, recognizes = recognizes, read = read }
