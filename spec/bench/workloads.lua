-- Levels to measure with. Each is `function(count, maker?)`, and is the same every time.
-- Without a maker it builds in the active layer.

local workloads = {}

local function hostMaker() return { spawn = entity.spawn, add = component.add, set = attribute.set } end

-- A maker that builds the same records as plain Lua tables, in `records`.
function workloads.plainMaker()
  local records, maker = {}, {}
  maker.records = records
  function maker.spawn(name, options)
    local count = #records + 1
    local parent = options.parent
    local record = {
      id = "id" .. count,
      name = name,
      parent = parent and parent.id,
      transform = { position = options.position, rotation = options.rotation or { 0, 0, 0, 1 }, scale = { 1, 1, 1 } },
    }
    records[count] = record
    return record
  end
  function maker.add(record, type, value)
    record.components = record.components or {}
    record.components[type] = value
  end
  function maker.set(record, key, value)
    record.attributes = record.attributes or {}
    record.attributes[key] = value
  end
  return maker
end

local random = math.random

local function hundredths(most) return random(0, most * 100) / 100 end
local function place()
  return { random(-100000, 100000) / 100, random(-100000, 100000) / 100, random(-100000, 100000) / 100 }
end

-- Blocks of ten buildings with meshes and materials; a third have health, a tenth a light, and a
-- fifth attributes.
function workloads.city(count, maker)
  maker = maker or hostMaker()
  math.randomseed(1)
  local spawn, add, set = maker.spawn, maker.add, maker.set
  local lightKinds, teams = { "point", "spot", "directional" }, { "red", "blue", "green", "neutral" }
  local block
  for number = 1, count do
    local heading, startsBlock = random() * math.pi, number % 10 == 1
    local e = spawn("entity_" .. number, {
      parent = not startsBlock and block or nil,
      position = place(),
      rotation = { 0, math.sin(heading), 0, math.cos(heading) },
    })
    add(e, "Mesh", { source = ("assets/meshes/building_%02d.glb"):format(random(0, 49)), castShadows = random(2) == 1 })
    add(
      e,
      "Material",
      { color = { hundredths(1), hundredths(1), hundredths(1), hundredths(1) }, roughness = hundredths(1) }
    )
    if number % 3 == 1 then
      local health = random(50, 500)
      add(e, "Health", { max = health, regen = hundredths(10), _current = health })
    end
    if startsBlock then
      block = e
      local color = { hundredths(1), hundredths(1), hundredths(1) }
      add(
        e,
        "Light",
        { kind = lightKinds[random(3)], color = color, intensity = hundredths(10), range = 1 + hundredths(50) }
      )
    end
    if number % 5 == 1 then
      set(e, "team", teams[random(4)])
      set(e, "loot", random(0, 999))
    end
  end
end

local function word() return ("%x"):format(random(1 << 20, 1 << 40)) end

-- Long strings, some with escapes and accents, and nested values. No key, string or shape repeats.
function workloads.prose(count, maker)
  maker = maker or hostMaker()
  math.randomseed(2)
  local joints = { " ", " ", " ", " ", " ", " ", ", ", ". ", " é ", " ", " ", " ", " ", " ", "\n", ' "' }
  local function nested(depth)
    if depth == 0 then
      return word()
    end
    return random(3) == 1 and { nested(depth - 1), random(1000) } or { ["k" .. word()] = nested(depth - 1) }
  end
  for _ = 1, count do
    local parts = {}
    for index = 1, random(20, 50) do
      parts[index] = word() .. joints[random(#joints)]
    end
    local e = maker.spawn(word(), { position = place() })
    maker.add(e, "Dialogue", { text = table.concat(parts), tree = nested(random(4, 8)) })
  end
end

-- Every hundredth entity holds a list of 2,000 numbers: short decimals, integers or full doubles.
function workloads.terrain(count, maker)
  maker = maker or hostMaker()
  math.randomseed(3)
  local kinds = { function() return hundredths(500) end, function() return random(0, 65535) end, random }
  for number = 1, count do
    local e = maker.spawn("tile_" .. number, { position = place() })
    if number % 100 == 1 then
      local samples, sample = {}, kinds[number // 100 % 3 + 1]
      for index = 1, 2000 do
        samples[index] = sample()
      end
      maker.add(e, "Heights", { samples = samples })
    end
  end
end

-- One flat list of siblings, all of one name, with nothing but a transform.
function workloads.siblings(count, maker)
  maker = maker or hostMaker()
  math.randomseed(4)
  local parent = maker.spawn("Crates", { position = { 0, 0, 0 } })
  for _ = 2, count do
    maker.spawn("Crate", { parent = parent, position = place() })
  end
end

return workloads
