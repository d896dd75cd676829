-- What Lua's table library lacks.

local support = require("@native::support")

local tables = {}

---Strings are in the order of their bytes.
---@generic K
---@param map table<K, any>?
---@return K[]
function tables.sortedKeys(map)
  local keys = {}
  for key in pairs(map or {}) do
    keys[#keys + 1] = key
  end
  if keys[2] then
    support.inCLocale(table.sort, keys)
  end
  return keys
end

---@generic T
---@param list T[]
---@return table<T, true>
function tables.setOf(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

---A new table with the fields of each argument in turn. A nil argument has none.
---@param ... table?
---@return table
function tables.merged(...)
  local result = {}
  for index = 1, select("#", ...) do
    for key, value in pairs(select(index, ...) or {}) do
      result[key] = value
    end
  end
  return result
end

---A new list: the items of `list`, then the other arguments.
---@param list any[]
---@param ... any
---@return any[]
function tables.appended(list, ...)
  return table.move({ ... }, 1, select("#", ...), #list + 1, table.move(list, 1, #list, 1, {}))
end

---@generic T: table
---@param map T?
---@return T?
function tables.unlessEmpty(map) return map and next(map) ~= nil and map or nil end

return tables
