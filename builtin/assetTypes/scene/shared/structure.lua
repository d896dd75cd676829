-- What makes a file a scene: its format, its top-level keys, and records that fit together.

local native = require("@native::entity")
local policy = require("@builtin::assetTypes.scene.shared.saver.policy")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local worlds = require("@native::world")

local structure = { FORMAT = "scene", VERSION = 6 }

local TOP_LEVEL = {
  format = "any",
  version = "any",
  entities = "any",
  generator = "any",
  uid = "a string",
  componentVersions = "an object",
  lighting = "an object",
  player = "an object",
  camera = "an object",
  resources = "an object",
  connections = "a list",
}

---@param value any
---@return string
local function kindOf(value)
  if type(value) == "table" then
    return getmetatable(value) == values.arrayClass and "a list" or "an object"
  end
  return value == values.null and "null" or "a " .. type(value)
end

---@param document Document
---@param path string[] Of an object in the file.
---@param known table<string, any>
local function checkCase(document, path, known)
  local byLowerCase = {}
  for key in pairs(known) do
    byLowerCase[key:lower()] = key
  end
  for _, key in ipairs(native.keys(document.world:root(), "extra", table.unpack(path))) do
    local meant = not known[key] and byLowerCase[key:lower()]
    if meant then
      document:report("fatal", "case", tables.appended(path, key), ('"%s" must be spelled "%s"'):format(key, meant))
    end
  end
end

---@param document Document
---@param header any
---@return boolean readable
local function checkFormat(document, header)
  local function refuse(key, form, ...)
    if not document:isBroken() then
      document:report("fatal", key, { key }, form:format(...))
    end
    return false
  end
  if kindOf(header) ~= "an object" or header.format == nil then
    return refuse("format", 'this is not a scene: it has no "format": "scene"')
  elseif header.format ~= structure.FORMAT then
    local advice = header.format == "snapshot" and "; open it with world.debugLoadFromDisk" or ""
    return refuse("format", 'the format is %s, not "scene"%s', values.encode(header.format, true), advice)
  elseif header.version ~= structure.VERSION then
    local found = header.version == nil and "missing" or values.encode(header.version, true)
    return refuse("version", "the version is %s, and this Diorama reads version %d", found, structure.VERSION)
  end
  return true
end

---What is wrong with a `player` or `camera` block.
---@param block table
---@return { path: (string|integer)[], message: string }[]
function structure.blockProblems(block)
  local scratch <close> = worlds.new()
  local problems = {}
  for _, key in ipairs({ "id", "parent" }) do
    if block[key] ~= nil and block[key] ~= values.null then
      problems[#problems + 1] = { path = { key }, message = ('this block cannot have "%s"'):format(key) }
    end
  end
  for _, finding in ipairs(problems[1] and {} or scratch:adopt({ entities = { block } })) do
    problems[#problems + 1] = { path = { table.unpack(finding.path, 3) }, message = finding.detail }
  end
  return problems
end

---A write would give such a generator a hash, and so let it replace work that is not its own.
---@param generator any
---@return boolean
local function isUnsigned(generator) return kindOf(generator) == "an object" and generator.hash == nil end

---@param document Document
---@param header table
local function checkKeys(document, header)
  local root = document.world:root()
  for key, kind in pairs(TOP_LEVEL) do
    if header[key] == values.null or key == "generator" and isUnsigned(header[key]) then
      native.put(root, header[key], "notes", "setAside", key)
      header[key] = nil
      native.put(root, nil, "extra", key)
    elseif header[key] ~= nil and kind ~= "any" and kindOf(header[key]) ~= kind then
      document:report("fatal", "record", { key }, ('"%s" must be %s, not %s'):format(key, kind, kindOf(header[key])))
      header[key] = nil
    end
  end
  checkCase(document, { "lighting" }, policy.LIGHTING)
  for _, role in ipairs({ "player", "camera" }) do
    for _, problem in ipairs(header[role] and structure.blockProblems(header[role]) or {}) do
      document:report("fatal", "record", { role, table.unpack(problem.path) }, role .. ": " .. problem.message)
    end
  end
  for name, version in pairs(header.componentVersions or {}) do
    if type(version) ~= "number" or not math.tointeger(version) or version < 1 then
      local message = ("the version of %s must be a whole number from 1"):format(name)
      document:report("fatal", "record", { "componentVersions", name }, message)
    end
  end
end

local MESSAGES = {
  record = "%s",
  parent = 'its parent "%s" is not in the file',
  cycle = 'its parent "%s" leads back to it: the parents form a cycle',
  depth = "the hierarchy is more than 4096 deep",
}

---@param document Document
---@param findings Finding[]
local function reportRecords(document, findings)
  local originals = {}
  for index, finding in ipairs(findings) do
    originals[index] = finding.kind == "duplicate" and { "entities", finding.detail, "id" } or {}
  end
  local firstLines = #findings > 0 and document.text and document.text:locate(originals) or {}
  for index, finding in ipairs(findings) do
    local message
    if finding.kind == "duplicate" then
      local form = 'duplicate id "%s"; it also stands at line %d (diorama check --fix gives the copy a new one)'
      message = form:format(document.world:at(finding.detail).id, firstLines[index])
    else
      message = MESSAGES[finding.kind]:format(finding.detail)
    end
    local isNamed = finding.entity and finding.entity.name -- its id may be none that the file shows
    local subject = isNamed and ("%s: "):format(finding.entity) or ""
    document:report("fatal", finding.kind, finding.path, subject .. message)
  end
end

---Puts back the keys that said nothing, such as `"name": null`, for a writer that must drop none.
---@param world World A document's.
function structure.restoreSetAside(world)
  for _, e in ipairs(tables.appended(world:findAll({ note = "setAside" }), world:root())) do
    for key, value in pairs(native.get(e, "notes", "setAside") or {}) do
      native.put(e, value, "extra", key)
    end
  end
end

---Adds to the document's problems.
---@param document Document
---@param findings Finding[] What the reader found wrong with the records.
function structure.check(document, findings)
  local header = native.get(document.world:root(), "extra")
  checkCase(document, {}, TOP_LEVEL)
  if checkFormat(document, header) then
    checkKeys(document, header)
    reportRecords(document, findings)
  end
end

return structure
