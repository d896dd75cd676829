-- Values as text that is safe to print, exact, and short enough to read.

local names = require("@tools::console.names")
local native = require("@native::entity")
local syntax = require("@tools::console.syntax")
local text = require("@builtin::support.text")
local tree = require("@tools::console.tree")
local values = require("@native::values")

local inspect = {}

local WIDTH = 80
local MOST_ITEMS, MOST_VALUES, DEEPEST = 100, 500, 8 -- in one table, in all, and levels
local LONGEST_TEXT, LONGEST_INNER_TEXT = 10000, 200 -- in bytes

---@class Inspection
---@field budget integer How many more values may be shown.
---@field open table<table, true> The tables being shown.

---@param raw string
---@param longest integer
---@param render fun(raw: string): string
---@return string
local function shortened(raw, longest, render)
  if #raw <= longest then
    return render(raw)
  end
  local kept = syntax.wholeCharacters(raw, longest)
  return ("%s... (%d more bytes)"):format(render(kept), #raw - #kept)
end

---@param raw string
---@return string
local function quoted(raw) return '"' .. syntax.escaped(raw, '"') .. '"' end

---@param raw string
---@return string
local function asLines(raw) return (text.printable(raw, true):gsub("\n$", "")) end

---The keys beyond a table's list part: numbers, then strings, then the rest.
---@param map table
---@param length integer
---@return any[]
local function otherKeys(map, length)
  local numbers, strings, rest = {}, {}, {}
  for key in next, map do
    if math.type(key) ~= "integer" or key < 1 or key > length then
      table.insert(type(key) == "string" and strings or type(key) == "number" and numbers or rest, key)
    end
  end
  table.sort(numbers)
  table.sort(strings)
  table.move(rest, 1, #rest, #strings + 1, strings)
  return table.move(strings, 1, #strings, #numbers + 1, numbers)
end

---On one line if that fits; otherwise an item a line, or a line's worth for a list of numbers.
---@param items string[]
---@param depth integer Of the items.
---@param packed boolean
---@return string
local function braced(items, depth, packed)
  local indent, flat = ("  "):rep(depth), "{ " .. table.concat(items, ", ") .. " }"
  if #indent + #flat <= WIDTH and not flat:find("\n") then
    return flat
  end
  local lines = {}
  for _, item in ipairs(items) do
    if packed and #lines > 0 and #lines[#lines] + #item + 2 <= WIDTH then
      lines[#lines] = ("%s %s,"):format(lines[#lines], item)
    else
      lines[#lines + 1] = indent .. item .. ","
    end
  end
  return ("{\n%s\n%s}"):format(table.concat(lines, "\n"), indent:sub(3))
end

local show

---@param map table
---@param depth integer
---@param run Inspection
---@return string
local function showTable(map, depth, run)
  if next(map) == nil then
    return getmetatable(map) == values.arrayClass and "json.array()" or "{}"
  elseif run.open[map] then
    return "<cycle>"
  elseif depth >= DEEPEST then
    return "{ ... }"
  end
  run.open[map] = true
  local length = 0
  while rawget(map, length + 1) ~= nil do
    length = length + 1
  end
  local keys, items = otherKeys(map, length), {}
  local packed = #keys == 0
  for index = 1, length + #keys do
    if index > MOST_ITEMS or run.budget <= 0 then
      items[index] = ("... %d more"):format(length + #keys - index + 1)
      break
    end
    local key, lead = index, ""
    if index > length then
      key = keys[index - length]
      lead = syntax.isName(key) and #key <= LONGEST_INNER_TEXT and key .. " = "
        or ("[%s] = "):format(show(key, depth + 1, run))
    end
    run.budget, packed = run.budget - 1, packed and type(rawget(map, key)) == "number"
    items[index] = lead .. show(rawget(map, key), depth + 1, run)
  end
  run.open[map] = nil
  return braced(items, depth + 1, packed)
end

---@param number number
---@return string
local function showNumber(number)
  if number ~= number then
    return "nan"
  end
  return math.abs(number) == math.huge and tostring(number) or values.encode(number)
end

---@param value any
---@param depth integer
---@param run Inspection
---@return string
function show(value, depth, run)
  local kind, longest = type(value), depth == 0 and LONGEST_TEXT or LONGEST_INNER_TEXT
  if kind == "number" then
    return showNumber(value)
  elseif kind == "string" then
    return shortened(value, longest, depth == 0 and value:find("\n.") and asLines or quoted)
  elseif kind == "function" then
    local name = names.of(value)
    return name and "function " .. name or "function"
  elseif rawequal(value, values.null) then
    return "json.null"
  elseif kind == "table" and not names.metafield(value, "__tostring") then
    return showTable(value, depth, run)
  end
  local ownsLines = depth == 0 and not native.isHandle(value)
  return shortened(tostring(value), longest, ownsLines and asLines or text.printable)
end

---@param e Entity
---@param run Inspection
---@return string
local function showEntity(e, run)
  local lines = { show(e, 1, run) .. text.printable(tree.marks(e)) }
  local function add(name, value, depth)
    lines[#lines + 1] = ("%s%s = %s"):format(("  "):rep(depth), text.printable(name), show(value, depth, run))
  end
  for _, property in ipairs({ "id", "parent", "position", "rotation", "scale" }) do
    if e[property] then
      add(property, e[property], 1)
    end
  end
  for _, part in ipairs({ { "components", component }, { "attributes", attribute } }) do
    local keys = part[2].list(e)
    lines[#lines + 1] = #keys > 0 and "  " .. part[1] or nil
    for index = 1, math.min(#keys, MOST_ITEMS) do
      add(keys[index], part[2].get(e, keys[index]), 2)
    end
    lines[#lines + 1] = #keys > MOST_ITEMS and ("    ... %d more"):format(#keys - MOST_ITEMS) or nil
  end
  if native.firstChild(e) then
    add("children", e:children(), 1)
  end
  return table.concat(lines, "\n")
end

---@param layer Layer
---@return string
local function showLayer(layer)
  local count = require("@builtin::scene.layerStates").chosen(layer).world:count()
  local facts = { text.count(count, "entity", "entities") }
  facts[#facts + 1] = layer.scene and "scene " .. quoted(layer.scene)
  facts[#facts + 1] = layer.unsaved and "unsaved changes" or nil
  return ("%s: %s"):format(text.printable(tostring(layer)), table.concat(facts, ", "))
end

---An entity or a layer is shown in full; inside a table, only by name.
---@param value any
---@return string
function inspect.value(value)
  local run = { budget = MOST_VALUES, open = {} }
  if native.exists(value) then
    return showEntity(value, run)
  elseif names.classOf(value) == "Layer" then
    return showLayer(value)
  end
  return show(value, 0, run)
end

---@param results { n: integer }
---@return string
function inspect.results(results)
  local shown = {}
  for index = 1, math.min(results.n, MOST_ITEMS) do
    shown[index] = inspect.value(results[index])
  end
  shown[#shown + 1] = results.n > MOST_ITEMS and ("... %d more"):format(results.n - MOST_ITEMS) or nil
  local flat = table.concat(shown, ", ")
  return flat:find("\n") and table.concat(shown, "\n") or flat
end

return inspect
