-- All that a script can reach of the host. It runs with the script's layer as the active one.

local attribute = require("@builtin::scene.attribute")
local component = require("@builtin::scene.component")
local entity = require("@builtin::scene.entity")
local json = require("@builtin::json")
local lights = require("@builtin::scene.lights")
local metering = require("@builtin::world.behaviours.metering")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local quat = require("@builtin::math.quat")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local resource = require("@builtin::scene.resource")
local sandbox = require("@native::sandbox")
local signal = require("@builtin::scene.signal")
local snapshots = require("@native::snapshots")
local tables = require("@builtin::support.tables")
local vec3 = require("@builtin::math.vec3")

local exports = sandbox.exports

local FILE_FUEL, PRINT_FUEL, CONNECTION_BYTES_PER_FUEL = 2000, 5000, 2

---@param filter EntityFilter?
---@return Entity[]
local function findAll(filter)
  if type(filter) == "table" and filter.layer ~= nil then
    misuse.fail("entity.findAll: a script sees only its own layer")
  end
  return entity.findAll(filter)
end

---@param name string|AssetReference
---@param options InstanceOptions?
---@return Entity
local function instantiate(name, options)
  local path = paths.prefab(type(name) == "table" and name["$asset"] or name --[[@as string]])
  if not (path:find("^/") and path:find("/prefabs/", 1, true)) then
    misuse.fail('prefab.instantiate: a script reaches only files in a "prefabs" folder of the project, not %s', path)
  end
  return require("@builtin::scene.prefab").instantiate(path, options)
end

---Writes only what the script's callback changed in its copy, since it may have written more by other calls.
---@param e Entity
---@param type string
---@param before table
---@param after table
local function putEdited(e, type, before, after)
  component.edit(e, type, function(value)
    local edited = recordDiff.apply(value, recordDiff.diff(before, after))
    for key in pairs(tables.merged(value, edited)) do
      value[key] = edited[key]
    end
  end)
end

