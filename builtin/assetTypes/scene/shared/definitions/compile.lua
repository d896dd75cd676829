-- Turns what `component.define` is given into a definition. One that could lose data is refused.

local fields = require("@builtin::assetTypes.scene.shared.definitions.fields")
local misuse = require("@builtin::support.misuse")
local rules = require("@native::rules")
local tables = require("@builtin::support.tables")

local SETTINGS = {
  description = "string",
  version = "number",
  migrate = "table",
  fields = "table",
  open = "boolean",
  runtimeOnly = "boolean",
  whole = "string",
  toLive = "function",
  toSaved = "function",
  validate = "function",
  afterCopyToLive = "function",
  afterCopyToSaved = "function",
  afterAttach = "function",
  beforeExport = "function",
}

---@class Pairing How one field stands in a file.
---@field live string? Its live name; none for a savedOnly field.
---@field saved string
---@field default any Of a savedOnly field.
---@field toLive (fun(saved: any): any)?
---@field toSaved (fun(live: any): any)?

---@class Definition: DefinitionSource
---@field name string
---@field version integer
---@field fields table<string, Field> The live ones.
---@field live Field The whole live value.
---@field saved Field The whole saved value, as far as that is known.
---@field rule Rule For the live value.
---@field byLiveName table<string, Pairing>
---@field bySavedName table<string, Pairing>
---@field converts boolean Whether loading and saving it need Lua.
---@field watchesWrites boolean Whether writing it needs Lua.

---@param place string
---@param source { toLive: function?, toSaved: function? }
local function checkConverter(place, source)
  if (source.toLive == nil) ~= (source.toSaved == nil) then
    misuse.fail("%s: half a converter: it needs both toLive and toSaved", place)
  end
end

---@param name string
---@param source DefinitionSource
---@return integer
local function checkedVersion(name, source)
  local version = math.tointeger(source.version or 1)
  if not version or version < 1 then
    return misuse.fail("%s: version must be a whole number from 1", name)
  end
  local steps = source.migrate or {}
  for from, step in pairs(steps) do
    if math.type(from) ~= "integer" or from < 1 or from >= version then
      misuse.fail("%s: migrate[%s] would never run, since the version is %d", name, from, version)
    end
    misuse.expect(step, "function", ("%s: migrate[%d]"):format(name, from))
  end
  for from = 1, version - 1 do
    if not steps[from] then
      misuse.fail("%s: a gap in the migrations: migrate[%d] must take version %d to %d", name, from, from, from + 1)
    end
  end
  return version
end

---@param definition Definition
---@param name string
---@param source FieldSource
local function pair(definition, name, source)
  local place, field = definition.name .. "." .. name, definition.fields[name]
  local pairing = { saved = source.savedAs or name, toLive = source.toLive, toSaved = source.toSaved }
  local reshapes = source.savedAs or source.toLive
  checkConverter(place, source)
  if source.runtimeOnly and (reshapes or source.savedOnly) then
    misuse.fail("%s: a runtimeOnly field has no saved form", place)
  elseif source.savedOnly and reshapes then
    misuse.fail("%s: a savedOnly field has no live form", place)
  elseif definition.whole and (reshapes or source.runtimeOnly or name == definition.whole and source.savedOnly) then
    misuse.fail("%s: with whole, the live value is saved as it is, under that one name", place)
  elseif pairing.saved:find("^%p") and pairing.saved ~= name then
    misuse.fail('%s: a saved name cannot start with "%s"', place, pairing.saved:sub(1, 1))
  end
  local rival = definition.bySavedName[pairing.saved]
  if rival then
    misuse.fail('%s and %s have one saved name, "%s"', place, rival.live or rival.saved, pairing.saved)
  end

  if source.savedOnly then
    pairing.default, definition.fields[name] = field.default, nil
  else
    pairing.live, definition.byLiveName[name] = name, pairing
  end
  if source.savedOnly or not definition.whole then
    definition.bySavedName[pairing.saved] = pairing
    definition.saved.fields[pairing.saved] = source.toLive and { type = "any", required = field.required } or field
  end
  definition.converts = definition.converts or reshapes ~= nil or source.savedOnly == true
end

---@param name string
---@param source DefinitionSource
---@return Definition
return function(name, source)
  misuse.expect(name, "string", "component.define: the type")
  misuse.expect(source, "table", name .. ": the definition")
  misuse.options(source, SETTINGS, name)
  checkConverter(name, source)
  if source.toLive and not source.whole then
    misuse.fail("%s: a converter goes on a field, or goes with whole", name)
  elseif source.whole and (source.runtimeOnly or source.whole:find("^%p")) then
    misuse.fail("%s: with this whole, nothing would be saved", name)
  end

  local definition = tables.merged(source, { name = name, byLiveName = {}, bySavedName = {} })
  definition.version = checkedVersion(name, source)
  definition.fields = fields.compileAll(source.fields, name, true)
  definition.live = { type = "object", open = source.open or not source.fields, runtimeOnly = source.runtimeOnly }
  definition.live.description = source.description
  definition.saved = tables.merged(definition.live, { fields = {} })
  definition.live.fields = definition.fields
  definition.converts = (source.whole or source.afterCopyToLive or source.afterCopyToSaved or source.beforeExport)
    ~= nil
  definition.watchesWrites = (source.validate or source.afterAttach) ~= nil
  for _, field in ipairs(tables.sortedKeys(source.fields)) do
    local given = source.fields[field]
    pair(definition, field, type(given) == "table" and given or { type = given })
  end
  if source.whole then
    definition.live.type = next(definition.fields) and "object" or "any"
    definition.saved.fields[source.whole] = source.toLive and { type = "any" } or definition.live
  end
  definition.rule = rules.compile(definition.live)
  return definition
end
