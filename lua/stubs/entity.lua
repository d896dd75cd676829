---@meta

---A handle to an entity. Each entity has one, so it serves as a table key. Using the handle of an
---entity that is gone raises.
---@class Entity
---@field id string Minted once and never changed. Read-only.
---@field name string?
---@field parent Entity? Setting it keeps the local transform; see setParent.
---@field position Vec3|number[] Local, in metres.
---@field rotation Quat|Vec3|number[] Local: a quaternion, or Euler angles in degrees if it was given so.
---@field scale Vec3|number[] Local.
---@field temporary boolean A temporary entity is never saved, nor is anything under it.
---@field unique boolean Whether find("%Name") finds it within its prefab instance or scene.
---@field worldPosition Vec3 Read-only.
---@field worldRotation Quat Read-only.
---@field worldScale Vec3 Read-only.
local Entity = {}

---The entity's children, in order.
---@return Entity[]
function Entity:children() end

---A descendant by name or by path ("Arm/Hand"), or an entity by unique name ("%Pivot").
---@param path string
---@return Entity?
function Entity:find(path) end

---Moves the entity under `parent`, or to the top for nil. It goes last unless `index` says where.
---With `keepWorld`, its local transform changes so that it stays where it is.
---@param parent Entity?
---@param options { index: integer?, keepWorld: boolean? }?
function Entity:setParent(parent, options) end

---Turns the entity's -Z toward a point in the world, or toward another entity.
---@param target Vec3Like|Entity
function Entity:lookAt(target) end

---@class SpawnOptions
---@field id string? Without "/" or "@". One is minted if this is left out.
---@field parent Entity?
---@field position Vec3Like?
---@field rotation RotationLike?
---@field scale Vec3Like?
---@field temporary boolean?
---@field components table<string, any>? Values by type.
---@field attributes table<string, any>?

---@class EntityFilter
---@field name string?
---@field component string?
---@field attribute string?
---@field tag string?
---@field layer string|Layer|nil The active one by default.

---Makes, finds and destroys entities.
---@class EntityModule
entity = {}

---Makes an entity in the active layer, or in its parent's.
---@param name string?
---@param options SpawnOptions?
---@return Entity
function entity.spawn(name, options) end

---An entity of the active layer by name or by path ("Gate/Lever"). Of several, one at the top wins,
---and then the first depth-first. A leading slash makes the path start at the top.
---@param nameOrPath string
---@return Entity?
function entity.find(nameOrPath) end

---The entity of the active layer that has this id.
---@param id string
---@return Entity?
function entity.byId(id) end

---A layer's live entities that match all of the filter, saved or not, depth-first.
---@param filter EntityFilter?
---@return Entity[]
function entity.findAll(filter) end

---Whether `e` is the handle of an entity that is still there.
---@param e any
---@return boolean
function entity.exists(e) end

---Destroys the entity and all under it.
---@param e Entity
function entity.destroy(e) end

---Copies the entity and all under it. References inside the copy point at the copy.
---@param e Entity
---@return Entity
function entity.duplicate(e) end
