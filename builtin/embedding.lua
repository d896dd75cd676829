-- What the C library's functions do (host/library/calls.c), in terms of the public API.

local api = require("@builtin::api")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local opening = require("@builtin::opening")
local reading = require("@builtin::assetTypes.scene.shared.definitions.reading")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local values = require("@native::values")

local attribute = require("@builtin::scene.attribute")
local component = require("@builtin::scene.component")
local entity = require("@builtin::scene.entity")

local embedding = { find = entity.find, byId = entity.byId, destroy = entity.destroy, getAttribute = attribute.get }

local modules = api.load({})

---@param folder string?
---@param withDefinitions boolean
---@param tell fun(isWarning: boolean, message: string)
function embedding.open(folder, withDefinitions, tell)
  api.load(_G)
  function notices.listener.warning(message) tell(true, message) end
  function notices.listener.printed(message) tell(false, message) end
  rawset(_G, "print", function(...)
    local words = table.pack(...)
    for index = 1, words.n do
      words[index] = tostring(words[index])
    end
    tell(false, table.concat(words, "\t"))
  end)
  for _, name in ipairs({ "exit", "setlocale" }) do
    rawset(os, name, function() misuse.fail("os.%s is not available: the process is the game's", name) end)
  end
  opening.open(folder or ".", withDefinitions)
end

---@param text string
---@return any
function embedding.decode(text) return modules.json.decode(text) end

---@param value any
---@return string
function embedding.encode(value) return values.encode(value, true) end

---@param scene string
function embedding.load(scene) modules.loader.load(scene) end

---@param scene string?
---@param overwrite boolean
function embedding.save(scene, overwrite) modules.saver.save(scene, { overwrite = overwrite }) end

---@return boolean
function embedding.pollReload() return require("@builtin::world.reloading").poll() ~= nil end

function embedding.play() modules.world.play() end

---@param seconds number
function embedding.step(seconds) modules.world.step(seconds) end

function embedding.stop() modules.world.stop() end

---@return Entity?
function embedding.first() return native.firstChild(layerStates.active.world:root()) end

---@param name string?
---@param parent Entity?
---@return Entity
function embedding.spawn(name, parent) return entity.spawn(name, { parent = parent }) end

---The keys and list positions of "steps[2].delay". A key that is there as it stands wins.
---@param e Entity
---@param name string
---@param field string?
---@return (string|integer)[]
local function stepsOf(e, name, field)
  if not field or not field:find("[.[]") or native.has(e, "components", name, field) then
    return { field }
  end
  local steps = {}
  for bracket, step in field:gmatch("(%[?)([^.[%]]+)") do
    steps[#steps + 1] = bracket ~= "" and math.tointeger(tonumber(step)) or step
    if steps[#steps] == 0 then
      misuse.fail("%s: %s.%s: lists are counted from 1", e, name, field)
    end
  end
  return steps
end

---@param value any
---@param steps (string|integer)[]
---@param first integer
---@param last integer
---@return any
local function follow(value, steps, first, last)
  for index = first, last do
    if type(value) ~= "table" then
      return nil
    end
    value = value[steps[index]]
  end
  return value
end

---Copies only the part that is asked for, or else walking a long list would take its length squared.
---@param e Entity
---@param name string
---@param field string?
---@return any
function embedding.get(e, name, field)
  misuse.expect(name, "string", "a component's type")
  local definition, steps, stored = registries.definitionFor(e, name), stepsOf(e, name, field), 0
  ---@type Field?
  local shape = definition and definition.live
  for depth, step in ipairs(steps) do
    local named = shape and shape.fields and shape.fields[step]
    if named and not native.has(e, "components", name, table.unpack(steps, 1, depth)) then
      break -- its holder supplies the default
    end
    shape, stored = named or shape and shape.of, depth
  end
  local value = native.getLive(e, "components", name, table.unpack(steps, 1, stored))
  return follow(shape and reading.withDefaults(shape, value) or value, steps, stored + 1, #steps)
end

---@param e Entity
---@param name string
---@param field string?
---@param value any
function embedding.set(e, name, field, value)
  if not field and value == nil then
    component.remove(e, name)
  elseif not field then
    local write = component.has(e, name) and component.set or component.add
    write(e, name, value)
  elseif value ~= nil and not field:find("[.[]") then
    component.set(e, name, { [field] = value })
  else
    component.edit(e, name, function(whole)
      local steps = stepsOf(e, name, field)
      local holder, key = follow(whole, steps, 1, #steps - 1), steps[#steps]
      if type(holder) ~= "table" or not key then
        misuse.fail("%s: %s has nothing to hold %s", e, name, field)
      elseif value == nil and type(key) == "number" and holder[key] ~= nil then
        table.remove(holder, key)
      else
        holder[key] = value
      end
    end)
  end
end

---@param e Entity
---@param key string
---@param value any
function embedding.setAttribute(e, key, value)
  if value == nil then
    attribute.remove(e, key)
  else
    attribute.set(e, key, value)
  end
end

---@param e Entity
---@param name string
---@return any
function embedding.getProperty(e, name) return e[name] end

---@param e Entity
---@param name string
---@param value any
function embedding.setProperty(e, name, value) e[name] = value end

---@param source string
---@return any
function embedding.run(source)
  misuse.expect(source, "string", "the source")
  local chunk, cause = load(source, "=dio_run", "t")
  return ((chunk or error(cause, 0))())
end

return embedding
