-- One of a glTF file's lists, kept as the JSON of its items.

local values = require("@native::values")

---@class ExportList
---@field [integer] string
---@field private indexes table<any, integer>
local List = {}
List.__index = List

---@param item table|string Or its JSON.
---@return integer index From 0.
function List:add(item)
  self[#self + 1] = type(item) == "string" and item or values.encode(item, true)
  return #self - 1
end

---The same, but an item that is there already is not added again.
---@param item table|string
---@return integer index
function List:share(item)
  local json = type(item) == "string" and item or values.encode(item, true)
  self.indexes[json] = self.indexes[json] or self:add(json)
  return self.indexes[json]
end

---@return ExportList
return function() return setmetatable({ indexes = {} }, List) end
