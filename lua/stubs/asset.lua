---@meta

---`{ ["$asset"] = path, uid = uid }`. With a uid, the file is found after it has moved.
---@alias AssetReference table<string, string>

---Files that scenes share by reference.
---@class AssetModule
asset = {}

---The value of a data file or of plain JSON, or the bytes of any other file. Every caller gets the
---same table, so a change shows in all of them; `asset.save` writes it.
---@param target string|AssetReference A path or a reference.
---@return any
function asset.load(target) end

---Writes a data file ("*.json") or bytes, and returns a reference to it. Without a value, it writes
---the loaded one. A file is replaced only if this host last loaded or saved its content, or this
---level script wrote it, unless `overwrite` is set.
---@param target string|AssetReference
---@param value any?
---@param options { overwrite: boolean? }?
---@return AssetReference
function asset.save(target, value, options) end

---A reference to a file, with its uid if it has one, to put in a component or an attribute.
---@param target string|AssetReference
---@return AssetReference
function asset.ref(target) end
