-- A level, and random edits of it through the public API. Each edit states what it writes and what
-- it needs left alone, so whether two sets are independent is known without merging them.

local project = require("spec.support.project")
local tables = require("@builtin::support.tables")

local randomEdits = {}

local random, byId = math.random, entity.byId

local function pick(list) return list[random(#list)] end
local function spot() return { random(-99, 99), random(0, 9), random(-99, 99) } end

-- Writes the prefab, and saves a level of `count` entities as "base".
function randomEdits.saveBase(count)
  project.writeScene("/prefabs/lamp.json", {
    entities = {
      { id = "root", name = "Lamp" },
      { id = "shade", name = "Shade", parent = "root", attributes = { colour = "red", size = 1 } },
      { id = "bulb", name = "Bulb", parent = "shade", attributes = { colour = "white", size = 2 } },
      { id = "cord", name = "Cord", parent = "root", attributes = { colour = "black", size = 3 } },
    },
  })
  local records, connections = {}, {}
  for number = 1, count do
    local id, other = "e" .. number, { ["$entity"] = "e" .. random(count) }
    local record = { id = id, name = "Thing " .. number, transform = { position = spot() } }
    record.parent = number > 4 and random(5) > 1 and "e" .. random(number - 1) or nil
    if number % 8 == 0 then
      record.prefab = "lamp"
      record.overrides = number % 16 == 0 and { bulb = { attributes = { size = 7 } } } or nil
    else
      record.components =
        { Stats = { armour = random(9), speed = random(9), target = random(3) == 1 and other or nil } }
      record.attributes = random(2) == 1 and { colour = "blue" } or nil
    end
    records[number] = record
    connections[#connections + 1] = number % 5 == 0
        and { from = { ["$entity"] = id }, signal = "hit", to = other, method = "react" }
      or nil
  end
  project.writeScene("/scenes/base/scene.json", {
    player = { transform = { position = { 0, 1, 0 } } },
    resources = { Rules = { lives = 3, limit = 60 } },
    entities = records,
    connections = connections,
  })
  loader.load("base")
  saver.save("base")
end

local function isOwned(id) return id:find("/") ~= nil end

-- A kind of edit gets an entity of the base. It returns what to do, or nil if that does not apply.
-- `claim.write(key)` clashes with any other claim on the key, and `claim.read(key)` only with a write.
local KINDS = {}

function KINDS.move(id, claim)
  local position = spot()
  claim.write("position " .. id)
  return function() byId(id).position = position end
end

function KINDS.rename(id, claim)
  local name = "Named " .. random(1000)
  claim.write("name " .. id)
  return function() byId(id).name = name end
end

function KINDS.tune(id, claim)
  local field, value = pick({ "armour", "speed", "luck" }), random(10, 99)
  claim.read("Stats " .. id)
  claim.write(field .. " " .. id)
  return component.has(byId(id), "Stats") and function() component.set(byId(id), "Stats", { [field] = value }) end
end

function KINDS.strip(id, claim)
  claim.write("Stats " .. id)
  return component.has(byId(id), "Stats") and function() component.remove(byId(id), "Stats") end
end

function KINDS.mark(id, claim)
  local key, value = pick({ "colour", "size", "team" }), random(10, 99)
  claim.write(key .. " " .. id)
  return function() attribute.set(byId(id), key, value) end
end

function KINDS.unmark(id, claim)
  claim.write("colour " .. id)
  return attribute.get(byId(id), "colour") and function() attribute.remove(byId(id), "colour") end
end

function KINDS.refer(id, claim, other)
  claim.read("Stats " .. id)
  claim.write("target " .. id)
  claim.need(other)
  return component.has(byId(id), "Stats") and function() component.set(byId(id), "Stats", { target = byId(other) }) end
end

function KINDS.connect(id, claim, other)
  local method = "on" .. random(1000)
  claim.need(other)
  claim.write("connections " .. id)
  return function() signal.connect(byId(id), "used", byId(other), method) end
end

function KINDS.add(id, claim, other, freshId)
  local parent, position = random(3) > 1 and id or nil, spot()
  claim.need(other)
  claim.read("children " .. (parent or ""))
  return function()
    local options = { id = freshId, parent = parent and byId(parent), position = position }
    component.add(entity.spawn("New", options), "Stats", { target = byId(other) })
  end
end

function KINDS.delete(id, claim)
  local function doom(e)
    claim.write("life " .. e.id)
    for _, child in ipairs(e:children()) do
      doom(child)
    end
  end
  doom(byId(id))
  return function() entity.destroy(byId(id)) end
end

function KINDS.reparent(id, claim, other)
  local above = byId(other)
  while above and above.id ~= id do
    claim.read("parent " .. above.id)
    above = above.parent
  end
  claim.need(other)
  claim.write("parent " .. id)
  claim.write("children " .. other)
  return not above and not isOwned(id) and function() byId(id).parent = byId(other) end
end

function KINDS.reorder(id, claim)
  local parent = byId(id).parent
  local parentId = parent and parent.id
  claim.write("parent " .. id)
  claim.write("children " .. (parentId or ""))
  local isPlain = not parent or not isOwned(parent.id) and not byId(parent.id .. "/cord")
  return isPlain and function() byId(id):setParent(parentId and byId(parentId), { index = 1 }) end
end

function KINDS.light(_, claim)
  local colour = { random(0, 1), random(0, 1), random(0, 1), 1 }
  claim.write("clear_color")
  return function() lights.setup({ clear_color = colour }) end
end

function KINDS.start(_, claim)
  local position = spot()
  claim.write("player")
  return function() layers.active.player_config = { transform = { position = position } } end
end

function KINDS.rule(_, claim)
  local field, value = pick({ "lives", "limit" }), random(100, 199)
  claim.write("Rules " .. field)
  return function() resource.set("Rules", tables.merged(resource.get("Rules"), { [field] = value })) end
end

local WEIGHTED = { "move", "move", "tune", "tune", "add", "add", "add", table.unpack(tables.sortedKeys(KINDS)) }

-- Anywhere among any siblings. What that means depends on all other edits, so it claims nothing,
-- is drawn only by name, and does nothing where they have made it impossible.
function KINDS.scatter(id, _, other)
  local toTop, index = random(2) == 1, random(4)
  return function()
    pcall(function() byId(id):setParent(not toTop and byId(other) or nil, { index = index }) end)
  end
end

local function clash(a, b)
  for key, how in pairs(a) do
    if b[key] and (how == "write" or b[key] == "write") then
      return true
    end
  end
  return false
end

local function newEdit(ids, freshId, kinds)
  local claims, claim = {}, {}
  function claim.write(key) claims[key] = "write" end
  function claim.read(key) claims[key] = claims[key] or "read" end
  function claim.need(id) claim.read("life " .. id) end
  local id = pick(ids)
  claim.need(id)
  return KINDS[pick(kinds)](id, claim, pick(ids), freshId), claims
end

-- Draws `count` edits of the active layer that do not clash with each other, nor with the set
-- `options.avoided`. They are of `options.kinds`, and new ids start with `prefix`.
-- Returns { apply = function, claims = table }.
function randomEdits.draw(count, prefix, options)
  options = options or {}
  local avoided = options.avoided
  local ids, edits, claims = {}, {}, {}
  for _, e in ipairs(entity.findAll()) do
    ids[#ids + 1] = not e.id:find("^@") and e.id or nil
  end
  for _ = 1, count * 20 do
    local edit, own = newEdit(ids, ("%s%02d"):format(prefix, #edits), options.kinds or WEIGHTED)
    if #edits < count and edit and not clash(own, claims) and not (avoided and clash(own, avoided.claims)) then
      edits[#edits + 1], claims = edit, tables.merged(claims, own)
    end
  end
  local function apply()
    for _, edit in ipairs(edits) do
      edit()
    end
  end
  return { apply = apply, claims = claims }
end

function randomEdits.areIndependent(a, b) return not clash(a.claims, b.claims) end

-- Loads "base", applies the sets in turn, and saves that under `name`. Returns the file's text.
function randomEdits.branch(name, ...)
  loader.load("base")
  for _, set in ipairs({ ... }) do
    set.apply()
  end
  return vfs.read((saver.save(name, { overwrite = true })))
end

return randomEdits
