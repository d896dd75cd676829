-- Reports a problem with a component where its value stands: in the scene, or once in the prefab
-- that supplies it to any number of instances.

local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")
local suppliers = require("@builtin::assetTypes.scene.shared.definitions.suppliers")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

---@class Problem
---@field inherited boolean? It stands in a prefab that the scene uses.

---@class ComponentReporter
---@field package scene Document
---@field package search SupplierSearch
---@field package told table<string, true>
local Reporter = {}
Reporter.__index = Reporter

function Reporter:__close() self.search:__close() end

---@param tree any
---@param path (string|integer)[] From "components" on.
---@return boolean
local function reaches(tree, path)
  for index = 2, #path do
    if type(tree) ~= "table" then
      return false
    end
    tree = tree[path[index]]
  end
  return tree ~= nil
end

---@package
---@param e Entity
---@param path (string|integer)[]
---@return Supplier? supplier None if the scene itself gives the value.
function Reporter:supplierOf(e, path)
  if native.flags(e) & (native.OWNED | native.INSTANCE) == 0 then
    return nil
  end
  local root, key = ownership.instanceOf(e)
  local set, removed = suppliers.partsOf(native.get(root, "extra", "overrides", key))
  if reaches(set, path) or reaches(removed, path) then
    return nil
  end
  local innermost -- where a missing field belongs
  for _, supplier in ipairs(self.search:chain(native.get(root, "extra", "prefab"), key)) do
    if reaches(supplier.components, path) or reaches(supplier.removed, path) then
      return supplier
    elseif supplier.components[path[2]] ~= nil then
      innermost = supplier
    end
  end
  return innermost
end

---@param severity "fatal"|"error"|"warning"
---@param kind string
---@param e Entity
---@param path (string|integer)[] From "components" on, by saved names.
---@param message string
function Reporter:report(severity, kind, e, path, message)
  local supplier = self:supplierOf(e, path)
  if not supplier then
    return self.scene:reportOn(severity, kind, e, path, message)
  end
  local prefab = supplier.document
  path = tables.appended(supplier.path, table.unpack(path))
  local identity = table.concat({ prefab.path, text.path(path), message }, "\0")
  if not self.told[identity] then
    self.told[identity] = true
    local problem = { severity = severity, kind = kind, file = prefab.path, path = path, inherited = true }
    problem.message = ("%s: %s"):format(supplier.entity, message)
    local lines, columns = prefab.text:locate({ path })
    problem.line, problem.column = lines[1], columns[1]
    table.insert(self.scene.problems, problem)
  end
end

---@param scene Document
---@return ComponentReporter
return function(scene) return setmetatable({ scene = scene, search = suppliers.search(), told = {} }, Reporter) end
