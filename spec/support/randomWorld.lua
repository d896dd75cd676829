-- Builds a random world through the public API, beside a plain model of its authored part, and
-- holds a save and a load to that model.

local random = require("spec.support.randomValues")

local randomWorld = {}

-- A vector gives an integer back as one only within 48 bits.
local function coordinate() return math.random(2) == 1 and random.float() or random.integer() // (1 << 16) end

local function triple() return { coordinate(), coordinate(), coordinate() } end

local function rotation()
  if math.random(2) == 1 then
    return triple()
  end
  return { math.random() - 0.5, math.random(-1, 1), math.random() * 1e-9, 0.25 + math.random() }
end

local function nested(levels)
  local value = random.number()
  for _ = 1, levels do
    value = math.random(2) == 1 and { value } or { [random.key()] = value }
  end
  return value
end

-- A copy with runtime fields strewn in at every depth.
local function withRuntimeFields(value)
  if type(value) ~= "table" or value["$entity"] then
    return value
  end
  local copy = setmetatable({}, getmetatable(value))
  for key, item in pairs(value) do
    copy[key] = withRuntimeFields(item)
  end
  if value[1] == nil and not getmetatable(value) then
    copy._runtime = 1
  end
  return copy
end

local PARENTS = {
  bushy = function(all) return math.random(5) > 1 and all[math.random(math.max(#all, 1))] or nil end,
  deep = function(all) return all[#all] end,
  wide = function(all) return all[1] end,
}

local function spawnTree(shape, count)
  local all, top = {}, {}
  for index = 1, count do
    local parent = PARENTS[shape](all)
    local model = { children = {}, components = {}, attributes = {} }
    model.name = math.random(4) > 1 and random.text() or nil
    model.position, model.rotation, model.scale = triple(), rotation(), triple()
    local options = { position = model.position, rotation = model.rotation, scale = model.scale }
    options.parent = parent and entity.byId(parent.id)
    options.id = math.random(2) == 1 and random.text():gsub("[/@\0-\31\127]", "") .. "#" .. index or nil
    if math.random(8) == 1 then
      entity.spawn("Under", { parent = entity.spawn("Passing", { parent = options.parent, temporary = true }) })
    end
    model.id = entity.spawn(model.name, options).id
    table.insert(parent and parent.children or top, model)
    all[index] = model
  end
  return top, all
end

local function fill(all)
  local function reference() return { ["$entity"] = random.pick(all).id } end
  for index, model in ipairs(all) do
    local e = entity.byId(model.id)
    for number = 1, index <= 30 and math.random(0, 3) or 0 do
      local key, value = random.key(), math.random(40) == 1 and nested(128) or random.value(3, reference)
      model.attributes[key] = value
      attribute.set(e, key, withRuntimeFields(value))
      local fields = { [random.key()] = random.value(4, reference) }
      model.components["Unknown" .. number] = fields
      component.add(e, "Unknown" .. number, withRuntimeFields(fields))
    end
    attribute.set(e, "_seen", true)
  end
end

local function plain(value)
  if type(value) == "userdata" and value ~= json.null then
    return { ["$entity"] = value.id }
  elseif type(value) == "table" then
    for key, item in pairs(value) do
      value[key] = plain(item)
    end
  end
  return value
end

local function bag(e, module)
  local contents = {}
  for _, key in ipairs(module.list(e)) do
    contents[key] = plain(module.get(e, key))
  end
  return contents
end

local function parts(vector) return { table.unpack(vector, 1, #vector) } end

-- Depth-first, as plain tables.
local function observed()
  local list = {}
  for index, e in ipairs(entity.findAll()) do
    list[index] = {
      id = e.id,
      name = e.name,
      parent = e.parent and e.parent.id,
      position = parts(e.position),
      rotation = parts(e.rotation),
      scale = parts(e.scale),
      components = bag(e, component),
      attributes = bag(e, attribute),
    }
  end
  return list
end

local function flattened(models, parent, list)
  for _, model in ipairs(models) do
    local children = model.children
    model.parent, model.children = parent, nil
    list[#list + 1] = model
    flattened(children, model.id, list)
  end
  return list
end

-- Raises unless the world of this seed comes back exactly and saves the same bytes again.
function randomWorld.roundTrip(seed)
  math.randomseed(seed)
  layers.active:clear()
  local shape = random.pick({ "bushy", "bushy", "deep", "wide" })
  local top, all = spawnTree(shape, math.random(shape == "bushy" and 30 or 200))
  fill(all)
  local path = saver.save("world" .. seed)
  layers.active:clear()
  loader.load(path)
  local difference = random.difference(flattened(top, nil, {}), observed(), "entities")
  assert(not difference, ("seed %d: %s"):format(seed, difference))
  assert(vfs.read(path) == vfs.read((saver.save("copy" .. seed))), ("seed %d: other bytes"):format(seed))
end

return randomWorld
