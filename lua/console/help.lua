-- The pages of `help()`.

local api = require("@builtin::api")
local misuse = require("@builtin::support.misuse")
local names = require("@tools::console.names")
local reference = require("@tools::console.reference")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")

local help = {}

local WIDTH, WIDEST_TERM = 80, 34

---@param words string
---@param lead string What the first line starts with. The others are indented as far.
---@return string
local function wrapped(words, lead)
  local lines, line, empty = {}, lead, true
  for word in words:gmatch("%S+") do
    if not empty and #line + 1 + #word > WIDTH then
      lines[#lines + 1], line, empty = line, (" "):rep(#lead), true
    end
    line, empty = line .. (empty and "" or " ") .. word, false
  end
  lines[#lines + 1] = line:gsub(" +$", "")
  return table.concat(lines, "\n")
end

---@param heading string?
---@param rows [string, string][] Terms and what they mean.
---@return string
local function section(heading, rows)
  local width, lines = 0, { heading }
  for _, row in ipairs(rows) do
    width = #row[1] <= WIDEST_TERM and math.max(width, #row[1]) or width
  end
  for _, row in ipairs(rows) do
    local term = "  " .. row[1]
    if #row[1] > width then
      lines[#lines + 1], term = term, ""
    end
    if term ~= "" or row[2] ~= "" then
      lines[#lines + 1] = wrapped(row[2], term .. (" "):rep(width + 4 - #term))
    end
  end
  return #rows > 0 and table.concat(lines, "\n") or ""
end

---@param parts string[]
---@return string
local function page(parts)
  local kept = {}
  for _, part in ipairs(parts) do
    kept[#kept + 1] = part ~= "" and part or nil
  end
  return table.concat(kept, "\n\n")
end

---@param heading string
---@param details StubDetail[]
---@return string
local function detailSection(heading, details)
  local rows = {}
  for index, detail in ipairs(details) do
    rows[index] = { detail.name == "" and detail.type or detail.name .. ": " .. detail.type, detail.text }
  end
  return section(heading, rows)
end

---@param entry StubEntry
---@return string
local function signature(entry)
  return entry.kind == "function" and ("%s(%s)"):format(entry.name, entry.parameterList) or entry.name
end

---@param heading string
---@param entries StubEntry[]
---@return string
local function summarySection(heading, entries)
  local rows = {}
  for index, entry in ipairs(entries) do
    rows[index] = { signature(entry), entry.text:match("^(.-%.) +[%u`]") or entry.text }
  end
  return section(heading, rows)
end

---@param entry StubEntry
---@return string
local function entryPage(entry)
  local parent = reference.entries[entry.parent]
  local parts = {
    signature(entry) .. (entry.type and ": " .. entry.type or ""),
    wrapped(entry.text, ""),
    detailSection("Takes:", entry.parameters),
    detailSection("Returns:", entry.results),
    detailSection("Fields:", reference.fieldsOf(entry)),
    summarySection("Members:", tables.appended(entry.members, table.unpack(parent and parent.members or {}))),
  }
  for _, parameter in ipairs(entry.parameters) do
    local class = reference.tableClass(parameter.type)
    parts[#parts + 1] = class and detailSection(class.name .. ":", reference.fieldsOf(class))
  end
  return page(parts)
end

---@param name string
---@param definition Definition
---@return string
local function componentPage(name, definition)
  local inspect, details = require("@tools::console.inspect"), {}
  for index, key in ipairs(tables.sortedKeys(definition.fields)) do
    local field = definition.fields[key]
    local facts = { field.description }
    for _, fact in ipairs({ "values", "min", "max", "default" }) do
      if field[fact] ~= nil then
        facts[#facts + 1] = ("%s: %s."):format(fact:gsub("^.", string.upper), inspect.value(field[fact]))
      end
    end
    facts[#facts + 1] = field.runtimeOnly and "Never saved." or nil
    details[index] =
      { name = key, type = field.type .. (field.nullable and "?" or ""), text = table.concat(facts, " ") }
  end
  return page({ "component " .. name, wrapped(definition.description or "", ""), detailSection("Fields:", details) })
end

---@return string
local function overview()
  local function entriesOf(list)
    local entries = {}
    for _, name in ipairs(list) do
      entries[#entries + 1] = reference.entries[name]
    end
    return entries
  end
  return page({
    "Type Lua. Ctrl-C stops a line, world.undo() takes one back, saver.save() saves.",
    summarySection("Modules:", entriesOf(tables.sortedKeys(api.sources))),
    summarySection("Console:", entriesOf({ "help", "tree", "exit" })),
    wrapped(table.concat(tables.sortedKeys(layers.active.registry:all()), ", "), "Component types: "),
    'Try help(entity), help(entity.spawn), help(layers.active) or help("Light").',
  })
end

---All that `help` takes as a name.
---@return table<string, any>
function help.topics() return tables.merged(reference.entries, layers.active.registry:all()) end

---@param name string
---@return string
local function namedPage(name)
  local topics = help.topics()
  local method = name:gsub("^layers%.active", "Layer"):gsub("^%l", string.upper):gsub("%.", ":")
  local entry, definition = reference.entries[name], layers.active.registry.definitions[name]
  if entry or definition then
    return page({ entry and entryPage(entry) or "", definition and componentPage(name, definition) or "" })
  elseif reference.entries[method] then
    return entryPage(reference.entries[method])
  end

  local matches = {} -- by the last part of their names, or by a field's
  for _, key in ipairs(tables.sortedKeys(reference.entries)) do
    local candidate = reference.entries[key]
    local last = key:match("[^.:]*$")
    topics[last] = true
    local holds = last == name
    for _, field in ipairs(candidate.name == key and candidate.fields or {}) do
      holds = holds or field.name == name or key .. ":" .. field.name == method
    end
    matches[#matches + 1] = holds and candidate or nil
  end
  if #matches > 1 then
    return summarySection(('"%s" is found in:'):format(name), matches)
  elseif #matches == 1 or entity.find(name) then
    return entryPage(matches[1] or reference.entries.Entity)
  end
  return misuse.fail('there is no help on "%s"%s', name, misuse.hint(name, topics))
end

---@param value any
---@return string
local function valuePage(value)
  local entry = reference.entries[names.classOf(value) or names.of(value)]
  if entry then
    return entryPage(entry)
  end
  local origin = type(value) == "function" and debug.getinfo(value, "S")
  if origin and origin.source:find("^@") then
    return ("A function from %s:%d."):format(origin.short_src, origin.linedefined)
  end
  return ("This %s is no part of Diorama's API; help() lists what is."):format(type(value))
end

---@param ... any The topic. None gives the overview.
---@return string
function help.page(...)
  local topic = ...
  if select("#", ...) == 0 then
    return text.printable(overview(), true)
  elseif topic == nil then
    misuse.fail("there is no help on nil; help() lists what there is")
  end
  return text.printable(type(topic) == "string" and namedPage(topic) or valuePage(topic), true)
end

return help
