-- A castle courtyard at dusk. A lever raises the portcullis, and a guard walks round the fountain.
--
--   diorama run scenes/courtyard.lua    saves scenes/courtyard/scene.json
--   diorama courtyard                   opens that at the console
--
-- Y is up, north is -Z, and lengths are metres.

local HALF_WIDTH, WALL_HEIGHT, GATE_WIDTH = 12, 4, 4

local STONE = { color = { 0.62, 0.58, 0.52 }, roughness = 0.9 }
local PALE_STONE = { color = { 0.82, 0.78, 0.7 }, roughness = 0.8 }
local GRASS = { color = { 0.33, 0.48, 0.26 }, roughness = 1 }
local LEAVES = { color = { 0.2, 0.42, 0.22 }, roughness = 1 }
local WOOD = { color = { 0.5, 0.33, 0.18 }, roughness = 0.7 }
local TILES = { color = { 0.64, 0.24, 0.18 }, roughness = 0.6 }
local IRON = { color = { 0.2, 0.21, 0.24 }, roughness = 0.4, metallic = 1 }
local WATER = { color = { 0.24, 0.55, 0.78 }, roughness = 0.05 }
local CLOTH = { color = { 0.16, 0.28, 0.62 }, roughness = 1 }
local FIRE = { color = { 1, 0.6, 0.2 }, emissive = { 1, 0.5, 0.1 } }

---A shape whose base is at `base`, in its parent's space.
local function solid(parent, name, primitive, size, base, material)
  return entity.spawn(name, {
    parent = parent,
    position = vec3(base) + { 0, size[2] / 2, 0 },
    components = { Mesh = { primitive = primitive, size = size }, Material = material },
  })
end

-- Light. Only these two settings belong to the scene; every light is an entity.

lights.setup({ clear_color = { 0.09, 0.1, 0.2, 1.0 }, sky = { preset = "dusk", stars = true } })
lights.addDirectional("Sun", {
  position = { -18, 12, 4 },
  rotation = { -25, -100, 0 },
  color = { 1, 0.82, 0.62 },
  intensity = 1.2,
  castShadows = true,
})
lights.addAmbient("Skylight", { position = { 4, 12, -18 }, color = { 0.5, 0.58, 0.9 }, intensity = 0.35 })

local function torch(parent, position)
  local holder = entity.spawn("Torch", { parent = parent, position = position })
  solid(holder, "Handle", "cylinder", { 0.125, 0.5, 0.125 }, { 0, -0.5, 0 }, WOOD)
  solid(holder, "Flame", "cone", { 0.25, 0.5, 0.25 }, { 0, 0, 0 }, FIRE)
  local glow = lights.addPoint("Glow", { parent = holder, color = FIRE.color, intensity = 6, range = 7 })
  component.add(glow, "Flicker", { depth = 0.2, _phase = math.random() }) -- "_" marks runtime state
  return glow
end

-- Ground

local ground = entity.spawn("Ground")
solid(ground, "Lawn", "box", { 28, 0.5, 28 }, { 0, -0.5, 0 }, GRASS)
solid(ground, "Road", "box", { 3, 0.0625, 26 }, { 0, 0, -1 }, PALE_STONE)
solid(ground, "Walk", "box", { 23, 0.0625, 2 }, { 0, 0, 0 }, PALE_STONE)

-- Walls and towers. A wall is built along its own X, then turned into place. The south and east
-- walls are low, so that one can look in.

local walls = entity.spawn("Walls")

local function wall(name, position, heading, length, height)
  local section = entity.spawn(name, { parent = walls, position = position, rotation = { 0, heading, 0 } })
  solid(section, "Masonry", "box", { length, height, 1 }, { 0, 0, 0 }, STONE)
  for x = 1 - length // 2, length // 2 - 1, 3 do
    solid(section, "Merlon", "box", { 1.5, 0.75, 1 }, { x, height, 0 }, STONE)
  end
end

wall("North Wall West", { -7, 0, -HALF_WIDTH }, 0, 8, WALL_HEIGHT)
wall("North Wall East", { 7, 0, -HALF_WIDTH }, 0, 8, WALL_HEIGHT)
wall("West Wall", { -HALF_WIDTH, 0, 0 }, 90, 20, WALL_HEIGHT)
wall("East Wall", { HALF_WIDTH, 0, 0 }, -90, 20, 1)
wall("South Wall", { 0, 0, HALF_WIDTH }, 180, 20, 1)

local function tower(name, east, south, height)
  local base = entity.spawn(name, { parent = walls, position = vec3(east, 0, south) * HALF_WIDTH })
  solid(base, "Shaft", "cylinder", { 4, height, 4 }, { 0, 0, 0 }, STONE)
  solid(base, "Roof", "cone", { 5, 3, 5 }, { 0, height, 0 }, TILES)
end

tower("Northwest Tower", -1, -1, 8)
tower("Northeast Tower", 1, -1, 8)
tower("Southwest Tower", -1, 1, 5)
tower("Southeast Tower", 1, 1, 2)

-- The gate. An id is minted unless one is given; other scenes and game code can rely on this one.

local gate = entity.spawn("Gate", {
  id = "gate",
  position = { 0, 0, -HALF_WIDTH },
  attributes = { leadsTo = "drawbridge" },
})
local gateLights = {}
for _, side in ipairs({ -1, 1 }) do
  local x = side * (GATE_WIDTH + 1) / 2
  solid(gate, "Pier", "box", { 1, WALL_HEIGHT, 2 }, { x, 0, 0 }, PALE_STONE)
  table.insert(gateLights, torch(gate, { x, 2.5, 1.25 }))
