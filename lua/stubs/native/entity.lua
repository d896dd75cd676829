---@meta @native::entity
-- host/bind/entity.c, content.c and properties.c: operations with no policy.

---"parent" is set only while the entity waits for a parent that is not there. "extra" holds the
---record's other keys, and "notes" bookkeeping that is never saved.
---@alias EntityField "id"|"name"|"parent"|"position"|"rotation"|"scale"|"components"|"attributes"|"extra"|"notes"

local native = { TEMPORARY = 1, SPAWNED = 2, OWNED = 4, INSTANCE = 8, EDITED = 16 }

---What `e.name` gives: a method, or `{ get = function }`.
---@type table<string, any>
native.members = {}

---What `e.name = value` does.
---@type table<string, fun(e: Entity, value: any)>
native.setters = {}

---@param value any
---@return boolean
function native.isHandle(value) end

---@param value any
---@return boolean
function native.exists(value) end

---@param e Entity
---@return World
function native.worldOf(e) end

---The same in every snapshot. In a world just read, it is the number of the record.
---@param e Entity
---@return integer
function native.slot(e) end

---@param e Entity
---@return integer
function native.flags(e) end

---Lowers, then raises.
---@param e Entity
---@param raised integer
---@param lowered integer?
function native.setFlags(e, raised, lowered) end

---A plain copy of a field, or of what is at a path of keys in it. References stay tables.
---@param e Entity
---@param field EntityField
---@param ... string
---@return any
function native.get(e, field, ...) end

---The same with references as handles, where their entities exist.
---@param e Entity
---@param field EntityField
---@param ... string|integer Keys, and positions in lists.
---@return any
function native.getLive(e, field, ...) end

---@param e Entity
---@param field EntityField
---@param ... string
---@return Frozen?
function native.getFrozen(e, field, ...) end

---@param e Entity
---@param field EntityField
---@param ... string|integer
---@return boolean
function native.has(e, field, ...) end

---Sorted.
---@param e Entity
---@param field EntityField
---@param ... string
---@return string[]
function native.keys(e, field, ...) end

---Sets a field, or what is at a path of keys in it; nil removes. No definition is consulted.
---@param e Entity
---@param value any
---@param field EntityField
---@param ... string
function native.put(e, value, field, ...) end

---@param e Entity
---@param type string
---@param value any
---@param rule Rule?
---@return boolean added False if it is there already.
function native.addComponent(e, type, value, rule) end

---@param e Entity
---@param type string
---@param value any
---@param rule Rule?
---@return boolean
function native.replaceComponent(e, type, value, rule) end

---@param e Entity
---@param type string
---@param fields any
---@param rule Rule?
---@return boolean merged False if it is not there.
function native.mergeComponent(e, type, fields, rule) end

---@param e Entity
---@param key string
---@param value any
function native.setAttribute(e, key, value) end

---The entity as a record, with nothing left out.
---@param e Entity
---@param frozen boolean?
---@return any
function native.record(e, frozen) end

---@param e Entity
---@return Entity[]
function native.children(e) end

---@param e Entity
---@return Entity?
function native.firstChild(e) end

---@param e Entity
---@return Entity? previous
---@return Entity? next
function native.neighbours(e) end

---The world transform: where the X, Y and Z axes go, then the origin.
---@param e Entity
---@return number, number, number, number, number, number, number, number, number, number, number, number
function native.matrix(e) end

---@param e Entity
---@param parent Entity?
---@param before Entity? A child of `parent`; last without one.
---@param keepWorld boolean?
function native.move(e, parent, before, keepWorld) end

---@param e Entity
---@param target Vec3Like|Entity
function native.lookAt(e, target) end

---@param e Entity
function native.destroy(e) end

---@param e Entity
---@param skippedFlags integer?
---@return Entity
function native.duplicate(e, skippedFlags) end

---Gives `e` the content and descendants of the template's root; see host/core/copy.h.
---@param e Entity
---@param template World
function native.graft(e, template) end

return native
