-- How differences and conflicts name entities, places and values.

local instances = require("@builtin::assetTypes.scene.shared.merging.instances")
local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local records = require("@builtin::assetTypes.scene.shared.merging.records")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local values = require("@native::values")

local wording = {}

local MOST_NAMES, WIDEST, CONTEXT = 16, 100, 20

---@type table<World, Samples>
local samplesFor = setmetatable({}, { __mode = "k" })

---The names that lead from an instance's root to a child, if its prefab is at hand and has that.
---@param world World
---@param owner string
---@param key string
---@return string
local function childName(world, owner, key)
  local e = world:byId(owner)
  local reference = e and native.get(e, "extra", "prefab")
    or not e and records.at(records.get(world, owner), { "prefab" })
  samplesFor[world] = samplesFor[world] or instances.samples()
  local child, names = samplesFor[world]:child(reference or nil, key), {}
  while child and child.parent do
    table.insert(names, 1, child.name or child.id:match("[^/]*$"))
    child = child.parent
  end
  return names[1] and table.concat(names, "/") or key
end

---The path of names that leads to a target. An id stands in where there is no name.
---@param world World
---@param target string
---@return string
function wording.name(world, target)
  if target == records.SCENE then
    return "the scene"
  elseif records.resourceName(target) then
    return "resources." .. records.resourceName(target)
  end
  local names = {}
  while target ~= records.SCENE and #names < MOST_NAMES do
    local owner, key = records.split(target)
    local e = world:byId(owner)
    table.insert(names, 1, (e and e.name or owner) .. (key and "/" .. childName(world, owner, key) or ""))
    target = records.parent(world, owner) or records.SCENE
  end
  return (target ~= records.SCENE and ".../" or "") .. table.concat(names, "/")
end

---What a field of a record is about, and what to call the field. An override is about its target.
---@param id string
---@param path string[]
---@return string target
---@return string field
function wording.field(id, path)
  if id == records.SCENE or path[1] ~= "overrides" or not path[2] then
    return id, text.field(path)
  end
  local target = path[2] == ownership.ROOT_KEY and id or id .. "/" .. path[2]
  return target, path[3] and "override " .. text.field({ table.unpack(path, 3) }) or "override"
end

---`Porch/Bulb, override Light.intensity`
---@param world World
---@param id string
---@param path string[]
---@return string
function wording.namedField(world, id, path)
  local target, field = wording.field(id, path)
  return ("%s, %s"):format(wording.name(world, target), field)
end

---Names need not be unique, so the id stands beside one.
---@param name string
---@param id string?
---@return string
function wording.titled(name, id) return (not id or id == name) and name or ("%s (%s)"):format(name, id) end

---@param world World
---@param place Place
---@return string
function wording.place(world, place)
  local level = place.parent and "under " .. wording.name(world, place.parent) or "at the top level"
  local sibling = place.after and world:byId(place.after)
  return ("%s, %s"):format(level, place.after and "after " .. (sibling and sibling.name or place.after) or "first")
end

---@param value any
---@param world World
---@return string
local function whole(value, world)
  local id = records.target(value) and value["$entity"]
  if id and world:byId((records.split(id))) then
    return ("<%s>"):format(wording.titled(wording.name(world, id), id))
  end
  return value == nil and "none" or values.encode(value, true)
end

---@param encoded string
---@param from integer
---@return string
local function excerpt(encoded, from)
  local first = utf8.offset(encoded, 0, math.min(from, #encoded))
  local beyond = first + WIDEST <= #encoded and utf8.offset(encoded, 0, first + WIDEST)
  return (first > 1 and "..." or "") .. encoded:sub(first, beyond and beyond - 1 or -1) .. (beyond and "..." or "")
end

---@param value any Nil for none.
---@param world World
---@return string
function wording.value(value, world) return excerpt(whole(value, world), 1) end

---Two values; long ones from shortly before where they differ.
---@param a any
---@param b any
---@param worldOfA World
---@param worldOfB World
---@return string
---@return string
function wording.pair(a, b, worldOfA, worldOfB)
  local left, right, same = whole(a, worldOfA), whole(b, worldOfB), 0
  while same < #left and left:byte(same + 1) == right:byte(same + 1) do
    same = same + 1
  end
  local from = same > WIDEST - CONTEXT and same - CONTEXT or 1
  return excerpt(left, from), excerpt(right, from)
end

---`Light.intensity: 1 -> 2`
---@param change Change
---@param before World
---@param after World
---@param id string? Of the record. With it, an override is told as a field of its target.
---@return string
function wording.change(change, before, after, id)
  local field = id and select(2, wording.field(id, change.path)) or text.field(change.path)
  return ("%s: %s -> %s"):format(field, wording.pair(change.before, change.after, before, after))
end

---`pulled calls <Gate (gate)>.open`, and whatever else the connection holds.
---@param connection any
---@param world World
---@return string
function wording.connection(connection, world)
  if not recordDiff.isObject(connection) then
    return wording.value(connection, world)
  end
  local rest = tables.merged(connection)
  rest.from, rest.signal, rest.to, rest.method = nil, nil, nil, nil
  local call = ("%s calls %s.%s"):format(connection.signal, wording.value(connection.to, world), connection.method)
  return next(rest) and ("%s, with %s"):format(call, wording.value(rest, world)) or call
end

return wording