---@param from Entity
---@param ... any
local function emit(from, ...)
  local bytes = snapshots.weigh(from, "notes", "connections") + snapshots.weigh(from, "notes", "inherited")
  metering.script.box:spend(bytes // CONNECTION_BYTES_PER_FUEL)
  signal.emit(from, ...)
end

---@param message string
local function printed(message)
  metering.script.box:spend(PRINT_FUEL + #message)
  notices.tell("printed", message, metering.script.entity)
end

local spawning, writing = metering.spawning, metering.writing

local function anAttribute(e, key) return e, "attributes", key end
local function aComponent(e, type) return e, "components", type end
local function theConnections(e) return e, "notes", "connections" end
local function theName(e) return e, "name" end
local function theLighting() return metering.script.root, "extra", "lighting" end
local function aResource(name) return metering.script.root, "extra", "resources", resource.ref(name)["$resource"] end

---@type table<string, table|function>
local GLOBALS = {
  attribute = {
    get = attribute.get,
    list = attribute.list,
    set = writing(attribute.set, anAttribute),
    remove = writing(attribute.remove, anAttribute),
  },
  component = {
    get = component.get,
    has = component.has,
    list = component.list,
    add = writing(component.add, aComponent),
    set = writing(component.set, aComponent),
    edit = writing(putEdited, aComponent),
    remove = writing(component.remove, aComponent),
  },
  entity = {
    byId = entity.byId,
    exists = entity.exists,
    find = entity.find,
    findAll = metering.searching(findAll),
    spawn = spawning(entity.spawn),
    duplicate = spawning(entity.duplicate),
    destroy = entity.destroy,
  },
  json = {
    null = json.null,
    array = json.array,
    object = json.object,
    encode = metering.converting(json.encode),
    decode = metering.converting(json.decode),
  },
  lights = {
    snapshot = metering.searching(lights.snapshot),
    setup = writing(lights.setup, theLighting),
    addAmbient = spawning(lights.addAmbient),
    addDirectional = spawning(lights.addDirectional),
    addPoint = spawning(lights.addPoint),
    addSpot = spawning(lights.addSpot),
  },
  prefab = { instantiate = spawning(instantiate, FILE_FUEL) },
  print = printed,
  quat = tables.merged(quat, { new = function(...) return quat(...) end }),
  resource = {
    get = resource.get,
    list = resource.list,
    ref = resource.ref,
    set = writing(resource.set, aResource),
    remove = writing(resource.remove, aResource),
  },
  signal = {
    emit = emit,
    connect = writing(signal.connect, theConnections),
    disconnect = writing(signal.disconnect, theConnections),
  },
  vec3 = tables.merged(vec3, { new = function(...) return vec3(...) end }),
}

local CALLABLE = [[
  local module = ...
  local new = module.new
  module.new = nil
  return setmetatable(module, { __call = function(_, ...) return new(...) end })
]]

-- What takes a script's own functions runs inside the sandbox. Each gets the global of its name,
-- and returns what the script sees.
local ADAPTERS = {
  quat = CALLABLE,
  vec3 = CALLABLE,
  component = [[
    local component = ...
    local get, put = component.get, component.edit
    function component.edit(e, type, change)
      local before, after = get(e, type), get(e, type)
      if after ~= nil then change(after) end
      put(e, type, before, after)
    end
    return component
  ]],
  coroutine = [[
    local coroutine = ...
    local function finish(succeeded, ...)
      if not succeeded then error(..., 0) end
      return ...
    end
    function coroutine.wrap(body)
      local thread = coroutine.create(body)
      return function(...) return finish(coroutine.resume(thread, ...)) end
    end
    return coroutine
  ]],
  math = [[
    local math = ...
    local randomseed = math.randomseed
    function math.randomseed(seed, more) randomseed(seed, more) end -- never from the time of day
    return math
  ]],
  print = [[
    local send = ...
    return function(...)
      local parts = table.pack(...)
      for index = 1, parts.n do parts[index] = tostring(parts[index]) end
      send(table.concat(parts, "\t"))
    end
  ]],
  -- Lua's own would run the handler while hooks are off.
  xpcall = [[
    local function finish(handler, succeeded, ...)
      if succeeded then return true, ... end
      return false, (select(2, pcall(handler, ...)))
    end
    return function(action, handler, ...) return finish(handler, pcall(action, ...)) end
  ]],
}

---@param name string
---@param value any
local function offer(name, value)
  if type(value) == "function" then
    exports[name], exports[value] = value, name
  elseif type(value) == "table" then
    for key, inner in pairs(value) do
      offer(name .. "." .. key, inner)
    end
  end
end

offer("api", GLOBALS)
for _, method in ipairs({ "children", "find", "lookAt", "setParent" }) do
  offer("Entity." .. method, native.members[method])
end

---The adapters as bytecode, so that no script waits for the compiler.
---@type table<string, string>
local compiled = {}

function exports.global(name)
  local e = metering.script.entity
  if name == "self" then
    return e
  elseif name == "parameters" then
    return native.exists(e) and native.getLive(e, "components", "Script", "parameters") or {}
  end
  compiled[name] = compiled[name] or ADAPTERS[name] and string.dump(assert(load(ADAPTERS[name], "=library")))
  return GLOBALS[name], compiled[name]
end

local rename = writing(function(e, name) e.name = name end, theName)

function exports.__newindex(target, key, value)
  if key == "name" and native.isHandle(target) then
    rename(target, value)
  else
    target[key] = value
  end
end

function exports.__index(target, key) return target[key] end
function exports.__add(a, b) return a + b end
function exports.__sub(a, b) return a - b end
function exports.__mul(a, b) return a * b end
function exports.__div(a, b) return a / b end
function exports.__eq(a, b) return a == b end
function exports.__unm(a) return -a end
function exports.__len(a) return #a end
exports.__tostring = tostring
