-- `lights`: the scene's two lighting settings, and shorthands for entities with a Light.

local component = require("@builtin::scene.component")
local entity = require("@builtin::scene.entity")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local policy = require("@builtin::assetTypes.scene.shared.saver.policy")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local rules = require("@native::rules")
local tables = require("@builtin::support.tables")
local values = require("@native::values")

local lights = {}

local SPAWN_OPTIONS =
  tables.setOf({ "id", "parent", "position", "rotation", "scale", "temporary", "components", "attributes" })
local COLOR = rules.compile({ type = "color" })

---@param settings LightingSettings
function lights.setup(settings)
  misuse.expect(settings, "table", "lights.setup: the settings")
  settings = values.copy(misuse.options(settings, policy.LIGHTING, "lights.setup"))
  local color = settings.clear_color
  local breach = color ~= nil and color ~= values.null and COLOR:check(color)[1]
  if breach then
    misuse.fail("lights.setup: clear_color %s", breach.detail)
  end
  local root = layerStates.active.world:root()
  for key, value in pairs(settings) do
    if value == values.null then
      native.put(root, nil, "extra", "lighting", key)
    else
      native.put(root, value, "extra", "lighting", key)
    end
  end
end

---@param kind string
---@return fun(name: string?, fields: LightFields?): Entity
local function adder(kind)
  return function(name, fields)
    if fields == nil and type(name) == "table" then
      name, fields = nil, name
    end
    misuse.expect(fields or {}, "table", "a light's fields")
    local known = registries.of(layerStates.active.world).definitions.Light.fields or {}
    local light, options = { kind = kind }, {}
    for key, value in pairs(fields or {}) do
      misuse.expect(key, "string", "the name of a light's field")
      if not SPAWN_OPTIONS[key] and not known[key] and not key:find("^%p") then
        local hint = misuse.hint(key, tables.merged(SPAWN_OPTIONS, known))
        hint = hint ~= "" and hint or '; add fields of your own with component.set(e, "Light", ...)'
        misuse.fail('light "%s": unknown field "%s"%s', name or kind, key, hint)
      end
      (SPAWN_OPTIONS[key] and options or light)[key] = value
    end
    misuse.expect(options.components or {}, "table", "a light's components")
    if options.components and options.components.Light then
      misuse.fail('light "%s": the fields of its Light go beside `components`, not in it', name or kind)
    end
    options.components = tables.merged(options.components, { Light = light })
    return entity.spawn(name, options)
  end
end

lights.addDirectional = adder("directional")
lights.addAmbient = adder("ambient")
lights.addPoint = adder("point")
lights.addSpot = adder("spot")

---@return LightingSnapshot
function lights.snapshot()
  local world = layerStates.active.world
  local snapshot = { lights = {} }
  for key in pairs(policy.LIGHTING) do
    snapshot[key] = native.getLive(world:root(), "extra", "lighting", key)
  end
  for index, e in ipairs(world:findAll({ component = "Light" })) do
    local light = component.get(e, "Light")
    snapshot.lights[index] = tables.merged(type(light) == "table" and light or nil, { entity = e, name = e.name })
  end
  return snapshot
end

return misuse.strict("lights", lights)
