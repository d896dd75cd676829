---@meta

---Components and attributes given here override those of the prefab's root, field by field.
---@class InstanceOptions: SpawnOptions
---@field name string?

---Reusable parts. The prefab "lamp" is the file /prefabs/lamp.json.
---
---Where a call takes a `target`, that is an instance, one of its prefab's children, or the id of
---such a child, which may be removed or gone. A `field` is named as in `saver.explain`: "name",
---"position", "Light", "Light.range" or "attributes.team". Without a field, an instance's root
---stands for the whole instance.
---@class PrefabModule
prefab = {}

---Makes an instance in the active layer, or in its parent's. Its name and transform are those of
---the prefab's root, unless the options give others.
---@param name string|AssetReference A prefab's name, a path or a reference.
---@param options InstanceOptions?
---@return Entity
function prefab.instantiate(name, options) end

---Writes an entity and all under it as a prefab, and makes the entity an instance of that. Handles
---stay valid. If the entity is an instance already, the prefab is a variant. A file that is there is
---replaced only if this level script wrote it, unless `overwrite` is set.
---@param root Entity
---@param name string A prefab's name, or a path.
---@param options { overwrite: boolean? }?
---@return string path
function prefab.create(root, name, options) end

---The overrides as a save would write them: by the child's id in the prefab, and by "." for the root.
---@param target Entity|string
---@param field string?
---@return table<string, table>
function prefab.overrides(target, field) end

---Makes overrides of the present values, so that they stay when the prefab changes.
---@param target Entity|string
---@param field string?
function prefab.pin(target, field) end

---Drops overrides, so that the prefab's values show again, and tells whether there were any.
---Entities that were added to the instance stay.
---@param target Entity|string
---@param field string?
---@return boolean
function prefab.revert(target, field) end

---Moves overrides into the prefab's file, and updates its instances in every layer. With a whole
---instance, the entities and connections that were added to it move too. If the file has changed on
---disk it refuses, unless `overwrite` is set; the overrides then go on top of that change.
---@param target Entity|string
---@param field string?
---@param options { overwrite: boolean? }?
---@return string path
---@overload fun(target: Entity|string, options: { overwrite: boolean? }): string
function prefab.apply(target, field, options) end

---Makes an instance's entities, connections and resources the scene's own. Handles stay valid, and
---instances that were nested in the prefab stay instances. Each call reads the whole layer, so
---give many instances as one list.
---@param instances Entity|Entity[]
function prefab.unpack(instances) end
