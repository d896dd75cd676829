---@meta

---The authored player or camera: an entity record without an id.
---@class SpawnerBlock
---@field name string?
---@field prefab string|table|nil
---@field transform { position: Vec3Like?, rotation: RotationLike?, scale: Vec3Like? }?
---@field components table<string, any>?
---@field attributes table<string, any>?
---@field overrides table<string, table>?

---A world of its own, which holds one scene.
---@class Layer
---@field name string Read-only.
---@field scene string? The name last loaded or saved. Read-only.
---@field unsaved boolean Whether its authored content differs from that. Read-only.
---@field player_config SpawnerBlock? Reading gives a copy. Setting it authors it and respawns.
---@field camera_config SpawnerBlock? Reading gives a copy. Setting it authors it and respawns.
---@field player Entity? The live player. Changes to it are never saved.
---@field camera Entity? The live primary camera. Changes to it are never saved.
---@field registry Registry The component definitions that hold here.
local Layer = {}

---Saves through saver.save, by default under the name last loaded or saved.
---@param name string?
---@param options { overwrite: boolean? }?
---@return string path
---@return SaveReport report
function Layer:save(name, options) end

---Replaces the layer's content with a scene, all or nothing.
---@param name string
---@return string path
---@return LoadReport report
function Layer:load(name) end

---Removes all entities and settings.
function Layer:clear() end

---What a picture shows. It prints as `diorama preview` does.
---@class PreviewReport
---@field summary string The number of entities, and the view.
---@field notes string[] What was simplified or left out.

---Draws the layer as it is now, saved or not, into an SVG file. The view is "iso", "top", "front" or
---"2d"; without one, a flat scene is drawn in 2D and any other isometric. A file that is not an earlier
---preview is replaced only with `overwrite`.
---@param path string Ends in ".svg".
---@param options { view: string?, overwrite: boolean? }?
---@return string path
---@return PreviewReport report
function Layer:preview(path, options) end

---The host's layers.
---@class Layers
---@field active Layer Where entity.spawn and entity.find work; at first "main".
layers = {}

---Makes an empty layer, and does not activate it.
---@param name string
---@return Layer
function layers.create(name) end

---The layer of that name, or nil.
---@param name string
---@return Layer?
function layers.get(name) end

---Makes a layer the active one.
---@param name string|Layer
---@return Layer
function layers.activate(name) end

---The names of all layers, sorted.
---@return string[]
function layers.list() end