end
solid(gate, "Lintel", "box", { GATE_WIDTH + 2, 2, 2 }, { 0, WALL_HEIGHT, 0 }, PALE_STONE)
solid(gate, "Banner", "box", { 1.5, 1.75, 0.125 }, { 0, WALL_HEIGHT, 1.0625 }, CLOTH)

local portcullis = entity.spawn("Portcullis", {
  parent = gate,
  components = { Door = { travel = { 0, 3.5, 0 }, seconds = 2.5, locked = true, _progress = 0 } },
})
for x = -1.5, 1.5, 1 do
  solid(portcullis, "Bar", "box", { 0.25, WALL_HEIGHT, 0.25 }, { x, 0, 0 }, IRON)
end
solid(portcullis, "Brace", "box", { GATE_WIDTH, 0.25, 0.25 }, { 0, 2, 0 }, IRON)

-- An entity in a field is saved as a reference, which survives renaming and moving.
local lever = entity.spawn("Lever", {
  parent = gate,
  position = { 4, 0, 2 },
  components = {
    Switch = { opens = portcullis, brightens = gateLights, delay = 0.5, _pulled = false },
    Tags = { tags = { "usable" } },
  },
  attributes = { prompt = "Raise the portcullis" },
})
solid(lever, "Plinth", "box", { 0.75, 0.5, 0.75 }, { 0, 0, 0 }, PALE_STONE)
solid(lever, "Arm", "cylinder", { 0.125, 1, 0.125 }, { 0, 0.375, 0 }, IRON).rotation = { 25, 0, 0 }

-- The fountain

local fountain = entity.spawn("Fountain", { attributes = { sound = "water", heals = 5 } })
solid(fountain, "Basin", "cylinder", { 5, 0.75, 5 }, { 0, 0, 0 }, STONE)
solid(fountain, "Pool", "cylinder", { 4.25, 0.0625, 4.25 }, { 0, 0.75, 0 }, WATER)
solid(fountain, "Column", "cylinder", { 0.625, 1.25, 0.625 }, { 0, 0.8125, 0 }, PALE_STONE)
solid(fountain, "Bowl", "cylinder", { 2, 0.25, 2 }, { 0, 2.0625, 0 }, PALE_STONE)
solid(fountain, "Jet", "cone", { 0.75, 1, 0.75 }, { 0, 2.3125, 0 }, WATER)
lights.addSpot("Fountain Light", {
  parent = fountain,
  position = { 0, 6, 0 },
  rotation = { -90, 0, 0 },
  color = { 0.6, 0.8, 1 },
  intensity = 12,
  range = 9,
  outerAngle = 30,
})

-- Props. `diorama run` seeds math.random, so the scatter is the same on every run.

local props = entity.spawn("Props")

local tree = entity.spawn("Tree", { parent = props, position = { -8, 0, -4.5 } })
solid(tree, "Trunk", "cylinder", { 0.5, 2, 0.5 }, { 0, 0, 0 }, WOOD)
solid(tree, "Crown", "sphere", { 3, 3, 3 }, { 0, 1.75, 0 }, LEAVES)
for _, place in ipairs({ { -7.5, 0, 6.5 }, { 8.5, 0, 4.5 } }) do
  local copy = entity.duplicate(tree)
  copy.position = place
  copy.scale = vec3(1, 1, 1) * math.random(80, 110) / 100
end

for _, base in ipairs({ { 10, 0, -8 }, { 8.5, 0, -8.25 }, { 10, 0, -6.5 }, { 10, 1, -8 } }) do
  local crate = solid(props, "Crate", "box", { 1, 1, 1 }, base, WOOD)
  crate.rotation = { 0, math.random(-20, 20), 0 }
  component.add(crate, "Tags", { tags = { "breakable" } })
  attribute.set(crate, "coins", math.random(0, 12))
end

for _, side in ipairs({ -1, 1 }) do
  solid(props, "Bench", "box", { 2.5, 0.5, 0.75 }, { side * 6, 0, -2 }, WOOD)
end
torch(props, { 0.75 - HALF_WIDTH, 2.5, 0 })

-- The guard, and markers that show the route while the level is worked on. They are temporary, so
-- they are never saved.

local ROUTE = { { -4, 0, -4 }, { 4, 0, -4 }, { 4, 0, 4 }, { -4, 0, 4 } }

local guard = solid(nil, "Guard", "capsule", { 0.75, 1.75, 0.75 }, ROUTE[4], TILES)
component.add(guard, "Patrol", { route = ROUTE, speed = 1.4, watches = lever, _nextStop = 1 })
attribute.set(guard, "team", "garrison")

local markers = entity.spawn("Route Markers", { temporary = true })
for number, stop in ipairs(ROUTE) do
  solid(markers, "Stop " .. number, "sphere", { 0.25, 0.25, 0.25 }, stop, FIRE)
end

-- The player and the camera. These two blocks are saved, and the entities made from them are not.

local level = layers.active
level.player_config = {
  transform = { position = { 0, 0.875, 8 } },
  components = {
    CharacterController = { speed = 4.5, jumpHeight = 1.1 },
    Mesh = { primitive = "capsule", size = { 0.75, 1.75, 0.75 } },
    Material = CLOTH,
  },
}
level.camera_config = {
  transform = { position = { 0, 5, 23 }, rotation = { -14, 0, 0 } },
  components = { Camera = { fov = 50 }, Follow = { target = level.player, smoothing = 0.2 } },
}

-- What the author hangs on the player is saved.
lights.addPoint("Lantern", { parent = level.player, position = { 0.5, 0, 0 }, intensity = 2, range = 4 })

-- Walking about changes nothing in the file.
level.player.position = { 3, 0.875, -9 }
component.set(level.player, "CharacterController", { _velocity = { 0, 0, -4.5 } })

level:save("courtyard")
