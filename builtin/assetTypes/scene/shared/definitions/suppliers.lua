-- The records, in prefab files as they are on disk, that have a say in one entity of an instance.

local assetFiles = require("@builtin::assetTypes.scene.shared.assetFiles")
local document = require("@builtin::assetTypes.scene.shared.document")
local native = require("@native::entity")
local overrides = require("@builtin::assetTypes.scene.shared.prefabs.overrides")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local sources = require("@builtin::assetTypes.scene.shared.prefabs.sources")

local isObject = recordDiff.isObject

local suppliers = {}

---An entity's own record in a prefab, or an override of it in a prefab further out.
---@class Supplier
---@field document Document
---@field entity Entity The one whose record this is, or holds the override.
---@field path (string|integer)[] From the top of the file.
---@field components table<string, any>
---@field removed table<string, any>
---@field own boolean?

---Reads each prefab file once.
---@class SupplierSearch
---@field package documents table<string, Document|false>
---@field package chains table<Document, table<string, Supplier[]>>
---@field package assets AssetSearch
local Search = {}
Search.__index = Search

function Search:__close()
  for _, prefab in pairs(self.documents) do
    if prefab then
      prefab:close()
    end
  end
end

---@return SupplierSearch
function suppliers.search() return setmetatable({ documents = {}, chains = {}, assets = {} }, Search) end

---@param value any
---@return table
local function objectOrEmpty(value) return isObject(value) and value or {} end

---What an override sets and removes among the components.
---@param override any
---@return table<string, any> components
---@return table<string, any> removed
function suppliers.partsOf(override)
  override = objectOrEmpty(override)
  return objectOrEmpty(override.components), objectOrEmpty(objectOrEmpty(override.removed).components)
end

---@package
---@param reference any
---@return Document?
function Search:open(reference)
  local named, uid = sources.named(reference)
  if not named then
    return nil
  end
  local key = named .. "\0" .. (uid or "")
  if self.documents[key] == nil then
    local path = assetFiles.resolve(named, uid, self.assets).path
    self.documents[key] = path ~= nil and assetFiles.isJson(path) and document.inspect(path)
  end
  local prefab = self.documents[key]
  return prefab and not prefab:isBroken() and prefab or nil
end

---@package
---@param prefab Document?
---@param key string
---@return Supplier[]
function Search:follow(prefab, key)
  local chain, seen = {}, {}
  while prefab and not seen[prefab] do
    seen[prefab] = true
    local id, rest = key:match("^([^/]*)/?(.*)$")
    local e = key == ownership.ROOT_KEY and native.firstChild(prefab.world:root()) or prefab.world:byId(id)
    if not e then
      break
    end
    local record = native.record(e)
    local supplier = { document = prefab, entity = e, path = { "entities", native.slot(e) } }
    table.insert(chain, supplier)
    if sources.referenceOf(e) == nil then
      supplier.components, supplier.removed, supplier.own = record.components or {}, {}, true
      return rest == "" and chain or {}
    end
    key = rest ~= "" and rest or ownership.ROOT_KEY
    overrides.absorbContent(record)
    supplier.path[3], supplier.path[4] = "overrides", key
    supplier.components, supplier.removed = suppliers.partsOf(objectOrEmpty(record.overrides)[key])
    prefab = self:open(record.prefab)
  end
  return chain
end

---@param reference any The instance's "prefab".
---@param key string The entity's key among the instance's overrides.
---@return Supplier[] chain Outermost first, and ending with the entity's own record if that is found.
---Do not write to it.
function Search:chain(reference, key)
  local prefab = self:open(reference)
  if not prefab then
    return {}
  end
  local known = self.chains[prefab] or {}
  self.chains[prefab], known[key] = known, known[key] or self:follow(prefab, key)
  return known[key]
end

return suppliers
