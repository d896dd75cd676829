---@meta

---@class LightingSettings
---@field clear_color number[]|userdata|nil 3 or 4 numbers.
---@field sky any

---@class LightingSnapshot: LightingSettings
---@field lights table[] Each light's fields, with its `entity` and `name`.

---The fields of a Light, and the options of entity.spawn.
---@class LightFields: SpawnOptions
---@field color number[]?
---@field intensity number?
---@field range number? In metres.
---@field direction Vec3Like? In the entity's own space; -Z by default.
---@field innerAngle number? Degrees from the axis.
---@field outerAngle number? Degrees from the axis.
---@field castShadows boolean?

---The scene's lighting. Every light is an entity with a Light component.
---@class LightsModule
lights = {}

---Changes the settings named. json.null removes one.
---@param settings LightingSettings
function lights.setup(settings) end

---Spawns a light that shines one way, from far off.
---@param name string?
---@param fields LightFields?
---@return Entity
function lights.addDirectional(name, fields) end

---Spawns a light that reaches everything alike.
---@param name string?
---@param fields LightFields?
---@return Entity
function lights.addAmbient(name, fields) end

---Spawns a light that shines all around.
---@param name string?
---@param fields LightFields?
---@return Entity
function lights.addPoint(name, fields) end

---Spawns a light that shines in a cone.
---@param name string?
---@param fields LightFields?
---@return Entity
function lights.addSpot(name, fields) end

---The two settings, and every light of the active layer.
---@return LightingSnapshot
function lights.snapshot() end
