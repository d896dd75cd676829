---@meta

---@class SaveReport
---@field entities integer How many records were written.
---@field omitted table<"temporary"|"spawned"|"prefabOwned"|"runtimeFields", integer>
---@field warnings string[]
---@field changed boolean False if the file had these bytes already.
---@field duringPlay boolean

---@class LoadReport
---@field entities integer
---@field warnings string[]
---@field problems Problem[]

---@class Explanation
---@field entity Entity
---@field saved boolean Whether the entity has a record of its own.
---@field reason string
---@field fields FieldVerdict[]

---@class FieldVerdict
---@field field string Such as "Light.range" or "attributes.team".
---@field saved boolean
---@field reason string?
---@field source string? The file that supplied the value, within a prefab instance.

---@class Change
---@field path string[]
---@field before any Nil where the field is new.
---@field after any Nil where it is gone.

---Writes a layer's authored intent as scene.json.
---@class SaverModule
saver = {}

---Saves a layer. `name` is a scene's name ("main") or a path. A file is replaced only if this host
---last loaded or saved its content, or this level script wrote it, unless `overwrite` is set.
---@param name string?
---@param options { layer: string|Layer|nil, overwrite: boolean? }?
---@return string path
---@return SaveReport report
function saver.save(name, options) end

---Says why an entity, and each of its fields, is or is not saved. Print the result, or read it.
---@param e Entity
---@return Explanation
function saver.explain(e) end

---Live entities as records.
---@class SerializeModule
saver.serialize = {}

---The entity as the record that a scene file carries.
---@param e Entity
---@return table
function saver.serialize.record(e) end

---Comparisons of records and values: objects field by field, lists and references whole.
---@class RecordDiffModule
saver.recordDiff = {}

---Exact equality: 1 is not 1.0, and [] is not {}.
---@param a any
---@param b any
---@return boolean
function saver.recordDiff.equal(a, b) end

---Whether a value is compared field by field.
---@param value any
---@return boolean
function saver.recordDiff.isObject(value) end

---The new values, and a tree with `true` at each removed key. Either is nil if there is none.
---@param before table
---@param after table
---@return table? set
---@return table? removed
function saver.recordDiff.diff(before, after) end

---`base` with such a diff applied.
---@param base any
---@param set any
---@param removed table|true|nil
---@return any
function saver.recordDiff.apply(base, set, removed) end

---Each field that differs, as { path, before, after }.
---@param before any
---@param after any
---@return Change[]
function saver.recordDiff.changes(before, after) end

---Reads scene files.
---@class LoaderModule
loader = {}

---Replaces a layer's content with a scene, all or nothing. Loading runs none of the scene's code.
---@param name string
---@param options { layer: string|Layer|nil }?
---@return string path
---@return LoadReport report
function loader.load(name, options) end
