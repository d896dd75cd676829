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
