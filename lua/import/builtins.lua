-- Keeps imported values within the built-in definitions, so that every import passes `check`.

local compile = require("@builtin::assetTypes.scene.shared.definitions.compile")
local data = require("@tools::import.data")
local standard = require("@builtin::assetTypes.scene.shared.definitions.standard")
local tables = require("@builtin::support.tables")

local builtins = {}

---@type table<string, Rule>
local rules = {}
for name, source in pairs(standard) do
  rules[name] = compile(name, source).rule
end

---@param name string
---@return boolean
function builtins.defines(name) return rules[name] ~= nil end

---@param list any[]
---@param unfit table<integer, true>
---@return any[]
local function without(list, unfit)
  local kept = data.list()
  for index, item in ipairs(list) do
    kept[#kept + 1] = not unfit[index] and item or nil
  end
  return kept
end

---@param value table
---@param breaches Finding[]
---@return table kept
---@return table carried The fields at fault, as they were.
local function split(value, breaches)
  local kept, carried, items = tables.merged(value), {}, {}
  for _, breach in ipairs(breaches) do
    local field, item = breach.path[1], breach.path[2]
    if field then
      kept[field], carried[field] = nil, value[field]
    end
    if math.type(item) == "integer" then
      items[field] = items[field] or {}
      items[field][item] = true
    end
  end
  for field, unfit in pairs(items) do
    kept[field] = without(value[field], unfit)
  end
  return kept, carried
end

---Moves what breaks a built-in definition to the record's carried values: the fields at fault, or
---the whole component if it cannot do without them.
---@param record table
function builtins.fit(record)
  for name, value in pairs(record.components or {}) do
    local breaches = rules[name] and rules[name]:check(data.tagOverflows(value))
    if breaches and breaches[1] then
      local kept, carried
      if type(value) == "table" and breaches[1].path[1] then
        kept, carried = split(value, breaches)
      end
      if not kept or rules[name]:check(kept)[1] then
        kept, carried = nil, value
      end
      record.components[name] = kept
      data.carry(record, name, carried)
    end
  end
end

return builtins
