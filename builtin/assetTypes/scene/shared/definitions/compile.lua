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
  savedType = "any",
  validate = "function",
  afterCopyToLive = "function",
  afterCopyToSaved = "function",
  afterAttach = "function",
  beforeExport = "function",
}

---How one value stands in a file: a field, or with `whole` the whole live value.
---@class Pairing
---@field saved string
---@field live string? None for a savedOnly field, and for a whole value.
---@field toLive (fun(saved: any): any)?
---@field toSaved (fun(live: any): any)?
---@field rule Rule? For what `toLive` gives.
---@field savedRule Rule? For what `toLive` is given.

---@class Definition: DefinitionSource
---@field name string
---@field version integer
---@field file string? The project's file that defined it.
---@field fields table<string, Field> The live ones.
---@field live Field The whole live value.
---@field saved Field The whole saved value, as far as that is known.
---@field rule Rule For the live value.
---@field savedRule Rule
---@field byLiveName table<string, Pairing>
---@field bySavedName table<string, Pairing>
---@field converts boolean Whether loading and saving it need Lua.
---@field watchesWrites boolean Whether writing it needs Lua.

---@param place string
---@param source { toLive: function?, toSaved: function?, savedType: any }
local function checkConverter(place, source)
  if source.savedType and not source.toLive then
    misuse.fail("%s: savedType goes with a converter, toLive and toSaved", place)
  end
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

---Refuses settings of a field that contradict one another.
---@param place string
---@param source FieldSource
---@param whole string?
local function checkSavedForm(place, source, whole)
  local reshapes = source.savedAs or source.toLive
  checkConverter(place, source)
  if source.runtimeOnly and (reshapes or source.savedOnly) then
    misuse.fail("%s: a runtimeOnly field has no saved form", place)
  elseif source.savedOnly and reshapes then
    misuse.fail("%s: a savedOnly field has no live form", place)
  elseif whole and (reshapes or source.runtimeOnly) then
    misuse.fail("%s: with whole, the live value is saved as it is, under that one name", place)
  elseif source.savedAs and source.savedAs:find("^%p") then
    misuse.fail('%s: a saved name cannot start with "%s"', place, source.savedAs:sub(1, 1))
  end
end

---Gives a live value, or a savedOnly field, its place in the saved form.
---@param definition Definition
---@param pairing Pairing With its names.
---@param field Field
---@param source { toLive: function?, toSaved: function?, savedType: any }
local function addSavedField(definition, pairing, field, source)
  local name, rival = definition.name, definition.bySavedName[pairing.saved]
  if rival then
    local first, second = rival.live or rival.saved, pairing.live or "whole"
    misuse.fail('%s.%s and %s.%s have one saved name, "%s"', name, first, name, second, pairing.saved)
  end
  local saved = field
  if source.toLive then
    saved = fields.compile(source.savedType or "any", ("%s.%s: savedType"):format(name, pairing.live or pairing.saved))
    saved.required, saved.nullable, saved.default = field.required, field.nullable, nil
    saved.description = saved.description or field.description
    pairing.toLive, pairing.toSaved = source.toLive, source.toSaved
    pairing.rule, pairing.savedRule = rules.compile(field), rules.compile(saved)
  end
  if definition.afterCopyToLive then -- the hook may supply what an older file lacks
    saved = tables.merged(saved, { required = false })
  end
  definition.bySavedName[pairing.saved], definition.saved.fields[pairing.saved] = pairing, saved
end

---@param definition Definition
---@param name string
---@param source FieldSource|string
local function addField(definition, name, source)
  local place = definition.name .. "." .. name
  local field = definition.fields[name]
  source = type(source) == "table" and source or { type = source }
  checkSavedForm(place, source, definition.whole)
  if source.savedOnly then
    definition.fields[name] = nil
    addSavedField(definition, { saved = name }, field, source)
  elseif not definition.whole then
    definition.byLiveName[name] = { live = name, saved = source.savedAs or name }
    addSavedField(definition, definition.byLiveName[name], field, source)
  end
  if source.savedAs or source.savedOnly or source.toLive then
    definition.converts = true
  end
end

---The rule for one form of the value. A name that only the other form has is refused in it, even
---if the definition is open, since the two would meet in a conversion.
---@param form Field
---@param refusals table<string, string>
---@return Rule
local function ruleOf(form, refusals)
  local all = tables.merged(form.fields)
  for name, refusal in pairs(refusals) do
    all[name] = all[name] or { type = "any", refusal = refusal }
  end
  return rules.compile(tables.merged(form, { fields = all }))
end

---@param definition Definition
local function addRules(definition)
  local notLive, notSaved = {}, {}
  for saved, pairing in pairs(definition.whole and {} or definition.bySavedName) do
    if pairing.live then
      notLive[saved] = ('is its name in a file; here it is "%s"'):format(pairing.live)
      notSaved[pairing.live] = ('is not in the definition under that name; a file has it as "%s"'):format(saved)
    else
      notLive[saved] = "stands in files only"
    end
  end
  definition.rule = ruleOf(definition.live, notLive)
  definition.savedRule = definition.converts and ruleOf(definition.saved, notSaved) or definition.rule
end

---@param name string
---@param source DefinitionSource
local function checkSettings(name, source)
  misuse.expect(name, "string", "component.define: the type")
  misuse.expect(source, "table", name .. ": the definition")
  misuse.options(source, SETTINGS, name)
  checkConverter(name, source)
  if source.toLive and not source.whole then
    misuse.fail("%s: a converter goes on a field, or goes with whole", name)
  elseif source.whole and (source.runtimeOnly or source.whole:find("^%p")) then
    misuse.fail("%s: with this whole, nothing would be saved", name)
  end
end

---@param name string
---@param source DefinitionSource
---@return Definition
return function(name, source)
  checkSettings(name, source)
  ---@type Definition
  local definition = tables.merged(source, { name = name, byLiveName = {}, bySavedName = {} })
  definition.version, definition.migrate = checkedVersion(name, source), tables.merged(source.migrate)
  definition.fields = fields.compileAll(source.fields, name, true)
  definition.watchesWrites = (source.validate or source.afterAttach) ~= nil
  definition.converts = (source.whole or source.afterCopyToLive or source.afterCopyToSaved or source.beforeExport)
    ~= nil

  local shape = { type = "object", description = source.description, runtimeOnly = source.runtimeOnly }
  shape.open = source.open or not source.fields
  definition.live = tables.merged(shape, { fields = definition.fields })
  definition.saved = tables.merged(shape, { fields = {} })
  for _, field in ipairs(tables.sortedKeys(source.fields)) do
    addField(definition, field, source.fields[field])
  end
  if source.whole then
    definition.live.type = next(definition.fields) and "object" or "any"
    definition.saved.open = source.open
    addSavedField(definition, { saved = source.whole }, definition.live, source)
  end
  definition.converts = definition.converts and not source.runtimeOnly
  addRules(definition)
  return definition
end
