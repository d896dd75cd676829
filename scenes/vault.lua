-- A small playable room. Reach the lever while the guard looks away, and the gate to the treasure
-- opens. spec/vault_spec.lua plays it through.
--
--   diorama run scenes/vault.lua    saves the scene and its prefabs under scenes/vault/
--   diorama vault                   opens it at the console; world.play() begins
--
-- Y is up, north is -Z, and lengths are metres.

local FOLDER = "/scenes/vault/"

local FLAGSTONE = { color = { 0.45, 0.43, 0.42 }, roughness = 0.9 }
local STONE = { color = { 0.66, 0.6, 0.52 }, roughness = 0.9 }
local CARPET = { color = { 0.55, 0.14, 0.16 }, roughness = 1 }
local WOOD = { color = { 0.5, 0.33, 0.18 }, roughness = 0.7 }
local IRON = { color = { 0.2, 0.21, 0.24 }, roughness = 0.4, metallic = 1 }
local GOLD = { color = { 1, 0.78, 0.2 }, roughness = 0.2, metallic = 1 }
local FIRE = { color = { 1, 0.6, 0.2 }, emissive = { 1, 0.5, 0.1 } }

---A shape whose base is at `base`, in its parent's space.
local function solid(parent, name, primitive, size, base, material)
  return entity.spawn(name, {
    parent = parent,
    position = vec3(base) + { 0, size[2] / 2, 0 },
    components = { Mesh = { primitive = primitive, size = size }, Material = material },
  })
end

local function script(name, parameters)
  return { source = asset.ref(FOLDER .. "scripts/" .. name .. ".lua"), parameters = parameters }
end

---Saves an entity as a prefab, of which it becomes the first instance.
local function makePrefab(root) return prefab.create(root, FOLDER .. "prefabs/" .. root.name:lower() .. ".json") end

lights.setup({ clear_color = { 0.05, 0.05, 0.08, 1.0 } })
lights.addAmbient("Gloom", { position = { 0, 7, 0 }, color = { 0.6, 0.62, 0.85 }, intensity = 0.4 })
lights.addDirectional("Moon", { position = { 4, 7, 4 }, rotation = { -50, 30, 0 }, intensity = 0.7 })

-- The hall, and the treasure chamber north of it. Walls to the south and east are low, to let the view in.

local room = entity.spawn("Room")
solid(room, "Floor", "box", { 12, 0.25, 12 }, { 0, -0.25, 0 }, FLAGSTONE)
solid(room, "Chamber Floor", "box", { 5, 0.25, 4 }, { 0, -0.25, -8 }, FLAGSTONE)
solid(room, "Carpet", "box", { 2, 0.03125, 11 }, { 0, 0, 0 }, CARPET)
solid(room, "West Wall", "box", { 0.5, 3, 12 }, { -6.25, 0, 0 }, STONE)
solid(room, "East Wall", "box", { 0.5, 0.5, 12 }, { 6.25, 0, 0 }, STONE)
solid(room, "South Wall", "box", { 13, 0.5, 0.5 }, { 0, 0, 6.25 }, STONE)
solid(room, "Chamber Wall", "box", { 6, 3, 0.5 }, { 0, 0, -10.25 }, STONE)
for _, side in ipairs({ -1, 1 }) do
  local height = side < 0 and 3 or 1
  solid(room, "North Wall", "box", { 5, height, 0.5 }, { side * 4, 0, -6.25 }, STONE)
  solid(room, "Chamber Wall", "box", { 0.5, height, 3.5 }, { side * 2.75, 0, -8.25 }, STONE)
end

local brazier = entity.spawn("Brazier", { parent = room, position = { -2.25, 0, -5.25 } })
solid(brazier, "Stand", "cylinder", { 0.25, 1, 0.25 }, { 0, 0, 0 }, IRON)
solid(brazier, "Bowl", "cylinder", { 0.75, 0.25, 0.75 }, { 0, 1, 0 }, IRON)
solid(brazier, "Flame", "cone", { 0.5, 0.75, 0.5 }, { 0, 1.25, 0 }, FIRE)
lights.addPoint("Glow", { parent = brazier, position = { 0, 1.75, 0 }, color = FIRE.color, intensity = 5, range = 6 })
local brazierPrefab = makePrefab(brazier)
for _, place in ipairs({ { 2.25, 0, -5.25 }, { -5.25, 0, 5.25 } }) do
  prefab.instantiate(brazierPrefab, { parent = room, position = place })
