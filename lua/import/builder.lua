-- What a format builds from a source file: a scene, or a data file. Values come from "data".

local builtins = require("@tools::import.builtins")
local connections = require("@builtin::assetTypes.scene.shared.connections")
local data = require("@tools::import.data")
local dataFiles = require("@builtin::assetTypes.scene.shared.dataFiles")
local document = require("@builtin::assetTypes.scene.shared.document")
local storage = require("@builtin::vfs.storage")
local structure = require("@builtin::assetTypes.scene.shared.structure")
local tables = require("@builtin::support.tables")
local values = require("@native::values")
local worlds = require("@native::world")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local builder = {}

local ADVICE = "import to another folder, or replace it with --overwrite"
local LONGEST_READABLE_ID = 64

---The id for whatever identifies an entity in its source: the key itself where it can be one.
---@param key string|integer
---@return string
function builder.id(key)
  key = tostring(key)
  return #key <= LONGEST_READABLE_ID and key:find("^%w[%w_.-]*$") and key or data.hash(key)
end

---A function like `builder.id`, but a key that comes again gets another id.
---@return fun(key: string|integer): string
function builder.idMinter()
  local taken = {}
  return function(key)
    local first = builder.id(key)
    local id = first
    while taken[id] do
      taken[first] = taken[first] + 1
      id = ("%s-%d"):format(first, taken[first])
    end
    taken[id] = 1
    return id
  end
end

---@class ImportedScene
---@field source ImportSource
---@field header table The document's other keys, such as `uid`, `lighting`, and any of the format's own.
---@field records table[]
---@field resources table<string, any> By escaped name.
---@field connections table[]
---@field carried table<string, integer> For the summary.
---@field private exact table<table, true>
---@field private places ImportPlace[]
---@field private mint fun(key: string|integer): string
local Scene = {}
Scene.__index = Scene

---@param source ImportSource
---@return ImportedScene
function builder.scene(source)
  return setmetatable({
    source = source,
    header = { uid = source:derivedUid() },
    records = {},
    resources = {},
    connections = {},
    carried = {},
    places = {},
    exact = {},
    mint = builder.idMinter(),
  }, Scene)
end

---An id from whatever identifies an entity in its source, as `builder.idMinter` gives them.
---@param key string|integer
---@return string
function Scene:newId(key) return self.mint(key) end

---Adds an entity record, which may still be changed until the scene is written. Siblings keep the
---order in which they are added, and a parent may come after its children.
---@param record table As in a scene file, with an id from `newId`.
---@param place ImportPlace For errors about it.
---@return table record
function Scene:add(record, place)
  table.insert(self.records, record)
  self.places[#self.records] = place
  return record
end

---Adds a record that Diorama itself wrote. It stays as it is, even where it breaks a definition.
---@param record table
---@param place ImportPlace
function Scene:restore(record, place) self.exact[self:add(record, place)] = true end

---Takes on the keys of a document that Diorama itself wrote, in place of any so far.
---@param keys table
function Scene:restoreHeader(keys)
  self.header = tables.merged(keys)
  self.resources = data.isObject(keys.resources) and keys.resources or {}
  self.connections = data.isList(keys.connections) and keys.connections or {}
end

---@param from string An entity's id.
---@param signal string
---@param to string
---@param method string
---@return table connection It may be given further keys.
function Scene:connect(from, signal, to, method)
  local connection = { from = { ["$entity"] = from }, signal = signal, to = { ["$entity"] = to }, method = method }
  table.insert(self.connections, connection)
  return connection
end

---Tells the summary of something that was only carried. It counts components and `data.carry` itself.
---@param what string
function Scene:noteCarried(what) self.carried[what] = (self.carried[what] or 0) + 1 end

---Keeps the fields of the source that have no meaning here, under a top-level key.
---@param key string
---@param fields table<string, any>
function Scene:carry(key, fields)
  self.header[key] = tables.unlessEmpty(fields)
  for name in pairs(fields) do
    self:noteCarried(key .. "." .. name)
  end
end

---@param source ImportSource
---@return table
local function generatorOf(source) return { source = data.name(source.name) } end

---@return boolean changed
function Scene:write()
  local source = self.source
  for _, record in ipairs(self.records) do
    if not self.exact[record] then
      builtins.fit(record)
    end
    if record.name and not (type(record.name) == "string" and utf8.len(record.name)) then
      data.carry(record, "name", type(record.name) == "string" and data.text(record.name) or record.name)
      record.name = type(record.name) == "string" and data.name(record.name) or nil
    end
  end
  local result <close> = document.around(worlds.new(), source.output)
  local findings = result.world:adopt(tables.merged(self.header, {
    format = structure.FORMAT,
    version = structure.VERSION,
    entities = data.list(self.records),
    resources = tables.unlessEmpty(self.resources),
    connections = connections.sorted(self.connections),
  }))
  structure.check(result, findings)
  for _, problem in ipairs(result.problems) do
    if problem.severity == "fatal" then
      local record = problem.path and problem.path[1] == "entities" and problem.path[2]
      source:fail(self.places[record], problem.message)
    end
  end
  local records <close> = writing.verbatim(result.world)
  local options = { overwrite = source.run.options.overwrite, advice = ADVICE }
  local header = tables.merged(writing.header(result.world), { generator = generatorOf(source) })
  return (writing.write(source.output, records, header, options))
end

---@class ImportedData
---@field source ImportSource
---@field uid string
---@field value any
local Data = {}
Data.__index = Data

---@param source ImportSource
---@param value any
---@param uid string?
---@return ImportedData
function builder.data(source, value, uid)
  return setmetatable({ source = source, value = value, uid = uid or source:derivedUid() }, Data)
end

---@return boolean changed
function Data:write()
  local source = self.source
  local content = dataFiles.text({ uid = self.uid, value = values.freeze(self.value) }, generatorOf(source))
  return storage.replace(source.output, {
    write = function(output)
      output:write(content)
      return true
    end,
    refusal = function()
      local replaceable = source.run.options.overwrite or dataFiles.isWorkOf(source.output, generatorOf(source))
      return not replaceable and ("it holds work that %s did not write; %s"):format(source.name, ADVICE) or nil
    end,
  })
end

return builder
