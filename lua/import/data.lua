-- Foreign values in a form that a scene can hold and the saver keeps. A key of the source never
-- starts with "_" here, and with one "$" only before "_", so every other "$name" is free for a tag.

local files = require("@native::files")
local printable = require("@builtin::support.text").printable
local values = require("@native::values")

local data = { null = values.null }

---A short, stable name for any text.
---@param text string
---@return string
function data.hash(text)
  local content <close> = files.text(text)
  return content:digest():sub(1, 16)
end

---`_data` becomes `$_data`, and `$x` becomes `$$x`.
---@param name string UTF-8.
---@return string
function data.key(name)
  local first = name:byte()
  return (first == 95 or first == 36) and "$" .. name or name
end

---@param tag string
---@param value any
---@return table
function data.tagged(tag, value) return { ["$" .. tag] = value } end

---Whether an object is a tagged form or a reference, and not one of the source's own.
---@param object table
---@return boolean
function data.isTagged(object)
  for key in pairs(object) do
    if type(key) == "string" and key:find("^%$[^$_]") then
      return true
    end
  end
  return false
end

---@param items any[]?
---@return any[]
function data.list(items) return setmetatable(items or {}, values.arrayClass) end

---@param value any
---@return boolean
function data.isList(value)
  return type(value) == "table" and (value[1] ~= nil or getmetatable(value) == values.arrayClass)
end

---@param value any
---@return boolean
function data.isObject(value) return type(value) == "table" and not data.isList(value) end

---Whether a value is an object of the source's own, and no tagged form.
---@param value any
---@return boolean
function data.isPlainObject(value) return data.isObject(value) and not data.isTagged(value) end

---What a Rust newtype or a list of one holds; any other value as it is.
---@param value any
---@return any
function data.unwrapped(value)
  while type(value) == "table" and value[1] ~= nil and value[2] == nil do
    value = value[1]
  end
  return value
end

---Infinity and NaN become `{"$number": "inf"}`, `"-inf"` and `"nan"`.
---@param number number
---@return number|table
function data.number(number)
  if number - number == 0 then
    return number
  end
  return data.tagged("number", number ~= number and "nan" or number > 0 and "inf" or "-inf")
end

---Tags, in place and at any depth, the numbers of a computed value that have overflowed.
---@param value any
---@return any value
function data.tagOverflows(value)
  if type(value) == "table" then
    for key, item in pairs(value) do
      value[key] = data.tagOverflows(item)
    end
  end
  return type(value) == "number" and data.number(value) or value
end

---A number from decimal text. What 64 bits cannot hold becomes `{"$number": text}`.
---@param numeral string
---@return number|table
function data.numeral(numeral)
  local number = tonumber(numeral) --[[@as number]]
  if -2 ^ 63 < number and number < 2 ^ 63 or math.type(number) == "integer" then
    return number
  end
  return number - number == 0 and numeral:find("[.eE]") and number or data.tagged("number", numeral)
end

---Bytes that are not UTF-8 become `{"$bytes": hex}`.
---@param bytes string
---@return string|table
function data.text(bytes)
  if utf8.len(bytes) then
    return bytes
  end
  return data.tagged("bytes", (bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end)))
end

---For a name or a path, which must be a string: bytes that are not UTF-8 are spelled like `\xE9`.
---@param bytes string
---@return string
function data.name(bytes) return utf8.len(bytes) and bytes or printable(bytes) end

---@param path string A virtual one.
---@param uid string?
---@return table
function data.asset(path, uid) return { ["$asset"] = data.name(path), uid = uid } end

---An object, or `{"$pairs": [[key, value], ...]}` if a key is no string or stands twice.
---@param entries any[] Keys and values in turn, each already in this module's form.
---@return table
function data.map(entries)
  local object = {}
  for index = 1, #entries, 2 do
    local key = type(entries[index]) == "string" and data.key(entries[index])
    if not key or object[key] ~= nil then
      local all = {}
      for at = 1, #entries, 2 do
        all[#all + 1] = { entries[at], entries[at + 1] }
      end
      return data.tagged("pairs", all)
    end
    object[key] = entries[index + 1]
  end
  return object
end

---A variant of a Rust enum with its fields, in the form that serde gives it in JSON.
---@param name string
---@param fields any
---@return table
function data.variant(name, fields) return { [data.key(data.name(name))] = fields } end

---The name and the fields of a variant, if the value could be one.
---@param value any
---@return string? name
---@return any fields
function data.variantOf(value)
  if type(value) == "string" then
    return value, nil
  elseif data.isObject(value) then
    local name, fields = next(value)
    if name and next(value, name) == nil then
      return name, fields
    end
  end
  return nil, nil
end

---A copy of decoded JSON, with its keys escaped.
---@param value any
---@return any
function data.fromJson(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, inner in pairs(value) do
    copy[type(key) == "string" and data.key(key) or key] = data.fromJson(inner)
  end
  return setmetatable(copy, getmetatable(value))
end

---Keeps a value that has no place among an entity's own fields, in its attribute "$carried".
---@param record table
---@param what string
---@param value any
function data.carry(record, what, value)
  record.attributes = record.attributes or {}
  record.attributes["$carried"] = record.attributes["$carried"] or {}
  record.attributes["$carried"][what] = value
end

---@param value any
---@param count integer
---@return boolean
function data.areNumbers(value, count)
  if type(value) ~= "table" or #value ~= count then
    return false
  end
  for index = 1, count do
    if type(value[index]) ~= "number" then
      return false
    end
  end
  return true
end

return data