end

-- The gate rises when its method `open` is called.

local gate = entity.spawn("Gate", {
  position = { 0, 0, -6.25 },
  components = { Script = script("gate", { height = 2.5, seconds = 2 }) },
})
local bars = entity.spawn("Bars", { parent = gate })
for x = -1.25, 1.25, 0.5 do
  solid(bars, "Bar", "box", { 0.125, 3, 0.125 }, { x, 0, 0 }, IRON)
end
solid(bars, "Brace", "box", { 3, 0.125, 0.1875 }, { 0, 1.5, 0 }, IRON)
makePrefab(gate)

-- The lever knows nothing of the gate. It emits "pulled", and the scene connects the two.

local lever = entity.spawn("Lever", {
  position = { -5, 0, -4 },
  components = { Script = script("lever", { reach = 1.5 }), Tags = { tags = { "usable" } } },
})
solid(lever, "Plinth", "box", { 0.75, 0.5, 0.75 }, { 0, 0, 0 }, STONE)
local arm = entity.spawn("Arm", { parent = lever, position = { 0, 0.5, 0 }, rotation = { -35, 0, 0 } })
solid(arm, "Shaft", "cylinder", { 0.125, 0.875, 0.125 }, { 0, 0, 0 }, WOOD)
solid(arm, "Knob", "sphere", { 0.25, 0.25, 0.25 }, { 0, 0.875, 0 }, CARPET)
makePrefab(lever)
signal.connect(lever, "pulled", gate, "open")

-- The prefab's guard stands still. This one is given a route, as an override.

local guard = entity.spawn("Guard", {
  position = { -3, 0, -2 },
  components = { Script = script("guard", { speed = 1.5, sight = 3, route = json.array() }) },
})
solid(guard, "Body", "capsule", { 0.75, 1.75, 0.75 }, { 0, 0, 0 }, CARPET)
solid(guard, "Helmet", "cone", { 0.75, 0.5, 0.75 }, { 0, 1.5, 0 }, IRON)
solid(guard, "Spear", "cylinder", { 0.0625, 2.5, 0.0625 }, { 0.5, 0, -0.25 }, WOOD)
makePrefab(guard)
component.edit(
  guard,
  "Script",
  function(behaviour) behaviour.parameters.route = { { 3, 0, -2 }, { 3, 0, 1 }, { -3, 0, 1 }, { -3, 0, -2 } } end
)

local treasure = entity.spawn("Treasure", {
  position = { 0, 0, -8.5 },
  components = { Script = script("treasure", { gold = 100, behind = gate }) },
})
solid(treasure, "Chest", "box", { 1.25, 0.625, 0.75 }, { 0, 0, 0 }, WOOD)
solid(treasure, "Gold", "sphere", { 1, 0.5, 0.625 }, { 0, 0.375, 0 }, GOLD)
lights.addPoint("Gleam", { parent = treasure, position = { 0, 1.5, 0 }, color = GOLD.color, intensity = 3, range = 4 })

local level = layers.active
level.player_config = {
  transform = { position = { 0, 0.875, 5 } },
  components = {
    Mesh = { primitive = "capsule", size = { 0.75, 1.75, 0.75 } },
    Material = { color = { 0.16, 0.36, 0.72 }, roughness = 1 },
    Script = script("player", { speed = 4 }),
  },
  attributes = { gold = 0 },
}
level.camera_config = { transform = { position = { 7, 13, 15 }, rotation = { -36, 22, 0 } } }

signal.connect(level.player, "use", lever, "pull")
signal.connect(guard, "spotted", level.player, "sendBack")

level:save("vault")
