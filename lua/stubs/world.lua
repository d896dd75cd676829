---@meta

---@class PlayOptions
---@field seed integer? For the scripts' math.random; 0 by default.
---@field instructions integer? That one call of a script may take; 10 million by default.
---@field memory integer? The bytes that one script may use; 16 MiB by default.

---A script that was stopped. `tostring` gives its warning.
---@class ScriptFailure
---@field entity Entity
---@field label string What the entity was called.
---@field file string? None for a source that is in the scene.
---@field line integer?
---@field message string

---One thing that play has changed. `tostring` describes it.
---@class PlayChange
---@field kind "changed"|"spawned"|"destroyed"|"reordered"
---@field layer string
---@field entity Entity? None if it was destroyed, and for the scene's lighting and resources.
---@field id string?
---@field label string What the entity is called.
---@field path string[]? Of the field that changed, like { "components", "Health", "max" }.
---@field before any
---@field after any

---What concerns all layers at once.
---@class WorldModule
world = {}

---Begins play in all layers, and starts their scripts. What happens from now on is not saved.
---@param options PlayOptions?
---@return ScriptFailure[] failures Each is also a warning.
function world.play(options) end

---Calls each script's `update`, depth-first.
---@param dt number? In seconds; 1/60 by default.
---@return ScriptFailure[] failures The scripts that were stopped since the last call.
function world.step(dt) end

---Ends play, and brings back the authored world. Handles stay valid.
---@return boolean stopped False if play had not begun.
function world.stop() end

---Whether play is under way.
---@return boolean
function world.playing() end

---What play has changed so far. The list can be printed.
---@return PlayChange[]
function world.changes() end

---Makes what play did to an entity authored: all of it, one component or one field. In place of a
---type, it takes "transform", "position", "rotation", "scale", "name", "parent", "attributes" or
---"connections". It also keeps the spawning or destroying of an entity, a change from
---world.changes(), or a list of entities and changes.
---@param e Entity|PlayChange|(Entity|PlayChange)[]
---@param type string?
---@param field string?
---@param ... string Keys within the field.
function world.keep(e, type, field, ...) end

---Runs `action` as one step for undo, and returns its results. If it raises, all layers are put
---back as they were. One inside another is part of the outer step, and rolls back on its own.
---@param action function
---@param ... any Passed to `action`.
---@return any ...
function world.transaction(action, ...) end

---Takes back the last step: a console line, a transaction, or all that changed between two such.
---Files that were written stay written. During play it goes back no further than world.play().
---@return boolean undone False if there is no step.
---@return string? line The console line that made the step.
function world.undo() end

---Brings back the step that was last undone, unless something has changed since.
---@return boolean redone False if there is no step.
---@return string? line The console line that made the step.
function world.redo() end

---What a reload brought in. `tostring` describes it.
---@class ReloadReport
---@field files string[] Those that had changed.
---@field changes table<string, SceneChange[]> What came in from scene files, by the layer's name.

---Brings in what has changed on disk: scenes, prefabs, assets, scripts and definitions. Handles,
---runtime state and unsaved edits stay. It raises for a broken file, and where a field was changed
---both here and on disk, unless `prefer` says which side wins. Nothing of that file comes in then.
---@param options { prefer: "ours"|"theirs"|nil }?
---@return ReloadReport
function world.reload(options) end

---Writes every layer with all its runtime state. The file is a snapshot, not a scene.
---@param path string
---@return string path
function world.debugSaveToDisk(path) end

---Puts every layer back as such a snapshot has it.
---@param path string
function world.debugLoadFromDisk(path) end
