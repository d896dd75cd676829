-- A glTF 2.0 file, as text or in its binary container, and checked ways to look into it.

local data = require("@tools::import.data")
local jsonFile = require("@tools::import.jsonFile")

local file = {}

---An object of the file. Its methods fail the source, with the place, on a value of the wrong kind.
---@class GltfPart
---@field json table As decoded: its keys are not escaped.
---@field file JsonFile
---@field root GltfPart
---@field private parent GltfPart?
---@field private key string?
---@field private position integer? In the list under `key`.
local Part = {}
Part.__index = Part

---@param ... string|integer
---@return JsonPath
function Part:path(...)
  if not self.parent then
    return { ... }
  elseif self.position then
    return self.parent:path(self.key, self.position, ...)
  end
  return self.parent:path(self.key, ...)
end

---@param ... string|integer
---@return ImportPlace
function Part:place(...) return self.file:place(table.unpack(self:path(...))) end

---@param steps JsonPath From this part.
---@param message string It follows the path, which counts from 0 as glTF does.
---@return any never
function Part:fail(steps, message)
  local pointer = self:path(table.unpack(steps))
  for index, step in ipairs(pointer) do
    pointer[index] = type(step) == "number" and step - 1 or step
  end
  return self.file.source:fail(self:place(table.unpack(steps)), "/%s %s", table.concat(pointer, "/"), message)
end

---@param key string
---@param position integer?
---@param json any
---@return GltfPart
function Part:inner(key, position, json)
  if not data.isObject(json) then
    self:fail({ key, position }, "must be an object")
  end
  return setmetatable(
    { json = json, file = self.file, root = self.root, parent = self, key = key, position = position },
    Part
  )
end

---Exporters write null for what they leave out.
---@param key string
---@return any
function Part:get(key)
  local value = self.json[key]
  if value == data.null then
    return nil
  end
  return value
end

local NOTHING = {}

---An absent object is an empty one.
---@param key string
---@return GltfPart
function Part:object(key)
  local value = self:get(key)
  return self:inner(key, nil, value == nil and NOTHING or value)
end

---@param name string
---@return GltfPart
function Part:extension(name) return self:object("extensions"):object(name) end

---An absent list is an empty one.
---@param key string
---@return any[]
function Part:list(key)
  local value = self:get(key)
  if value ~= nil and not data.isList(value) then
    self:fail({ key }, "must be a list")
  end
  return value or NOTHING
end

---@param key string
---@return GltfPart[]
function Part:objects(key)
  local parts = {}
  for position, json in ipairs(self:list(key)) do
    parts[position] = self:inner(key, position, json)
  end
  return parts
end

---@param key string
---@return number?
function Part:number(key)
  local value = self:get(key)
  if value ~= nil and type(value) ~= "number" then
    self:fail({ key }, "must be a number")
  end
  return value
end

---@param key string
---@param count integer
---@return number[]?
function Part:numbers(key, count)
  local value = self:get(key)
  if value ~= nil and not data.areNumbers(value, count) then
    self:fail({ key }, ("must be a list of %d numbers"):format(count))
  end
  return value
end

---The position, from 1, that an index in this part stands for.
---@param steps JsonPath Where the index is.
---@param index any
---@param count integer How many there are.
---@param what string
---@return integer
function Part:positionOf(steps, index, count, what)
  index = type(index) == "number" and math.tointeger(index)
  if not index or index < 0 or index >= count then
    self:fail(steps, ("must be an index into the %s, and the file has %d"):format(what, count))
  end
  return index + 1
end

---The object that the index under `key` stands for, if there is such an index.
---@param key string
---@param list string The name of the list that it leads into.
---@param holder GltfPart? Of that list; by default the root.
---@return GltfPart?
function Part:follow(key, list, holder)
  local index = self:get(key)
  if index == nil then
    return nil
  end
  holder = holder or self.root
  local items = holder:list(list)
  local position = self:positionOf({ key }, index, #items, list)
  return holder:inner(list, position, items[position])
end

local HEADER = "<c4I4I4I4c4"
local HEADER_SIZE = HEADER:packsize()

---The first chunk of a binary file.
---@param source ImportSource
---@return string
local function jsonChunk(source)
  local bytes = source:bytes()
  if bytes:find("^version https://git%-lfs") then
    source:fail(nil, "this is a Git LFS pointer, not the model; fetch it with git lfs pull")
  elseif #bytes < HEADER_SIZE or not bytes:find("^glTF") then
    source:fail(nil, 'this is not a binary glTF file: it does not start with a "glTF" header')
  end
  local _, version, length, chunkLength, chunkType = HEADER:unpack(bytes)
  if version ~= 2 then
    source:fail(nil, "glTF 2 can be imported, and this container has version %d", version)
  elseif length > #bytes or HEADER_SIZE + chunkLength > #bytes then
    source:fail(
      nil,
      "the file is cut short: it has %d bytes of %d",
      #bytes,
      math.max(length, HEADER_SIZE + chunkLength)
    )
  elseif chunkType ~= "JSON" then
    source:fail(nil, "its first chunk is not JSON")
  end
  local last = HEADER_SIZE + chunkLength
  while bytes:byte(last) == 0 do -- the padding should be spaces
    last = last - 1
  end
  return bytes:sub(HEADER_SIZE + 1, last)
end

---@param source ImportSource
---@return GltfPart root
function file.open(source)
  local json = jsonFile.read(source, source.name:lower():find("%.glb$") and jsonChunk(source) or source:text())
  if not data.isObject(json.value) or json.value.asset == nil then
    source:fail(json:place(), 'this is not glTF: it has no "asset"')
  end
  local root = setmetatable({ json = json.value, file = json }, Part)
  root.root = root
  local asset = root:object("asset")
  if not tostring(asset:get("version")):find("^2%f[%D]") then
    asset:fail({ "version" }, 'must be "2.0": only glTF 2 can be imported')
  end
  return root
end

return file
