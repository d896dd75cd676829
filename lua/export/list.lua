-- One of a glTF file's lists, kept as the JSON of its items, a line each.

local files = require("@native::files")
local gltf = require("@native::gltf")

---@class ExportList
---@field count integer
---@field indexes table<any, integer> For a caller that shares items, by keys of its own.
---@field private output Output
---@field private joined string?
local List = {}
List.__index = List

---@param item table|string Or its JSON.
---@param key any To note it under in `indexes`.
---@return integer index From 0.
function List:add(item, key)
  local index = self.count
  if index > 0 then
    self.output:write(",\n")
  end
  self.output:write(type(item) == "string" and item or gltf.format("%", item))
  if key then
    self.indexes[key] = index
  end
  self.count = index + 1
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
