-- One of a glTF file's lists, kept as the JSON of its items, a line each.

local files = require("@native::files")
local gltf = require("@native::gltf")

---@class ExportList
---@field count integer
---@field private indexes table<any, integer>
---@field private output Output
---@field private joined string?
local List = {}
List.__index = List

---@param form string As for `gltf.format`.
---@param ... any
---@return integer index From 0.
function List:add(form, ...)
  local index = self.count
  if index > 0 then
    gltf.write(self.output, ",\n")
  end
  gltf.write(self.output, form, ...)
  self.count = index + 1
  return index
end

---The same, unless an item has been added under this key.
---@param key any
---@param form string
---@param ... any
---@return integer index
function List:share(key, form, ...)
  local index = self.indexes[key] or self:add(form, ...)
  self.indexes[key] = index
  return index
end

---Nothing can be added after this.
---@return string? json Nil for no items.
function List:text()
  self.joined = self.joined or self.output:string()
  return self.count > 0 and self.joined or nil
end

---@return ExportList
return function() return setmetatable({ count = 0, indexes = {}, output = files.toMemory() }, List) end
